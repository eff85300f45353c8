// Package nodes reads a cluster's Nodes by the instances behind them, and puts a rotation's marks on them.
package nodes

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	informers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/node/survey"
)

const (
	byInstance = "instance"
	// maxWritten is how many Nodes can be newer than the watch at one time.
	maxWritten = 5000
	// refusalLife is the longest that an informer waits before it tries again.
	refusalLife = time.Minute
)

// InstanceOf gives the id of a Node's instance. It is empty for a Node that has no providerID yet.
func InstanceOf(node *corev1.Node) string {
	return node.Spec.ProviderID[strings.LastIndexByte(node.Spec.ProviderID, '/')+1:]
}

// A Watch holds a cluster's Nodes, with only what a rotation reads of them. They must not be changed.
type Watch struct {
	// Stop ends it.
	Stop func()

	client   kubernetes.Interface
	informer cache.SharedIndexInformer
	// written lays this process's own writes over the informer's store.
	written cache.MutationCache
	fault   atomic.Pointer[fault]
}

type fault struct {
	err error
	at  time.Time
}

// Start watches until Stop is called or ctx ends. changed hears of each change that matters, and of the first listing.
func Start(ctx context.Context, client kubernetes.Interface, changed func()) *Watch {
	ctx, stop := context.WithCancel(ctx)
	informer := informers.NewNodeInformer(client, 0, cache.Indexers{byInstance: func(node any) ([]string, error) {
		return []string{InstanceOf(node.(*corev1.Node))}, nil
	}})
	w := &Watch{Stop: stop, client: client, informer: informer, written: cache.NewIntegerResourceVersionMutationCacheWithOptions(klog.FromContext(ctx), informer.GetStore(),
		cache.MutationCacheOptions{Indexer: informer.GetIndexer(), TTL: time.Minute, MaxCacheSize: maxWritten})}
	// These fail only for an informer that has started.
	_ = informer.SetTransform(func(node any) (any, error) { return slim(node.(*corev1.Node)), nil })
	_ = informer.SetWatchErrorHandlerWithContext(func(ctx context.Context, r *cache.Reflector, err error) {
		cache.DefaultWatchErrorHandler(ctx, r, err)
		w.fault.Store(&fault{err, time.Now()})
		changed()
	})
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(any) { changed() },
		DeleteFunc: func(any) { changed() },
		UpdateFunc: func(before, after any) {
			a, b := *before.(*corev1.Node), *after.(*corev1.Node)
			if a.ResourceVersion = b.ResourceVersion; !equality.Semantic.DeepEqual(a, b) {
				changed()
			}
		},
	})
	go informer.RunWithContext(ctx)
	go func() {
		if cache.WaitFor(ctx, "", informer.HasSyncedChecker()) {
			changed()
		}
	}()
	return w
}

func slim(node *corev1.Node) *corev1.Node {
	kept := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{
			Name: node.Name, UID: node.UID, ResourceVersion: node.ResourceVersion, CreationTimestamp: node.CreationTimestamp,
			Labels: node.Labels, Annotations: maps.Clone(node.Annotations),
		},
		Spec:   corev1.NodeSpec{ProviderID: node.Spec.ProviderID, Unschedulable: node.Spec.Unschedulable, Taints: node.Spec.Taints},
		Status: corev1.NodeStatus{Capacity: corev1.ResourceList{corev1.ResourceCPU: *node.Status.Capacity.Cpu()}},
	}
	maps.DeleteFunc(kept.Annotations, func(key, _ string) bool { return key != v1alpha1.RotationKey && key != v1alpha1.EarlyCordonAnnotation })
	if survey.IsReady(node) {
		kept.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
	}
	return kept
}

// Synced reports whether the Nodes have been listed, and may still be. If not, the error is why, if an attempt has failed.
func (w *Watch) Synced() (bool, error) {
	synced, last := w.informer.HasSynced(), w.fault.Load()
	if last != nil && (!synced || kube.IsRefusal(last.err) && time.Since(last.at) < refusalLife) {
		return false, last.err
	}
	return synced, nil
}

// Of gives an instance's Node, or nil. Of two, as after a change of the host's name, it gives the newer.
func (w *Watch) Of(instance string) (newest *corev1.Node) {
	found, _ := w.written.ByIndex(byInstance, instance) // the index exists
	for _, item := range found {
		if node := item.(*corev1.Node); newest == nil || newest.CreationTimestamp.Before(&node.CreationTimestamp) {
			newest = node
		}
	}
	return newest
}

// All lists the Nodes.
func (w *Watch) All() (all []*corev1.Node) {
	for _, name := range w.informer.GetStore().ListKeys() {
		if node, found, _ := w.written.GetByKey(name); found {
			all = append(all, node.(*corev1.Node))
		}
	}
	return all
}

// Mark is the package's [Mark], after which the Watch has the result.
func (w *Watch) Mark(ctx context.Context, node *corev1.Node, owner Owner, want Marks) error {
	marked, err := Mark(ctx, w.client, node, owner, want)
	if marked != nil {
		w.written.Mutation(slim(marked))
	}
	return err
}

// AnyOf asks the server whether any of some instances has a Node, since no cache may decide that none has.
func (w *Watch) AnyOf(ctx context.Context, instances []string) (bool, error) {
	all, err := w.client.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return false, fmt.Errorf("listing the Nodes: %w", err)
	}
	return slices.ContainsFunc(all.Items, func(node corev1.Node) bool { return slices.Contains(instances, InstanceOf(&node)) }), nil
}
