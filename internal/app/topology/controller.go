// Package topology is the controller of Topologies. It runs their workflows step by step, through Instances.
//
// A pass takes every step as far as it goes, and then stores the journal. What it writes to an Instance bears the
// step's token, so a successor knows it for done. What must not repeat, a Job or a relative scaling, is written
// down in one pass and done in the next.
package topology

import (
	"context"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	ctrlsource "sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/shard"
	"github.com/davit-io/davit/internal/app/telemetry"
	"github.com/davit-io/davit/internal/app/topology/chronicle"
	"github.com/davit-io/davit/internal/app/topology/source"
	"github.com/davit-io/davit/internal/app/wake"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/fleet"
	"github.com/davit-io/davit/internal/release"
)

const (
	workers = 16
	// passLimit keeps a cluster that hangs from holding a worker.
	passLimit = time.Minute
)

type reconciler struct {
	// hub reads from the server.
	hub      client.Client
	cache    client.Reader
	share    *shard.Share
	fleet    *fleet.Fleet
	store    *content.Store
	compiler *source.Compiler
	reporter *telemetry.Reporter
	// memos holds a *memo by the Topology's key. They only save work.
	memos sync.Map
}

// Setup adds the controller to a manager. secrets has the names of all Secrets.
func Setup(mgr ctrl.Manager, engine *release.Engine, bell *wake.Bell, share *shard.Share, secrets cache.Cache) error {
	r := &reconciler{
		hub: engine.Hub, cache: mgr.GetCache(), share: share, fleet: engine.Fleet, store: engine.Inputs.Store,
		compiler: source.NewCompiler(engine.Inputs.Store), reporter: telemetry.NewReporter(mgr),
	}
	// A log outlives its Topology by a little, and so perhaps the operator.
	leftLogs := ctrlsource.Kind[client.Object](secrets, content.SecretMetadata(), handler.Funcs{
		CreateFunc: func(_ context.Context, e event.CreateEvent, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) {
			if name, isPage := chronicle.TopologyOf(e.Object.GetName()); isPage && e.IsInInitialList {
				queue.Add(ctrl.Request{NamespacedName: client.ObjectKey{Namespace: e.Object.GetNamespace(), Name: name}})
			}
		},
	})
	return ctrl.NewControllerManagedBy(mgr).For(&v1alpha1.Topology{}).
		Watches(&v1alpha1.Instance{}, handler.EnqueueRequestsFromMapFunc(ownerOf), builder.WithPredicates(predicate.Funcs{UpdateFunc: memberChanged})).
		WatchesRawSource(wake.Source(bell, r.concerned)).WatchesRawSource(leftLogs).WatchesRawSource(share.OnMove(r.onCluster)).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: workers,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](20*time.Millisecond, 30*time.Second),
		}).
		Complete(r)
}

func ownerOf(_ context.Context, inst client.Object) []ctrl.Request {
	if name := inst.GetLabels()[v1alpha1.TopologyLabel]; name != "" {
		return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: inst.GetNamespace(), Name: name}}}
	}
	return nil
}

// memberChanged passes over the phases of an operation.
func memberChanged(e event.UpdateEvent) bool {
	before, after := e.ObjectOld.(*v1alpha1.Instance), e.ObjectNew.(*v1alpha1.Instance)
	return after.Status.Operation == nil || before.Generation != after.Generation || stateOf(after).stalled || stateOf(after).held ||
		len(after.Status.Operation.Waiting) > 0 && stateOf(before) != stateOf(after) ||
		!equality.Semantic.DeepEqual(before.Status.TestRuns, after.Status.TestRuns)
}

// concerned finds the Topologies whose attributes news from a cluster may change.
func (r *reconciler) concerned(ctx context.Context, subject wake.Subject) (requests []ctrl.Request) {
	for _, inst := range wake.InstancesOf(ctx, r.cache, subject) {
		if inst.Status.Operation == nil {
			requests = append(requests, ownerOf(ctx, &inst)...)
		}
	}
	return requests
}

func (r *reconciler) onCluster(ctx context.Context, cluster string) (requests []ctrl.Request) {
	var all v1alpha1.TopologyList
	if err := r.cache.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil && ctx.Err() == nil {
		ctrl.LoggerFrom(ctx).Error(err, "cannot list the Topologies")
	}
	for i := range all.Items {
		if t := &all.Items[i]; t.Spec.Cluster == cluster {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(t)})
		}
	}
	return requests
}

// serves reports whether a Topology is on a cluster of this shard. The log of one that is gone is the main operator's.
func (r *reconciler) serves(ctx context.Context, key client.ObjectKey) bool {
	var t v1alpha1.Topology
	if r.cache.Get(ctx, key, &t, client.UnsafeDisableDeepCopy) != nil {
		return r.share.IsMain()
	}
	return r.share.ServesCluster(ctx, t.Spec.Cluster)
}

// Reconcile runs one pass.
func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	limited, cancel := context.WithTimeout(ctx, passLimit)
	defer cancel()
	wait, err := r.reconcile(limited, request.NamespacedName)
	switch {
	case ctx.Err() != nil:
		return ctrl.Result{}, nil
	case kube.IsRace(err):
		return ctrl.Result{RequeueAfter: kube.RaceRetry}, nil
	case err != nil:
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: wait}, nil
}

func (r *reconciler) reconcile(ctx context.Context, key client.ObjectKey) (time.Duration, error) {
	if !r.serves(ctx, key) {
		r.memos.Delete(key)
		return 0, nil
	}
	// The Instances are older than the journal, so a write to one fails if a successor has gone further.
	var members v1alpha1.InstanceList
	if err := r.share.Whole().List(ctx, &members, client.InNamespace(key.Namespace), client.MatchingLabels{v1alpha1.TopologyLabel: key.Name}, client.UnsafeDisableDeepCopy); err != nil {
		return 0, fmt.Errorf("listing its Instances: %w", err)
	}
	t := &v1alpha1.Topology{}
	if err := r.hub.Get(ctx, key, t); apierrors.IsNotFound(err) {
		r.memos.Delete(key)
		return chronicle.Trim(ctx, r.hub, key, "")
	} else if err != nil || v1alpha1.IsRestoring(t) || !r.share.ServesCluster(ctx, t.Spec.Cluster) {
		return 0, err
	}
	p := newPass(r, t)
	for i := range members.Items {
		// A restore drops the owner.
		if inst := &members.Items[i]; metav1.GetControllerOfNoCopy(inst) == nil || metav1.IsControlledBy(inst, t) {
			p.addMember(inst)
		}
	}
	err := p.run(ctx)
	return p.wait, err
}
