package operator

import (
	"context"

	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
)

// An earlyCache is filled before its manager starts. A manager that is stopped while it waits for its cache never returns.
type earlyCache struct{ cache.Cache }

func newEarlyCache(hub *rest.Config, options cache.Options) (cache.Cache, error) {
	inner, err := cache.New(hub, options)
	return earlyCache{inner}, err
}

// Start is the manager's call, which finds the cache running.
func (earlyCache) Start(ctx context.Context) error {
	<-ctx.Done()
	return nil
}

// runManager fills a manager's earlyCache, and then runs the manager until ctx ends.
func runManager(ctx context.Context, mgr ctrl.Manager) error {
	// The controllers read the cache until they have stopped.
	caching, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	defer stop(nil)
	go func() { stop(mgr.GetCache().(earlyCache).Cache.Start(caching)) }()
	unlink := context.AfterFunc(ctx, func() { stop(ctx.Err()) })
	if filled := mgr.GetCache().WaitForCacheSync(caching); !unlink() {
		return ctx.Err()
	} else if !filled {
		return context.Cause(caching)
	}
	return mgr.Start(ctx)
}
