package client

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// An edit is one fact about an Instance in a table.
type edit func(*v1alpha1.Instance)

// instance is at generation 2, with the Ready that generation 1 left.
func instance(edits ...edit) *v1alpha1.Instance {
	inst := &v1alpha1.Instance{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web", Generation: 2}, Spec: v1alpha1.InstanceSpec{Bundle: "ours"}}
	inst.Status.Revision = 1
	for _, apply := range append([]edit{is(1, v1alpha1.ConditionReady), ended(1, v1alpha1.ActionInstall, v1alpha1.ResultSucceeded)}, edits...) {
		apply(inst)
	}
	return inst
}

// is makes one of the three conditions true.
func is(generation int64, kind string) edit {
	return func(inst *v1alpha1.Instance) {
		inst.Status.ObservedGeneration, inst.Status.Conditions = generation, nil
		for _, each := range []string{v1alpha1.ConditionReady, v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled} {
			condition := metav1.Condition{Type: each, Status: metav1.ConditionFalse, Reason: v1alpha1.ReasonProgressing, ObservedGeneration: generation, Message: "it is " + kind}
			if each == kind {
				condition.Status = metav1.ConditionTrue
			}
			inst.Status.Conditions = append(inst.Status.Conditions, condition)
		}
	}
}

// because gives each condition a reason.
func because(reason string) edit {
	return func(inst *v1alpha1.Instance) {
		for i := range inst.Status.Conditions {
			inst.Status.Conditions[i].Reason = reason
		}
	}
}

func moving(inst *v1alpha1.Instance) { inst.Status.Former = make([]v1alpha1.FormerRelease, 1) }

func ended(generation int64, action v1alpha1.Action, result v1alpha1.Result) edit {
	return func(inst *v1alpha1.Instance) {
		inst.Status.Outcomes = append(inst.Status.Outcomes, v1alpha1.Outcome{Generation: generation, Action: action, Result: result, Revision: int(generation), Message: "so it went"})
	}
}

func laterSpec(bundle string) edit {
	return func(inst *v1alpha1.Instance) { inst.Generation, inst.Spec.Bundle = 3, bundle }
}

func elsewhere(inst *v1alpha1.Instance) { inst.Spec.Cluster = "edge" }
func deleted(inst *v1alpha1.Instance)   { inst.DeletionTimestamp = &metav1.Time{} }
func suspended(inst *v1alpha1.Instance) { inst.Spec.Suspend = true }

func rolledBack(inst *v1alpha1.Instance) {
	inst.Status.Failure = &v1alpha1.Failure{Generation: 2, Action: v1alpha1.ActionUpgrade, Revision: 2, Cause: v1alpha1.Cause{Message: "a pod crashed"}}
	inst.Status.Outcomes = append(inst.Status.Outcomes, v1alpha1.Outcome{Generation: 2, Action: v1alpha1.ActionRollback, Result: v1alpha1.ResultSucceeded, Automatic: true})
}

func (v verdict) String() string {
	switch {
	case !v.done:
		return "wait"
	case v.err != nil:
		return "error: " + v.err.Error()
	case v.outcome != nil:
		return fmt.Sprintf("done: revision %d", v.outcome.Revision)
	}
	return "done: nothing to do"
}

func TestJudge(t *testing.T) {
	const (
		ready, working, stuck = v1alpha1.ConditionReady, v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled
		upgrade, test         = v1alpha1.ActionUpgrade, v1alpha1.ActionTest
		succeeded, broke      = v1alpha1.ResultSucceeded, v1alpha1.ResultFailed
	)
	tests := map[string]struct {
		goal goal
		now  *v1alpha1.Instance
		gone bool
		want string
	}{
		"an earlier spec's Ready is no success":   {now: instance(), want: "wait"},
		"an earlier spec's Stalled is no failure": {now: instance(is(1, stuck)), want: "wait"},
		"work in progress":                        {now: instance(is(2, working)), want: "wait"},
		"success":                                 {now: instance(is(2, ready), ended(2, upgrade, succeeded)), want: "done: revision 2"},
		"a change of policy needs no operation":   {now: instance(is(2, ready)), want: "done: nothing to do"},
		"an automatic rollback is awaited":        {now: instance(is(2, working), ended(2, upgrade, broke)), want: "wait"},
		"an automatic rollback is no success":     {now: instance(is(2, stuck), ended(2, upgrade, broke), rolledBack), want: "error: the upgrade of shop/web (revision 2) failed: a pod crashed"},
		"a Config's revision is not ours":         {now: instance(is(2, ready), ended(2, upgrade, succeeded), ended(3, v1alpha1.ActionConfigure, succeeded)), want: "done: revision 2"},
		"a later change of policy is followed":    {now: instance(laterSpec("ours"), is(3, ready), ended(3, upgrade, succeeded)), want: "done: revision 3"},
		"another's success is not ours":           {now: instance(laterSpec("theirs"), is(3, ready), ended(3, upgrade, succeeded)), want: "error: the change of shop/web was superseded"},
		"our success counts under a later spec":   {now: instance(laterSpec("theirs"), is(3, working), ended(2, upgrade, succeeded)), want: "done: revision 2"},
		"our failure counts under a later spec":   {now: instance(laterSpec("theirs"), is(3, ready), ended(2, upgrade, broke)), want: "error: the upgrade of shop/web (revision 2) failed: so it went"},
		"a later spec that is not yet read":       {now: instance(laterSpec("theirs"), is(2, working)), want: "wait"},
		"a suspension ends the wait":              {now: instance(laterSpec("ours"), suspended, is(3, ready)), want: "error: shop/web was suspended"},
		"a dependency is awaited":                 {now: instance(is(2, working), because(v1alpha1.ReasonDependencyNotReady)), want: "wait"},
		"unhealthy workloads fail no change":      {now: instance(is(2, working), because(v1alpha1.ReasonUnhealthy)), want: "done: nothing to do"},
		"a move goes on after its install":        {now: instance(is(2, working), because(v1alpha1.ReasonMoving), moving, ended(2, v1alpha1.ActionInstall, succeeded)), want: "wait"},
		"a move awaits the new release's health":  {now: instance(is(2, working), because(v1alpha1.ReasonUnhealthy), moving), want: "wait"},
		"a move to another place is not ours":     {now: instance(laterSpec("ours"), elsewhere, is(3, ready)), want: "error: the change of shop/web was superseded"},
		"a deletion ends the wait":                {now: instance(deleted), want: "error: the change of shop/web was superseded: the Instance has been deleted"},
		"a test that fails on a ready release":    {goal: goalTested, now: instance(is(2, ready), ended(2, test, broke)), want: "error: the test of shop/web (revision 2) failed"},
		"an earlier test is not ours":             {goal: goalTested, now: instance(is(2, working), ended(1, test, succeeded)), want: "wait"},
		"an uninstall under way":                  {goal: goalGone, now: instance(deleted, is(2, working)), want: "wait"},
		"an uninstall that is blocked":            {goal: goalGone, now: instance(deleted, is(2, stuck)), want: "error: shop/web cannot be uninstalled: it is Stalled"},
		"a failure from before the uninstall":     {goal: goalGone, now: instance(deleted, is(1, stuck)), want: "wait"},
		"an uninstall that is done":               {goal: goalGone, now: instance(deleted), gone: true, want: "done"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got := judge(tt.goal, instance(), tt.now, tt.gone).String(); !strings.HasPrefix(got, tt.want) {
				t.Errorf("judge() = %q, want %q", got, tt.want)
			}
		})
	}
}

func TestSummarize(t *testing.T) {
	for want, inst := range map[State]*v1alpha1.Instance{
		StatePending:      instance(),
		StateReady:        instance(is(2, v1alpha1.ConditionReady)),
		StateProgressing:  instance(is(2, v1alpha1.ConditionReconciling)),
		StateWaiting:      instance(is(2, v1alpha1.ConditionReconciling), because(v1alpha1.ReasonClusterUnreachable)),
		StateMoving:       instance(is(2, v1alpha1.ConditionReconciling), moving),
		StateUnhealthy:    instance(is(2, v1alpha1.ConditionReconciling), because(v1alpha1.ReasonUnhealthy)),
		StateFailed:       instance(is(2, v1alpha1.ConditionStalled)),
		StateSuspended:    instance(is(2, v1alpha1.ConditionReady), suspended),
		StateUninstalling: instance(is(2, v1alpha1.ConditionReconciling), suspended, deleted),
	} {
		if got := Summarize(inst).State; got != want {
			t.Errorf("the state is %s, want %s", got, want)
		}
	}
}
