// Package cluster is the controller of Clusters: it hands their kubeconfigs to the fleet, and reports their health.
// It never waits for a cluster: the fleet checks each one, and rings when there is news.
package cluster

import (
	"context"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/app/shard"
	"github.com/davit-io/davit/internal/app/telemetry"
	"github.com/davit-io/davit/internal/app/wake"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/fleet"
)

const (
	secretIndex = "cluster.secret"
	workers     = 8
	minBackoff  = 50 * time.Millisecond
	maxBackoff  = 10 * time.Second
)

type reconciler struct {
	// client reads from the cache.
	client   client.Client
	fleet    *fleet.Fleet
	bell     *wake.Bell
	share    *shard.Share
	reporter *telemetry.Reporter
	// scopes has a *kube.Scope for each namespace with a kubeconfig. They watch the Secrets' metadata only.
	scopes sync.Map
	// told has the spec of each Cluster that its Instances were last woken for.
	told sync.Map
}

// Setup adds the controller to a manager. The fleet must ring the bell.
func Setup(ctx context.Context, mgr ctrl.Manager, clusters *fleet.Fleet, bell *wake.Bell, share *shard.Share) error {
	err := mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.Cluster{}, secretIndex, func(object client.Object) []string {
		ref := object.(*v1alpha1.Cluster).Spec.Kubeconfig
		return []string{secretTopic(ref.Namespace, ref.Name).String()}
	})
	if err != nil {
		return fmt.Errorf("cannot index Clusters: %w", err)
	}
	r := &reconciler{client: mgr.GetClient(), fleet: clusters, bell: bell, share: share, reporter: telemetry.NewReporter(mgr)}
	return ctrl.NewControllerManagedBy(mgr).Named("cluster").
		WithOptions(controller.Options{
			MaxConcurrentReconciles: workers,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](minBackoff, maxBackoff),
		}).
		For(&v1alpha1.Cluster{}).
		Watches(&v1alpha1.Instance{}, handler.EnqueueRequestsFromMapFunc(r.visitedBy), builder.WithPredicates(predicate.Funcs{UpdateFunc: travels})).
		WatchesRawSource(wake.Source(bell, r.concerned)).WatchesRawSource(share.OnMove(r.visitedFrom)).
		Complete(r)
}

// secretTopic is what a change of a Secret rings for. No release can have that name.
func secretTopic(namespace, name string) types.NamespacedName {
	return types.NamespacedName{Namespace: namespace, Name: "Secret/" + name}
}

func (r *reconciler) concerned(ctx context.Context, subject wake.Subject) (requests []ctrl.Request) {
	if subject.Release.Name == "" {
		return []ctrl.Request{{NamespacedName: types.NamespacedName{Name: subject.Cluster}}}
	}
	if subject.Cluster != "" {
		return nil
	}
	var users v1alpha1.ClusterList
	if err := r.client.List(ctx, &users, client.MatchingFields{secretIndex: subject.Release.String()}); err != nil && ctx.Err() == nil {
		ctrl.LoggerFrom(ctx).Error(err, "cannot find the Clusters of a Secret")
	}
	for i := range users.Items {
		requests = append(requests, ctrl.Request{NamespacedName: types.NamespacedName{Name: users.Items[i].Name}})
	}
	return requests
}

// Reconcile brings one Cluster's connection and status in line with its spec and its Secret.
func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	cluster := &v1alpha1.Cluster{}
	err := r.client.Get(ctx, request.NamespacedName, cluster)
	if apierrors.IsNotFound(err) || err == nil && !r.fleet.Serves(cluster) {
		r.fleet.Drop(request.Name)
		if _, known := r.told.LoadAndDelete(request.Name); known {
			r.bell.RingCluster(request.Name)
		}
		return ctrl.Result{}, nil
	}
	if err != nil || v1alpha1.IsRestoring(cluster) {
		return ctrl.Result{}, err
	}
	own := r.share.Owns(cluster)
	if !own && !r.hasGuests(ctx, cluster.Name) {
		r.fleet.Leave(cluster.Name)
		r.told.Delete(cluster.Name)
		return ctrl.Result{}, nil
	}
	if before, _ := r.told.Swap(cluster.Name, cluster.Spec); !equality.Semantic.DeepEqual(before, cluster.Spec) {
		r.bell.RingCluster(cluster.Name)
	}
	r.watch(cluster.Spec.Kubeconfig)
	state, err := r.fleet.Load(ctx, cluster)
	if err == nil && own && state.Health != nil {
		err = r.store(ctx, cluster, state)
	}
	if kube.IsRace(err) {
		return ctrl.Result{RequeueAfter: kube.RaceRecheck}, nil
	}
	if ctx.Err() != nil {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, client.IgnoreNotFound(err)
}

func (r *reconciler) watch(ref v1alpha1.KubeconfigRef) {
	scope, _ := r.scopes.LoadOrStore(ref.Namespace, &kube.Scope{Namespace: ref.Namespace, Release: func(secret metav1.Object) types.NamespacedName {
		return secretTopic(secret.GetNamespace(), secret.GetName())
	}})
	r.fleet.Hub.Watches.Watch(scope.(*kube.Scope), kube.Secrets, secretTopic(ref.Namespace, ref.Name))
}

func (r *reconciler) store(ctx context.Context, cluster *v1alpha1.Cluster, state fleet.State) error {
	before := cluster.DeepCopy()
	report(cluster, state)
	if equality.Semantic.DeepEqual(before.Status, cluster.Status) {
		return nil
	}
	if err := r.client.Status().Patch(ctx, cluster, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
		return err
	}
	r.reporter.Cluster(ctx, &before.Status, cluster)
	return nil
}

// report keeps the last known version of a cluster that is down.
func report(cluster *v1alpha1.Cluster, state fleet.State) {
	status, health := &cluster.Status, state.Health
	status.ObservedGeneration, status.KubeconfigVersion = cluster.Generation, state.KubeconfigVersion
	if fault := health.Fault; fault != nil {
		enter := condition.Reconciling
		if fault.Lasting {
			enter = condition.Stalled
		}
		enter(&status.Conditions, cluster.Generation, fault.Reason, fault.Message)
		status.Latency = nil
		return
	}
	condition.Ready(&status.Conditions, cluster.Generation, v1alpha1.ReasonSucceeded, "connected")
	status.Version = health.Version
	if status.Latency == nil || fleet.Noticeable(status.Latency.Duration, health.Latency) {
		status.Latency = &metav1.Duration{Duration: max(health.Latency.Round(time.Millisecond), time.Millisecond)}
	}
}
