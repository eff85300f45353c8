//go:build long

package e2e

import (
	"slices"
	"testing"

	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/crash"
)

func TestCrashInAMove(t *testing.T) {
	life := shopLife("")
	life.Edges = 1
	life.Steps = []crash.Step{life.Steps[0], {Name: "move", Done: harness.IsReady, Submit: func(e *harness.Env) {
		e.Change("shop", moveSpec(e.Edge(1).Name, e.Namespace))
	}}}
	recording := life.Record(t, undisturbedRuns)
	// Three hooks and the workload at each place, and the three hooks of the uninstall.
	if starts := recording.Outcomes[1].Starts; len(starts) != 11 || !slices.Contains(starts, "migrate password-1") {
		t.Fatalf("the undisturbed run started %q", starts)
	}
	recording.Replay(t, crash.Plan{nil, recording.Every()[1]}, crashRounds)
}
