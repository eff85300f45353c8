package release

import (
	"context"
	"fmt"
	"slices"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// discards reports whether a former release is that of a move which was taken back, and goes without hooks.
func (r *run) discards(former v1alpha1.FormerRelease) bool {
	return former.GivenUp && r.inst.Spec.FailedInstall == v1alpha1.FailedInstallRemove
}

// takeBack returns to the old release, if the spec asks for that, once the new one has failed or the old one's pre-delete hook has.
// The failure then stands for the spec's inputs, as that of an upgrade would.
func (r *run) takeBack(ctx context.Context) {
	status := r.status
	i := slices.IndexFunc(status.Former, func(former v1alpha1.FormerRelease) bool {
		return former.Revision != 0 && !former.GivenUp && (former.Operation == nil || stoppedByHook(former))
	})
	if i < 0 || r.inst.Spec.FailedInstall != v1alpha1.FailedInstallRemove || status.Operation != nil {
		return
	}
	old, failure := status.Former[i], status.Failure
	if stoppedByHook(old) {
		failure = old.Failure
	} else if failure == nil || failure.Action != v1alpha1.ActionInstall {
		return
	}
	g := r.resolve(ctx)
	if g.err != nil || g.place != r.inst.Place() {
		return
	}
	r.relocate(old.Place)
	status.Failure = &v1alpha1.Failure{
		Cause: failure.Cause, Generation: r.inst.Generation, Action: v1alpha1.ActionMove, Inputs: g.Inputs,
		Advice: fmt.Sprintf("The move was taken back, and the release is %s. %s", old.Place, retryAdvice(r.inst)),
	}
	r.report(v1alpha1.Outcome{Generation: r.inst.Generation, Action: v1alpha1.ActionMove, Result: v1alpha1.ResultFailed, Message: failure.Message})
	r.progress.Settled, r.progress.Hold = false, nil
	r.comeBack(0)
}
