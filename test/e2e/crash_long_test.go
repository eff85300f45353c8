//go:build long

package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/crash"
)

const (
	undisturbedRuns = 3
	crashRounds     = 4
)

func TestCrashAtEveryWrite(t *testing.T) {
	recording := shopLife("").Record(t, undisturbedRuns)
	checkShopOutcomes(t, recording.Outcomes)
	recording.Replay(t, recording.Every(), crashRounds)
}

// Without hooks, an operation writes its journal far less, and a successor has more to work out from Helm's records.
func TestCrashWithoutHooks(t *testing.T) {
	life := shopLife("")
	life.Steps[0] = installShopWithoutHooks()
	recording := life.Record(t, undisturbedRuns)
	want := []string{"workload password-1", "workload password-3", "workload password-1"}
	if got := recording.Outcomes[len(life.Steps)-1].Starts; !slices.Equal(got, want) {
		t.Fatalf("the undisturbed run started %q, want %q", got, want)
	}
	recording.Replay(t, recording.Every(), crashRounds)
}

func TestCrashInAFailedUpgradeAndItsRollback(t *testing.T) {
	life := shopLife("")
	life.GeneratedNames = regexp.MustCompile(`(notify-|verify-)[0-9a-z]{5,8}`)
	life.Steps = []crash.Step{installShopWithoutHooks(), {Name: "failed upgrade", Done: harness.IsStalled, Submit: func(e *harness.Env) {
		e.Change("shop", func(spec *v1alpha1.InstanceSpec) {
			spec.Values, spec.SkipHooks, spec.RollbackOnFailure = e.Values("{edition: two, failVerify: true}"), false, v1alpha1.RollbackAlways
		})
	}}}
	recording := life.Record(t, undisturbedRuns)
	if inst := recording.Outcomes[1].Objects["Instance shop"]; !strings.Contains(inst, "It was rolled back to revision 1") {
		t.Fatalf("the undisturbed run did not roll back:\n%s", inst)
	}
	plan := recording.Every()
	recording.Replay(t, crash.Plan{nil, plan[1]}, crashRounds)
}

func installShopWithoutHooks() crash.Step {
	return crash.Step{Name: "install", Done: harness.IsReady, Submit: func(e *harness.Env) {
		e.Submit("shop", v1alpha1.InstanceSpec{Chart: e.ChartAt(shopChart), HistoryLimit: 2, SkipHooks: true})
	}}
}
