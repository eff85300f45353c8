package lifecycle

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	utilcache "k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlcontroller "sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/app/lane"
	"github.com/davit-io/davit/internal/kube"
)

// workers is high because a worker mostly waits for answers. No one set of credentials gets them all: see laneWidth.
const workers = 64

// A Kind is ServiceInstance or ServiceBinding.
type Kind struct {
	Name    string
	New     func() services.Object
	NewList func() client.ObjectList
	Subject func(*Pass, services.Object) Subject
	// Topics are what else wakes an object; see [Engine.Wake].
	Topics func(services.Object) []string
	// Asks reports whether a change of the status asks for a pass.
	Asks func(before, after services.Object) bool
}

type controller struct {
	engine *Engine
	kind   Kind
	lanes  lane.Lanes
	// polls has the time of the next one by UID, so that no other reason to wake brings it forward.
	polls *utilcache.Expiring
}

// Control adds a kind's controller to a manager. more adds the watches that only this kind needs.
func (e *Engine) Control(ctx context.Context, mgr ctrl.Manager, kind Kind, more func(*builder.Builder)) error {
	err := mgr.GetFieldIndexer().IndexField(ctx, kind.New(), topicIndex, func(object client.Object) []string {
		return append(commonTopics(object.(services.Object)), kind.Topics(object.(services.Object))...)
	})
	if err != nil {
		return fmt.Errorf("cannot index the kind %s: %w", kind.Name, err)
	}
	c := &controller{engine: e, kind: kind, polls: utilcache.NewExpiring()}
	b := ctrl.NewControllerManagedBy(mgr).Named(strings.ToLower(kind.Name)).
		For(kind.New(), builder.WithPredicates(predicate.Funcs{UpdateFunc: c.changed})).
		WatchesRawSource(&c.lanes).
		WithOptions(ctrlcontroller.Options{
			MaxConcurrentReconciles: workers,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](20*time.Millisecond, 30*time.Second),
		})
	e.watchCommon(b, kind)
	more(b)
	return b.Complete(c)
}

func (c *controller) changed(e event.UpdateEvent) bool {
	before, after := e.ObjectOld.(services.Object), e.ObjectNew.(services.Object)
	return before.GetGeneration() != after.GetGeneration() || before.GetUID() != after.GetUID() ||
		!maps.Equal(before.GetAnnotations(), after.GetAnnotations()) || len(after.GetFinalizers()) < len(before.GetFinalizers()) ||
		after.Progress().Journal == nil && len(after.Progress().Conditions) > 0 || c.kind.Asks(before, after)
}

// Reconcile runs one pass. It reads the object from the server, as a journal that lags would repeat a call.
func (c *controller) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	defer c.lanes.Leave(request)
	object := c.kind.New()
	if err := c.engine.Hub.Get(ctx, request.NamespacedName, object); err != nil || v1alpha1.IsRestoring(object) {
		return outcome(ctx, time.Time{}, client.IgnoreNotFound(err))
	}
	p := &Pass{Engine: c.engine, controller: c, object: object, status: object.Progress(), id: object.RemoteID()}
	p.stored, p.subject = p.copy(), c.kind.Subject(p, object)
	if p.Journal = p.status.Journal; p.Journal == nil {
		p.Journal = journalFor(object)
		if p.status.Journal = p.Journal; *p.id != "" {
			p.subject.TakeOver()
		}
	}
	wake, err := p.run(ctx)
	return outcome(ctx, wake, err)
}

func outcome(ctx context.Context, wake time.Time, err error) (ctrl.Result, error) {
	switch {
	case ctx.Err() != nil:
		return ctrl.Result{}, nil
	case kube.IsRace(err):
		return ctrl.Result{RequeueAfter: kube.RaceRetry}, nil
	case err != nil || wake.IsZero():
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: max(time.Until(wake), time.Millisecond)}, nil
}
