package nodetest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/internal/sandbox/autoscaling"
)

const endMark = "test.davit.io/end"

// A Watcher records every change of the first group's Nodes and the namespace's pods. It shares no code with the operator.
//
// Both kinds are in one etcd, so their resourceVersions put all changes in the one order in which they happened.
type Watcher struct {
	scene *Scene
	start []client.Object

	mu      sync.Mutex
	changes []watch.Event
}

// Watch starts a Watcher.
func (s *Scene) Watch() *Watcher {
	s.t.Helper()
	w, ctx, ofGroup := &Watcher{scene: s}, s.t.Context(), autoscaling.GroupLabel+"="+s.Group
	nodes, err := s.Clientset.CoreV1().Nodes().List(ctx, metav1.ListOptions{LabelSelector: ofGroup})
	w.check(err)
	pods, err := s.Clientset.CoreV1().Pods(s.Namespace).List(ctx, metav1.ListOptions{})
	w.check(err)
	for i := range nodes.Items {
		w.start = append(w.start, &nodes.Items[i])
	}
	for i := range pods.Items {
		w.start = append(w.start, &pods.Items[i])
	}
	w.record(nodes.ResourceVersion, func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
		options.LabelSelector = ofGroup
		return s.Clientset.CoreV1().Nodes().Watch(ctx, options)
	})
	w.record(pods.ResourceVersion, s.Clientset.CoreV1().Pods(s.Namespace).Watch)
	return w
}

func (w *Watcher) check(err error) {
	if w.scene.t.Helper(); err != nil {
		w.scene.t.Fatal(err)
	}
}

func (w *Watcher) record(from string, open cache.WatchFuncWithContext) {
	stream, err := watchtools.NewRetryWatcherWithContext(w.scene.t.Context(), from, &cache.ListWatch{WatchFuncWithContext: open})
	w.check(err)
	go func() {
		for event := range stream.ResultChan() {
			// After an error the end mark never comes.
			if event.Type != watch.Error {
				w.mu.Lock()
				w.changes = append(w.changes, event)
				w.mu.Unlock()
			}
		}
	}()
}

// history marks the end on a Node and a pod, and returns all changes up to there.
func (w *Watcher) history() (changes []watch.Event) {
	s := w.scene
	s.t.Helper()
	s.ChangeNode(slices.IndexFunc(s.Instances(), func(i autoscaling.Instance) bool { return i.Counts() && i.Image != autoscaling.NeverJoins }), func(node *corev1.Node) {
		metav1.SetMetaDataAnnotation(&node.ObjectMeta, endMark, "true")
	})
	s.Create(&corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "end", Annotations: map[string]string{endMark: "true"}},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "end", Image: "end"}}, SchedulingGates: []corev1.PodSchedulingGate{{Name: endMark}}},
	})
	s.Eventually("the watches to catch up", func() bool {
		w.mu.Lock()
		defer w.mu.Unlock()
		changes = slices.Clone(w.changes)
		ended := sets.New[string]()
		for _, change := range changes {
			if change.Object.(client.Object).GetAnnotations()[endMark] != "" {
				ended.Insert(fmt.Sprintf("%T", change.Object))
			}
		}
		return ended.Len() == 2
	})
	version := func(e watch.Event) int {
		n, err := strconv.Atoi(e.Object.(client.Object).GetResourceVersion())
		w.check(err)
		return n
	}
	slices.SortFunc(changes, func(a, b watch.Event) int { return version(a) - version(b) })
	return changes
}

// Promises are what must hold at every moment.
type Promises struct {
	// MinServing is the fewest Nodes that are Ready and not cordoned. In eager mode that is the whole group.
	MinServing int
	// MaxOut is the most Nodes that are cordoned, and the most instances in Standby.
	MaxOut int
	// Budgets are the fewest ready pods of each app.
	Budgets map[string]int
	// LateCalls excuses calls that the cloud refuses: a deposed operator's may come after its successor's.
	LateCalls bool
}

// Broken lists the promises that were not kept, and any node that was drained in its load balancers, or lost with pods on it.
func (w *Watcher) Broken(promises Promises) []string {
	w.scene.t.Helper()
	now, broken := moment{map[string]*corev1.Node{}, map[string]*corev1.Pod{}}, sets.New[string]()
	for _, object := range w.start {
		now.apply(watch.Event{Type: watch.Added, Object: object})
	}
	for _, change := range w.history() {
		broken.Insert(now.apply(change)...)
		broken.Insert(now.breaks(promises)...)
	}
	aside := sets.New[string]()
	for _, call := range w.scene.Cloud.Calls() {
		switch {
		case call.Fault != nil && call.IsWrite() && !promises.LateCalls:
			broken.Insert("the cloud refused a call, as it does one that is made twice")
		case call.Fault != nil:
		case call.Action == Standby && aside.Insert(call.IDs...).Len() > promises.MaxOut:
			broken.Insert("too many instances were in Standby")
		case call.Action == Terminate:
			aside.Delete(call.IDs...)
		}
	}
	return sets.List(broken)
}

type moment struct {
	nodes map[string]*corev1.Node
	pods  map[string]*corev1.Pod
}

func (m moment) apply(change watch.Event) (broken []string) {
	switch object := change.Object.(type) {
	case *corev1.Node:
		if m.nodes[object.Name] = object; change.Type != watch.Deleted {
			return nil
		}
		delete(m.nodes, object.Name)
		if slices.ContainsFunc(slices.Collect(maps.Values(m.pods)), func(pod *corev1.Pod) bool { return pod.Spec.NodeName == object.Name }) {
			return []string{"a Node went with pods on it"}
		}
	case *corev1.Pod:
		if m.pods[object.Name] = object; change.Type == watch.Deleted {
			delete(m.pods, object.Name)
		}
		if node := m.nodes[object.Spec.NodeName]; object.DeletionTimestamp != nil && node != nil && (!node.Spec.Unschedulable || node.Labels[corev1.LabelNodeExcludeBalancers] == "") {
			return []string{"a pod was evicted from a Node that was not cordoned and out of its load balancers"}
		}
	}
	return nil
}

func (m moment) breaks(promises Promises) (broken []string) {
	var serving, cordoned int
	for _, node := range m.nodes {
		if node.Spec.Unschedulable {
			cordoned++
		} else if slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
		}) {
			serving++
		}
	}
	if serving < promises.MinServing {
		broken = append(broken, "too few Nodes served")
	}
	if cordoned > promises.MaxOut {
		broken = append(broken, "too many Nodes were cordoned")
	}
	ready := map[string]int{}
	for _, pod := range m.pods {
		if isServing(pod) {
			ready[pod.Labels[appLabel]]++
		}
	}
	for app, least := range promises.Budgets {
		if ready[app] < least {
			broken = append(broken, "the budget of "+app+" was broken")
		}
	}
	return broken
}
