package crash

import (
	"net/http"
	"slices"
	"testing"

	"github.com/davit-io/davit/internal/sandbox/cut"
)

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
	recording, run := &Recording{}, l.NewRun(t)
	recording.rerun = func(t *testing.T, cuts []Cut) []int { return l.rerun(t, cuts, recording.Outcomes) }
	run.stage.start(nil)
	for _, step := range l.Steps {
		run.stage.proxy.Reset()
		step.Submit(run.Env)
		recording.steps, recording.Outcomes = append(recording.steps, step.Name), append(recording.Outcomes, run.Finish(step))
		var writes, certain []Write
		numbers := tally{anchored: true}
		for _, request := range run.stage.proxy.Requests() {
			write := run.stage.Name(request)
			if write == (Write{}) {
				continue
			}
			write = numbers.number(write)
			writes = append(writes, write)
			// A refused write has lost a race.
			if !write.isStatus() && request.Status < http.StatusBadRequest {
				certain = append(certain, write)
			}
		}
		recording.Writes, recording.certain = append(recording.Writes, writes), append(recording.certain, certain)
	}
	return recording
}

func (l *Life) rerun(t *testing.T, cuts []Cut, want []Outcome) (missed []int) {
	run := l.NewRun(t)
	run.stage.start(nil)
	for i, at := range cuts {
		if step := l.Steps[i]; at == (Cut{}) {
			step.Submit(run.Env)
			run.Expect(step, want[i])
		} else if !run.survive(step, at, want[i]) {
			missed = append(missed, i)
		}
	}
	return missed
}

// survive takes a step whose operator is cut off. It reports false if the step ended without that write.
func (r *Run) survive(step Step, at Cut, want Outcome) bool {
	r.t.Helper()
	armed := trapAt(at, tally{anchored: true})
	r.stage.arm(armed)
	step.Submit(r.Env)
	r.await(armed.alive, step, want.Diff)
	// Even an operator that was not cut off goes, or its trap could spring in a later step.
	if !r.stage.stop() {
		r.stage.start(nil)
		return false
	}
	r.t.Logf("%s: cut at %s", step.Name, at)
	// Whatever passwords and objects exist now are the ones that must last.
	r.Observe()
	r.stage.start(nil)
	r.Expect(step, want)

	if at.Mode == cut.Hold {
		r.t.Logf("%s: the late request got status %d", step.Name, r.stage.deliver().Status)
		step.Name += " and the late request"
		r.Expect(step, want)
	}
	return true
}
