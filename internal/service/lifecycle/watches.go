package lifecycle

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
)

const (
	topicIndex = "service.topics"
	// unsettled is the topic of whatever other credentials might help.
	unsettled = "unsettled"
)

// Topic names an object that others depend on.
func Topic(kind, namespace, name string) string { return kind + "/" + namespace + "/" + name }

// SecretTopic is Topic for a Secret.
func SecretTopic(namespace, name string) string { return Topic("Secret", namespace, name) }

// brokerTopic is that of the objects that may have something on a broker.
func brokerTopic(name string) string { return Topic("ServiceBroker", "", name) }

func commonTopics(object services.Object) (topics []string) {
	for _, name := range object.Order().ParameterSecrets() {
		topics = append(topics, SecretTopic(object.GetNamespace(), name))
	}
	j := object.Progress().Journal
	if !services.Settled(object) || j == nil || len(j.Retries) > 0 {
		topics = append(topics, unsettled)
	}
	if j != nil && j.Broker != "" {
		topics = append(topics, brokerTopic(j.Broker))
	}
	return topics
}

// About lists the cached objects that have a topic. They must not be changed.
func (e *Engine) About(ctx context.Context, list client.ObjectList, topic string) error {
	return e.Cache.List(ctx, list, client.MatchingFields{topicIndex: topic}, client.UnsafeDisableDeepCopy)
}

// Wake makes a change of an object wake those of a kind that have one of its topics.
func (e *Engine) Wake(kind Kind, topics func(client.Object) []string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, changed client.Object) (requests []ctrl.Request) {
		for _, topic := range topics(changed) {
			list := kind.NewList()
			if err := e.About(ctx, list, topic); err != nil && ctx.Err() == nil {
				ctrl.LoggerFrom(ctx).Error(err, "cannot find what a change concerns", "topic", topic)
			}
			_ = meta.EachListItem(list, func(item runtime.Object) error { // it is a list
				requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(item.(client.Object))})
				return nil
			})
		}
		return requests
	})
}

// Changes passes creations after the start, deletions, and the updates that matter. A controller that starts looks at everything anyway.
func Changes[T client.Object](matters func(before, after T) bool) predicate.Predicate {
	return predicate.Funcs{
		CreateFunc: func(e event.CreateEvent) bool { return !e.IsInInitialList },
		UpdateFunc: func(e event.UpdateEvent) bool { return matters(e.ObjectOld.(T), e.ObjectNew.(T)) },
	}
}

// SecretChanges tells of every Secret, by name alone.
func (e *Engine) SecretChanges(wake handler.EventHandler) source.Source {
	secret := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}}
	return source.Kind[client.Object](e.Secrets, secret, wake, predicate.ResourceVersionChangedPredicate{})
}

func (e *Engine) watchCommon(b *builder.Builder, kind Kind) {
	b.WatchesRawSource(e.SecretChanges(e.Wake(kind, func(secret client.Object) []string {
		topics := []string{SecretTopic(secret.GetNamespace(), secret.GetName())}
		if e.Access.MayHoldCredentials(client.ObjectKeyFromObject(secret)) {
			topics = append(topics, unsettled)
		}
		return topics
	})))
	b.Watches(&v1alpha1.ServiceBroker{}, e.Wake(kind, func(client.Object) []string { return []string{unsettled} }))
	// What an Instance has depended on may be waiting for it to go.
	b.Watches(&v1alpha1.Instance{}, handler.EnqueueRequestsFromMapFunc(func(_ context.Context, inst client.Object) (requests []ctrl.Request) {
		for _, needed := range inst.(*v1alpha1.Instance).WaitsFor() {
			if needed.Kind == kind.Name {
				requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKey{Namespace: inst.GetNamespace(), Name: needed.Name}})
			}
		}
		return requests
	}), builder.WithPredicates(Changes(func(before, after *v1alpha1.Instance) bool { return before.Generation != after.Generation })))
}
