package subscription

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/wake"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/kube/census"
	"github.com/davit-io/davit/internal/kube/fleet"
)

const (
	instanceIndex = "subscription.instance"
	topicIndex    = "subscription.labelTopic"
)

func index(ctx context.Context, mgr ctrl.Manager) error {
	err := mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.Subscription{}, instanceIndex, func(object client.Object) []string {
		return []string{object.(*v1alpha1.Subscription).Spec.Instance}
	})
	if err != nil {
		return err
	}
	return mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.Instance{}, topicIndex, func(object client.Object) []string {
		inst := object.(*v1alpha1.Instance)
		return []string{wake.Subject{Cluster: inst.Place().Cluster, Release: topicOf(inst.Spec.TrackingLabel())}.String()}
	})
}

// topicOf is what a change of an object with a label rings for. No release can have that name.
func topicOf(label v1alpha1.Label) types.NamespacedName {
	return types.NamespacedName{Name: label.Key + "=" + label.Value}
}

// watch makes every change of what a query finds ring the bell.
func (r *reconciler) watch(ctx context.Context, target fleet.Target, inst *v1alpha1.Instance, query census.Query) error {
	api, err := target.Cluster.API(ctx)
	if err != nil {
		return err
	}
	for _, entry := range query.Named {
		if kind, err := api.Kind(kube.GroupKind(entry.ObjectRef)); err == nil {
			target.Watches.Watch(apply.Scope, kind, wake.At(inst.Place()).Release)
		}
	}
	for _, extra := range query.Kinds {
		if kind, err := api.Kind(schema.GroupKind{Group: extra.Group, Kind: extra.Kind}); err == nil {
			target.Watches.Watch(r.scopeOf(query.Label.Key), kind, topicOf(query.Label))
		}
	}
	return nil
}

func (r *reconciler) scopeOf(key string) *kube.Scope {
	scope, _ := r.scopes.LoadOrStore(key, &kube.Scope{Selector: key, Release: func(obj metav1.Object) types.NamespacedName {
		return topicOf(v1alpha1.Label{Key: key, Value: obj.GetLabels()[key]})
	}})
	return scope.(*kube.Scope)
}

func (r *reconciler) concerned(ctx context.Context, subject wake.Subject) (requests []ctrl.Request) {
	var labelled v1alpha1.InstanceList
	if err := r.cache.List(ctx, &labelled, client.MatchingFields{topicIndex: subject.String()}, client.UnsafeDisableDeepCopy); err != nil && ctx.Err() == nil {
		ctrl.LoggerFrom(ctx).Error(err, "cannot find the Instances of a label")
	}
	for _, inst := range append(labelled.Items, wake.InstancesOf(ctx, r.cache, subject)...) {
		requests = append(requests, r.subscribersOf(ctx, &inst)...)
	}
	return requests
}

func (r *reconciler) subscribersOf(ctx context.Context, inst client.Object) (requests []ctrl.Request) {
	var list v1alpha1.SubscriptionList
	err := r.cache.List(ctx, &list, client.InNamespace(inst.GetNamespace()), client.MatchingFields{instanceIndex: inst.GetName()}, client.UnsafeDisableDeepCopy)
	if err != nil && ctx.Err() == nil {
		ctrl.LoggerFrom(ctx).Error(err, "cannot find the Subscriptions of an Instance", "instance", inst.GetName())
	}
	for i := range list.Items {
		requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&list.Items[i])})
	}
	return requests
}
