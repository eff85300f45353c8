package shard

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
)

const (
	workers    = 16
	minBackoff = 50 * time.Millisecond
	maxBackoff = 10 * time.Second
)

// A router gives each Instance the label of its Cluster. Where no Cluster has one, it sends nothing.
type router struct {
	*Share
	hub client.Writer
}

// SetupRouter adds that controller to the main operator's manager.
func SetupRouter(mgr ctrl.Manager, share *Share) error {
	return ctrl.NewControllerManagedBy(mgr).Named("shard-router").
		WithOptions(controller.Options{
			MaxConcurrentReconciles: workers,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](minBackoff, maxBackoff),
		}).
		For(&v1alpha1.Instance{}).
		WatchesRawSource(share.Moved()).
		Complete(&router{Share: share, hub: mgr.GetClient()})
}

// Reconcile hands one Instance to its shard.
func (r *router) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	var inst v1alpha1.Instance
	if err := r.Cache.Get(ctx, request.NamespacedName, &inst, client.UnsafeDisableDeepCopy); err != nil || v1alpha1.IsRestoring(&inst) {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	from := v1alpha1.ShardOf(&inst)
	to, err := ofCluster(ctx, r.Cache, inst.HomeCluster())
	if err == nil && to == "" && from != "" {
		// The Cluster may only be newer than the cache.
		to, err = ofCluster(ctx, r.Server, inst.HomeCluster())
	}
	if err != nil || to == from {
		return ctrl.Result{}, err
	}
	next := inst.DeepCopy()
	if metav1.SetMetaDataLabel(&next.ObjectMeta, v1alpha1.ShardLabel, to); to == "" {
		delete(next.Labels, v1alpha1.ShardLabel)
	}
	switch err := r.hub.Patch(ctx, next, client.MergeFromWithOptions(&inst, client.MergeFromWithOptimisticLock{})); {
	case err == nil:
		ctrl.LoggerFrom(ctx).Info("handed to another shard", "from", from, "to", to)
	case kube.IsRace(err):
		return ctrl.Result{RequeueAfter: kube.RaceRecheck}, nil
	case !apierrors.IsNotFound(err) && ctx.Err() == nil:
		return ctrl.Result{}, fmt.Errorf("setting the label %s: %w", v1alpha1.ShardLabel, err)
	}
	return ctrl.Result{}, nil
}
