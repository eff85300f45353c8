// Package stray collects what no journal accounts for: hooks of operations that are over,
// and objects that a deposed leader created late.
//
// A cache only suggests what to look at. The object is then read, and after it the Instance: since an operation
// writes down what it will create, an object that the later read does not know can be no running operation's.
package stray

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/wake"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/release"
	"github.com/davit-io/davit/internal/release/hook"
)

// remembered is how long after an uninstall a late object is still collected.
const remembered = time.Hour

// A Collector is a controller whose keys are releases.
type Collector struct {
	engine *release.Engine
	cache  client.Reader
	// namespace, if set, holds the only Instances that this operator serves.
	namespace string
	// departed holds the apply.Owner of each release that was uninstalled lately.
	departed *cache.Expiring
}

// Setup adds the controller to a manager.
func Setup(mgr ctrl.Manager, engine *release.Engine, bell *wake.Bell, namespace string) (*Collector, error) {
	c := &Collector{engine: engine, cache: mgr.GetCache(), namespace: namespace, departed: cache.NewExpiring()}
	byName := func(_ context.Context, name types.NamespacedName) []ctrl.Request {
		return []ctrl.Request{{NamespacedName: name}}
	}
	return c, ctrl.NewControllerManagedBy(mgr).Named("stray").
		WithOptions(controller.Options{MaxConcurrentReconciles: 4}).
		Watches(&v1alpha1.Instance{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, inst client.Object) []ctrl.Request {
			return byName(ctx, release.OwnerOf(inst.(*v1alpha1.Instance)).Release)
		})).
		WatchesRawSource(source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
			err := bell.Source(byName).Start(ctx, queue)
			// A predecessor may have left its finalizer on these.
			engine.Fleet.Hub.Watches.Watch(hook.Scope, kube.Jobs, types.NamespacedName{})
			engine.Fleet.Hub.Watches.Watch(hook.Scope, kube.Pods, types.NamespacedName{})
			return err
		})).
		Complete(c)
}

// Uninstalled says that an Instance's release is gone, so that any object of it that turns up is a stray.
func (c *Collector) Uninstalled(inst *v1alpha1.Instance) {
	owner := release.OwnerOf(inst)
	c.departed.Set(owner.Release, owner, remembered)
}

// Reconcile collects one release's strays.
func (c *Collector) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	name := request.NamespacedName
	var errs []error
	for _, seen := range c.engine.Fleet.Hub.Watches.Seen(hook.Scope, name) {
		errs = append(errs, c.collectHook(ctx, seen))
	}
	objects := c.engine.Fleet.Hub.Watches.Seen(apply.Scope, name)
	for _, inst := range wake.InstancesOf(ctx, c.cache, name) {
		known := map[v1alpha1.ObjectRef]bool{}
		for _, entry := range inst.Status.Inventory {
			known[entry.ObjectRef] = true
		}
		for _, seen := range objects {
			// An uninstall narrows the inventory faster than the watch follows.
			if !known[seen.ObjectRef] && inst.DeletionTimestamp == nil {
				errs = append(errs, c.collectObject(ctx, release.OwnerOf(&inst), client.ObjectKeyFromObject(&inst), seen))
			}
		}
	}
	if owner, ok := c.departed.Get(name); ok {
		for _, seen := range objects {
			errs = append(errs, c.collectObject(ctx, owner.(apply.Owner), client.ObjectKey{}, seen))
		}
	}
	if ctx.Err() != nil {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, errors.Join(errs...)
}

func (c *Collector) collectHook(ctx context.Context, seen kube.Sighting) (err error) {
	key := hook.InstanceOf(seen.Object)
	if !hook.IsLeftBehind(seen.Object) || key.Name == "" || c.namespace != "" && key.Namespace != c.namespace {
		return nil
	}
	if running, err := isRunning(ctx, c.cache, key, seen.Object); err != nil || running {
		return err
	}
	if seen.Object, err = c.engine.Fleet.Hub.Cluster.GetMetadata(ctx, seen.Address); err != nil || seen.Object == nil || !hook.IsLeftBehind(seen.Object) || hook.InstanceOf(seen.Object) != key {
		return err
	}
	if running, err := isRunning(ctx, c.engine.Hub, key, seen.Object); err != nil || running {
		return err
	}
	ctrl.LoggerFrom(ctx).Info("collecting the hook of an operation that is over", "object", seen.String())
	return hook.Collect(ctx, c.engine.Fleet.Hub.Cluster, seen)
}

// isRunning reports whether the operation that made a hook's object is still the Instance's.
func isRunning(ctx context.Context, hub client.Reader, key client.ObjectKey, obj metav1.Object) (bool, error) {
	var inst v1alpha1.Instance
	if err := hub.Get(ctx, key, &inst); err != nil {
		return false, client.IgnoreNotFound(err)
	}
	op := inst.Status.Operation
	return op != nil && op.ID == hook.OperationOf(obj), nil
}

// collectObject deletes an object that an Instance wrote and does not list. key is zero if the Instance is gone.
func (c *Collector) collectObject(ctx context.Context, owner apply.Owner, key client.ObjectKey, seen kube.Sighting) error {
	if !disposable(owner, seen.ObjectRef, seen.Object) {
		return nil
	}
	live, err := c.engine.Fleet.Hub.Cluster.GetMetadata(ctx, seen.Address)
	if err != nil || live == nil || !disposable(owner, seen.ObjectRef, live) {
		return err
	}
	if key.Name != "" {
		var inst v1alpha1.Instance
		if err := c.engine.Hub.Get(ctx, key, &inst); err != nil {
			return client.IgnoreNotFound(err)
		}
		listed := slices.ContainsFunc(inst.Status.Inventory, func(entry v1alpha1.InventoryEntry) bool { return entry.ObjectRef == seen.ObjectRef })
		// Another tool's revision has objects that no inventory lists, and a status that was lost lists none.
		if listed || inst.UID != owner.Instance || inst.Status.Divergence != nil || inst.Status.FirstDeployed == nil {
			return nil
		}
	}
	ctrl.LoggerFrom(ctx).Info("collecting an object that was created late", "object", seen.String())
	if err := c.engine.Fleet.Hub.Cluster.Delete(ctx, seen.Address, live); !apierrors.IsConflict(err) {
		return err
	}
	return nil // the change that caused the conflict rings again
}

func disposable(owner apply.Owner, ref v1alpha1.ObjectRef, obj metav1.Object) bool {
	return owner.Stamped(ref, obj) && obj.GetDeletionTimestamp() == nil && len(obj.GetOwnerReferences()) == 0 && !apply.Kept(obj) && !kube.HoldsData(ref)
}
