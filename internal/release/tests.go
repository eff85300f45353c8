package release

import (
	"context"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func (r *run) beginTest(ctx context.Context) error {
	history, err := r.readHistory(ctx)
	if err != nil {
		return err
	}
	ours, err := r.ours(ctx, history)
	if err != nil {
		return err
	}
	r.status.Handled.Test = r.inst.Spec.Requests.Test
	revision := history.Deployed().Revision
	if revision == 0 || !ours {
		r.report(v1alpha1.Outcome{Generation: r.inst.Generation, Action: v1alpha1.ActionTest, Result: v1alpha1.ResultRefused, Message: "no revision is deployed, so there is nothing to test"})
		return nil
	}
	known, _ := findRevision(r.status, revision)
	r.status.Operation = &v1alpha1.Operation{
		ID: r.newID(revision), Action: v1alpha1.ActionTest, Generation: r.inst.Generation, Phase: v1alpha1.PhaseTesting,
		StartedAt: r.now(), Revision: revision, Chart: known.Chart,
	}
	return r.Commit(ctx)
}

// stepTest runs the deployed revision's tests, and notes their results in its record.
func (r *run) stepTest(ctx context.Context, op *v1alpha1.Operation) error {
	if op.Phase == v1alpha1.PhaseTesting {
		return r.runHooks(ctx, op, releasev1.HookTest, v1alpha1.PhaseFinishing)
	}
	rec, err := r.readRecord(ctx, op.Revision)
	if err != nil && !unreadable(err) {
		return err
	}
	if rec != nil && len(op.Hooks) > 0 {
		if err := r.Commit(ctx); err != nil {
			return err
		}
		if err := r.cleanUpHalted(ctx, op); err != nil {
			return err
		}
		noteRuns(rec, op.Hooks)
		r.history = nil
		if err := r.store.Update(ctx, rec); err != nil {
			return err
		}
	}
	r.close(op)
	return nil
}
