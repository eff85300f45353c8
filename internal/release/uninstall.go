package release

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/kube/manifest"
	"github.com/davit-io/davit/internal/release/record"
)

// ownHistory reads the records for an uninstall. It reports false if the name is now another release's.
func (r *run) ownHistory(ctx context.Context) (record.History, bool, error) {
	if r.status.FirstDeployed == nil {
		return nil, false, nil
	}
	history, err := r.readHistory(ctx)
	if err != nil {
		return nil, false, err
	}
	ours, err := r.ours(ctx, history)
	if err != nil || ours {
		return history, ours, err
	}
	return nil, !history.Installed(), nil
}

func (r *run) beginUninstall(ctx context.Context) error {
	if r.progress.Hold != nil {
		return nil
	}
	history, ours, err := r.ownHistory(ctx)
	if err != nil || !ours {
		r.progress.Released = err == nil
		return err
	}
	inventory, err := r.withForeignObjects(ctx, history)
	if err != nil {
		return err
	}
	// Whoever deletes the namespace has not asked for what lies outside it to go.
	automatic, err := r.Fleet.Hub.Cluster.IsDeleted(ctx, kube.Namespaces, r.inst.Namespace)
	if err != nil {
		return err
	}
	op := &v1alpha1.Operation{
		Action: v1alpha1.ActionUninstall, Generation: r.inst.Generation, Phase: v1alpha1.PhasePreHooks,
		StartedAt: r.now(), Chart: r.status.Chart, Automatic: automatic && r.inst.Spec.DeletionPolicy == "",
	}
	if Discarded(r.inst) {
		op.Automatic, op.SkipHooks = true, true
	}
	if history.Installed() {
		op.Revision = history.Newest().Revision
	}
	op.ID = r.newID(op.Revision)
	for i, entry := range inventory {
		if r.inst.Spec.DeleteNamespace && kube.Namespaces.Has(entry.ObjectRef) && entry.Name == r.owner.Release.Namespace && entry.Name != r.inst.Namespace {
			entry.Keep = false
		}
		inventory[i].Keep = entry.Keep || op.Automatic && entry.Adopted || (op.Automatic || r.retiring) && kube.HoldsData(entry.ObjectRef)
	}
	r.status.Operation, r.status.Inventory, r.status.Failure, r.status.Divergence = op, inventory, nil, nil
	r.status.Handled.Retry, r.status.Unhealthy, r.status.Drift = r.inst.Spec.Requests.Retry, nil, nil
	return r.Commit(ctx)
}

func (r *run) stepUninstall(ctx context.Context, op *v1alpha1.Operation) error {
	history, ours, err := r.ownHistory(ctx)
	if err != nil || !ours {
		r.progress.Released = err == nil
		return err
	}
	if goOn, err := r.unstall(ctx, op); err != nil || !goOn {
		return err
	}
	switch op.Phase {
	case v1alpha1.PhasePreHooks:
		return r.runDeleteHooks(ctx, op, history, releasev1.HookPreDelete, v1alpha1.PhaseDeleting)
	case v1alpha1.PhaseDeleting:
		return r.deleteAll(ctx, op, history)
	case v1alpha1.PhasePostHooks:
		return r.runDeleteHooks(ctx, op, history, releasev1.HookPostDelete, v1alpha1.PhaseFinishing)
	default:
		if err := r.deleteHookObjects(ctx, op); err != nil {
			return err
		}
		return r.deleteRecords(ctx, history)
	}
}

// stall reports why an uninstall does not get on.
func (r *run) stall(op *v1alpha1.Operation) {
	advice := fmt.Sprintf("To try again, run %s; to go on without hooks, add --no-hooks; to leave things as they are, add --abandon.", command(r.inst, "uninstall"))
	switch {
	case r.retiring:
		advice = fmt.Sprintf("To try again, run %s. %s", command(r.inst, "retry"), abandonAdvice(r.inst))
	case op.Phase == v1alpha1.PhaseDeleting:
		advice = fmt.Sprintf("davit goes on waiting. To leave what remains, run %s.", command(r.inst, "uninstall", "--abandon"))
	}
	r.status.Failure = &v1alpha1.Failure{Cause: *op.Cause, Generation: r.inst.Generation, Action: op.Action, Revision: op.Revision, Advice: advice}
}

// unstall reports whether an uninstall may go on. After a hook has failed, that takes a request.
func (r *run) unstall(ctx context.Context, op *v1alpha1.Operation) (bool, error) {
	retry := retryRequested(r.inst)
	r.status.Handled.Retry = r.inst.Spec.Requests.Retry
	switch {
	case r.status.Failure == nil:
		return true, nil
	case op.Phase == v1alpha1.PhaseDeleting:
		if retry {
			r.status.Failure, op.Cause, op.WaitingSince = nil, nil, nil
		}
		return true, nil
	case !retry && !r.inst.Spec.SkipHooks:
		return false, nil
	}
	event := releasev1.HookPreDelete
	if op.Phase == v1alpha1.PhasePostHooks {
		event = releasev1.HookPostDelete
	}
	// The event starts again as a whole, since its clean-up may have removed what the failed hook needs.
	r.noteHookObjects(op)
	op.Hooks = slices.DeleteFunc(op.Hooks, func(run v1alpha1.HookRun) bool { return run.Event == event.String() })
	op.ID, op.Cause, op.FailedIn, r.status.Failure = r.newID(op.Revision), nil, "", nil
	return true, r.Commit(ctx)
}

func (r *run) runDeleteHooks(ctx context.Context, op *v1alpha1.Operation, history record.History, event releasev1.HookEvent, next v1alpha1.Phase) error {
	var rec *record.Record
	skip := r.inst.Spec.SkipHooks || op.SkipHooks
	if history.Find(op.Revision).Revision != 0 && !skip {
		var err error
		if rec, err = r.trustedRecord(ctx, op.Revision); err != nil {
			if failure, ok := errors.AsType[*Failure](err); !ok || failure.Reason != v1alpha1.ReasonRevisionMissing {
				return err
			}
		}
	}
	if done, err := r.advanceHooks(ctx, op, rec, event); !done {
		return err
	}
	if rec == nil && !skip {
		op.Hooks = append(op.Hooks, unreached(r.status.DeleteHooks, op.Hooks, event)...)
	}
	enter(op, next)
	return nil
}

// unreached lists, as skipped, the hooks of an event that the journal does not have.
func unreached(hooks []v1alpha1.HookRef, runs []v1alpha1.HookRun, event releasev1.HookEvent) []v1alpha1.HookRun {
	reached := len(slices.DeleteFunc(slices.Clone(runs), func(run v1alpha1.HookRun) bool { return run.Event != event.String() }))
	hooks = slices.DeleteFunc(slices.Clone(hooks), func(ref v1alpha1.HookRef) bool { return ref.Event != event.String() })
	var skipped []v1alpha1.HookRun
	for _, ref := range hooks[min(reached, len(hooks)):] {
		skipped = append(skipped, v1alpha1.HookRun{HookRef: ref, State: v1alpha1.HookSkipped, Message: "the release's Helm records are gone"})
	}
	return skipped
}

// deleteAll deletes the inventory tier by tier, and lets each tier go before the next.
func (r *run) deleteAll(ctx context.Context, op *v1alpha1.Operation, history record.History) error {
	if err := r.markUninstalling(ctx, history.Find(op.Revision)); err != nil {
		return err
	}
	if _, err := r.watch(ctx, r.status.Inventory); err != nil {
		return err
	}
	for _, tier := range manifest.DeleteOrder(r.status.Inventory) {
		going, waiting, err := r.remove(ctx, tier)
		if err != nil {
			return err
		}
		refused := len(waiting) > 0
		if r.inst.Spec.SkipDeletionWait {
			going = nil
		}
		lingering, err := r.lingering(ctx, going)
		if err != nil {
			return err
		}
		waiting = append(waiting, lingering...)
		r.status.Inventory = slices.DeleteFunc(r.status.Inventory, func(entry v1alpha1.InventoryEntry) bool {
			return indexOf(tier, entry.ObjectRef) >= 0 && !slices.ContainsFunc(waiting, func(w v1alpha1.WaitingObject) bool { return w.ObjectRef == entry.ObjectRef })
		})
		if len(waiting) > 0 {
			return r.awaitDeletion(op, waiting, refused)
		}
	}
	r.status.Failure, op.Cause = nil, nil
	enter(op, v1alpha1.PhasePostHooks)
	return nil
}

func (r *run) markUninstalling(ctx context.Context, header record.Header) error {
	if header.Revision == 0 || header.Status == common.StatusUninstalling {
		return nil
	}
	rec, err := r.readRecord(ctx, header.Revision)
	if unreadable(err) {
		return nil
	}
	if err != nil {
		return err
	}
	// From here on the pre-delete hooks must not run again.
	if err := r.Commit(ctx); err != nil {
		return err
	}
	rec.Info.Deleted = time.Now()
	return r.setStatus(ctx, rec, common.StatusUninstalling, "Uninstall under way")
}

// lingering lists the deleted objects that are still there.
func (r *run) lingering(ctx context.Context, going []*apply.Removal) ([]v1alpha1.WaitingObject, error) {
	waiting := make([]v1alpha1.WaitingObject, len(going))
	err := kube.Each(going, func(i int, removal *apply.Removal) error {
		live, err := r.Cluster.GetMetadata(ctx, removal.Address())
		if live != nil && r.owner.Owns(live) {
			waiting[i] = v1alpha1.WaitingObject{ObjectRef: removal.Entry.ObjectRef, Message: "being deleted"}
			if slices.Equal(live.Finalizers, []string{metav1.FinalizerDeleteDependents}) {
				waiting[i].Message = "what it owns is being deleted"
			} else if len(live.Finalizers) > 0 {
				waiting[i].Message = "held by finalizer " + strings.Join(live.Finalizers, ", ")
			}
		}
		return err
	})
	return slices.DeleteFunc(waiting, func(w v1alpha1.WaitingObject) bool { return w.Name == "" }), err
}

func (r *run) awaitDeletion(op *v1alpha1.Operation, waiting []v1alpha1.WaitingObject, refused bool) error {
	limit := r.inst.Spec.Timeouts.Delete
	left := r.timeLeft(op, limit)
	r.show(op, waiting)
	r.progress.After = recheck
	if left > 0 {
		r.progress.After = min(left, recheck)
	}
	if refused {
		// No watch tells when the cluster will take the request.
		r.progress.After = min(max(r.waited(op)/4, minPoll), recheck)
	}
	if left > 0 {
		return nil
	}
	failure := fail(v1alpha1.ReasonDeletionBlocked, fmt.Sprintf("not deleted within %s: %s", v1alpha1.TimeoutOrDefault(limit), listWaiting(waiting)))
	for _, w := range op.Waiting[1:] {
		failure.Objects = append(failure.Objects, v1alpha1.Diagnosis{ObjectRef: w.ObjectRef, Message: w.Message})
	}
	return failure
}

// deleteRecords ends an uninstall. The newest record goes last, since it shows whose the others are.
func (r *run) deleteRecords(ctx context.Context, history record.History) error {
	if err := r.Commit(ctx); err != nil {
		return err
	}
	for _, header := range history {
		if err := r.store.Delete(ctx, header); err != nil {
			return err
		}
	}
	r.progress.Released, r.progress.Uninstalled = true, append(r.progress.Uninstalled, r.inst.Place())
	return nil
}
