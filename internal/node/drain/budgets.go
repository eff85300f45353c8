package drain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes"
	"k8s.io/utils/ptr"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/health"
)

// budgets are by namespace.
type budgets map[string][]selecting

type selecting struct {
	*policyv1.PodDisruptionBudget
	selector labels.Selector
}

func index(all []*policyv1.PodDisruptionBudget) budgets {
	indexed := budgets{}
	for _, budget := range all {
		if selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector); err == nil {
			indexed[budget.Namespace] = append(indexed[budget.Namespace], selecting{budget, selector})
		}
	}
	return indexed
}

func listBudgets(ctx context.Context, client kubernetes.Interface) (budgets, error) {
	list, err := client.PolicyV1().PodDisruptionBudgets("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, fmt.Errorf("listing the PodDisruptionBudgets: %w", err)
	}
	var all []*policyv1.PodDisruptionBudget
	for i := range list.Items {
		all = append(all, &list.Items[i])
	}
	return index(all), nil
}

func (b budgets) of(pod *corev1.Pod) (own []*policyv1.PodDisruptionBudget) {
	for _, budget := range b[pod.Namespace] {
		if budget.selector.Matches(labels.Set(pod.Labels)) {
			own = append(own, budget.PodDisruptionBudget)
		}
	}
	return own
}

// spares reports whether a pod's budgets still hold once all the doomed pods are gone.
func (b budgets) spares(pod *corev1.Pod, doomed []*corev1.Pod) bool {
	return !slices.ContainsFunc(b.of(pod), func(budget *policyv1.PodDisruptionBudget) bool {
		left := budget.Status.CurrentHealthy
		for _, other := range doomed {
			if isHealthy(other) && slices.Contains(b.of(other), budget) {
				left--
			}
		}
		return left < budget.Status.DesiredHealthy
	})
}

func isHealthy(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && health.HasReadyCondition(pod)
}

func blocked(pod *corev1.Pod, budgets []*policyv1.PodDisruptionBudget, why string) v1alpha1.BlockedPod {
	entry := v1alpha1.BlockedPod{Pod: nameOf(pod), Node: pod.Spec.NodeName, Why: why}
	for _, budget := range budgets {
		entry.Budgets = append(entry.Budgets, budget.Name)
	}
	slices.Sort(entry.Budgets)
	return entry
}

// Sentence words a pod that holds a drain up.
func Sentence(pod v1alpha1.BlockedPod) string {
	if len(pod.Budgets) == 0 {
		return fmt.Sprintf("pod %s: %s", pod.Pod, pod.Why)
	}
	return fmt.Sprintf("pod %s is held by PodDisruptionBudget %s: %s", pod.Pod, strings.Join(pod.Budgets, " and "), pod.Why)
}

// objection says why the Eviction API would refuse a pod now, or is empty.
func objection(pod *corev1.Pod, budgets []*policyv1.PodDisruptionBudget) string {
	if len(budgets) == 0 || finished(pod) || pod.Status.Phase == corev1.PodPending || pod.DeletionTimestamp != nil {
		return ""
	}
	if len(budgets) > 1 {
		return "Kubernetes evicts no pod that has more than one budget"
	}
	status := budgets[0].Status
	unhealthyMayGo := ptr.Deref(budgets[0].Spec.UnhealthyPodEvictionPolicy, "") == policyv1.AlwaysAllow || status.DesiredHealthy > 0 && status.CurrentHealthy >= status.DesiredHealthy
	if status.DisruptionsAllowed > 0 || !isHealthy(pod) && unhealthyMayGo {
		return ""
	}
	return fmt.Sprintf("it needs %d healthy pods and has %d", status.DesiredHealthy, status.CurrentHealthy)
}

// Forecast lists the pods of some nodes whose budgets allow no eviction at present. It only reads.
func Forecast(ctx context.Context, client kubernetes.Interface, nodes []string) ([]v1alpha1.BlockedPod, error) {
	indexed, err := listBudgets(ctx, client)
	if err != nil {
		return nil, err
	}
	found := make([][]v1alpha1.BlockedPod, len(nodes))
	err = kube.Each(nodes, func(i int, node string) error {
		pods, err := listPods(ctx, client, node)
		for _, pod := range slices.DeleteFunc(pods, stays) {
			own := indexed.of(pod)
			if why := objection(pod, own); why != "" {
				found[i] = append(found[i], blocked(pod, own, why))
			}
		}
		return err
	})
	return slices.Concat(found...), err
}
