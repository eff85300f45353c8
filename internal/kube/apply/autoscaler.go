package apply

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/manifest"
)

var autoscalerKind = schema.GroupKind{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}

// Live holds objects as they were last read. An absent one has no entry.
type Live map[v1alpha1.ObjectRef]*unstructured.Unstructured

// FindAutoscalers fills Autoscaled from the HorizontalPodAutoscalers that will exist once objects are
// applied: the manifest's and other people's. It asks the cluster only if some replicas would change.
func (a *Applier) FindAutoscalers(ctx context.Context, objects []manifest.Object, live Live) error {
	targets := map[v1alpha1.ObjectRef]bool{} // with no group, which an autoscaler may get wrong and still work
	var rescaled []manifest.Object
	for _, obj := range objects {
		if obj.Content.GroupVersionKind().GroupKind() == autoscalerKind {
			kind, _, _ := unstructured.NestedString(obj.Content.Object, "spec", "scaleTargetRef", "kind")
			name, _, _ := unstructured.NestedString(obj.Content.Object, "spec", "scaleTargetRef", "name")
			targets[v1alpha1.ObjectRef{Kind: kind, Namespace: obj.Namespace, Name: name}] = true
		}
		if current := live[obj.ObjectRef]; current != nil && obj.Namespace != "" && replicas(current) != replicas(obj.Content) {
			rescaled = append(rescaled, obj)
		}
	}
	a.Autoscaled = map[v1alpha1.ObjectRef]bool{}
	listed := map[string]bool{}
	for _, obj := range rescaled {
		if !listed[obj.Namespace] {
			listed[obj.Namespace] = true
			list, err := a.Cluster.Clientset.AutoscalingV2().HorizontalPodAutoscalers(obj.Namespace).List(ctx, metav1.ListOptions{})
			if err != nil {
				return fmt.Errorf("looking for an autoscaler of %s: %w", obj.ObjectRef, err)
			}
			for _, hpa := range list.Items {
				// The release's own are in the manifest, or about to be pruned.
				if target := hpa.Spec.ScaleTargetRef; !a.Owner.Owns(&hpa) || len(hpa.OwnerReferences) > 0 {
					targets[v1alpha1.ObjectRef{Kind: target.Kind, Namespace: hpa.Namespace, Name: target.Name}] = true
				}
			}
		}
		a.Autoscaled[obj.ObjectRef] = targets[v1alpha1.ObjectRef{Kind: obj.Kind, Namespace: obj.Namespace, Name: obj.Name}]
	}
	return nil
}

func replicas(obj *unstructured.Unstructured) int64 {
	if count, set, _ := unstructured.NestedInt64(obj.Object, "spec", "replicas"); set {
		return count
	}
	return 1
}

// scaledByOtherAutoscaler recognises autoscalers that have no HorizontalPodAutoscaler by their field manager's name.
func scaledByOtherAutoscaler(live *unstructured.Unstructured) bool {
	return slices.ContainsFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		name := strings.ToLower(entry.Manager)
		isScaler := strings.Contains(name, "scaler") || strings.Contains(name, "keda") || strings.Contains(name, "hpa")
		return isScaler && entry.Subresource != "status" && entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:replicas"`))
	})
}
