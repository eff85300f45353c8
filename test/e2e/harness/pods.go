package harness

import (
	"context"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const markerPrefix = "watch-marker-"

// A Start is a pod that was free to run: it existed with no scheduling gate.
type Start struct {
	// Hook is the name of the pod's Job, or of a pod that nothing controls. It is empty for a workload's pod.
	Hook string
	// Pod is the pod as it was first seen so.
	Pod *corev1.Pod
}

// A PodWatch records each pod that starts in a namespace, however briefly it lives.
type PodWatch struct {
	env *Env

	mu     sync.Mutex
	seen   map[types.UID]bool
	starts []Start
	ended  bool
}

// WatchPods records the pods that start from now until the test ends.
func (e *Env) WatchPods() *PodWatch {
	e.t.Helper()
	pods := e.Clientset.CoreV1().Pods(e.Namespace)
	list, err := pods.List(e.t.Context(), metav1.ListOptions{})
	check(e.t, err)
	w := &PodWatch{env: e, seen: map[types.UID]bool{}}
	for _, pod := range list.Items {
		w.seen[pod.UID] = len(pod.Spec.SchedulingGates) == 0
	}
	// Unlike an informer, it never lists again, so it cannot skip a pod unnoticed.
	changes, err := watchtools.NewRetryWatcherWithContext(e.t.Context(), list.ResourceVersion, &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return pods.Watch(ctx, options)
		},
	})
	check(e.t, err)
	go func() {
		for event := range changes.ResultChan() {
			if pod, ok := event.Object.(*corev1.Pod); ok {
				w.record(pod)
			}
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.ended = true
	}()
	return w
}

func (w *PodWatch) record(pod *corev1.Pod) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if strings.HasPrefix(pod.Name, markerPrefix) {
		w.seen[pod.UID] = true
	}
	if w.seen[pod.UID] || len(pod.Spec.SchedulingGates) > 0 {
		return
	}
	w.seen[pod.UID] = true
	start := Start{Pod: pod}
	switch owner := metav1.GetControllerOf(pod); {
	case owner == nil:
		start.Hook = pod.Name
	case owner.Kind == "Job":
		start.Hook = owner.Name
	}
	w.starts = append(w.starts, start)
}

// Starts returns every start up to this call, in order. To know that the watch has caught up,
// it creates and deletes a pod that never runs.
func (w *PodWatch) Starts() []Start {
	e := w.env
	e.t.Helper()
	marker := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{GenerateName: markerPrefix},
		Spec: corev1.PodSpec{
			SchedulingGates: []corev1.PodSchedulingGate{{Name: "test.davit.io/never"}},
			Containers:      []corev1.Container{{Name: "marker", Image: "marker"}},
		},
	}
	e.Create(marker)
	check(e.t, e.Client.Delete(e.t.Context(), marker, client.GracePeriodSeconds(0)))
	return w.await("the pod watch to catch up", func() bool { return w.seen[marker.UID] })
}

// Hooks returns the name of the hook of each start up to this call, in order. Workloads' pods are left out.
func (w *PodWatch) Hooks() []string {
	w.env.t.Helper()
	var names []string
	for _, start := range w.Starts() {
		if start.Hook != "" {
			names = append(names, start.Hook)
		}
	}
	return names
}

// WaitStart waits until a hook has started n times, and returns the name of the last pod.
func (w *PodWatch) WaitStart(hook string, n int) (pod string) {
	w.env.t.Helper()
	w.await("a start of "+hook, func() bool {
		own := slices.DeleteFunc(slices.Clone(w.starts), func(s Start) bool { return s.Hook != hook })
		if len(own) >= n {
			pod = own[n-1].Pod.Name
		}
		return pod != ""
	})
	return pod
}

// await calls done under the lock.
func (w *PodWatch) await(what string, done func() bool) (starts []Start) {
	w.env.t.Helper()
	w.env.Eventually(what, func() bool {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.ended {
			w.env.t.Fatal("the pod watch broke, so starts may have been missed")
		}
		starts = slices.Clone(w.starts)
		return done()
	})
	return starts
}

// Steer sets one of the annotations that steer a simulated pod, such as "run-for" to "0s".
func (e *Env) Steer(podName, annotation, value string) {
	e.t.Helper()
	pod := &corev1.Pod{}
	e.Patch(podName, pod, func() { metav1.SetMetaDataAnnotation(&pod.ObjectMeta, "sandbox.davit.io/"+annotation, value) })
}
