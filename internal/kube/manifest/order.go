package manifest

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
)

// A Tier is a set of objects that do not depend on each other, and so can be sent at once.
type Tier int

// The tiers, in the order of an apply.
const (
	// TierDefinitions is what other objects are instances of, or live in.
	TierDefinitions Tier = iota
	// TierFoundations is what pods need.
	TierFoundations
	// TierBindings is what the server or a controller checks against the foundations on creation.
	TierBindings
	TierWorkloads
	// TierWebhooks comes after the workloads, which a webhook with no pod yet would refuse.
	TierWebhooks
	TierCustom
)

var tiers = func() map[schema.GroupKind]Tier {
	table := map[schema.GroupKind]Tier{}
	add := func(tier Tier, group string, kinds ...string) {
		for _, kind := range kinds {
			table[schema.GroupKind{Group: group, Kind: kind}] = tier
		}
	}
	add(TierDefinitions, "", "Namespace")
	add(TierDefinitions, "apiextensions.k8s.io", "CustomResourceDefinition")
	add(TierDefinitions, "scheduling.k8s.io", "PriorityClass")
	add(TierDefinitions, "node.k8s.io", "RuntimeClass")
	add(TierFoundations, "", "ResourceQuota", "LimitRange", "ServiceAccount", "Secret", "ConfigMap", "PersistentVolume", "Service")
	add(TierFoundations, "networking.k8s.io", "NetworkPolicy", "IngressClass")
	add(TierFoundations, "policy", "PodDisruptionBudget", "PodSecurityPolicy")
	add(TierFoundations, "rbac.authorization.k8s.io", "ClusterRole", "Role")
	add(TierFoundations, "storage.k8s.io", "StorageClass", "CSIDriver", "VolumeAttributesClass")
	add(TierBindings, "", "PersistentVolumeClaim", "Endpoints")
	add(TierBindings, "rbac.authorization.k8s.io", "ClusterRoleBinding", "RoleBinding")
	add(TierWorkloads, "", "Pod", "ReplicationController")
	add(TierWorkloads, "apps", "DaemonSet", "ReplicaSet", "Deployment", "StatefulSet")
	add(TierWorkloads, "autoscaling", "HorizontalPodAutoscaler")
	add(TierWorkloads, "batch", "Job", "CronJob")
	add(TierWorkloads, "networking.k8s.io", "Ingress")
	add(TierWorkloads, "apiregistration.k8s.io", "APIService")
	add(TierWebhooks, "admissionregistration.k8s.io", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
	return table
}()

// TierOf gives the tier of an object's kind.
func TierOf(ref v1alpha1.ObjectRef) Tier {
	if tier, ok := tiers[kube.GroupKind(ref)]; ok {
		return tier
	}
	return TierCustom
}

// Tier gives the object's tier.
func (o Object) Tier() Tier {
	// The token controller deletes a token whose ServiceAccount does not exist yet.
	if kube.Secrets.Has(o.ObjectRef) && o.Content.Object["type"] == "kubernetes.io/service-account-token" {
		return TierBindings
	}
	return TierOf(o.ObjectRef)
}

// ApplyOrder groups objects by tier, in the order of an apply.
func ApplyOrder(objects []Object) [][]Object {
	return group(objects, func(o Object) int { return int(o.Tier()) })
}

// DeleteOrder groups objects by tier, in the order of a deletion. Custom resources go while the
// controller that takes their finalizers off still runs, and webhooks before that, so that a broken one blocks nothing.
func DeleteOrder(entries []v1alpha1.InventoryEntry) [][]v1alpha1.InventoryEntry {
	order := []Tier{TierWebhooks, TierCustom, TierWorkloads, TierBindings, TierFoundations, TierDefinitions}
	return group(entries, func(e v1alpha1.InventoryEntry) int { return slices.Index(order, TierOf(e.ObjectRef)) })
}

func group[T any](items []T, rank func(T) int) [][]T {
	var groups [][]T
	sorted := slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(rank(a), rank(b)) })
	for i, item := range sorted {
		if i == 0 || rank(item) != rank(sorted[i-1]) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], item)
	}
	return groups
}
