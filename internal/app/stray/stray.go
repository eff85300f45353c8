// Package stray collects what no journal accounts for: hooks of operations that are over,
// and objects and records that a deposed leader created late.
//
// A cache only suggests what to look at. The object is then read, and after it the Instance: since an operation
// writes down what it will create, an object that the later read does not know can be no running operation's.
package stray

import (
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/shard"
	"github.com/davit-io/davit/internal/app/wake"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/kube/fleet"
	"github.com/davit-io/davit/internal/release"
	"github.com/davit-io/davit/internal/release/hook"
)

const (
	// remembered is how long after an uninstall a late object is still collected.
	remembered = time.Hour
	workers    = 16
	flushPoll  = 10 * time.Millisecond
)

// A Collector is a controller whose keys are releases, each on its cluster.
type Collector struct {
	engine *release.Engine
	cache  client.Reader
	share  *shard.Share
	// namespace, if set, holds the only Instances that this operator serves.
	namespace string
	// departed holds the keeper of each release that was uninstalled lately, and known that of each that was seen lately.
	departed, known *cache.Expiring
}

// A keeper is the Instance of a release.
type keeper struct {
	key    client.ObjectKey
	owner  apply.Owner
	access fleet.Access
	// deleted tells an uninstall that ends the Instance from one that ends a move.
	deleted bool
}

func keeperOf(inst *v1alpha1.Instance, place v1alpha1.Place) keeper {
	access := fleet.AccessOf(inst)
	access.Place = place
	return keeper{client.ObjectKeyFromObject(inst), apply.Owner{Release: wake.At(place).Release, Instance: inst.UID}, access, inst.DeletionTimestamp != nil}
}

// Setup adds the controller to a manager.
func Setup(mgr ctrl.Manager, engine *release.Engine, bell *wake.Bell, share *shard.Share, namespace string) (*Collector, error) {
	c := &Collector{engine: engine, cache: mgr.GetCache(), share: share, namespace: namespace, departed: cache.NewExpiring(), known: cache.NewExpiring()}
	rings := wake.Source(bell, func(_ context.Context, subject wake.Subject) []wake.Subject { return []wake.Subject{subject} })
	return c, builder.TypedControllerManagedBy[wake.Subject](mgr).Named("stray").
		WithOptions(controller.TypedOptions[wake.Subject]{MaxConcurrentReconciles: workers}).
		Watches(&v1alpha1.Instance{}, handler.TypedEnqueueRequestsFromMapFunc(c.releasesOf)).
		// A Cluster may be connected before this controller listens.
		Watches(&v1alpha1.Cluster{}, handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, cluster client.Object) []wake.Subject {
			return []wake.Subject{{Cluster: cluster.GetName()}}
		})).
		WatchesRawSource(source.TypedFunc[wake.Subject](func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[wake.Subject]) error {
			queue.Add(wake.Subject{})
			return rings.Start(ctx, queue)
		})).
		Complete(c)
}

// releasesOf sees every state of each Instance of this shard.
func (c *Collector) releasesOf(_ context.Context, object client.Object) (subjects []wake.Subject) {
	inst := object.(*v1alpha1.Instance)
	if !c.share.Owns(inst) {
		return nil
	}
	for _, place := range wake.Places(inst) {
		subjects = append(subjects, wake.At(place))
		c.known.Set(hookSource{wake.At(place), client.ObjectKeyFromObject(inst)}, keeperOf(inst, place), remembered)
	}
	// An Instance that has moved back stamps its objects as before.
	if left, ok := c.departed.Get(subjects[0]); ok && left.(keeper).owner.Instance == inst.UID && inst.DeletionTimestamp == nil {
		c.departed.Delete(subjects[0])
	}
	return subjects
}

// Uninstalled says that the release at an Instance's place is gone, so that any object of it that turns up is a stray.
func (c *Collector) Uninstalled(inst *v1alpha1.Instance) {
	c.departed.Set(wake.At(inst.Place()), keeperOf(inst, inst.Place()), remembered)
}

// Flush collects the strays of an Instance's releases now, for an operator that is about to end.
func (c *Collector) Flush(ctx context.Context, inst *v1alpha1.Instance) error {
	var errs []error
	for _, place := range wake.Places(inst) {
		target, err := c.engine.Fleet.Connected(place.Cluster)
		if err != nil {
			continue
		}
		errs = append(errs, wait.PollUntilContextCancel(ctx, flushPoll, true, func(context.Context) (bool, error) {
			return target.Watches.Watch(hook.Scope, kube.Jobs, types.NamespacedName{}) && target.Watches.Watch(hook.Scope, kube.Pods, types.NamespacedName{}), nil
		}))
		_, err = c.Reconcile(ctx, wake.At(place))
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// Reconcile collects one release's strays. For a cluster, it starts the watches that find them.
func (c *Collector) Reconcile(ctx context.Context, subject wake.Subject) (ctrl.Result, error) {
	target, err := c.engine.Fleet.Connected(subject.Cluster)
	if err != nil {
		return ctrl.Result{}, nil // a new connection's watches ring for all that they find
	}
	if subject == (wake.Subject{}) && !c.share.IsMain() {
		return ctrl.Result{}, nil
	}
	if subject.Release.Name == "" {
		// A predecessor may have left its finalizer on these.
		target.Watches.Watch(hook.Scope, kube.Jobs, types.NamespacedName{})
		target.Watches.Watch(hook.Scope, kube.Pods, types.NamespacedName{})
		return ctrl.Result{}, nil
	}
	var errs []error
	for _, seen := range target.Watches.Seen(hook.Scope, subject.Release) {
		errs = append(errs, c.collectHook(ctx, target, subject, seen))
	}
	errs = append(errs, c.collectObjects(ctx, subject, target.Watches.Seen(apply.Scope, subject.Release)))
	if left, ok := c.departed.Get(subject); ok {
		errs = append(errs, c.collectRecords(ctx, target.Watches, left.(keeper)))
	}
	if ctx.Err() != nil {
		return ctrl.Result{}, nil
	}
	if slices.ContainsFunc(errs, kube.IsRace) {
		return ctrl.Result{RequeueAfter: kube.RaceRecheck}, nil
	}
	return ctrl.Result{}, errors.Join(errs...)
}
