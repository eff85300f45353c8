package release

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/fleet"
)

// arrive connects to the release's cluster. If that cannot be had, a move may still lead away from it.
func (r *run) arrive(ctx context.Context) error {
	g := r.resolve(ctx)
	if r.status.FirstDeployed == nil || r.status.Place == nil {
		r.status.Place = new(g.place)
	}
	err := r.reach(ctx)
	if _, away := errors.AsType[*fleet.UnavailableError](err); !away || g.err != nil || g.place == r.inst.Place() || r.inst.Spec.Suspend {
		return err
	}
	moveErr := r.beginMove(ctx, g)
	failure, refused := errors.AsType[*Failure](moveErr)
	if refused {
		r.refuse(g.target, failure.Cause)
	}
	if !refused && (moveErr != nil || g.place == r.inst.Place()) {
		return moveErr
	}
	if failure := r.status.Failure; failure != nil && failure.Action == v1alpha1.ActionMove {
		return &fleet.UnavailableError{Reason: failure.Reason, Message: failure.Message, Lasting: true}
	}
	return err
}

// leaves reports whether the spec moves the release, and may.
func (g *goal) leaves(inst *v1alpha1.Instance) bool {
	return g.place != inst.Place() && checkMove(inst, g.place) == nil
}

func formerAt(status *v1alpha1.InstanceStatus, place v1alpha1.Place) int {
	return slices.IndexFunc(status.Former, func(former v1alpha1.FormerRelease) bool { return former.Place == place })
}

// movesUnready reports whether the old release need not wait for the new one to be ready.
func (r *run) movesUnready() bool {
	consent := r.inst.Spec.AllowMove
	return r.inst.Spec.Wait == v1alpha1.WaitNone && consent != nil && consent.WithoutWaiting
}

// stoppedByHook reports whether a pre-delete hook has failed, so that a former release still has all its objects.
func stoppedByHook(former v1alpha1.FormerRelease) bool {
	return former.Operation != nil && former.Operation.Phase == v1alpha1.PhasePreHooks && former.Failure != nil
}

// checkMove fails unless the release may go to a place.
func checkMove(inst *v1alpha1.Instance, to v1alpha1.Place) error {
	status, consent := &inst.Status, inst.Spec.AllowMove
	refuse := func(format string, args ...any) error {
		return fail(v1alpha1.ReasonMoveNotAllowed, fmt.Sprintf("the release %s is not moved to %s: ", inst.Place(), to)+fmt.Sprintf(format, args...))
	}
	back := formerAt(status, to)
	places, inventory := []v1alpha1.Place{inst.Place()}, slices.Clone(status.Inventory)
	for i, former := range status.Former {
		if i != back {
			places, inventory = append(places, former.Place), append(inventory, former.Inventory...)
		}
	}
	claim := slices.IndexFunc(inventory, func(entry v1alpha1.InventoryEntry) bool { return entry.Claims })
	switch {
	case back >= 0 && status.Former[back].Operation != nil && !stoppedByHook(status.Former[back]):
		return refuse("its uninstall there has yet to end; then run %s", command(inst, "retry"))
	case back >= 0 && status.Revision == 0:
		// Giving up a move that has not succeeded loses nothing.
		return nil
	case slices.ContainsFunc(places, func(place v1alpha1.Place) bool { return collide(place, to) }):
		return refuse("the two would share their objects or their Helm records; change both targetNamespace and storageNamespace, or releaseName")
	case consent == nil || consent.Cluster != to.Cluster || consent.Namespace != to.Namespace:
		return refuse("that takes consent; use %s (spec.allowMove), or change the spec back", command(inst, "move"))
	case inst.Spec.RollbackTo != 0:
		return refuse("it is pinned to revision %d, which exists only where it is; upgrade it first", inst.Spec.RollbackTo)
	case claim >= 0 && !consent.WithoutData:
		return refuse("the data of %s would stay behind; to move without it, add --without-data (spec.allowMove.withoutData)", inventory[claim].ObjectRef)
	default:
		return nil
	}
}

// beginMove turns to the new place, and starts the install there. If that is refused, the Instance stays where it was.
func (r *run) beginMove(ctx context.Context, g *goal) error {
	failure := r.status.Failure
	stands := failure != nil && failure.Action == v1alpha1.ActionMove && failure.Reason != v1alpha1.ReasonMoveNotAllowed && g.failed(r.inst)
	if stands && !failure.Refused {
		return nil
	}
	if err := checkMove(r.inst, g.place); err != nil || stands {
		return err
	}
	back := formerAt(r.status, g.place) >= 0
	if !back {
		if held, err := r.held(ctx); held {
			return err
		}
	}
	before, target := r.status.DeepCopy(), r.Target
	r.relocate(g.place)
	err := r.reach(ctx)
	switch {
	case err == nil && back:
		r.progress.Settled = g.settled(r.status)
		if err = r.Commit(ctx); err == nil {
			return r.begin(ctx)
		}
	case err == nil:
		err = r.beginDeploy(ctx, g.target, false)
	}
	if err != nil && r.status.Operation == nil {
		*r.status = *before
		r.turnTo(target)
	}
	return err
}

// relocate makes the present release a former one, and takes up what the new place has from before, if anything.
func (r *run) relocate(to v1alpha1.Place) {
	status := r.status
	if op := status.Operation; op != nil && op.Action != v1alpha1.ActionTest {
		// Its cluster is out of reach, so it cannot be ended there.
		status.History = append(status.History, r.revisionOf(op, v1alpha1.ResultSuperseded))
	}
	next, back := v1alpha1.FormerRelease{Place: to}, formerAt(status, to)
	if back >= 0 {
		next = status.Former[back]
		status.Former = slices.Delete(status.Former, back, back+1)
	}
	if stoppedByHook(next) {
		next.HookObjects, next.Operation, next.Failure = withHookObjects(next.HookObjects, next.Operation.Hooks), nil, nil
	}
	setUpgradeAside(status)
	status.Operation, status.Failure = nil, nil
	left := formerOf(r.inst)
	left.GivenUp = back >= 0
	status.Former = append(status.Former, left)
	restore(status, next)
	status.Divergence, status.Unhealthy, status.Drift, status.Established = nil, nil, nil, true
}

// setUpgradeAside remembers a failed upgrade, so that a move which is given up does not run its hooks again.
func setUpgradeAside(status *v1alpha1.InstanceStatus) {
	if failure := status.Failure; failure != nil && failure.Action == v1alpha1.ActionUpgrade && !failure.Refused {
		status.SetAside = failure.DeepCopy()
		status.SetAside.RecoverTo = 0
	}
}

func formerOf(inst *v1alpha1.Instance) v1alpha1.FormerRelease {
	s := &inst.Status
	return v1alpha1.FormerRelease{
		Place: inst.Place(), Revision: s.Revision, Chart: s.Chart, FirstDeployed: s.FirstDeployed, Operation: s.Operation, Failure: s.Failure,
		SetAside: s.SetAside, History: s.History, Inventory: s.Inventory, DeleteHooks: s.DeleteHooks, HookObjects: s.HookObjects,
	}
}

func restore(s *v1alpha1.InstanceStatus, former v1alpha1.FormerRelease) {
	s.Place, s.Revision, s.Chart, s.FirstDeployed = &former.Place, former.Revision, former.Chart, former.FirstDeployed
	s.Operation, s.Failure, s.SetAside = former.Operation, former.Failure, former.SetAside
	s.History, s.Inventory, s.DeleteHooks, s.HookObjects = former.History, former.Inventory, former.DeleteHooks, former.HookObjects
}
