package apply

import (
	"context"
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/manifest"
)

// IsBinding reports whether an object gives a role to accounts.
func IsBinding(ref v1alpha1.ObjectRef) bool {
	return ref.Group == rbacv1.GroupName && (ref.Kind == "ClusterRoleBinding" || ref.Kind == "RoleBinding")
}

// ShareBinding adds the subjects of obj to another release's binding of that name, so that the pods of both releases work.
// It leaves any other kind of object as it is.
func ShareBinding(ctx context.Context, cluster *kube.Cluster, obj manifest.Object, live *unstructured.Unstructured) error {
	if !IsBinding(obj.ObjectRef) {
		return nil
	}
	present, _ := live.Object["subjects"].([]any)
	wanted, _ := obj.Content.Object["subjects"].([]any)
	subjects := slices.Clone(present)
	for _, subject := range wanted {
		// The server fills in the group, so a manifest's subject is a part of the stored one.
		if !slices.ContainsFunc(present, func(stored any) bool { return equality.Semantic.DeepDerivative(subject, stored) }) {
			subjects = append(subjects, subject)
		}
	}
	if len(subjects) == len(present) {
		return nil
	}
	patch := map[string]any{"metadata": map[string]any{"resourceVersion": live.GetResourceVersion()}, "subjects": subjects}
	if _, err := cluster.Patch(ctx, obj.Address, types.MergePatchType, patch); err != nil {
		return fmt.Errorf("adding the new release's accounts: %w", err)
	}
	return nil
}
