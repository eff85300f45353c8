package onap

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
)

// A receipt is a ConfigMap that says that a DELETE has not been answered. The operator finishes that deletion
// whatever becomes of the request, so a caller who repeats it may find no instance, and is still owed a 202.
const (
	receiptLabel = "onap.davit.io/unanswered-delete"
	receiptLife  = 24 * time.Hour
)

func (c *call) receipt() *corev1.ConfigMap {
	name := objectName("deleting", c.param("id"))
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: name, Labels: map[string]string{receiptLabel: "true"}}}
}

func (a *api) sweepReceipts(ctx context.Context) {
	var receipts corev1.ConfigMapList
	hub := a.callers.Operator.Hub()
	err := hub.List(ctx, &receipts, ctrlclient.InNamespace(a.Namespace), ctrlclient.HasLabels{receiptLabel})
	for _, receipt := range receipts.Items {
		if time.Since(receipt.CreationTimestamp.Time) > receiptLife {
			err = errors.Join(err, ctrlclient.IgnoreNotFound(hub.Delete(ctx, &receipt)))
		}
	}
	if err != nil && ctx.Err() == nil {
		logr.FromContextOrDiscard(ctx).Error(err, "cannot remove the receipts of old deletions")
	}
}

func (c *call) deleteInstance(ctx context.Context, _ none) (none, error) {
	defer c.turns.take(c.param("id"))()
	i, err := c.instance(ctx)
	if errors.Is(err, errNoDocument) {
		if owed := c.hub.Delete(ctx, c.receipt()); !apierrors.IsNotFound(owed) {
			err = owed
		}
		return none{}, err
	}
	if err != nil {
		return none{}, err
	}
	if _, err := c.reach(ctx, i.Place().Cluster); err != nil {
		return none{}, err
	}
	if err := c.hub.Create(ctx, c.receipt()); ctrlclient.IgnoreAlreadyExists(err) != nil {
		return none{}, err
	}
	err = c.uninstall(ctx, i)
	if c.request.Context().Err() == nil {
		// If this fails, the sweep takes it.
		_ = c.hub.Delete(ctx, c.receipt())
	}
	return none{}, err
}

// uninstall deletes an Instance, or has an uninstall that is stuck tried again, and waits until the objects are deleted.
func (c *call) uninstall(ctx context.Context, i instance) error {
	var err error
	switch {
	case i.DeletionTimestamp == nil:
		err = c.hub.Delete(ctx, i.DeepCopy(), ctrlclient.Preconditions{UID: &i.UID})
	case stuck(i.Instance) != nil || client.FailureOf(i.Instance) != nil:
		before := i.DeepCopy()
		i.Spec.Requests.Retry = rand.Text()
		err = c.hub.Patch(ctx, i.Instance, ctrlclient.MergeFrom(before))
	}
	if err == nil {
		err = c.await(ctx, &i, uninstalled)
	}
	if errors.Is(err, errGone) || apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

func uninstalled(inst *v1alpha1.Instance) (bool, error) {
	if inst.DeletionTimestamp == nil {
		return false, nil
	}
	if op := inst.Status.Operation; op != nil && op.Action == v1alpha1.ActionUninstall {
		// A former region's post-delete hooks come after everything else.
		if op.Phase == v1alpha1.PhasePostHooks || op.Phase == v1alpha1.PhaseFinishing && len(inst.Status.Former) > 0 {
			return true, nil
		}
	}
	err := stuck(inst)
	return err != nil, err
}

// stuck says why an uninstall does not get on, if it does not.
func stuck(inst *v1alpha1.Instance) error {
	const doing = "Delete Kubernetes Resources"
	for _, former := range inst.Status.Former {
		if former.Failure != nil && former.HasObjects() {
			return explain(doing, former.Failure.Cause)
		}
	}
	switch op := inst.Status.Operation; {
	case op == nil || op.Action != v1alpha1.ActionUninstall:
		return refusedAtFormer(doing, inst)
	case inst.Status.Failure != nil:
		return explain(doing, inst.Status.Failure.Cause)
	default:
		return refusedDeletion(doing, op)
	}
}

// refusedDeletion words what an uninstall waits for. As it waits for no object to go, that is a refusal. op may be nil.
func refusedDeletion(doing string, op *v1alpha1.Operation) error {
	if op == nil || len(op.Waiting) == 0 {
		return nil
	}
	return failf("%s: %s: %s", doing, op.Waiting[0].ObjectRef, op.Waiting[0].Message)
}

func refusedAtFormer(doing string, inst *v1alpha1.Instance) error {
	return cmp.Or(mapped(inst.Status.Former, func(former v1alpha1.FormerRelease) error {
		return refusedDeletion(fmt.Sprintf("%s: deleting the copy %s", doing, former.Place), former.Operation)
	})...)
}
