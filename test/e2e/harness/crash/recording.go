package crash

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
)

// A Recording is what undisturbed runs of a life did.
type Recording struct {
	life *Life
	// Outcomes has one outcome for each step.
	Outcomes []Outcome
	// Writes has, for each step, every write that any of the runs made.
	Writes [][]Write
	// certain has, for each step, the writes that do not depend on timing, as far as several runs can tell.
	certain [][]Write
}

// Record runs the life undisturbed, several times at once. The runs must have the same outcomes.
func (l *Life) Record(t *testing.T, runs int) *Recording {
	t.Helper()
	recordings := make([]*Recording, runs)
	together(t, "undisturbed", runs, func(t *testing.T, i int) { recordings[i] = l.record(t) })
	if t.Failed() || slices.Contains(recordings, nil) {
		t.Fatal("there is no undisturbed run to compare with")
	}
	first := recordings[0]
	if runs == 1 {
		first.certain = make([][]Write, len(l.Steps))
	}
	for _, other := range recordings[1:] {
		for i, step := range l.Steps {
			if diff := first.Outcomes[i].Diff(other.Outcomes[i]); diff != "" {
				t.Fatalf("two undisturbed runs disagree after %s: %s", step.Name, diff)
			}
			first.certain[i] = slices.DeleteFunc(first.certain[i], func(w Write) bool { return !slices.Contains(other.certain[i], w) })
			for _, write := range other.Writes[i] {
				if !slices.Contains(first.Writes[i], write) {
					first.Writes[i] = append(first.Writes[i], write)
				}
			}
		}
	}
	return first
}

func (l *Life) record(t *testing.T) *Recording {
	recording, run := &Recording{life: l}, l.NewRun(t)
	run.replaceOperator()
	for _, step := range l.Steps {
		run.proxy.Reset()
		step.Submit(run.Env)
		recording.Outcomes = append(recording.Outcomes, run.Finish(step))
		var writes, certain []Write
		namer := run.newNamer()
		for _, request := range run.proxy.Requests() {
			write := namer.name(request)
			if write == (Write{}) {
				continue
			}
			writes = append(writes, write)
			// A refused write has lost a race.
			if !write.Status && request.Status < http.StatusBadRequest {
				certain = append(certain, write)
			}
		}
		recording.Writes, recording.certain = append(recording.Writes, writes), append(recording.certain, certain)
	}
	return recording
}

// A Plan lists the cuts to make in each step.
type Plan [][]Cut

// Every plans each write in each mode.
func (r *Recording) Every() Plan {
	plan := make(Plan, len(r.Writes))
	for i, writes := range r.Writes {
		for _, write := range writes {
			for _, mode := range Modes {
				plan[i] = append(plan[i], Cut{write, mode})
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

// Replay makes the planned cuts. A run fails if it differs from the recording after any step.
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
	for i, step := range r.life.Steps {
		t.Logf("%s has %d writes: made %d of %d planned cuts", step.Name, len(r.Writes[i]), len(plan[i])-len(left[i]), len(plan[i]))
		if len(plan[i]) > 0 && len(left[i]) == len(plan[i]) {
			t.Errorf("%s was never cut", step.Name)
		}
		for _, missed := range left[i] {
			report := t.Logf
			if slices.Contains(r.certain[i], missed.Write) {
				report = t.Errorf
			}
			report("%s: no run reached %s", step.Name, missed)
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
		run := r.life.NewRun(t)
		run.replaceOperator()
		for i, step := range r.life.Steps {
			switch {
			case plan[i:].runs() <= n:
				return
			case len(plan[i]) <= n:
				step.Submit(run.Env)
				run.Expect(step, r.Outcomes[i])
			case !run.survive(step, plan[i][n], r.Outcomes[i]):
				mu.Lock()
				missed[i] = append(missed[i], plan[i][n])
				mu.Unlock()
			}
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
