// Package apply writes a release's objects with server-side apply, and removes them.
//
// Every write names the state that was read: an update its resourceVersion, a create that there is no object.
// So a request that was delayed, or that a deposed leader sends, changes nothing that has been written since.
package apply

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/manifest"
)

// attempts is how often a write is tried on an object that others keep changing, before the caller hears of it.
const attempts = 6

// Absent is a resourceVersion that no object has. The server ignores it on a create, and
// reports a conflict otherwise, which makes an apply create-only.
const Absent = "1"

// ErrTerminating means that an object's predecessor has yet to go.
var ErrTerminating = errors.New("is being deleted, and is created again once it is gone")

// An Applier writes the objects of one release.
type Applier struct {
	Cluster *kube.Cluster
	Owner   Owner
	// Ignore lists the fields that are left to others.
	Ignore []v1alpha1.FieldRule
	// Autoscaled holds the objects whose replicas are left to a HorizontalPodAutoscaler.
	Autoscaled map[v1alpha1.ObjectRef]bool
	// TakeOwnership allows taking an object from another release.
	TakeOwnership bool
	// ShareCRDs leaves a CRD that exists as it is.
	ShareCRDs bool
	// Foreground has what an object owns deleted before it.
	Foreground bool
	// Recreate allows deleting an object to change an immutable field.
	Recreate bool
	// KeepIrreversible leaves what the server would not take back: a claim's growth, and a CRD's stored versions.
	KeepIrreversible bool
	// WithholdTTL keeps Jobs from vanishing, after which a repeated apply would run them again.
	WithholdTTL bool
	// Fence, if set, is written on every object, so that even an unchanged one gets a new
	// resourceVersion and an earlier operation's late request fails.
	Fence string
	// Wrote, if set, hears of each object as it was written. It is called concurrently.
	Wrote func(v1alpha1.ObjectRef, metav1.Object)
	// Whole, if set, picks the objects of which Wrote hears all, as an Unstructured, and not just the metadata.
	Whole func(v1alpha1.ObjectRef) bool
	// Confirm fails if the operation is no longer ours. It is called between reading an object again and writing it.
	Confirm func(context.Context) error
}

// Apply makes an object as the manifest says. live is the object as it was last read, or nil.
func (a *Applier) Apply(ctx context.Context, obj manifest.Object, live *unstructured.Unstructured) error {
	for attempt := 1; ; attempt++ {
		err := a.applyOver(ctx, obj, live)
		if live != nil && kube.IsImmutable(err) && a.MayRecreate(obj, live) {
			err = a.makeRoom(ctx, obj, live)
		}
		if !changed(err) || attempt == attempts {
			return err
		}
		if live, err = a.Cluster.Get(ctx, obj.Address); err != nil {
			return err
		}
		if err := a.Confirm(ctx); err != nil {
			return err
		}
	}
}

var errChanged = errors.New("the object keeps changing")

func changed(err error) bool {
	return errors.Is(err, errChanged) || kube.IsRace(err)
}

// MayRecreate reports whether the object may be deleted in order to change it.
func (a *Applier) MayRecreate(obj manifest.Object, live *unstructured.Unstructured) bool {
	return a.Recreate && Replaceable(obj, live)
}

// Replaceable reports whether deleting an object loses nothing that creating it again does not bring back.
func Replaceable(obj manifest.Object, live *unstructured.Unstructured) bool {
	return !kube.HoldsData(obj.ObjectRef) && !Kept(obj.Content) && (live == nil || !Kept(live) && !kube.OwnsClaims(live))
}

// DryRecreate fails if the server would refuse the object even with its predecessor gone.
func (a *Applier) DryRecreate(ctx context.Context, obj manifest.Object) error {
	_, err := a.Cluster.At(obj.Address).Create(ctx, a.Desired(obj, nil), metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict})
	if kube.IsTaken(err) {
		return nil
	}
	return err
}

func (a *Applier) makeRoom(ctx context.Context, obj manifest.Object, live metav1.Object) error {
	if err := a.DryRecreate(ctx, obj); err != nil {
		return err
	}
	if err := a.Cluster.Delete(ctx, obj.Address, live); err != nil {
		return err
	}
	return errChanged
}

func (a *Applier) applyOver(ctx context.Context, obj manifest.Object, live *unstructured.Unstructured) error {
	desired := a.Desired(obj, live)
	if live == nil {
		desired.SetResourceVersion(Absent)
		return a.send(ctx, obj.Address, desired)
	}
	shared := a.ShareCRDs && kube.CRDs.Has(obj.ObjectRef)
	switch owner := ReleaseOf(live); {
	case owner.Name != "" && owner != a.Owner.Release && !a.TakeOwnership && !a.Owner.Inherits(live) && !shared:
		return &NotOwnedError{Object: obj.ObjectRef, Release: owner}
	case live.GetDeletionTimestamp() != nil:
		return ErrTerminating
	case shared:
		return nil
	}
	seen, err := a.switchStrategy(ctx, obj, live)
	if err != nil {
		return err
	}
	if err := aimAt(ctx, a.Cluster, obj.Address, desired, seen); err != nil {
		return err
	}
	return a.send(ctx, obj.Address, desired)
}

func (a *Applier) send(ctx context.Context, at kube.Address, obj *unstructured.Unstructured) (err error) {
	var written metav1.Object
	if a.Whole != nil && a.Whole(at.ObjectRef) {
		written, err = a.Cluster.Apply(ctx, at, obj)
	} else {
		written, err = a.Cluster.Patch(ctx, at, types.ApplyPatchType, obj.Object)
	}
	if err == nil && a.Wrote != nil {
		a.Wrote(at.ObjectRef, written)
	}
	return err
}

// Create applies an object that must not exist.
func Create(ctx context.Context, cluster *kube.Cluster, at kube.Address, obj *unstructured.Unstructured) (*metav1.PartialObjectMetadata, error) {
	obj.SetResourceVersion(Absent)
	return cluster.Patch(ctx, at, types.ApplyPatchType, obj.Object)
}

// Update applies an object that must still be as it was seen.
func Update(ctx context.Context, cluster *kube.Cluster, at kube.Address, obj *unstructured.Unstructured, seen metav1.Object) (*metav1.PartialObjectMetadata, error) {
	if err := aimAt(ctx, cluster, at, obj, seen); err != nil {
		return nil, err
	}
	return cluster.Patch(ctx, at, types.ApplyPatchType, obj.Object)
}

// aimAt takes over the fields of the object that was seen, and makes obj apply to that state alone.
func aimAt(ctx context.Context, cluster *kube.Cluster, at kube.Address, obj *unstructured.Unstructured, seen metav1.Object) error {
	seen, err := takeOverFields(ctx, cluster, at, seen)
	if err != nil {
		return err
	}
	obj.SetResourceVersion(seen.GetResourceVersion())
	// Without the UID, an object that has gone since would be created.
	obj.SetUID(seen.GetUID())
	return nil
}

// vanished turns the absence of an object that was just read into a reason to read again.
func vanished(doing string, err error) error {
	if apierrors.IsNotFound(err) {
		return errChanged
	}
	return fmt.Errorf("%s: %w", doing, err)
}
