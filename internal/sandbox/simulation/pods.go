package simulation

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/record"
	"k8s.io/utils/ptr"
)

// nodeRetry is how often a pod looks for a node that is not up yet.
const nodeRetry = 200 * time.Millisecond

// A kubelet plays the pods of every node. Each of its writes carries the
// resourceVersion or the UID that it saw.
type kubelet struct {
	client kubernetes.Interface
	nodes  listers.NodeLister
	events record.EventRecorder
	podIPs *addressPool

	mu sync.Mutex
	// started is exact, where a status keeps only whole seconds.
	started map[types.UID]time.Time
}

func (s *simulator) simulatePods(ctx context.Context) error {
	events := record.NewBroadcaster(record.WithContext(ctx))
	events.StartRecordingToSink(&typedcorev1.EventSinkImpl{Interface: s.client.CoreV1().Events("")})
	k := &kubelet{
		client:  s.client,
		nodes:   s.informers.Core().V1().Nodes().Lister(),
		events:  events.NewRecorder(scheme.Scheme, corev1.EventSource{Component: "kubelet"}),
		podIPs:  newAddressPool(podRange),
		started: map[types.UID]time.Time{},
	}
	pods := s.informers.Core().V1().Pods().Informer()
	if _, err := pods.AddEventHandler(cache.ResourceEventHandlerFuncs{DeleteFunc: k.forget}); err != nil {
		return err
	}
	return control(ctx, s, pods, k.step)
}

func (k *kubelet) step(ctx context.Context, pod *corev1.Pod) (time.Duration, error) {
	switch {
	case pod.Spec.NodeName == "":
		return 0, nil
	case pod.DeletionTimestamp != nil:
		return 0, k.terminate(ctx, pod)
	case ended(pod):
		return 0, nil
	case pod.Status.StartTime == nil:
		return k.start(ctx, pod)
	default:
		return k.run(ctx, pod)
	}
}

// start is a write of its own, so that a watch sees every pod run, however briefly.
func (k *kubelet) start(ctx context.Context, pod *corev1.Pod) (time.Duration, error) {
	node, err := k.nodes.Get(pod.Spec.NodeName)
	if err != nil {
		return nodeRetry, err
	}
	hostIP, up := nodeIP(node)
	if !up {
		return nodeRetry, nil
	}
	next := pod.DeepCopy()
	script, err := scriptOf(pod)
	if err != nil {
		showUnstartable(next, err)
		return 0, k.report(ctx, pod, next)
	}
	podIP := hostIP
	if !pod.Spec.HostNetwork {
		podIP = k.podIPs.next()
	}
	next.Status.HostIP, next.Status.HostIPs = hostIP, []corev1.HostIP{{IP: hostIP}}
	next.Status.PodIP, next.Status.PodIPs = podIP, []corev1.PodIP{{IP: podIP}}
	first := scene{activity: starting}
	if script.at(0).activity == serving {
		first.activity = serving
	}
	show(next, first, metav1.Now())
	return 0, k.report(ctx, pod, next)
}

func (k *kubelet) run(ctx context.Context, pod *corev1.Pod) (time.Duration, error) {
	script, err := scriptOf(pod)
	if err != nil {
		k.events.Event(pod, corev1.EventTypeWarning, "InvalidAnnotation", err.Error())
		return 0, nil
	}
	elapsed := k.age(pod)
	sc := script.at(elapsed)
	next := pod.DeepCopy()
	if seconds := pod.Spec.ActiveDeadlineSeconds; seconds != nil {
		if left := time.Duration(*seconds)*time.Second - elapsed; left <= 0 {
			sc = scene{activity: killed}
			next.Status.Reason, next.Status.Message = "DeadlineExceeded", "The pod ran for longer than its activeDeadlineSeconds"
		} else if sc.lasts == 0 || left < sc.lasts {
			sc.lasts = left
		}
	}
	show(next, sc, metav1.Now())
	return sc.lasts, k.report(ctx, pod, next)
}

// terminate ends a deleted pod. Finalizers are their owners' business: a pod that has one stays, as Failed.
func (k *kubelet) terminate(ctx context.Context, pod *corev1.Pod) error {
	if !ended(pod) && len(pod.Finalizers) > 0 {
		next := pod.DeepCopy()
		next.Status.Phase = corev1.PodFailed
		if pod.Status.StartTime != nil {
			show(next, scene{activity: killed}, metav1.Now())
		}
		return k.report(ctx, pod, next)
	}
	if ptr.Deref(pod.DeletionGracePeriodSeconds, 0) == 0 {
		return nil
	}
	return k.client.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{
		GracePeriodSeconds: new(int64(0)),
		Preconditions:      &metav1.Preconditions{UID: &pod.UID},
	})
}

// report writes next's status if it is news, and an event for each container that crashed again.
func (k *kubelet) report(ctx context.Context, pod, next *corev1.Pod) error {
	if equality.Semantic.DeepEqual(pod.Status, next.Status) {
		return nil
	}
	if _, err := k.client.CoreV1().Pods(pod.Namespace).UpdateStatus(ctx, next, metav1.UpdateOptions{FieldManager: "kubelet"}); err != nil {
		return err
	}
	for _, c := range next.Status.ContainerStatuses {
		if old := findContainer(pod, c.Name); c.RestartCount > old.RestartCount {
			k.events.Event(next, corev1.EventTypeWarning, "BackOff",
				fmt.Sprintf("Back-off restarting failed container %s in pod %s_%s(%s)", c.Name, pod.Name, pod.Namespace, pod.UID))
		}
	}
	return nil
}

// age returns the time since the pod was first seen running.
func (k *kubelet) age(pod *corev1.Pod) time.Duration {
	k.mu.Lock()
	defer k.mu.Unlock()
	if _, known := k.started[pod.UID]; !known {
		k.started[pod.UID] = time.Now()
	}
	return time.Since(k.started[pod.UID])
}

func (k *kubelet) forget(obj any) {
	if pod, ok := obj.(*corev1.Pod); ok {
		k.mu.Lock()
		defer k.mu.Unlock()
		delete(k.started, pod.UID)
	}
}
