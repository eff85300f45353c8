package stray

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/release"
	"github.com/davit-io/davit/internal/release/record"
)

// collectRecords deletes a pending record that has arrived after its Instance was uninstalled, and would lock Helm out.
// While there is an Instance, that deletes such records itself.
func (c *Collector) collectRecords(ctx context.Context, watches *kube.Watches, k keeper) error {
	place := k.access.Place
	for _, seen := range watches.Seen(record.Scope, client.ObjectKey{Namespace: place.StorageNamespace, Name: place.ReleaseName}) {
		if header := record.HeaderOf(seen.Object); !k.deleted || !header.Status.IsPending() || !release.MadeBy(k.owner.Instance, header) {
			continue
		}
		inst := &v1alpha1.Instance{}
		if err := c.engine.Hub.Get(ctx, k.key, inst); client.IgnoreNotFound(err) != nil || inst.UID == k.owner.Instance {
			return err
		}
		target, err := c.engine.Fleet.Reach(ctx, k.access)
		if err == nil {
			err = target.Cluster.Delete(ctx, seen.Address, seen.Object)
		}
		if err != nil {
			return unlessRefused(err)
		}
	}
	return nil
}
