package crash

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/davit-io/davit/internal/sandbox/cut"
)

// A Recording is what undisturbed runs of a Life or a Script did.
type Recording struct {
	// Outcomes has one outcome for each step of a Life.
	Outcomes []Outcome
	// Writes has, for each step, every write that any of the runs made.
	Writes [][]Write
	// certain has, for each step, the writes that do not depend on timing, as far as several runs can tell.
	certain [][]Write
	steps   []string
	// rerun takes a step for each cut in a fresh namespace, and the zero Cut leaves one undisturbed.
	// It returns the steps whose write did not occur.
	rerun func(t *testing.T, cuts []Cut) (missed []int)
}

// A Plan lists the cuts to make in each step.
type Plan [][]Cut

// Every plans each write in each of these modes that it can have, by default in Modes.
func (r *Recording) Every(modes ...cut.Mode) Plan {
	if len(modes) == 0 {
		modes = Modes
	}
	plan := make(Plan, len(r.Writes))
	for i, writes := range r.Writes {
		for _, write := range writes {
			for _, mode := range modes {
				if mode != Survive || write.Verb == Call {
					plan[i] = append(plan[i], Cut{write, mode})
				}
			}
		}
	}
	return plan
}

// Sample plans n writes of each step, and takes the modes in turn.
func (r *Recording) Sample(n int, seed uint64) Plan {
	random := rand.New(rand.NewPCG(seed, 0))
	plan := make(Plan, len(r.Writes))
	for i, writes := range r.Writes {
		for turn, pick := range random.Perm(len(writes))[:min(n, len(writes))] {
			plan[i] = append(plan[i], Cut{writes[pick], Modes[(i+turn)%len(Modes)]})
		}
	}
	return plan
}

// Replay makes the planned cuts, in many namespaces at once. Each run is cut once in every step, so that no step is run only to prepare for another.
// A cut whose write did not occur is tried again, for up to this many rounds in all.
func (r *Recording) Replay(t *testing.T, plan Plan, rounds int) {
	t.Helper()
	left := plan
	for round := 1; round <= rounds && left.runs() > 0 && !t.Failed(); round++ {
		left = r.replay(t, fmt.Sprint("round-", round), left)
	}
	if t.Failed() {
		return
	}
	for i, step := range r.steps {
		t.Logf("%s has %d writes: made %d of %d planned cuts", step, len(r.Writes[i]), len(plan[i])-len(left[i]), len(plan[i]))
		if len(plan[i]) > 0 && len(left[i]) == len(plan[i]) {
			t.Errorf("%s was never cut", step)
		}
		for _, missed := range left[i] {
			report := t.Logf
			if slices.Contains(r.certain[i], missed.Write) {
				report = t.Errorf
			}
			report("%s: no run reached %s", step, missed)
		}
	}
}

// runs is how many runs it takes to make the cuts.
func (p Plan) runs() (n int) {
	for _, cuts := range p {
		n = max(n, len(cuts))
	}
	return n
}

// replay returns the cuts whose writes did not occur.
func (r *Recording) replay(t *testing.T, name string, plan Plan) Plan {
	var mu sync.Mutex
	missed := make(Plan, len(plan))
	together(t, name, plan.runs(), func(t *testing.T, n int) {
		var cuts []Cut
		for i := 0; plan[i:].runs() > n; i++ {
			if cuts = append(cuts, Cut{}); n < len(plan[i]) {
				cuts[i] = plan[i][n]
			}
		}
		steps := r.rerun(t, cuts)
		mu.Lock()
		defer mu.Unlock()
		for _, i := range steps {
			missed[i] = append(missed[i], cuts[i])
		}
	})
	return missed
}

// together runs n parallel subtests, and returns when all have ended.
func together(t *testing.T, name string, n int, run func(t *testing.T, i int)) {
	t.Run(name, func(t *testing.T) {
		for i := range n {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				t.Parallel()
				run(t, i)
			})
		}
	})
}
