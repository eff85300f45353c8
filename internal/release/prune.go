package release

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/kube/manifest"
)

// prune removes what the manifest no longer has, and narrows the inventory to the rest. It reports whether it is done.
// What holds data is spared until the operation has succeeded, since a rollback could not bring the data back.
func (r *run) prune(ctx context.Context, op *v1alpha1.Operation, objects []manifest.Object) (bool, error) {
	known := byRef(r.status.Inventory)
	var inventory, doomed []v1alpha1.InventoryEntry
	for _, obj := range objects {
		entry, old := r.entryOf(obj), known[obj.ObjectRef]
		entry.Adopted, entry.FromConfig, entry.ConfigEpoch = old.Adopted, old.FromConfig, old.ConfigEpoch
		inventory = append(inventory, entry)
	}
	for _, entry := range leaving(r.status.Inventory, objects) {
		data, err := r.holdsData(ctx, entry)
		if err != nil {
			return false, err
		}
		if entry.Spared = !entry.Keep && !r.shares(entry.ObjectRef) && (data || r.forgotten(entry) || r.unasked(op) && entry.Adopted); entry.Spared {
			inventory = append(inventory, entry)
		} else {
			doomed = append(doomed, entry)
		}
	}
	stuck, err := r.removeAll(ctx, doomed)
	if err != nil {
		return false, err
	}
	if len(stuck) > 0 {
		return false, r.retryWrites(op, stuck)
	}
	r.noteSwitchedOff(op, leaving(r.status.Inventory, objects))
	r.status.Inventory = inventory
	return true, nil
}

func (r *run) holdsData(ctx context.Context, entry v1alpha1.InventoryEntry) (bool, error) {
	if !kube.StatefulSets.Has(entry.ObjectRef) {
		return kube.HoldsData(entry.ObjectRef), nil
	}
	live, err := r.Cluster.Get(ctx, kube.StatefulSets.Address("", entry.Namespace, entry.Name))
	return live != nil && kube.OwnsClaims(live), err
}

// catchUp brings the journal level with a record that is deployed already.
func (r *run) catchUp(ctx context.Context, op *v1alpha1.Operation) error {
	objects, err := r.objectsToApply(ctx, op)
	if err != nil {
		return err
	}
	done, err := r.prune(ctx, op, objects)
	if done {
		enter(op, v1alpha1.PhaseFinishing)
	}
	return err
}

// removeSpared deletes what a successful operation had spared. What the cluster refuses to delete stays in the inventory.
func (r *run) removeSpared(ctx context.Context) error {
	spared := slices.DeleteFunc(slices.Clone(r.status.Inventory), func(entry v1alpha1.InventoryEntry) bool { return !entry.Spared || r.forgotten(entry) })
	stuck, err := r.removeAll(ctx, spared)
	if err != nil {
		return err
	}
	r.status.Inventory = slices.DeleteFunc(r.status.Inventory, func(entry v1alpha1.InventoryEntry) bool {
		return entry.Spared && !r.forgotten(entry) && !slices.ContainsFunc(stuck, func(s v1alpha1.WaitingObject) bool { return s.ObjectRef == entry.ObjectRef })
	})
	return nil
}

// removeAll removes objects in order, without waiting for them to go. It lists those that the cluster would not delete.
func (r *run) removeAll(ctx context.Context, entries []v1alpha1.InventoryEntry) ([]v1alpha1.WaitingObject, error) {
	var stuck []v1alpha1.WaitingObject
	for _, tier := range manifest.DeleteOrder(entries) {
		_, more, err := r.remove(ctx, tier)
		if err != nil {
			return nil, err
		}
		stuck = append(stuck, more...)
	}
	return stuck, nil
}

// remove carries out the fates of one tier. It lists the objects whose deletion has begun, and those that the cluster would not delete.
func (r *run) remove(ctx context.Context, tier []v1alpha1.InventoryEntry) (going []*apply.Removal, stuck []v1alpha1.WaitingObject, err error) {
	applier := r.applier()
	removals, errs := make([]*apply.Removal, len(tier)), make([]error, len(tier))
	_ = kube.Each(tier, func(i int, entry v1alpha1.InventoryEntry) error {
		removals[i], errs[i] = applier.Inspect(ctx, entry)
		return nil
	})
	if slices.ContainsFunc(removals, func(removal *apply.Removal) bool { return removal != nil && removal.Writes() }) {
		if err := r.Confirm(ctx); err != nil {
			return nil, nil, err
		}
	}
	_ = kube.Each(removals, func(i int, removal *apply.Removal) error {
		if errs[i] == nil {
			errs[i] = applier.Remove(ctx, removal)
		}
		return nil
	})
	for i, err := range errs {
		switch ref := tier[i].ObjectRef; {
		case kube.IsAnswer(err), errors.Is(err, kube.ErrGroupDown):
			stuck = append(stuck, v1alpha1.WaitingObject{ObjectRef: ref, Message: apply.Explain(ref, err)})
		case err != nil:
			return nil, nil, fmt.Errorf("removing %s: %w", ref, err)
		case removals[i].Fate == apply.Delete, removals[i].Fate == apply.Terminating:
			going = append(going, removals[i])
		}
	}
	return going, stuck, nil
}

// unasked reports whether an operation is a way back after a failure: the Instance's own, or its Rollout's.
func (r *run) unasked(op *v1alpha1.Operation) bool {
	return op.Automatic || r.inst.Annotations[v1alpha1.UnaskedAnnotation] == strconv.FormatInt(op.Generation, 10)
}
