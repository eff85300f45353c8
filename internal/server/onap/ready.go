package onap

import (
	"cmp"
	"context"
	"math"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/utils/ptr"

	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/health"
)

// A readiness judges objects by k8splugin's rules, which are Helm 3.5's and more lenient than the Instance's own.
type readiness struct{ cluster kubernetes.Interface }

func allReady(ctx context.Context, cluster *kube.Cluster, objects []*unstructured.Unstructured) (bool, error) {
	ready := make([]bool, len(objects))
	err := kube.Each(objects, func(i int, obj *unstructured.Unstructured) (err error) {
		ready[i], err = readiness{cluster.Clientset}.of(ctx, obj)
		return err
	})
	return !slices.Contains(ready, false), err
}

func (r readiness) of(ctx context.Context, obj *unstructured.Unstructured) (bool, error) {
	typed, err := scheme.Scheme.New(obj.GroupVersionKind())
	if runtime.IsNotRegisteredError(err) {
		return true, nil
	}
	if err := cmp.Or(err, runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, typed)); err != nil {
		return false, err
	}
	switch typed := typed.(type) {
	case *appsv1.Deployment:
		return r.deployment(ctx, typed)
	case *appsv1.ReplicaSet:
		return r.pods(ctx, typed, typed.Status.ObservedGeneration, typed.Spec.Selector)
	case *corev1.ReplicationController:
		return r.pods(ctx, typed, typed.Status.ObservedGeneration, &metav1.LabelSelector{MatchLabels: typed.Spec.Selector})
	default:
		return readyAlone(typed), nil
	}
}

// readyAlone judges an object that needs no others to be read. A status that is about an earlier spec counts for nothing.
func readyAlone(obj runtime.Object) bool {
	switch o := obj.(type) {
	case *appsv1.StatefulSet:
		strategy, replicas, partition := o.Spec.UpdateStrategy, ptr.Deref(o.Spec.Replicas, 1), int32(0)
		if strategy.RollingUpdate != nil {
			partition = ptr.Deref(strategy.RollingUpdate.Partition, 0)
		}
		return strategy.Type != appsv1.RollingUpdateStatefulSetStrategyType ||
			o.Status.ObservedGeneration >= o.Generation && o.Status.UpdatedReplicas >= replicas-partition && o.Status.ReadyReplicas == replicas
	case *appsv1.DaemonSet:
		strategy, desired := o.Spec.UpdateStrategy, o.Status.DesiredNumberScheduled
		return strategy.Type != appsv1.RollingUpdateDaemonSetStrategyType || strategy.RollingUpdate != nil && o.Status.ObservedGeneration >= o.Generation &&
			o.Status.UpdatedNumberScheduled == desired && o.Status.NumberReady >= desired-share(strategy.RollingUpdate.MaxUnavailable, desired, true)
	case *batchv1.Job:
		return o.Status.Succeeded >= ptr.Deref(o.Spec.Completions, 1) && o.Status.Failed <= ptr.Deref(o.Spec.BackoffLimit, math.MaxInt32)
	case *corev1.PersistentVolumeClaim:
		return o.Status.Phase == corev1.ClaimBound
	case *corev1.Service:
		reachable := o.Spec.Type != corev1.ServiceTypeLoadBalancer || len(o.Status.LoadBalancer.Ingress)+len(o.Spec.ExternalIPs) > 0
		return o.Spec.Type == corev1.ServiceTypeExternalName || o.Spec.ClusterIP != "" && reachable
	case *corev1.Pod:
		return health.HasReadyCondition(o)
	default:
		return true
	}
}

func share(limit *intstr.IntOrString, total int32, roundUp bool) int32 {
	n, _ := intstr.GetScaledValueFromIntOrPercent(limit, int(total), roundUp) // the server has accepted it
	return int32(n)
}

// maxUnavailable is worked out as the Deployment controller does.
func maxUnavailable(d *appsv1.Deployment, replicas int32) int32 {
	rolling := d.Spec.Strategy.RollingUpdate
	if rolling == nil {
		return 0
	}
	if n := share(rolling.MaxUnavailable, replicas, false); n > 0 || share(rolling.MaxSurge, replicas, true) > 0 {
		return n
	}
	return 1
}

func (r readiness) deployment(ctx context.Context, d *appsv1.Deployment) (bool, error) {
	const revision = "deployment.kubernetes.io/revision"
	if d.Spec.Paused || d.Status.ObservedGeneration < d.Generation {
		return d.Spec.Paused, nil
	}
	sets, err := r.cluster.AppsV1().ReplicaSets(d.Namespace).List(ctx, selecting(d.Spec.Selector))
	if err != nil {
		return false, err
	}
	replicas := ptr.Deref(d.Spec.Replicas, 1)
	return slices.ContainsFunc(sets.Items, func(set appsv1.ReplicaSet) bool {
		return metav1.IsControlledBy(&set, d) && set.Annotations[revision] == d.Annotations[revision] && set.Status.ReadyReplicas >= replicas-maxUnavailable(d, replicas)
	}), nil
}

func (r readiness) pods(ctx context.Context, owner metav1.Object, observed int64, selector *metav1.LabelSelector) (bool, error) {
	pods, err := r.cluster.CoreV1().Pods(owner.GetNamespace()).List(ctx, selecting(selector))
	if err != nil {
		return false, err
	}
	return observed >= owner.GetGeneration() && !slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return !readyAlone(&pod) }), nil
}

func selecting(selector *metav1.LabelSelector) metav1.ListOptions {
	return metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(selector)}
}
