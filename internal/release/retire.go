package release

import (
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/diff"
	"github.com/davit-io/davit/internal/kube/fleet"
)

// abandonFormers forgets the former releases if the spec asks for that anew.
func (r *run) abandonFormers() {
	request := r.inst.Spec.Requests.AbandonFormer
	if request == r.status.Handled.AbandonFormer {
		return
	}
	r.status.Handled.AbandonFormer = request
	if request != "" && len(r.status.Former) > 0 {
		r.reportMove(fmt.Sprintf("The release %s is left as it is", r.status.Former[0].Place))
		r.status.Former = nil
	}
}

func (r *run) reportMove(message string) {
	r.report(v1alpha1.Outcome{Generation: r.inst.Generation, Action: v1alpha1.ActionMove, Result: v1alpha1.ResultSucceeded, Revision: r.status.Revision, Message: message})
}

// retireIfReady ends a move, unless the release that is to take over has fallen ill, or the spec may no longer want it.
func (r *run) retireIfReady(ctx context.Context, retry bool) error {
	if len(r.status.Former) == 0 || r.inst.Spec.Suspend || r.status.Divergence != nil {
		return nil
	}
	// An uninstall that has begun has nothing left to protect. Nor has a release that never worked.
	protected := slices.ContainsFunc(r.status.Former, func(former v1alpha1.FormerRelease) bool {
		return former.Operation == nil && former.Revision != 0 && !r.discards(former)
	})
	if g := r.resolve(ctx); protected && (len(r.status.Unhealthy) > 0 && !r.movesUnready() || g.err != nil || g.place != r.inst.Place()) {
		return nil
	}
	if err := r.reclaim(ctx); err != nil {
		return err
	}
	if err := r.retireFormers(ctx, retry); err != nil || len(r.status.Former) > 0 {
		return err
	}
	r.reportMove(fmt.Sprintf("Moved to %s", r.inst.Place()))
	return nil
}

// departBesideFormers uninstalls the present release although the post-delete hooks of former ones have yet to end.
func (r *run) departBesideFormers(ctx context.Context, retry bool) error {
	if err := r.reach(ctx); err != nil {
		return err
	}
	if err := r.operate(ctx); err != nil || !r.progress.Released {
		return err
	}
	err := r.retireFormers(ctx, retry)
	r.progress.Released = len(r.status.Former) == 0
	return err
}

// retireFormers works on the uninstall of each former release, and forgets those that are gone.
func (r *run) retireFormers(ctx context.Context, retry bool) error {
	var (
		errs []error
		hold *Hold
	)
	for i := 0; i < len(r.status.Former); {
		former := &r.status.Former[i]
		r.progress.Hold = &Hold{Reason: v1alpha1.ReasonMoving, Message: fmt.Sprintf("uninstalling the former release %s", former.Place)}
		stand := r.standIn(*former, retry)
		stand.journal = formerJournal{r, former, stand.inst}
		err := stand.reach(ctx)
		if err == nil {
			err = stand.operate(ctx)
		}
		keep(former, stand.inst)
		r.progress.Uninstalled = append(r.progress.Uninstalled, stand.progress.Uninstalled...)
		if stand.progress.Released {
			r.status.Former = slices.Delete(r.status.Former, i, i+1)
			continue
		}
		if stand.progress.After > 0 {
			r.comeBack(stand.progress.After)
		}
		hold, err = r.formerHold(former, *r.progress.Hold, stand.masker.Error(err))
		errs = append(errs, err)
		i++
	}
	r.progress.Hold = hold
	if r.inst.DeletionTimestamp != nil && len(r.status.Former) > 0 {
		r.status.Handled.Retry = r.inst.Spec.Requests.Retry
	}
	return errors.Join(errs...)
}

// formerHold says why a former release is still there, and returns the error that is left to retry.
func (r *run) formerHold(former *v1alpha1.FormerRelease, hold Hold, err error) (*Hold, error) {
	switch away, unavailable := errors.AsType[*fleet.UnavailableError](err); {
	case unavailable:
		hold.Message += fmt.Sprintf(": %s. %s", away.Message, abandonAdvice(r.inst))
		hold.Lasting, err = away.Lasting, nil
	case err != nil:
		hold.Message += ": " + err.Error()
	case former.Failure != nil:
		hold.Message += fmt.Sprintf(": %s. %s", former.Failure.Message, former.Failure.Advice)
		hold.Lasting = true
	}
	return &hold, err
}

// standIn is a run on a former release, as if that were the Instance's own and the Instance were deleted.
func (r *run) standIn(former v1alpha1.FormerRelease, retry bool) *run {
	inst := &v1alpha1.Instance{ObjectMeta: *r.inst.ObjectMeta.DeepCopy(), Spec: *r.inst.Spec.DeepCopy()}
	inst.DeletionTimestamp = new(metav1.Now())
	restore(&inst.Status, *former.DeepCopy())
	inst.Spec.SkipHooks = inst.Spec.SkipHooks || r.discards(former)
	inst.Status.Established = true
	if !retry {
		inst.Status.Handled.Retry = inst.Spec.Requests.Retry
	}
	stand := r.newRun(inst, nil)
	stand.retiring = true
	return stand
}

// keep stores a stand-in's status in its entry.
func keep(former *v1alpha1.FormerRelease, standIn *v1alpha1.Instance) {
	givenUp := former.GivenUp
	*former = formerOf(standIn)
	former.GivenUp = givenUp
}

// A formerJournal keeps a stand-in's status in the real Instance's.
type formerJournal struct {
	real    *run
	former  *v1alpha1.FormerRelease
	standIn *v1alpha1.Instance
}

func (j formerJournal) Commit(ctx context.Context, _ Progress) error {
	keep(j.former, j.standIn)
	return j.real.Commit(ctx)
}

func (j formerJournal) Confirm(ctx context.Context) error { return j.real.Confirm(ctx) }

// previewRetirement makes a preview of the new place that of the whole move.
func (r *run) previewRetirement(ctx context.Context, preview *Preview) (err error) {
	preview.Action, preview.Place = v1alpha1.ActionMove, r.status.Place
	if preview.Former, err = r.previewFormers(ctx); err != nil {
		return err
	}
	staying := map[v1alpha1.ObjectRef]bool{}
	for _, change := range preview.Changes {
		staying[change.ObjectRef] = true
	}
	for _, former := range preview.Former {
		if former.Place.Cluster == preview.Place.Cluster {
			former.Changes = slices.DeleteFunc(former.Changes, func(change diff.Change) bool { return staying[change.ObjectRef] })
		}
	}
	return nil
}

func (r *run) previewFormers(ctx context.Context) ([]*Preview, error) {
	var previews []*Preview
	for _, former := range r.status.Former {
		stand := r.standIn(former, false)
		preview, err := stand.previewUninstall(ctx)
		if away, ok := errors.AsType[*fleet.UnavailableError](err); ok {
			preview = &Preview{Action: v1alpha1.ActionUninstall, Revision: former.Revision, Chart: former.Chart, Warnings: []string{away.Message}}
		} else if err != nil {
			return nil, stand.explain(err)
		}
		preview.Place = &former.Place
		previews = append(previews, preview)
	}
	return previews, nil
}
