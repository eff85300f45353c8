package collector

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
)

const (
	digestIndex = "collector.contentInUse"
	pageSize    = 500
)

// A user keeps content of its own namespace alive, until the moment that it is gone.
type user interface {
	client.Object
	ContentInUse() []v1alpha1.ContentDigest
}

type userKind struct {
	object func() user
	list   func() client.ObjectList
}

// userKinds has every kind of davit's that refers to content.
var userKinds = func() (kinds []userKind) {
	scheme := runtime.NewScheme()
	utilruntime.Must(v1alpha1.AddToScheme(scheme))
	types := scheme.KnownTypes(v1alpha1.GroupVersion)
	for name, kind := range types {
		if object, ok := reflect.TypeAssert[user](reflect.New(kind)); ok {
			kinds = append(kinds, userKind{
				object: func() user { return object.DeepCopyObject().(user) },
				list:   func() client.ObjectList { return reflect.New(types[name+"List"]).Interface().(client.ObjectList) },
			})
		}
	}
	return kinds
}()

func digestsOf(object runtime.Object) []v1alpha1.ContentDigest { return object.(user).ContentInUse() }

func indexByDigest(object client.Object) []string {
	var keys []string
	for _, digest := range digestsOf(object) {
		keys = append(keys, string(digest))
	}
	return keys
}

// servedKinds leaves out those of a module that is off.
func servedKinds(c client.Client) (served []userKind, err error) {
	for _, kind := range userKinds {
		if _, err := c.IsObjectNamespaced(kind.object()); err == nil {
			served = append(served, kind)
		} else if !meta.IsNoMatchError(err) {
			return nil, fmt.Errorf("looking for the users of content: %w", err)
		}
	}
	return served, nil
}

func usedInCache(ctx context.Context, cache client.Reader, kinds []userKind, namespace string, digest v1alpha1.ContentDigest) (bool, error) {
	for _, kind := range kinds {
		list := kind.list()
		err := cache.List(ctx, list, client.InNamespace(namespace), client.MatchingFields{digestIndex: string(digest)},
			client.Limit(1), client.UnsafeDisableDeepCopy)
		if err != nil {
			return false, err
		}
		if meta.LenList(list) > 0 {
			return true, nil
		}
	}
	return false, nil
}

func usedOnServer(ctx context.Context, server client.Reader, namespace string) (sets.Set[v1alpha1.ContentDigest], error) {
	used := sets.New[v1alpha1.ContentDigest]()
	for _, kind := range userKinds {
		// The pages of one list are one snapshot.
		for next, more := "", true; more; more = next != "" {
			list := kind.list()
			if err := server.List(ctx, list, client.InNamespace(namespace), client.Limit(pageSize), client.Continue(next)); meta.IsNoMatchError(err) || apierrors.IsNotFound(err) {
				break
			} else if err != nil {
				return nil, err
			}
			users, err := meta.ExtractList(list)
			if err != nil {
				return nil, err
			}
			for _, u := range users {
				used.Insert(digestsOf(u)...)
			}
			next = list.GetContinue()
		}
	}
	return used, nil
}

type queue = workqueue.TypedRateLimitingInterface[ctrl.Request]

// onUseChanged wakes only the content that a user took up or let go, so most status writes wake nothing.
var onUseChanged = handler.Funcs{
	CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) { wake(q, e.Object, nil) },
	DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) { wake(q, e.Object, nil) },
	UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) {
		wake(q, e.ObjectOld, digestsOf(e.ObjectNew))
		wake(q, e.ObjectNew, digestsOf(e.ObjectOld))
	},
}

func wake(q queue, object client.Object, except []v1alpha1.ContentDigest) {
	for _, digest := range digestsOf(object) {
		if !slices.Contains(except, digest) {
			q.Add(ctrl.Request{NamespacedName: client.ObjectKey{Namespace: object.GetNamespace(), Name: content.SecretName(digest)}})
		}
	}
}
