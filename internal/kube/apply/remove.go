package apply

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
)

// A Fate is what becomes of an object that leaves a release.
type Fate int

// The fates.
const (
	// Gone is an object that does not exist, or that is another owner's now.
	Gone Fate = iota
	// Terminating is an object whose deletion has begun.
	Terminating
	// Delete is an object that is to be deleted.
	Delete
	// Leave is an object that stays on the cluster and is no longer managed.
	Leave
)

// FateOf decides about an object that leaves the release. live may be nil.
func (o Owner) FateOf(entry v1alpha1.InventoryEntry, live *metav1.PartialObjectMetadata) Fate {
	switch {
	case live == nil || !o.Owns(live):
		return Gone
	case entry.Keep || Kept(live):
		return Leave
	case live.DeletionTimestamp != nil:
		return Terminating
	default:
		return Delete
	}
}

// A Removal is an object that leaves a release, as it was last read.
type Removal struct {
	Entry v1alpha1.InventoryEntry
	Fate  Fate
	// Kind is zero if the cluster no longer has the kind.
	Kind kube.Kind

	live *metav1.PartialObjectMetadata
}

// Address is where the object is served.
func (r *Removal) Address() kube.Address {
	return r.Kind.Address(r.Entry.Version, r.Entry.Namespace, r.Entry.Name)
}

// Writes reports whether Remove has anything to send.
func (r *Removal) Writes() bool {
	return r.Fate == Delete || r.Fate == Leave && r.live.Labels[stampLabel] != ""
}

// Inspect reads an object that leaves the release. A kind that is really gone has taken its objects with it.
func (a *Applier) Inspect(ctx context.Context, entry v1alpha1.InventoryEntry) (*Removal, error) {
	entry.Keep = entry.Keep || a.ShareCRDs && kube.CRDs.Has(entry.ObjectRef)
	removal := &Removal{Entry: entry}
	err := a.Cluster.WithAPI(ctx, func(api *kube.API) (err error) {
		removal.Kind, err = api.Kind(kube.GroupKind(entry.ObjectRef))
		return err
	})
	if errors.Is(err, kube.ErrUnknownKind) {
		return removal, nil
	}
	if err != nil {
		return nil, err
	}
	if removal.live, err = a.Cluster.GetMetadata(ctx, removal.Address()); err != nil {
		return nil, err
	}
	removal.Fate = a.Owner.FateOf(entry, removal.live)
	return removal, nil
}

// Remove carries out a fate, and leaves in r the one that it came to. The caller has called Confirm since Inspect.
func (a *Applier) Remove(ctx context.Context, r *Removal) error {
	for attempt := 1; ; attempt++ {
		err := a.removeOnce(ctx, r)
		if !apierrors.IsConflict(err) || attempt == attempts {
			return err
		}
		again, err := a.Inspect(ctx, r.Entry)
		if err != nil {
			return err
		}
		*r = *again
		if err := a.Confirm(ctx); err != nil {
			return err
		}
	}
}

func (a *Applier) removeOnce(ctx context.Context, r *Removal) error {
	if r.Fate == Delete {
		if kube.CRDs.Has(r.Entry.ObjectRef) {
			a.Cluster.OpenStorage(ctx, r.Entry.Name)
			// That may have taken seconds.
			if err := a.Confirm(ctx); err != nil {
				return err
			}
		}
		if a.Foreground {
			return a.Cluster.DeleteBy(ctx, r.Address(), r.live, metav1.DeletePropagationForeground)
		}
		return a.Cluster.Delete(ctx, r.Address(), r.live)
	}
	if !r.Writes() {
		return nil
	}
	// With its stamp, the object would look like a stray that is to be collected.
	metadata := map[string]any{"resourceVersion": r.live.ResourceVersion, "labels": map[string]any{stampLabel: nil}}
	if a.Owner.Alias != "" {
		metadata["annotations"] = map[string]any{leftAnnotation: a.Owner.Alias}
	}
	if _, err := a.Cluster.Patch(ctx, r.Address(), types.MergePatchType, map[string]any{"metadata": metadata}); err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("letting go of %s: %w", r.Entry.ObjectRef, err)
	}
	return nil
}
