// Package instance is the controller of ServiceInstances: what they add to the lifecycle that they share with bindings.
package instance

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/lifecycle"
)

// Setup adds the controller to a manager.
func Setup(ctx context.Context, mgr ctrl.Manager, engine *lifecycle.Engine) error {
	kind := lifecycle.Kind{
		Name:    services.InstanceKind,
		New:     func() services.Object { return &services.ServiceInstance{} },
		NewList: func() client.ObjectList { return &services.ServiceInstanceList{} },
		Subject: func(p *lifecycle.Pass, object services.Object) lifecycle.Subject {
			return &subject{pass: p, inst: object.(*services.ServiceInstance)}
		},
		Topics: func(services.Object) []string { return nil },
		Asks:   func(_, after services.Object) bool { return after.(*services.ServiceInstance).Status.ForceReconcile },
	}
	// An instance that is deleted waits for its bindings.
	ofBinding := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, binding client.Object) []ctrl.Request {
		key, inst := binding.(*services.ServiceBinding).InstanceKey(), &services.ServiceInstance{}
		if engine.Cache.Get(ctx, key, inst, client.UnsafeDisableDeepCopy) != nil || inst.DeletionTimestamp == nil {
			return nil
		}
		return []ctrl.Request{{NamespacedName: key}}
	})
	return engine.Control(ctx, mgr, kind, func(b *builder.Builder) {
		b.Watches(&services.ServiceBinding{}, ofBinding, builder.WithPredicates(lifecycle.Changes(func(before, after *services.ServiceBinding) bool {
			return before.Generation != after.Generation || len(before.Finalizers) != len(after.Finalizers)
		})))
	})
}
