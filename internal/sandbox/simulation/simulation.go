// Package simulation stands in for the parts of a cluster that need machines:
// kubelets, a volume provisioner and a load balancer.
//
// kwok brings up nodes. Pods are played here instead, because kwok patches and
// deletes a pod by its name alone: a step that is late hits a successor of the
// same name, which is just what hooks and StatefulSets create.
package simulation

import (
	"context"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	kwoklog "sigs.k8s.io/kwok/pkg/log"
)

// Annotations on a pod that steer its simulation. They may be changed while it runs.
const (
	// RunFor is a duration: how long the containers run, once ready, before they exit.
	RunFor = "sandbox.davit.io/run-for"
	// StartAfter is a duration: how long the containers take to become ready.
	StartAfter = "sandbox.davit.io/start-after"
	// Fail set to "true" makes the containers exit 1.
	Fail = "sandbox.davit.io/fail"
	// Stuck is a reason, such as ErrImagePull, for which the containers never start.
	Stuck = "sandbox.davit.io/stuck"
	// Log is text that the containers print.
	Log = "sandbox.davit.io/log"
)

const workers = 8

// Options says what to simulate.
type Options struct {
	// Nodes is how many nodes to create.
	Nodes int
	// Log receives the simulation's own errors.
	Log io.Writer
}

type simulator struct {
	client    kubernetes.Interface
	informers informers.SharedInformerFactory
	running   sync.WaitGroup
}

// Start creates the nodes and the default StorageClass, and simulates until
// stop is called. The context bounds only the start.
func Start(ctx context.Context, client kubernetes.Interface, opts Options) (stop func(), err error) {
	life := logr.NewContextWithSlogLogger(context.WithoutCancel(ctx), slog.New(slog.NewTextHandler(opts.Log, nil)))
	life = kwoklog.NewContext(life, kwoklog.NewLogger(opts.Log, kwoklog.LevelWarn))
	life, cancel := context.WithCancel(life)
	s := &simulator{client: client, informers: informers.NewSharedInformerFactory(client, 0)}
	stop = func() {
		cancel()
		s.informers.Shutdown()
		s.running.Wait()
	}
	for _, start := range []func() error{
		func() error { return s.simulateNodes(life) },
		func() error { return s.simulatePods(life) },
		func() error { return s.simulateVolumes(life) },
		func() error { return s.simulateLoadBalancers(life) },
		func() error { return s.createNodes(ctx, opts.Nodes) },
		func() error { return s.createStorageClass(ctx) },
	} {
		if err := start(); err != nil {
			stop()
			return nil, err
		}
	}
	s.informers.StartWithContext(life)
	return stop, nil
}

// A step brings one object forward, and returns when to look at it again: zero for its next change.
// The object is the cache's own and must not be changed.
type step[T any] func(ctx context.Context, obj T) (again time.Duration, err error)

// control takes a step for every change of the informer's objects, until ctx ends.
func control[T any](ctx context.Context, s *simulator, informer cache.SharedIndexInformer, take step[T]) error {
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[string](10*time.Millisecond, 5*time.Second))
	context.AfterFunc(ctx, queue.ShutDown)
	enqueue := func(obj any) {
		if key, err := cache.MetaNamespaceKeyFunc(obj); err == nil {
			queue.Add(key)
		}
	}
	visit := func(key string) {
		defer queue.Done(key)
		obj, exists, _ := informer.GetStore().GetByKey(key)
		if !exists {
			queue.Forget(key)
			return
		}
		again, err := take(ctx, obj.(T))
		// A conflict means that a newer version is on its way through the watch.
		if err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
			logr.FromContextOrDiscard(ctx).Error(err, "will retry", "object", key)
			queue.AddRateLimited(key)
			return
		}
		queue.Forget(key)
		if again > 0 {
			queue.AddAfter(key, again)
		}
	}
	for range workers {
		s.running.Go(func() {
			for key, closed := queue.Get(); !closed; key, closed = queue.Get() {
				visit(key)
			}
		})
	}
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    enqueue,
		UpdateFunc: func(_, obj any) { enqueue(obj) },
	})
	return err
}
