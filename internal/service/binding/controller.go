// Package binding is the controller of ServiceBindings: their Secrets and rotations, on the lifecycle that they share with instances.
package binding

import (
	"context"
	"maps"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/lifecycle"
)

// Setup adds the controller to a manager.
func Setup(ctx context.Context, mgr ctrl.Manager, engine *lifecycle.Engine) error {
	kind := lifecycle.Kind{
		Name:    services.BindingKind,
		New:     func() services.Object { return &services.ServiceBinding{} },
		NewList: func() client.ObjectList { return &services.ServiceBindingList{} },
		Subject: func(p *lifecycle.Pass, object services.Object) lifecycle.Subject {
			return &subject{pass: p, binding: object.(*services.ServiceBinding)}
		},
		Topics: topics,
		// A retired binding is given its id by the original.
		Asks: func(before, after services.Object) bool {
			return after.(*services.ServiceBinding).IsRetired() && *before.RemoteID() != *after.RemoteID()
		},
	}
	wakeBy := func(name string) func(client.Object) []string {
		return func(object client.Object) []string {
			return []string{lifecycle.Topic(name, object.GetNamespace(), object.GetName())}
		}
	}
	return engine.Control(ctx, mgr, kind, func(b *builder.Builder) {
		b.Watches(&services.ServiceInstance{}, engine.Wake(kind, wakeBy(services.InstanceKind)), builder.WithPredicates(lifecycle.Changes(instanceChanged)))
		b.Watches(&services.ServiceBinding{}, engine.Wake(kind, wakeBy(services.BindingKind)), builder.WithPredicates(lifecycle.Changes(
			func(before, after *services.ServiceBinding) bool {
				return before.Status.Ready != after.Status.Ready || before.Status.BindingID != after.Status.BindingID
			})))
	})
}

func topics(object services.Object) []string {
	b := object.(*services.ServiceBinding)
	all := []string{lifecycle.SecretTopic(b.Namespace, b.SecretName()), lifecycle.Topic(services.InstanceKind, b.InstanceKey().Namespace, b.InstanceKey().Name)}
	if b.IsRetired() {
		all = append(all, lifecycle.Topic(services.BindingKind, b.Namespace, originalName(b)))
	}
	return all
}

func instanceChanged(before, after *services.ServiceInstance) bool {
	return before.Generation != after.Generation || before.UID != after.UID || services.Settled(before) != services.Settled(after) ||
		unfit(before) != unfit(after) || !maps.Equal(before.Annotations, after.Annotations)
}
