// Package wake carries the news that a release's object has changed from a cluster's watches to the controllers.
package wake

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/release"
)

const releaseIndex = "instance.release"

// A Bell tells every listening controller about a release. Its zero value is ready for use.
type Bell struct {
	mu        sync.RWMutex
	listeners []func(types.NamespacedName)
}

// Ring does not block.
func (b *Bell) Ring(name types.NamespacedName) {
	if name.Name == "" {
		return
	}
	b.mu.RLock()
	defer b.mu.RUnlock()
	for _, listen := range b.listeners {
		listen(name)
	}
}

// Source makes a controller listen once it starts. requests says what a ring has it reconcile.
func (b *Bell) Source(requests func(context.Context, types.NamespacedName) []ctrl.Request) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.listeners = append(b.listeners, func(name types.NamespacedName) {
			for _, request := range requests(ctx, name) {
				queue.Add(request)
			}
		})
		return nil
	})
}

// Instances makes a ring wake the release's Instances.
func (b *Bell) Instances(cache client.Reader) source.Source {
	return b.Source(func(ctx context.Context, name types.NamespacedName) (requests []ctrl.Request) {
		for _, inst := range InstancesOf(ctx, cache, name) {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&inst)})
		}
		return requests
	})
}

// Index prepares a manager's cache for InstancesOf.
func Index(ctx context.Context, mgr ctrl.Manager) error {
	err := mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.Instance{}, releaseIndex, func(object client.Object) []string {
		inst := object.(*v1alpha1.Instance)
		return slices.Compact([]string{release.OwnerOf(inst).Release.String(), release.StorageOf(inst).String()})
	})
	if err != nil {
		return fmt.Errorf("cannot index Instances by release: %w", err)
	}
	return nil
}

// InstancesOf finds the Instances whose objects or records go by a name. They are the cache's own, and must not be changed.
func InstancesOf(ctx context.Context, cache client.Reader, name types.NamespacedName) []v1alpha1.Instance {
	var list v1alpha1.InstanceList
	if err := cache.List(ctx, &list, client.MatchingFields{releaseIndex: name.String()}, client.UnsafeDisableDeepCopy); err != nil && ctx.Err() == nil {
		ctrl.LoggerFrom(ctx).Error(err, "cannot find the Instances of a release", "release", name)
	}
	return list.Items
}
