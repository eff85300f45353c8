package release

import (
	"context"
	"slices"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/kube/manifest"
)

// restoreTTLs gives the Jobs of an operation that is over the time to live that was withheld from them.
func (r *run) restoreTTLs(ctx context.Context, op *v1alpha1.Operation) error {
	if !slices.ContainsFunc(r.status.Inventory, func(entry v1alpha1.InventoryEntry) bool { return kube.Jobs.Has(entry.ObjectRef) }) {
		return nil
	}
	rec, err := r.readRecord(ctx, op.Revision)
	if unreadable(err) || err == nil && rec.Digest() != op.RecordDigest {
		return nil
	}
	if err != nil {
		return err
	}
	docs, _ := r.parse(rec) // it was parsed before it was stored
	binder := manifest.Binder{API: (&kube.API{}).With(kube.Jobs), Namespace: r.owner.Release.Namespace}
	return kube.Each(docs, func(_ int, doc manifest.Document) error {
		obj, err := binder.One(doc)
		if err != nil || !apply.HasTTL(obj.ObjectRef, obj.Content) {
			return nil //nolint:nilerr // it is no Job
		}
		live, err := r.Cluster.Get(ctx, obj.Address)
		if err != nil || live == nil || !r.owner.Owns(live) || !apply.AwaitsTTL(live) {
			return err
		}
		if err := r.Confirm(ctx); err != nil {
			return err
		}
		// A refusal is no reason to keep the operation from ending.
		if _, err := apply.Update(ctx, r.Cluster, obj.Address, r.applier().Desired(obj, live), live); !kube.IsRefusal(err) {
			return err
		}
		return nil
	})
}
