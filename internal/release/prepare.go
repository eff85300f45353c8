package release

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
)

// prepare stores the pending record, and creates what the hooks may need.
func (r *run) prepare(ctx context.Context, op *v1alpha1.Operation) error {
	if r.plan != nil {
		err := r.storePlan(ctx)
		if kube.IsRefusal(err) && !kube.IsNamespaceGone(err) && !op.Automatic {
			r.status.Operation, r.plan = nil, nil
			r.refuse(targetOf(op), v1alpha1.Cause{Reason: v1alpha1.ReasonObjectRefused, Message: err.Error()})
			return nil
		}
		if err != nil {
			return err
		}
	}
	done, err := r.installCRDs(ctx, op)
	if done {
		enter(op, v1alpha1.PhasePreHooks)
	}
	return err
}

func (r *run) storePlan(ctx context.Context) error {
	for _, name := range r.plan.namespacesNeeded {
		// The label is the one that `helm install --create-namespace` sets.
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"name": name}}}
		_, err := r.Cluster.Clientset.CoreV1().Namespaces().Create(ctx, namespace, metav1.CreateOptions{})
		if err != nil && !apierrors.IsAlreadyExists(err) {
			return fmt.Errorf("creating namespace %s: %w", name, err)
		}
	}
	r.history = nil
	if err := r.store.Create(ctx, r.plan.record); err != nil {
		return err
	}
	r.records[r.plan.record.Version] = r.plan.record
	return nil
}
