package release

import (
	"context"
	"slices"

	"helm.sh/helm/v4/pkg/release/common"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
)

const instanceCRD = "instances.davit.io"

// orphans reports whether a deleted Instance leaves its release as it is.
func (r *run) orphans(ctx context.Context) (bool, error) {
	// An account's rights go with its namespace, which an uninstall that lacks them would hold for ever.
	if place := r.inst.Place(); r.inst.Spec.ServiceAccountName != "" && place.Cluster == "" && slices.Contains([]string{place.Namespace, place.StorageNamespace}, r.inst.Namespace) {
		if deleted, err := r.Fleet.Hub.Cluster.IsDeleted(ctx, kube.Namespaces, r.inst.Namespace); err != nil || deleted {
			return deleted, err
		}
	}
	policy, op := r.inst.Spec.DeletionPolicy, r.status.Operation
	if policy != "" || op != nil && op.Action == v1alpha1.ActionUninstall {
		return policy == v1alpha1.DeletionOrphan, nil
	}
	// The Instance may be going only because what holds it is.
	if deleted, err := r.Fleet.Hub.Cluster.IsDeleted(ctx, kube.CRDs, instanceCRD); err != nil || deleted {
		return deleted, err
	}
	if deleted, err := r.Fleet.Hub.Cluster.IsDeleted(ctx, kube.Namespaces, r.inst.Namespace); err != nil || !deleted {
		return false, err
	}
	place := r.inst.Place()
	if place.Cluster != "" || len(r.status.Former) > 0 {
		return true, nil
	}
	releaseGoesToo, err := r.Fleet.Hub.Cluster.IsDeleted(ctx, kube.Namespaces, place.Namespace)
	return !releaseGoesToo, err
}

// orphan leaves a plain Helm release. It waits for nothing, not even for its cluster, but a pending record would lock Helm out.
func (r *run) orphan(ctx context.Context) error {
	if op := r.status.Operation; op != nil && op.Revision != 0 && r.reach(ctx) == nil {
		rec, err := r.readRecord(ctx, op.Revision)
		if err == nil && rec.Header().Stamp == op.ID && rec.Info.Status.IsPending() {
			noteRuns(rec, op.Hooks)
			err = r.setStatus(ctx, rec, common.StatusFailed, string(op.Action)+" was left unfinished when davit gave up the release")
		}
		if err != nil && !unreadable(err) && !kube.IsRefusal(err) {
			return err
		}
	}
	r.progress.Released = true
	return nil
}
