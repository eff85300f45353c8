//go:build long

package e2e

import (
	"maps"
	"slices"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/crash"
)

// The options that the ONAP API sets, with the operator cut off at each write.
func TestCrashWithSharedNamesAndTestRuns(t *testing.T) {
	chart := cnf.With(podHook("before", "pre-install,pre-delete", passes)).With(podHook("after", "post-delete", passes)).
		With(podHook("one", "test", passes)).With(podHook("two", "test", passes))
	submit := func(chart harness.Files, values string) func(*harness.Env) {
		return func(e *harness.Env) {
			e.Submit("shop", v1alpha1.InstanceSpec{
				Chart: e.Chart(chart), Values: e.Values(values), RenderAs: v1alpha1.RenderAs{ReleaseName: "shared"}, Wait: v1alpha1.WaitNone,
				FailedInstall: v1alpha1.FailedInstallRemove, SkipDeletionWait: true, Hooks: v1alpha1.HookPolicy{CleanUp: true},
			})
		}
	}
	runs := func(names ...string) func(*harness.Env) {
		return func(e *harness.Env) { e.Change("shop", func(spec *v1alpha1.InstanceSpec) { spec.TestRuns = names }) }
	}
	gone := func(inst *v1alpha1.Instance) bool { return inst == nil }
	// Whether the first Instance was ever seen would show in a later one of its name, so each has a life of its own.
	t.Run("removed", func(t *testing.T) {
		life := shopLife("")
		life.Steps = []crash.Step{{Name: "failed install", Submit: submit(cnf, "replicas: -1"), Done: gone}}
		recording := life.Record(t, undisturbedRuns)
		if left := recording.Outcomes[0]; len(left.Objects) > 1 || len(left.Revisions) > 0 {
			t.Fatalf("the undisturbed run left %q", slices.Sorted(maps.Keys(left.Objects)))
		}
		recording.Replay(t, recording.Every(), crashRounds)
	})
	life := shopLife("")
	life.Steps = []crash.Step{
		{Name: "install", Submit: submit(chart, ""), Done: harness.IsReady},
		{Name: "test run", Submit: runs("first"), Done: func(inst *v1alpha1.Instance) bool {
			return len(inst.Status.TestRuns) == 1 && inst.Status.TestRuns[0].FinishedAt != nil
		}},
		{Name: "its removal", Submit: runs(), Done: func(inst *v1alpha1.Instance) bool { return harness.IsReady(inst) && len(inst.Status.TestRuns) == 0 }},
		{Name: "uninstall", Submit: func(e *harness.Env) { e.Delete("shop") }, Done: gone},
	}
	recording := life.Record(t, undisturbedRuns)
	if last := recording.Outcomes[3]; len(last.Starts) != 6 || len(last.Objects) > 2 {
		t.Fatalf("the undisturbed run started %q, and left %q", last.Starts, slices.Sorted(maps.Keys(last.Objects)))
	}
	recording.Replay(t, recording.Every(), crashRounds)
}
