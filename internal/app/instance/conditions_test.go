package instance

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/release"
)

func TestConditions(t *testing.T) {
	type status = v1alpha1.InstanceStatus
	running := func(action v1alpha1.Action, phase v1alpha1.Phase) *v1alpha1.Operation {
		return &v1alpha1.Operation{Action: action, Phase: phase}
	}
	failure := &v1alpha1.Failure{Cause: v1alpha1.Cause{Reason: v1alpha1.ReasonNotReady}}
	recovery := running(v1alpha1.ActionRollback, v1alpha1.PhaseWaiting)
	recovery.Automatic = true
	passed := []v1alpha1.Outcome{{Action: v1alpha1.ActionTest, Result: v1alpha1.ResultSucceeded, Revision: 1}}
	settled := release.Progress{Settled: true}
	tests := map[string]struct {
		status   status
		suspend  bool
		progress release.Progress
		passing  error
		// want is the true conditions, then Ready's reason.
		want string
	}{
		"in force":                     {progress: settled, want: "Ready Applied: Succeeded"},
		"before its hooks have run":    {status: status{Operation: running(v1alpha1.ActionUpgrade, v1alpha1.PhasePreHooks)}, want: "Reconciling: Progressing"},
		"applied but not ready":        {status: status{Operation: running(v1alpha1.ActionUpgrade, v1alpha1.PhaseWaiting)}, want: "Reconciling Applied: Progressing"},
		"an older spec was applied":    {status: status{Operation: running(v1alpha1.ActionUpgrade, v1alpha1.PhaseWaiting)}, progress: release.Progress{Outdated: true}, want: "Reconciling: Progressing"},
		"a rollback after a failure":   {status: status{Operation: recovery, Failure: failure}, want: "Reconciling: Progressing"},
		"failed":                       {status: status{Failure: failure}, want: "Stalled: NotReady"},
		"a new spec meets an outage":   {status: status{Failure: failure}, passing: errors.New("no route"), want: "Reconciling: Retrying"},
		"an outage undeploys nothing":  {progress: settled, passing: errors.New("no route"), want: "Ready Reconciling Applied: Succeeded"},
		"being tested":                 {status: status{Operation: running(v1alpha1.ActionTest, v1alpha1.PhaseTesting)}, progress: settled, want: "Ready Reconciling Applied: Succeeded"},
		"tested":                       {status: status{Revision: 1, Outcomes: passed}, progress: settled, want: "Ready Applied Tested: Succeeded"},
		"a test of an older revision":  {status: status{Revision: 2, Outcomes: passed}, progress: settled, want: "Ready Applied: Succeeded"},
		"a blocked uninstall":          {status: status{Operation: running(v1alpha1.ActionUninstall, v1alpha1.PhaseDeleting), Failure: failure}, want: "Stalled: NotReady"},
		"suspended and in force":       {suspend: true, progress: settled, want: "Ready Applied: Suspended"},
		"suspended with a spec unmade": {suspend: true, want: "Stalled: Suspended"},
		"changed by another tool":      {status: status{Divergence: &v1alpha1.Cause{Reason: v1alpha1.ReasonForeignRevision}}, progress: settled, want: "Stalled Applied Diverged: ForeignRevision"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			inst := &v1alpha1.Instance{ObjectMeta: metav1.ObjectMeta{Generation: 7}, Spec: v1alpha1.InstanceSpec{Suspend: tt.suspend}, Status: tt.status}
			setConditions(inst, tt.progress, tt.passing)
			var holding []string
			for i, condition := range inst.Status.Conditions {
				if condition.Status == metav1.ConditionTrue {
					holding = append(holding, condition.Type)
				}
				if condition.ObservedGeneration != 7 {
					t.Errorf("%s is of generation %d", condition.Type, condition.ObservedGeneration)
				}
				inst.Status.Conditions[i].LastTransitionTime = metav1.NewTime(time.Unix(1, 0))
			}
			if got := strings.Join(holding, " ") + ": " + meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionReady).Reason; got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}

			before := inst.Status.DeepCopy()
			setConditions(inst, tt.progress, tt.passing)
			if diff := cmp.Diff(*before, inst.Status); diff != "" {
				t.Errorf("the same state again would be a write:\n%s", diff)
			}
		})
	}
}
