package kube

import (
	"context"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/tools/cache"
)

const releaseIndex = "release"

// A Scope is a class of objects, each of which belongs to a release.
type Scope struct {
	// Selector is the label selector that finds them.
	Selector string
	// Namespace, if set, is the only one that is watched.
	Namespace string
	// Release names the release that an object belongs to.
	Release func(metav1.Object) types.NamespacedName
}

// definitions belong to no one release.
var definitions = &Scope{Release: func(metav1.Object) types.NamespacedName { return types.NamespacedName{} }}

// Watches is a cluster's one set of watches. They hold metadata only, and serve to wake
// callers and to suggest where to look: what they hold may be stale.
type Watches struct {
	cluster *Cluster
	// ctx ends the watches, which outlive the calls that start them.
	ctx  context.Context
	wake func(release types.NamespacedName)

	mu      sync.Mutex
	running map[watchKey]*watch
}

type watchKey struct {
	scope *Scope
	kind  schema.GroupKind
}

type watch struct {
	kind     Kind
	informer cache.SharedIndexInformer
	// early asked before the first list was complete, and may have missed a deletion.
	early map[types.NamespacedName]bool
}

// NewWatches returns watches that run until ctx ends, and call wake when a release's object changes.
// They also keep the cluster's discovery cache current.
func NewWatches(ctx context.Context, cluster *Cluster, wake func(release types.NamespacedName)) *Watches {
	w := &Watches{cluster: cluster, ctx: ctx, wake: wake, running: map[watchKey]*watch{}}
	w.Watch(definitions, CRDs, types.NamespacedName{})
	w.Watch(definitions, apiServices, types.NamespacedName{})
	return w
}

// Watch makes sure that every later change of a kind in a scope wakes its release. It does not block.
// It reports whether the watch has caught up; if not, release is woken when it has.
func (w *Watches) Watch(scope *Scope, kind Kind, release types.NamespacedName) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	key := watchKey{scope, kind.GroupKind}
	running, ok := w.running[key]
	if !ok {
		running = w.start(key, kind)
		w.running[key] = running
	}
	if running.early != nil {
		running.early[release] = true
	}
	return running.early == nil
}

// A Sighting is an object as a watch last saw it.
type Sighting struct {
	Address
	Object *metav1.PartialObjectMetadata
}

// Seen lists what the running watches of a scope hold for a release.
func (w *Watches) Seen(scope *Scope, release types.NamespacedName) []Sighting {
	w.mu.Lock()
	defer w.mu.Unlock()
	var seen []Sighting
	for key, running := range w.running {
		if key.scope != scope {
			continue
		}
		items, _ := running.informer.GetIndexer().ByIndex(releaseIndex, release.String()) // the index exists
		for _, item := range items {
			if obj, ok := item.(*metav1.PartialObjectMetadata); ok {
				seen = append(seen, Sighting{running.kind.Address("", obj.Namespace, obj.Name), obj})
			}
		}
	}
	return seen
}

func (w *Watches) start(key watchKey, kind Kind) *watch {
	ctx, stop := context.WithCancel(w.ctx)
	index := func(item any) ([]string, error) { return []string{releaseOf(key.scope, item).String()}, nil }
	informer := metadatainformer.NewFilteredMetadataInformer(w.cluster.Metadata, kind.Resource(), key.scope.Namespace, 0,
		cache.Indexers{releaseIndex: index}, func(o *metav1.ListOptions) { o.LabelSelector = key.scope.Selector }).Informer()
	running := &watch{kind: kind, informer: informer, early: map[types.NamespacedName]bool{}}

	// These three fail only on an informer that has started.
	_ = informer.SetTransform(slim)
	_ = informer.SetWatchErrorHandlerWithContext(func(ctx context.Context, r *cache.Reflector, err error) {
		if !apierrors.IsNotFound(err) && !apierrors.IsMethodNotSupported(err) {
			cache.DefaultWatchErrorHandler(ctx, r, err)
			return
		}
		// The kind is gone, and asking for it for ever would be noise.
		w.mu.Lock()
		defer w.mu.Unlock()
		// One that cannot be watched stays listed, so that it is not tried again.
		if w.running[key] == running && apierrors.IsNotFound(err) {
			delete(w.running, key)
			w.cluster.ForgetAPI()
		}
		stop()
	})
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerDetailedFuncs{
		AddFunc:    func(item any, initial bool) { w.changed(key.scope, item, initial) },
		UpdateFunc: func(before, after any) { w.changed(key.scope, before, false); w.changed(key.scope, after, false) },
		DeleteFunc: func(item any) { w.changed(key.scope, item, false) },
	})

	go informer.RunWithContext(ctx)
	go func() {
		select {
		case <-informer.HasSyncedChecker().Done():
		case <-ctx.Done():
		}
		w.caughtUp(running)
	}()
	return running
}

func (w *Watches) changed(scope *Scope, item any, initial bool) {
	switch {
	case scope != definitions:
		w.wake(releaseOf(scope, item))
	case !initial:
		w.cluster.ForgetAPI()
	}
}

func (w *Watches) caughtUp(running *watch) {
	w.mu.Lock()
	early := running.early
	running.early = nil
	w.mu.Unlock()
	for release := range early {
		w.wake(release)
	}
}

func releaseOf(scope *Scope, item any) types.NamespacedName {
	if gone, ok := item.(cache.DeletedFinalStateUnknown); ok {
		item = gone.Obj
	}
	if obj, ok := item.(metav1.Object); ok {
		return scope.Release(obj)
	}
	return types.NamespacedName{}
}

// slim drops what is large, and in the case of a Secret's last applied state, secret.
func slim(item any) (any, error) {
	if obj, ok := item.(*metav1.PartialObjectMetadata); ok {
		obj.ManagedFields = nil
		delete(obj.Annotations, "kubectl.kubernetes.io/last-applied-configuration")
	}
	return item, nil
}
