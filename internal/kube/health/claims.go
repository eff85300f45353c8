package health

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes"
)

// AwaitsConsumer reports whether obj is a claim that is bound only once a pod uses it, and that none uses yet. Waiting for it would never end.
func AwaitsConsumer(ctx context.Context, cs kubernetes.Interface, obj *unstructured.Unstructured) bool {
	phase, _, _ := unstructured.NestedString(obj.Object, "status", "phase")
	name, _, _ := unstructured.NestedString(obj.Object, "spec", "storageClassName")
	if kindOf(obj) != claimKind || phase != string(corev1.ClaimPending) || name == "" || obj.GetDeletionTimestamp() != nil || obj.GetAnnotations()["volume.kubernetes.io/selected-node"] != "" {
		return false
	}
	class, err := cs.StorageV1().StorageClasses().Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsForbidden(err) {
		// A tenant may see no class, but sees what the claim's controller says of it.
		return latest(eventsOf(ctx, cs, claimKind.Kind, obj), "WaitForFirstConsumer") != ""
	}
	return err == nil && class.VolumeBindingMode != nil && *class.VolumeBindingMode == storagev1.VolumeBindingWaitForFirstConsumer
}
