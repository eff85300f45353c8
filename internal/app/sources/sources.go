// Package sources wakes a controller when a Profile, a Secret or a ConfigMap changes that its objects take inputs from.
package sources

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/davit-io/davit/internal/inputs"
)

const refIndex = "sources.refs"

// Watches follow the objects that specs name. Of Secrets and ConfigMaps they hold only the names and versions.
type Watches struct {
	mgr      ctrl.Manager
	versions cache.Cache
	resolver *inputs.Resolver
}

// Watch adds the watches to a manager, and has the resolver go by them. An empty namespace means all.
func Watch(mgr ctrl.Manager, resolver *inputs.Resolver, namespace string) (*Watches, error) {
	// The manager's own cache has only the Secrets that hold content.
	options := cache.Options{Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient(), DefaultTransform: keepVersion}
	if namespace != "" {
		options.DefaultNamespaces = map[string]cache.Config{namespace: {}}
	}
	versions, err := cache.New(mgr.GetConfig(), options)
	if err != nil {
		return nil, fmt.Errorf("cannot watch Secrets and ConfigMaps: %w", err)
	}
	resolver.Sources = versions
	return &Watches{mgr: mgr, versions: versions, resolver: resolver}, mgr.Add(startsFirst{versions})
}

// Versions has the name and the resourceVersion of each Secret and ConfigMap, for other watches to share.
func (w *Watches) Versions() cache.Cache { return w.versions }

// startsFirst has the manager start a cache along with its own.
type startsFirst struct{ cache.Cache }

func (s startsFirst) GetCache() cache.Cache { return s.Cache }

// keepVersion drops the annotations above all: kubectl puts a Secret's data in one.
func keepVersion(object any) (any, error) {
	if partial, ok := object.(*metav1.PartialObjectMetadata); ok {
		partial.ObjectMeta = metav1.ObjectMeta{Namespace: partial.Namespace, Name: partial.Name, ResourceVersion: partial.ResourceVersion}
	}
	return object, nil
}

// Wakers returns the sources for the controller of a kind, given as an empty object and an empty list.
// refs says what one of its objects reads; see [inputs.Refs].
func (w *Watches) Wakers(ctx context.Context, kind client.Object, list client.ObjectList, refs func(client.Object) []inputs.Ref) ([]source.Source, error) {
	err := w.mgr.GetFieldIndexer().IndexField(ctx, kind, refIndex, func(object client.Object) (keys []string) {
		for _, ref := range refs(object) {
			keys = append(keys, ref.String())
		}
		return keys
	})
	if err != nil {
		return nil, fmt.Errorf("cannot index by inputs: %w", err)
	}
	watch := func(from cache.Cache, kind string, changed predicate.Predicate) source.Source {
		return source.Kind(from, inputs.Watched(kind), handler.EnqueueRequestsFromMapFunc(w.usersOf(kind, list)), changed)
	}
	return []source.Source{
		watch(w.mgr.GetCache(), inputs.KindProfile, predicate.GenerationChangedPredicate{}),
		watch(w.versions, inputs.KindSecret, predicate.ResourceVersionChangedPredicate{}),
		watch(w.versions, inputs.KindConfigMap, predicate.ResourceVersionChangedPredicate{}),
		source.Kind(w.mgr.GetCache(), kind, w.forgetUnused(refs)),
	}, nil
}

func (w *Watches) usersOf(kind string, empty client.ObjectList) handler.MapFunc {
	return func(ctx context.Context, changed client.Object) (requests []ctrl.Request) {
		ref, users := inputs.Ref{Kind: kind, Name: changed.GetName()}, empty.DeepCopyObject().(client.ObjectList)
		err := w.mgr.GetCache().List(ctx, users, client.InNamespace(changed.GetNamespace()), client.MatchingFields{refIndex: ref.String()}, client.UnsafeDisableDeepCopy)
		if err == nil {
			err = meta.EachListItem(users, func(user runtime.Object) error {
				requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(user.(client.Object))})
				return nil
			})
		}
		if err != nil && ctx.Err() == nil {
			ctrl.LoggerFrom(ctx).Error(err, "cannot find the users of an input", "input", ref)
		}
		return requests
	}
}

type queue = workqueue.TypedRateLimitingInterface[ctrl.Request]

// forgetUnused keeps the data of a Secret from staying in memory after its user has let go of it.
func (w *Watches) forgetUnused(refs func(client.Object) []inputs.Ref) handler.EventHandler {
	forget := func(user client.Object, except []inputs.Ref) {
		for _, ref := range refs(user) {
			if !slices.Contains(except, ref) {
				w.resolver.Forget(user.GetNamespace(), ref)
			}
		}
	}
	return handler.Funcs{
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, _ queue) { forget(e.ObjectOld, refs(e.ObjectNew)) },
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, _ queue) { forget(e.Object, nil) },
	}
}
