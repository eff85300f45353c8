package release

import (
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/kube/manifest"
)

// neighbours are the former releases on the present cluster. Their objects that are in no namespace, or in a third one,
// have the same names as the present release's. They pass to it once it is ready, and go back if it then fails.
func (r *run) neighbours() []v1alpha1.FormerRelease {
	return slices.DeleteFunc(slices.Clone(r.status.Former), func(former v1alpha1.FormerRelease) bool { return former.Place.Cluster != r.inst.Place().Cluster })
}

// passes reports whether an object is still a former release's.
func (r *run) passes(live metav1.Object) bool {
	owner := apply.ReleaseOf(live)
	return slices.ContainsFunc(r.neighbours(), func(former v1alpha1.FormerRelease) bool {
		return owner.Namespace == former.Place.Namespace && owner.Name == former.Place.ReleaseName
	})
}

// takeOver applies the objects that were left to a former release so far, and reports whether it is done.
func (r *run) takeOver(ctx context.Context, op *v1alpha1.Operation) (bool, error) {
	if len(r.neighbours()) == 0 {
		return true, nil
	}
	objects, err := r.objectsToApply(ctx, op)
	if err != nil {
		return false, err
	}
	passing, take, err := r.passing(ctx, objects)
	if err != nil {
		return false, err
	}
	return r.write(op, passing, take)
}

// reclaim takes over what a former release would otherwise delete. After a move back, no operation has done so.
func (r *run) reclaim(ctx context.Context) error {
	if !slices.ContainsFunc(r.neighbours(), func(former v1alpha1.FormerRelease) bool { return former.Operation == nil }) {
		return nil
	}
	objects, err := r.deployedObjects(ctx)
	if err != nil {
		return err
	}
	passing, take, err := r.passing(ctx, objects)
	if err != nil {
		return err
	}
	return kube.Each(passing, func(_ int, obj manifest.Object) error {
		if err := take(obj); err != nil {
			return fmt.Errorf("taking %s back from the former release: %s", obj.ObjectRef, apply.Explain(obj.ObjectRef, err))
		}
		return nil
	})
}

// passing picks the objects that are still a former release's, and gives the write that makes one the present release's.
func (r *run) passing(ctx context.Context, objects []manifest.Object) ([]manifest.Object, func(manifest.Object) error, error) {
	live, err := r.readLive(ctx, objects)
	if err != nil {
		return nil, nil, err
	}
	objects = slices.DeleteFunc(slices.Clone(objects), func(obj manifest.Object) bool { return live[obj.ObjectRef] == nil || !r.passes(live[obj.ObjectRef]) })
	applier := r.applier()
	applier.TakeOwnership = true
	return objects, func(obj manifest.Object) error { return applier.Apply(ctx, obj, live[obj.ObjectRef]) }, r.Confirm(ctx)
}

// handBack restores what a failed install has shared with, or taken from, a former release.
func (r *run) handBack(ctx context.Context) error {
	if r.status.Revision != 0 {
		return nil
	}
	ours := byRef(r.status.Inventory)
	for _, former := range r.neighbours() {
		if former.Revision == 0 {
			continue
		}
		stand := r.standIn(former, false)
		stand.turnTo(r.Target)
		objects, err := stand.deployedObjects(ctx)
		if _, lost := errors.AsType[*Failure](err); lost {
			continue
		}
		if err != nil {
			return err
		}
		objects = slices.DeleteFunc(objects, func(obj manifest.Object) bool { _, shared := ours[obj.ObjectRef]; return !shared })
		if err := r.restoreFor(ctx, stand, objects); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) restoreFor(ctx context.Context, former *run, objects []manifest.Object) error {
	live, err := r.readLive(ctx, objects)
	if err != nil {
		return err
	}
	if err := r.Confirm(ctx); err != nil {
		return err
	}
	applier := r.applier()
	applier.Owner, applier.TakeOwnership, applier.Recreate = former.owner, true, false
	return kube.Each(objects, func(_ int, obj manifest.Object) error {
		found := live[obj.ObjectRef]
		if found == nil || !r.owner.Owns(found) && (!former.owner.Owns(found) || !apply.IsBinding(obj.ObjectRef)) {
			return nil
		}
		// A refusal is no reason to keep the operation from ending.
		if err := applier.Apply(ctx, obj, found); !kube.IsRefusal(err) {
			return err
		}
		return nil
	})
}
