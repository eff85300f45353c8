package nodes

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
)

// Marks are what a rotation wants of a Node. The zero value lifts what any rotation has done to it, and nothing else.
type Marks struct {
	SoftTaint, LeaveLoadBalancers, Cordon bool
	// Early means that the cordon comes before the node's turn.
	Early bool
	// ForGood leaves the Node with no owner, so that nothing is lifted from one whose instance is gone.
	ForGood bool
}

// An Owner is a RollingUpgrade.
type Owner struct {
	// Cluster is its name for the Node's cluster. Another hub, such as that cluster itself, has another.
	Cluster   string    `json:"cluster,omitempty"`
	Namespace string    `json:"namespace"`
	Name      string    `json:"name"`
	UID       types.UID `json:"uid"`
}

// A record is a Node's annotation. It is on the Node, so that the marks can be lifted when their owner is gone.
type record struct {
	Owner
	// Cordoned and Excluded are false where somebody else had done so before.
	Cordoned bool `json:"cordoned,omitempty"`
	Excluded bool `json:"excluded,omitempty"`
}

func recordOf(node *corev1.Node) (r record) {
	_ = json.Unmarshal([]byte(node.Annotations[v1alpha1.RotationKey]), &r) // most Nodes have none
	return r
}

// OwnerOf gives the rotation that has marked a Node, or the zero value.
func OwnerOf(node *corev1.Node) Owner { return recordOf(node).Owner }

// marked returns a Node as it should be.
func marked(node *corev1.Node, owner Owner, want Marks) *corev1.Node {
	next, had := node.DeepCopy(), recordOf(node)
	// upgrade-manager's own early cordon is taken over.
	had.Cordoned = had.Cordoned || node.Annotations[v1alpha1.EarlyCordonAnnotation] == v1alpha1.EarlyCordonValue
	_, excluded := node.Labels[corev1.LabelNodeExcludeBalancers]
	now := record{
		Owner:    owner,
		Cordoned: want.Cordon && (had.Cordoned || !node.Spec.Unschedulable),
		Excluded: want.LeaveLoadBalancers && (had.Excluded || !excluded),
	}
	if had.Cordoned || now.Cordoned {
		next.Spec.Unschedulable = now.Cordoned
	}
	if had.Excluded || now.Excluded {
		set(&next.Labels, corev1.LabelNodeExcludeBalancers, "true", now.Excluded)
	}
	isOurs := func(t corev1.Taint) bool { return t.Key == v1alpha1.RotationKey }
	if !want.SoftTaint {
		next.Spec.Taints = slices.DeleteFunc(next.Spec.Taints, isOurs)
	} else if !slices.ContainsFunc(next.Spec.Taints, isOurs) {
		next.Spec.Taints = append(next.Spec.Taints, corev1.Taint{Key: v1alpha1.RotationKey, Effect: corev1.TaintEffectPreferNoSchedule})
	}
	owned := !want.ForGood && (want.SoftTaint || now.Cordoned || now.Excluded)
	text, _ := json.Marshal(now) // it has only strings and booleans
	set(&next.Annotations, v1alpha1.EarlyCordonAnnotation, v1alpha1.EarlyCordonValue, owned && want.Early && now.Cordoned)
	set(&next.Annotations, v1alpha1.RotationKey, string(text), owned)
	set(&next.Labels, v1alpha1.RotationKey, string(owner.UID), owned)
	return next
}

func set(entries *map[string]string, key, value string, present bool) {
	switch {
	case !present:
		delete(*entries, key)
	case *entries == nil:
		*entries = map[string]string{key: value}
	default:
		(*entries)[key] = value
	}
}

// Mark changes a Node as it was seen, and fails with a conflict if it has changed since.
// It returns nil if there was nothing to write, or no Node any more.
func Mark(ctx context.Context, cluster kubernetes.Interface, node *corev1.Node, owner Owner, want Marks) (*corev1.Node, error) {
	// The Node may be a Watch's, which lacks most annotations. With one in each copy, the patch never drops the whole map.
	before, after := node.DeepCopy(), marked(node, owner, want)
	if equality.Semantic.DeepEqual(before, after) {
		return nil, nil
	}
	for _, n := range []*corev1.Node{before, after} {
		set(&n.Annotations, "", "", true)
	}
	patch, err := client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}).Data(after)
	if err != nil {
		return nil, err
	}
	written, err := cluster.CoreV1().Nodes().Patch(ctx, node.Name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: "davit"})
	switch {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("marking Node %s: %w", node.Name, err)
	}
	return written, nil
}

// Marked reads from the server the Nodes that any rotation has marked.
func Marked(ctx context.Context, cluster kubernetes.Interface) ([]corev1.Node, error) {
	list, err := cluster.CoreV1().Nodes().List(ctx, metav1.ListOptions{LabelSelector: v1alpha1.RotationKey})
	if err != nil {
		return nil, fmt.Errorf("listing the marked Nodes: %w", err)
	}
	return list.Items, nil
}
