package drain

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/kubernetes"
	"k8s.io/klog/v2"
)

func onNode(node string) string { return fields.OneTermEqualSelector("spec.nodeName", node).String() }

func listPods(ctx context.Context, client kubernetes.Interface, node string) (pods []*corev1.Pod, err error) {
	list, err := client.CoreV1().Pods("").List(ctx, metav1.ListOptions{FieldSelector: onNode(node)})
	if err != nil {
		return nil, fmt.Errorf("listing the pods of Node %s: %w", node, err)
	}
	for i := range list.Items {
		pods = append(pods, &list.Items[i])
	}
	return pods, nil
}

func nameOf(pod *corev1.Pod) string { return pod.Namespace + "/" + pod.Name }

func finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// stays reports whether a pod belongs to its node, as a DaemonSet's or a mirror pod does.
func stays(pod *corev1.Pod) bool {
	_, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]
	owner := metav1.GetControllerOf(pod)
	return mirror || owner != nil && owner.Kind == "DaemonSet" && !finished(pod)
}

// cameBack reports whether a pod was put on its node in spite of the cordon. Its successor would be too, without end.
func cameBack(pod *corev1.Pod, cordoned time.Time) bool {
	cordon := &corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	tolerates := func(t corev1.Toleration) bool { return t.ToleratesTaint(klog.Background(), cordon, false) }
	// A scheduler's binding has no field manager, so one that owns nodeName has pinned the pod.
	pins := func(m metav1.ManagedFieldsEntry) bool {
		return m.FieldsV1 != nil && bytes.Contains(m.FieldsV1.GetRawBytes(), []byte(`"f:nodeName"`))
	}
	return pod.CreationTimestamp.After(cordoned) && (slices.ContainsFunc(pod.Spec.Tolerations, tolerates) || slices.ContainsFunc(pod.ManagedFields, pins))
}

// abandoned reports whether a pod's grace period has passed on a node whose kubelet cannot confirm its end.
func abandoned(pod *corev1.Pod, nodeReady bool, now time.Time) bool {
	return !nodeReady && pod.DeletionTimestamp != nil && now.After(pod.DeletionTimestamp.Time)
}
