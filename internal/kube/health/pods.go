package health

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// Pods lists the pods that a Deployment, StatefulSet, DaemonSet, ReplicaSet or Job owns,
// newest first. A Pod gives itself, and any other kind nothing.
// An object without a UID stands for the live object of its name.
func Pods(ctx context.Context, cs kubernetes.Interface, obj *unstructured.Unstructured) ([]corev1.Pod, error) {
	live, err := identify(ctx, cs, obj)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", refOf(obj), err)
	}
	w, err := readWorkload(ctx, cs, live)
	if err != nil {
		return nil, fmt.Errorf("listing the pods of %s: %w", refOf(obj), err)
	}
	return w.pods, nil
}

func refOf(obj *unstructured.Unstructured) v1alpha1.ObjectRef {
	return v1alpha1.ObjectRef{Group: kindOf(obj).Group, Kind: obj.GetKind(), Namespace: obj.GetNamespace(), Name: obj.GetName()}
}

// identify reads a workload that is known only by name. Any other object is returned as it is.
func identify(ctx context.Context, cs kubernetes.Interface, obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if obj.GetUID() != "" {
		return obj, nil
	}
	var (
		typed runtime.Object
		err   error
	)
	switch namespace, name := obj.GetNamespace(), obj.GetName(); kindOf(obj) {
	case deploymentKind:
		typed, err = cs.AppsV1().Deployments(namespace).Get(ctx, name, metav1.GetOptions{})
	case statefulSetKind:
		typed, err = cs.AppsV1().StatefulSets(namespace).Get(ctx, name, metav1.GetOptions{})
	case daemonSetKind:
		typed, err = cs.AppsV1().DaemonSets(namespace).Get(ctx, name, metav1.GetOptions{})
	case replicaSetKind:
		typed, err = cs.AppsV1().ReplicaSets(namespace).Get(ctx, name, metav1.GetOptions{})
	case jobKind:
		typed, err = cs.BatchV1().Jobs(namespace).Get(ctx, name, metav1.GetOptions{})
	case podKind:
		typed, err = cs.CoreV1().Pods(namespace).Get(ctx, name, metav1.GetOptions{})
	default:
		return obj, nil
	}
	if err != nil {
		return nil, err
	}
	live := &unstructured.Unstructured{}
	live.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	live.SetGroupVersionKind(kindOf(obj).WithVersion("v1"))
	return live, err
}

// A workload is what an object owns.
type workload struct {
	pods []corev1.Pod
	// replicaSet is a Deployment's newest.
	replicaSet *appsv1.ReplicaSet
}

func readWorkload(ctx context.Context, cs kubernetes.Interface, obj *unstructured.Unstructured) (workload, error) {
	switch kindOf(obj) {
	case podKind:
		var pod corev1.Pod
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &pod); err != nil {
			return workload{}, err
		}
		return workload{pods: []corev1.Pod{pod}}, nil
	case deploymentKind, statefulSetKind, daemonSetKind, replicaSetKind, jobKind:
	default:
		return workload{}, nil
	}
	selected, err := selection(obj)
	if err != nil {
		return workload{}, err
	}
	var w workload
	owners := map[types.UID]bool{obj.GetUID(): true}
	if kindOf(obj) == deploymentKind {
		sets, err := cs.AppsV1().ReplicaSets(obj.GetNamespace()).List(ctx, selected)
		if err != nil {
			return w, err
		}
		for i := range sets.Items {
			if set := &sets.Items[i]; controllerOf(set) == obj.GetUID() {
				owners[set.UID] = true
				if w.replicaSet == nil || revision(set) > revision(w.replicaSet) {
					w.replicaSet = set
				}
			}
		}
	}
	pods, err := cs.CoreV1().Pods(obj.GetNamespace()).List(ctx, selected)
	if err != nil {
		return w, err
	}
	w.pods = slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return !owners[controllerOf(&pod)] })
	slices.SortFunc(w.pods, func(a, b corev1.Pod) int {
		return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), cmp.Compare(b.Name, a.Name))
	})
	return w, nil
}

// selection only narrows a list: selectors overlap, so owner references decide.
func selection(obj *unstructured.Unstructured) (metav1.ListOptions, error) {
	fields, _, err := unstructured.NestedMap(obj.Object, "spec", "selector")
	if err != nil {
		return metav1.ListOptions{}, err
	}
	var selector metav1.LabelSelector
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &selector); err != nil {
		return metav1.ListOptions{}, err
	}
	parsed, err := metav1.LabelSelectorAsSelector(&selector)
	if err != nil {
		return metav1.ListOptions{}, err
	}
	return metav1.ListOptions{LabelSelector: parsed.String()}, nil
}

func controllerOf(obj metav1.Object) types.UID {
	if ref := metav1.GetControllerOfNoCopy(obj); ref != nil {
		return ref.UID
	}
	return ""
}

func revision(set *appsv1.ReplicaSet) int {
	n, _ := strconv.Atoi(set.Annotations["deployment.kubernetes.io/revision"]) // none counts as oldest
	return n
}

// current reports whether pod was made from the newest template of obj.
func (w workload) current(obj *unstructured.Unstructured, pod *corev1.Pod) bool {
	switch kindOf(obj) {
	case deploymentKind:
		return w.replicaSet != nil && controllerOf(pod) == w.replicaSet.UID
	case statefulSetKind:
		newest, _, _ := unstructured.NestedString(obj.Object, "status", "updateRevision")
		return pod.Labels[appsv1.StatefulSetRevisionLabel] == newest
	case daemonSetKind:
		return pod.Labels["pod-template-generation"] == obj.GetAnnotations()[appsv1.DeprecatedTemplateGeneration]
	}
	return true
}

// suspect picks the pod that shows the fault best, or nil: of the newest revision if one
// of those is at fault, then by severity, then the newest.
func (w workload) suspect(obj *unstructured.Unstructured) (*corev1.Pod, fault) {
	var (
		best     *corev1.Pod
		worst    fault
		bestRank severity
	)
	for i := range w.pods {
		pod := &w.pods[i]
		f := faultOf(pod)
		rank := f.severity
		if rank > healthy && w.current(obj, pod) {
			rank += crashed
		}
		if rank > bestRank {
			best, worst, bestRank = pod, f, rank
		}
	}
	return best, worst
}
