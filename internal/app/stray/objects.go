package stray

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/wake"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/kube/fleet"
)

func (c *Collector) collectObjects(ctx context.Context, subject wake.Subject, objects []kube.Sighting) error {
	var errs []error
	for _, inst := range wake.InstancesOf(ctx, c.cache, subject) {
		// An uninstall narrows the inventory faster than the watch follows.
		if wake.At(inst.Place()) != subject || inst.DeletionTimestamp != nil || !c.share.Owns(&inst) {
			continue
		}
		// The cache may lack the intent that lists an object. The Instance's next status comes here again.
		if inst.Status.ObservedGeneration != inst.Generation {
			continue
		}
		listed := inventoryOn(&inst, subject.Cluster)
		for _, seen := range objects {
			if !listed[seen.ObjectRef] {
				errs = append(errs, c.collectObject(ctx, keeperOf(&inst, inst.Place()), false, seen))
			}
		}
	}
	if left, ok := c.departed.Get(subject); ok {
		for _, seen := range objects {
			errs = append(errs, c.collectObject(ctx, left.(keeper), true, seen))
		}
	}
	return errors.Join(errs...)
}

// inventoryOn is what any release of an Instance may have on a cluster. During a move, objects pass between them.
func inventoryOn(inst *v1alpha1.Instance, cluster string) map[v1alpha1.ObjectRef]bool {
	listed := map[v1alpha1.ObjectRef]bool{}
	add := func(place v1alpha1.Place, inventory []v1alpha1.InventoryEntry) {
		for _, entry := range inventory {
			if place.Cluster == cluster {
				listed[entry.ObjectRef] = true
			}
		}
	}
	add(inst.Place(), inst.Status.Inventory)
	for _, former := range inst.Status.Former {
		add(former.Place, former.Inventory)
	}
	return listed
}

// collectObject deletes, as the Instance, an object that it wrote and does not list.
func (c *Collector) collectObject(ctx context.Context, k keeper, departed bool, seen kube.Sighting) error {
	if !disposable(k.owner, seen.ObjectRef, seen.Object) {
		return nil
	}
	target, err := c.engine.Fleet.Reach(ctx, k.access)
	if err != nil {
		return unlessRefused(err)
	}
	live, err := target.Cluster.GetMetadata(ctx, seen.Address)
	if err != nil || live == nil || !disposable(k.owner, seen.ObjectRef, live) {
		return unlessRefused(err)
	}
	inst := &v1alpha1.Instance{}
	if err := c.engine.Hub.Get(ctx, k.key, inst); client.IgnoreNotFound(err) != nil {
		return err
	}
	if !isStray(inst, k, departed, seen.ObjectRef) {
		return nil
	}
	if used, err := c.usedElsewhere(ctx, inst, k, seen.Address, live); err != nil || used {
		return unlessRefused(err)
	}
	ctrl.LoggerFrom(ctx).Info("collecting an object that was created late", "object", seen.String())
	return unlessRefused(target.Cluster.Delete(ctx, seen.Address, live))
}

// usedElsewhere reports whether the Instance has this very object on another Cluster: two Clusters can be one cluster.
func (c *Collector) usedElsewhere(ctx context.Context, inst *v1alpha1.Instance, k keeper, at kube.Address, live metav1.Object) (bool, error) {
	for _, place := range wake.Places(inst) {
		if inst.UID != k.owner.Instance || !inventoryOn(inst, place.Cluster)[at.ObjectRef] {
			continue
		}
		target, err := c.engine.Fleet.Reach(ctx, keeperOf(inst, place).access)
		if err != nil {
			return false, err
		}
		if namesake, err := target.Cluster.GetMetadata(ctx, at); err != nil || namesake != nil && namesake.UID == live.GetUID() {
			return err == nil, err
		}
	}
	return false, nil
}

// unlessRefused leaves alone what the Instance has no right to collect.
func unlessRefused(err error) error {
	if apierrors.IsForbidden(err) || fleet.IsUnavailable(err) {
		return nil
	}
	return err
}

// isStray judges an object that bears the keeper's stamp. inst is zero if the Instance is gone.
func isStray(inst *v1alpha1.Instance, k keeper, departed bool, ref v1alpha1.ObjectRef) bool {
	subject := wake.At(k.access.Place)
	if inst.UID != k.owner.Instance {
		// After a move, it may be what an orphaned release has on this cluster under another name.
		return departed && k.deleted
	}
	if inventoryOn(inst, subject.Cluster)[ref] {
		return false
	}
	for _, former := range inst.Status.Former {
		if wake.At(former.Place) == subject {
			return false
		}
	}
	if wake.At(inst.Place()) != subject || departed && inst.DeletionTimestamp != nil {
		return departed
	}
	// Another tool's revision has objects that no inventory lists, and a status that was lost lists none.
	return inst.Status.Divergence == nil && inst.Status.FirstDeployed != nil
}

func disposable(owner apply.Owner, ref v1alpha1.ObjectRef, obj metav1.Object) bool {
	return owner.Stamped(ref, obj) && obj.GetDeletionTimestamp() == nil && len(obj.GetOwnerReferences()) == 0 && !apply.Kept(obj) && !kube.HoldsData(ref)
}
