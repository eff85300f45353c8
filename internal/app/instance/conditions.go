package instance

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/release"
)

// setConditions sums up a status. passing is the error, if any, that will be retried.
func setConditions(inst *v1alpha1.Instance, progress release.Progress, passing error) {
	status := &inst.Status
	status.ObservedGeneration = inst.Generation
	conditions := slices.Clone(status.Conditions)
	setState(&conditions, inst, progress, passing)
	setApplied(&conditions, inst, progress)
	setTested(&conditions, inst)
	setDrifted(&conditions, inst)
	if cause := status.Divergence; cause != nil {
		condition.Set(&conditions, inst.Generation, v1alpha1.ConditionDiverged, true, cause.Reason, cause.Message)
	} else {
		meta.RemoveStatusCondition(&conditions, v1alpha1.ConditionDiverged)
	}
	// A condition that was set twice on the way here has not made a transition.
	for i, now := range conditions {
		if old := meta.FindStatusCondition(status.Conditions, now.Type); old != nil && old.Status == now.Status {
			conditions[i].LastTransitionTime = old.LastTransitionTime
		}
	}
	status.Conditions = conditions
}

func setState(conditions *[]metav1.Condition, inst *v1alpha1.Instance, progress release.Progress, passing error) {
	status, generation := &inst.Status, inst.Generation
	op, failure := status.Operation, status.Failure
	testing := op != nil && op.Action == v1alpha1.ActionTest
	suspended := inst.Spec.Suspend && inst.DeletionTimestamp == nil
	inForce := progress.Settled && status.Divergence == nil && (op == nil || testing) && progress.Hold == nil
	switch hold := progress.Hold; {
	case suspended && !inForce && hold == nil:
		condition.Stalled(conditions, generation, v1alpha1.ReasonSuspended, "suspended: the spec takes effect once it is resumed")
	case hold != nil && hold.Lasting:
		condition.Stalled(conditions, generation, hold.Reason, hold.Message)
	case hold != nil:
		condition.Reconciling(conditions, generation, hold.Reason, hold.Message)
	case passing != nil && !inForce:
		condition.Reconciling(conditions, generation, v1alpha1.ReasonRetrying, passing.Error())
	case op != nil && op.Action == v1alpha1.ActionUninstall && failure != nil:
		condition.Stalled(conditions, generation, failure.Reason, failure.Message)
	case op != nil && !testing:
		condition.Reconciling(conditions, generation, v1alpha1.ReasonProgressing, doing(op))
	case failure != nil && !inForce:
		condition.Stalled(conditions, generation, failure.Reason, strings.TrimSpace(fmt.Sprintf("%s. %s", strings.TrimSuffix(failure.Message, "."), failure.Advice)))
	case status.Divergence != nil:
		condition.Stalled(conditions, generation, status.Divergence.Reason, status.Divergence.Message)
	case inForce:
		setHealth(conditions, inst)
	default:
		condition.Reconciling(conditions, generation, v1alpha1.ReasonProgressing, "about to start")
	}
	// A test takes nothing away from what is deployed, so it shows beside that.
	switch {
	case suspended:
	case passing != nil && inForce:
		condition.Set(conditions, generation, v1alpha1.ConditionReconciling, true, v1alpha1.ReasonRetrying, passing.Error())
	case testing && passing == nil:
		condition.Set(conditions, generation, v1alpha1.ConditionReconciling, true, v1alpha1.ReasonProgressing, doing(op))
	}
}

// setHealth is the state of an Instance whose spec is in force.
func setHealth(conditions *[]metav1.Condition, inst *v1alpha1.Instance) {
	status := &inst.Status
	switch {
	case len(status.Unhealthy) > 0:
		first := status.Unhealthy[0]
		message := fmt.Sprintf("%s, but %s is not ready: %s", deployed(status), first.ObjectRef, first.Message)
		if first.Reason != "" {
			message += " (" + first.Reason + ")"
		}
		condition.Reconciling(conditions, inst.Generation, v1alpha1.ReasonUnhealthy, message)
	case len(status.Former) > 0:
		condition.Reconciling(conditions, inst.Generation, v1alpha1.ReasonMoving, fmt.Sprintf("the former release %s has yet to be uninstalled", status.Former[0].Place))
	case inst.Spec.Suspend:
		condition.Ready(conditions, inst.Generation, v1alpha1.ReasonSuspended, deployed(status)+", and suspended")
	default:
		condition.Ready(conditions, inst.Generation, v1alpha1.ReasonSucceeded, deployed(status))
	}
}

func setDrifted(conditions *[]metav1.Condition, inst *v1alpha1.Instance) {
	switch drift := inst.Status.Drift; {
	case len(drift) > 0:
		message := fmt.Sprintf("%s: %s", drift[0].ObjectRef, drift[0].Message)
		if len(drift) > 1 {
			message += fmt.Sprintf(" (and %d more)", len(drift)-1)
		}
		condition.Set(conditions, inst.Generation, v1alpha1.ConditionDrifted, true, v1alpha1.ReasonDrifted, message)
	case release.WatchesDrift(inst):
		condition.Set(conditions, inst.Generation, v1alpha1.ConditionDrifted, false, v1alpha1.ReasonInSync, "")
	default:
		meta.RemoveStatusCondition(conditions, v1alpha1.ConditionDrifted)
	}
}

func deployed(status *v1alpha1.InstanceStatus) string {
	return fmt.Sprintf("revision %d is deployed", status.Revision)
}

// doing says where an operation is, such as "upgrade (revision 2): waiting for Deployment shop/web".
func doing(op *v1alpha1.Operation) string {
	what := strings.ToLower(string(op.Action))
	if op.Action == v1alpha1.ActionRollback {
		what += fmt.Sprintf(" to %d", op.RollbackTo)
	}
	if op.Revision != 0 {
		what += fmt.Sprintf(" (revision %d)", op.Revision)
	}
	if n := len(op.Hooks); n > 0 && op.Hooks[n-1].FinishedAt == nil {
		run := op.Hooks[n-1]
		if run.State == v1alpha1.HookStopping {
			return fmt.Sprintf("%s: %s hook %s has timed out, and its pod has yet to stop; if its node is gone for good, use `kubectl delete pod --force`", what, run.Event, run.ObjectRef)
		}
		return fmt.Sprintf("%s: running %s hook %s", what, run.Event, run.ObjectRef)
	}
	if len(op.Waiting) > 0 {
		return fmt.Sprintf("%s: waiting for %s: %s", what, op.Waiting[0].ObjectRef, op.Waiting[0].Message)
	}
	return what + " under way"
}

func setApplied(conditions *[]metav1.Condition, inst *v1alpha1.Instance, progress release.Progress) {
	applied := progress.Settled
	if op := inst.Status.Operation; op != nil && op.Action != v1alpha1.ActionTest {
		past := op.Phase == v1alpha1.PhaseWaiting || op.Phase == v1alpha1.PhasePostHooks || op.Phase == v1alpha1.PhaseFinishing && op.Cause == nil
		applied = past && !progress.Outdated && !op.Automatic && op.Action != v1alpha1.ActionUninstall
	}
	reason := v1alpha1.ReasonSucceeded
	if !applied {
		reason = meta.FindStatusCondition(*conditions, v1alpha1.ConditionReady).Reason
	}
	condition.Set(conditions, inst.Generation, v1alpha1.ConditionApplied, applied, reason, "")
}

func setTested(conditions *[]metav1.Condition, inst *v1alpha1.Instance) {
	for _, outcome := range slices.Backward(inst.Status.Outcomes) {
		ended := outcome.Result == v1alpha1.ResultSucceeded || outcome.Result == v1alpha1.ResultFailed
		if outcome.Action == v1alpha1.ActionTest && outcome.Revision == inst.Status.Revision && ended {
			condition.Set(conditions, inst.Generation, v1alpha1.ConditionTested, outcome.Result == v1alpha1.ResultSucceeded, string(outcome.Result), outcome.Message)
			return
		}
	}
	meta.RemoveStatusCondition(conditions, v1alpha1.ConditionTested)
}
