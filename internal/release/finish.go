package release

import (
	"context"
	"fmt"
	"slices"

	"helm.sh/helm/v4/pkg/release/common"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/release/record"
)

// finish settles the records of an install, an upgrade or a rollback, and closes its journal.
func (r *run) finish(ctx context.Context, op *v1alpha1.Operation) error {
	r.history = nil
	history, err := r.readHistory(ctx)
	if err != nil {
		return err
	}
	if op.Cause == nil {
		op.Cause = overtaken(op, history)
	}
	// A successor could not work out a cause or a hook's result again. Plain success it can read from the record.
	fence := r.Confirm
	if op.Cause != nil || len(op.Hooks) > 0 {
		fence = r.Commit
	}
	if err := fence(ctx); err != nil {
		return err
	}
	if err := r.cleanUpHalted(ctx, op); err != nil {
		return err
	}
	if op.Cause != nil {
		if err := r.handBack(ctx); err != nil {
			return err
		}
	}
	if history, err = r.settleRecords(ctx, op, history); err != nil {
		return err
	}
	if err := r.restoreTTLs(ctx, op); err != nil {
		return err
	}
	if op.Cause == nil && !r.unasked(op) {
		if err := r.removeSpared(ctx); err != nil {
			return err
		}
	}
	doomed := surplus(history, r.inst.Spec.HistoryLimit)
	for _, header := range doomed {
		if err := r.store.Delete(ctx, header); err != nil {
			return err
		}
	}
	kept := slices.DeleteFunc(slices.Clone(history), func(header record.Header) bool { return slices.Contains(doomed, header) })
	r.history = &kept
	r.conclude(op, kept)
	return nil
}

// settleRecords gives the operation's record its last status, and returns the history as it then is.
// The new revision is deployed before the old one is superseded, so that a crash never leaves none.
func (r *run) settleRecords(ctx context.Context, op *v1alpha1.Operation, history record.History) (record.History, error) {
	history = slices.Clone(history)
	for i, header := range slices.Backward(history) {
		own := header.Revision == op.Revision && header.Stamp == op.ID
		status, text := common.StatusSuperseded, ""
		switch {
		case own && op.Cause != nil:
			status, text = common.StatusFailed, description(op)
		case own && header.Status != common.StatusSuperseded:
			status, text = common.StatusDeployed, description(op)
		case op.Cause == nil && header.Revision < op.Revision && header.Status.IsPending():
			status, text = common.StatusFailed, "Left unfinished by the tool that began it"
		case op.Cause != nil || header.Revision >= op.Revision || header.Status != common.StatusDeployed:
			continue
		}
		rec, err := r.readRecord(ctx, header.Revision)
		if unreadable(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if own {
			noteRuns(rec, op.Hooks)
			r.status.DeleteHooks = deleteHooks(rec)
		}
		if err := r.setStatus(ctx, rec, status, text); err != nil {
			return nil, err
		}
		history[i] = rec.Header()
	}
	return history, nil
}

// conclude moves an operation that has ended into the history, and decides what follows a failure.
func (r *run) conclude(op *v1alpha1.Operation, history record.History) {
	status, result := r.status, resultOf(op)
	status.History = slices.DeleteFunc(status.History, func(known v1alpha1.Revision) bool { return known.Number >= op.Revision })
	status.History = append(status.History, r.revisionOf(op, result))
	status.Established = status.Established || !failedEarly(op)
	deployed := history.Deployed().Revision
	switch {
	case result == v1alpha1.ResultSucceeded:
		status.Revision, status.Chart = op.Revision, op.Chart
	case deployed == 0:
		status.Revision, status.Chart = 0, ""
	}
	switch failure := status.Failure; {
	case result == v1alpha1.ResultSuperseded:
	case op.Automatic && failure != nil:
		failure.RecoverTo, failure.Advice = 0, afterRecovery(op)+failure.Advice
	case result == v1alpha1.ResultFailed:
		t := targetOf(op)
		failure = &v1alpha1.Failure{Cause: *op.Cause, Generation: op.Generation, Action: op.Action, Revision: op.Revision, Inputs: t.Inputs, RollbackTo: t.RollbackTo}
		failure.RecoverTo, failure.Advice = recovery(r.inst, op, deployed)
		status.Failure = failure
	}
	status.History = trimHistory(status.History, history)
	r.close(op)
}

func (r *run) revisionOf(op *v1alpha1.Operation, result v1alpha1.Result) v1alpha1.Revision {
	return v1alpha1.Revision{
		Number: op.Revision, Operation: op.ID, Action: op.Action, Result: result, Time: r.now(), Chart: op.Chart,
		Inputs: op.Inputs, Basis: op.Basis, RollbackTo: op.RollbackTo, RecordDigest: op.RecordDigest, FailedIn: op.FailedIn, Migrated: migrated(op),
	}
}

// trimHistory forgets the revisions whose records are gone, but not that one of them may have migrated data since the last success.
func trimHistory(known []v1alpha1.Revision, history record.History) []v1alpha1.Revision {
	var kept []v1alpha1.Revision
	migrated := false
	for i, revision := range known {
		migrated = migrated && revision.Result != v1alpha1.ResultSucceeded
		if i < len(known)-1 && history.Find(revision.Number).Revision == 0 {
			migrated = migrated || revision.Migrated && revision.Result != v1alpha1.ResultSucceeded
			continue
		}
		revision.Migrated, migrated = revision.Migrated || migrated, false
		kept = append(kept, revision)
	}
	return kept
}

func afterRecovery(op *v1alpha1.Operation) string {
	if op.Cause != nil {
		return fmt.Sprintf("The rollback to revision %d failed too: %s. ", op.RollbackTo, op.Cause.Message)
	}
	return fmt.Sprintf("It was rolled back to revision %d. ", op.RollbackTo)
}

// close ends the running operation.
func (r *run) close(op *v1alpha1.Operation) {
	r.report(v1alpha1.Outcome{
		Generation: op.Generation, Action: op.Action, Result: resultOf(op), Revision: op.Revision, Automatic: op.Automatic, Message: description(op),
	})
	r.noteHookObjects(op)
	r.status.Operation, r.status.LastOperation, r.plan = nil, op, nil
	r.progress.After, r.ended = 0, true
	if retryRequested(r.inst) {
		// The goal was resolved without regard to the request.
		r.goal = nil
	}
}
