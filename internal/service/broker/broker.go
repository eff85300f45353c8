// Package broker is the controller of ServiceBrokers. It shows their catalogs, and keeps them while they have something of the hub's.
package broker

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/service/lifecycle"
	"github.com/davit-io/davit/internal/service/parameters"
)

const (
	crdName = "servicebrokers.davit.io"
	// maxShown keeps the object well below what the API server stores.
	maxShown = 512 << 10
	workers  = 8
)

type reconciler struct {
	*lifecycle.Engine
	// namespace, if set, holds the Secrets of the only brokers that are served.
	namespace string
	backoff   workqueue.TypedRateLimiter[ctrl.Request]
}

// Setup adds the controller to a manager.
func Setup(mgr ctrl.Manager, engine *lifecycle.Engine, namespace string) error {
	r := &reconciler{engine, namespace, workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](engine.RetryBase, min(engine.RetryMax, 10*time.Minute))}
	used := r.wakes(func(b *v1alpha1.ServiceBroker, _ client.Object) bool { return b.DeletionTimestamp != nil })
	left := builder.WithPredicates(lifecycle.Changes(func(before, after services.Object) bool { return brokerOf(before) != brokerOf(after) }))
	return ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.ServiceBroker{}, builder.WithPredicates(predicate.Or(predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{}))).
		WatchesRawSource(engine.SecretChanges(r.wakes(func(b *v1alpha1.ServiceBroker, secret client.Object) bool {
			return client.ObjectKey(b.Spec.Credentials) == client.ObjectKeyFromObject(secret)
		}))).
		Watches(&services.ServiceInstance{}, used, left).Watches(&services.ServiceBinding{}, used, left).
		WithOptions(controller.Options{MaxConcurrentReconciles: workers}).
		Complete(r)
}

func (r *reconciler) wakes(concerns func(*v1alpha1.ServiceBroker, client.Object) bool) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, changed client.Object) (requests []ctrl.Request) {
		var all v1alpha1.ServiceBrokerList
		if err := r.Cache.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil && ctx.Err() == nil {
			ctrl.LoggerFrom(ctx).Error(err, "cannot list the ServiceBrokers")
		}
		for i := range all.Items {
			if concerns(&all.Items[i], changed) {
				requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&all.Items[i])})
			}
		}
		return requests
	})
}

// Reconcile reads a broker's catalog.
func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (result ctrl.Result, err error) {
	b := &v1alpha1.ServiceBroker{}
	if err := r.Hub.Get(ctx, request.NamespacedName, b); err != nil || r.namespace != "" && b.Spec.Credentials.Namespace != r.namespace {
		r.backoff.Forget(request)
		return result, client.IgnoreNotFound(err)
	}
	var users []string
	if b.DeletionTimestamp != nil {
		if users, err = r.holders(ctx, b.Name); err != nil {
			return result, err
		}
	}
	if err := r.hold(ctx, b, b.DeletionTimestamp == nil || len(users) > 0); err != nil || b.DeletionTimestamp != nil && len(users) == 0 {
		return result, client.IgnoreNotFound(err)
	}
	before := b.DeepCopy()
	if b.Status.ObservedGeneration = b.Generation; len(users) > 0 {
		condition.Stalled(&b.Status.Conditions, b.Generation, v1alpha1.ReasonStillNeeded, "it stays until these are deleted or let go: "+strings.Join(users, ", "))
	} else if problem := r.readCatalog(ctx, b); problem != "" {
		condition.Reconciling(&b.Status.Conditions, b.Generation, v1alpha1.ReasonCatalogFailed, problem)
		result.RequeueAfter = r.backoff.When(request)
	} else {
		r.backoff.Forget(request)
		result.RequeueAfter = r.Check
	}
	if equality.Semantic.DeepEqual(before.Status, b.Status) || ctx.Err() != nil {
		return result, nil
	}
	return result, client.IgnoreNotFound(r.Hub.Status().Patch(ctx, b, client.MergeFrom(before)))
}

func (r *reconciler) hold(ctx context.Context, b *v1alpha1.ServiceBroker, held bool) error {
	before := b.DeepCopy()
	if held && b.DeletionTimestamp == nil && controllerutil.AddFinalizer(b, v1alpha1.BrokerFinalizer) || !held && controllerutil.RemoveFinalizer(b, v1alpha1.BrokerFinalizer) {
		return r.Hub.Patch(ctx, b, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	}
	return nil
}

// holders are the users, unless the broker goes only because its CRD does.
func (r *reconciler) holders(ctx context.Context, name string) ([]string, error) {
	if deleted, err := lifecycle.CRDsDeleted(ctx, r.Hub, crdName); deleted || err != nil {
		return nil, err
	}
	return Users(ctx, r.Hub, name)
}

// readCatalog returns why it could not. The catalog that was read last then stays.
func (r *reconciler) readCatalog(ctx context.Context, b *v1alpha1.ServiceBroker) (problem string) {
	b.Status.CredentialsVersion = ""
	secret, err := r.Access.CredentialsOf(ctx, b)
	if err != nil {
		return err.Error()
	}
	b.Status.CredentialsVersion = secret.ResourceVersion
	server, err := r.Access.BrokerBy(b, secret)
	if err != nil {
		return err.Error()
	}
	plans, err := server.Catalog(ctx)
	if err != nil {
		return parameters.Masker(server.Confidential).Text(err.Error())
	}
	b.Status.Plans, b.Status.Abridged = abridge(plans)
	condition.Ready(&b.Status.Conditions, b.Generation, v1alpha1.ReasonSucceeded, fmt.Sprintf("plans in its catalog: %d", len(plans)))
	return ""
}

// abridge leaves out the schemas of a catalog that is too large for a status, and then plans.
func abridge(plans []v1alpha1.ServicePlan) (shown []v1alpha1.ServicePlan, abridged bool) {
	fits := func() bool {
		text, _ := json.Marshal(shown) // it was decoded from JSON
		return len(text) <= maxShown
	}
	if shown = slices.Clone(plans); fits() {
		return shown, false
	}
	for i := range shown {
		shown[i].Schemas = v1alpha1.PlanSchemas{}
	}
	for !fits() {
		shown = shown[:len(shown)*3/4]
	}
	return shown, true
}
