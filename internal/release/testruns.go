package release

import (
	"context"
	"errors"
	"slices"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/release/hook"
)

// advanceTestRuns works on spec.testRuns. They are no operations of the Instance, so a test that hangs holds nothing up.
func (r *run) advanceTestRuns(ctx context.Context) error {
	if err := r.dropTestRuns(ctx); err != nil {
		return err
	}
	for i := range r.status.TestRuns {
		if err := r.advanceTestRun(ctx, &r.status.TestRuns[i]); err != nil {
			return err
		}
	}
	for _, name := range r.inst.Spec.TestRuns {
		if slices.ContainsFunc(r.status.TestRuns, func(run v1alpha1.TestRun) bool { return run.Name == name }) {
			continue
		}
		if !r.mayBeginTestRun() {
			return nil
		}
		if err := r.beginTestRun(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// mayBeginTestRun lets an operation end first, and lets an earlier run create all its tests, which the next one replaces.
func (r *run) mayBeginTestRun() bool {
	creating := slices.ContainsFunc(r.status.TestRuns, func(run v1alpha1.TestRun) bool { return run.Operation.Phase == v1alpha1.PhasePreparing })
	return !creating && r.status.Operation == nil && len(r.status.History) > 0 && !r.inst.Spec.Suspend
}

func (r *run) beginTestRun(ctx context.Context, name string) error {
	tested := r.status.LastRevision()
	if r.status.Revision != 0 {
		tested = r.status.Deployed()
	}
	r.status.TestRuns = append(r.status.TestRuns, v1alpha1.TestRun{Name: name, Operation: v1alpha1.Operation{
		ID: r.newID(tested.Number), Action: v1alpha1.ActionTest, Generation: r.inst.Generation, Phase: v1alpha1.PhasePreparing,
		StartedAt: r.now(), Revision: tested.Number, Chart: tested.Chart,
	}})
	if err := r.Commit(ctx); err != nil {
		return err
	}
	return r.advanceTestRun(ctx, &r.status.TestRuns[len(r.status.TestRuns)-1])
}

func (r *run) advanceTestRun(ctx context.Context, run *v1alpha1.TestRun) error {
	if run.FinishedAt != nil {
		return nil
	}
	op := &run.Operation
	var tests []hook.Hook
	if op.Phase == v1alpha1.PhasePreparing {
		rec, err := r.trustedRecord(ctx, op.Revision)
		if err == nil {
			tests, err = r.hooksOf(rec, releasev1.HookTest)
		}
		if failure, ok := errors.AsType[*Failure](err); ok {
			op.Cause = &failure.Cause
		} else if err != nil {
			return err
		}
	}
	sources, err := r.secretSources(ctx)
	if err != nil {
		return err
	}
	runner := r.runner(op, sources)
	if op.Phase == v1alpha1.PhasePreparing {
		after, err := runner.CreateAll(ctx, releasev1.HookTest, tests)
		r.noteHookObjects(op)
		if err != nil || after > 0 {
			r.comeBack(after)
			return err
		}
		enter(op, v1alpha1.PhaseTesting)
	}
	after, err := runner.FollowAll(ctx)
	if err != nil || after > 0 {
		r.comeBack(after)
		return err
	}
	enter(op, v1alpha1.PhaseFinishing)
	run.FinishedAt = new(r.now())
	return nil
}

// dropTestRuns deletes the tests of the runs that the spec no longer names, and forgets those runs.
func (r *run) dropTestRuns(ctx context.Context) error {
	dropped := func(run v1alpha1.TestRun) bool { return !slices.Contains(r.inst.Spec.TestRuns, run.Name) }
	for _, run := range r.status.TestRuns {
		if !dropped(run) {
			continue
		}
		if err := r.Confirm(ctx); err != nil {
			return err
		}
		ours := func(live metav1.Object) bool { return hook.OperationOf(live) == run.Operation.ID }
		if err := hook.Delete(ctx, r.Cluster, withHookObjects(nil, run.Operation.Hooks), ours); err != nil {
			return err
		}
	}
	r.status.TestRuns = slices.DeleteFunc(r.status.TestRuns, dropped)
	return nil
}
