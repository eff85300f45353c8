package telemetry

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// Instance tells what a write of an Instance's status has recorded.
func (r *Reporter) Instance(ctx context.Context, before *v1alpha1.InstanceStatus, inst *v1alpha1.Instance) {
	r.tell(ctx, inst, instanceNews(before, &inst.Status))
}

// Released tells that an Instance has lost its finalizer. That write is the only record of the end of an uninstall.
func (r *Reporter) Released(ctx context.Context, before *v1alpha1.InstanceStatus, inst *v1alpha1.Instance, uninstalled bool) {
	news := hookNews(before, &inst.Status)
	if op := inst.Status.Operation; uninstalled && op != nil && op.Action == v1alpha1.ActionUninstall {
		news = append(news, ended(v1alpha1.Outcome{Action: op.Action, Result: v1alpha1.ResultSucceeded, Revision: op.Revision, Message: "Uninstall complete", Time: metav1.Now().Rfc3339Copy()}, op))
	} else if inst.Status.FirstDeployed != nil {
		news = append(news, notice{line: "release orphaned", reason: "Orphaned", message: "The Instance has gone, and its release is left as it is"})
	}
	r.tell(ctx, inst, news)
}

func instanceNews(before, after *v1alpha1.InstanceStatus) []notice {
	news := hookNews(before, after)
	for _, outcome := range newOutcomes(before.Outcomes, after.Outcomes) {
		news = append(news, ended(outcome, operationOf(outcome, after.LastOperation, before.Operation)))
	}
	return slices.Concat(news, progressNews(before.Operation, after.Operation), stateNews(before, after), driftNews(before, after))
}

// progressNews keeps the event of a start until the operation is past its intent. So one that ends at once costs the hub one event, and not two.
func progressNews(before, op *v1alpha1.Operation) []notice {
	if op == nil {
		return nil
	}
	isNew := before == nil || before.ID != op.ID
	n := notice{line: "operation went on", operation: op.ID, fields: []any{"phase", op.Phase}}
	if isNew {
		n.line, n.fields = "operation began", []any{"action", op.Action, "revision", op.Revision}
	} else if before.Phase == op.Phase {
		return nil
	}
	if op.Phase != v1alpha1.PhasePreparing && (isNew || before.Phase == v1alpha1.PhasePreparing) {
		n.reason, n.message = string(op.Action)+"Started", fmt.Sprintf("%s of revision %d has begun", op.Action, op.Revision)
	}
	return []notice{n}
}

// newOutcomes is what was appended to a list that is cut back from its front. Two outcomes may be equal.
func newOutcomes(before, after []v1alpha1.Outcome) []v1alpha1.Outcome {
	for kept := min(len(before), len(after)); kept > 0; kept-- {
		if equality.Semantic.DeepEqual(before[len(before)-kept:], after[:kept]) {
			return after[kept:]
		}
	}
	return after
}

// operationOf is nil for a refusal, an adoption and a move, which have no operation of their own.
func operationOf(outcome v1alpha1.Outcome, candidates ...*v1alpha1.Operation) *v1alpha1.Operation {
	for _, op := range candidates {
		if op != nil && outcome.Result != v1alpha1.ResultRefused && op.Action == outcome.Action && op.Revision == outcome.Revision && op.Generation == outcome.Generation {
			return op
		}
	}
	return nil
}

func ended(outcome v1alpha1.Outcome, op *v1alpha1.Operation) notice {
	n := notice{
		line: "operation ended", fields: []any{"action", outcome.Action, "revision", outcome.Revision, "result", outcome.Result},
		reason: string(outcome.Action) + string(outcome.Result), message: outcome.Message,
		warning: outcome.Result == v1alpha1.ResultFailed || outcome.Result == v1alpha1.ResultRefused,
	}
	if op != nil {
		n.operation = op.ID
	}
	n.count = func() {
		operations.WithLabelValues(label(outcome.Action), label(outcome.Result)).Inc()
		if op != nil {
			operationTimes.WithLabelValues(label(outcome.Action)).Observe(max(outcome.Time.Sub(op.StartedAt.Time), 0).Seconds())
		}
	}
	return n
}

// journals lists every operation that a status has.
func journals(status *v1alpha1.InstanceStatus) []*v1alpha1.Operation {
	all := []*v1alpha1.Operation{status.LastOperation, status.Operation}
	for i := range status.Former {
		all = append(all, status.Former[i].Operation)
	}
	for i := range status.TestRuns {
		all = append(all, &status.TestRuns[i].Operation)
	}
	return slices.DeleteFunc(all, func(op *v1alpha1.Operation) bool { return op == nil })
}

func hookNews(before, after *v1alpha1.InstanceStatus) (news []notice) {
	type key struct {
		operation string
		v1alpha1.HookRef
	}
	was := map[key]v1alpha1.HookRun{}
	for _, op := range journals(before) {
		for _, run := range op.Hooks {
			was[key{op.ID, run.HookRef}] = run
		}
	}
	for _, op := range journals(after) {
		for _, run := range op.Hooks {
			old := was[key{op.ID, run.HookRef}]
			n := notice{operation: op.ID, fields: []any{"event", run.Event, "hook", run.String()}}
			switch {
			// A stalled uninstall runs its hooks again under the same ID.
			case run.FinishedAt != nil && (old.FinishedAt == nil || !old.FinishedAt.Equal(run.FinishedAt) && old.UID != run.UID):
				n.line, n.fields, n.count = "hook ended", append(n.fields, "result", run.State), func() { countHook(run) }
			case run.State == v1alpha1.HookRunning && old.State != run.State:
				n.line = "hook began"
			default:
				continue
			}
			news = append(news, n)
		}
	}
	return news
}

func countHook(run v1alpha1.HookRun) {
	hooks.WithLabelValues(run.Event, label(run.State)).Inc()
	if run.StartedAt != nil {
		hookTimes.WithLabelValues(run.Event).Observe(max(run.FinishedAt.Sub(run.StartedAt.Time), 0).Seconds())
	}
}

// stateNews is about what no outcome tells.
func stateNews(before, after *v1alpha1.InstanceStatus) (news []notice) {
	if diverged, isNew := raised(before.Conditions, after.Conditions, v1alpha1.ConditionDiverged); isNew {
		news = append(news, notice{line: "release diverged", fields: []any{"reason", diverged.Reason}, reason: v1alpha1.ConditionDiverged, warning: true, message: diverged.Message})
	} else if after.Divergence == nil && (after.Failure == nil || after.Operation != nil) {
		news = stall(before.Conditions, after.Conditions)
	}
	switch was, is := conditionOf(before.Conditions, v1alpha1.ConditionReady), conditionOf(after.Conditions, v1alpha1.ConditionReady); {
	// Pods that an operation has only just asked for are not ill.
	case is.Reason == v1alpha1.ReasonUnhealthy && was.Status == metav1.ConditionTrue && before.Revision == after.Revision:
		news = append(news, notice{line: "release is unhealthy", reason: v1alpha1.ReasonUnhealthy, warning: true, message: is.Message})
	case was.Reason == v1alpha1.ReasonUnhealthy && is.Status == metav1.ConditionTrue:
		news = append(news, notice{line: "release is healthy", reason: "Healthy", message: is.Message})
	}
	return news
}

func driftNews(before, after *v1alpha1.InstanceStatus) (news []notice) {
	if drifted, isNew := raised(before.Conditions, after.Conditions, v1alpha1.ConditionDrifted); isNew {
		news = append(news, notice{line: "release has drifted", reason: v1alpha1.ReasonDrifted, warning: true, message: drifted.Message})
	}
	if done := after.LastCorrection; done != nil && !equality.Semantic.DeepEqual(before.LastCorrection, done) {
		var names []string
		for _, object := range done.Objects {
			names = append(names, object.String())
		}
		news = append(news, notice{
			line: "drift corrected", reason: "DriftCorrected", message: "Set back " + strings.Join(names, ", "), count: corrections.WithLabelValues().Inc,
		})
	}
	return news
}
