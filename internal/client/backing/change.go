package backing

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/client"
)

// A Change makes a ServiceInstance or a ServiceBinding. It may be repeated, which ends the wait after a failure.
type Change struct {
	Key   client.Key
	Order Order
	// Update allows another spec for one that has been made.
	Update bool
}

// A serviceEdit is an object as it is, which is nil if there is none, and as it is to be.
type serviceEdit struct {
	current, next services.Object
	changed       bool
}

func (c *Client) editService(ctx context.Context, change Change) (edit serviceEdit, err error) {
	if edit.current, err = c.findService(ctx, change.Order.kind(), change.Key); err != nil {
		return edit, err
	}
	afresh := edit.current == nil || neverMade(edit.current)
	edit.next = change.Order.laidOver(edit.current, afresh)
	edit.next.SetNamespace(change.Key.Namespace)
	edit.next.SetName(change.Key.Name)
	edit.changed = edit.current == nil || !equality.Semantic.DeepEqual(serviceSpec(edit.current), serviceSpec(edit.next))
	if edit.next.GetDeletionTimestamp() != nil {
		return edit, fmt.Errorf("the %s is being deleted: wait until it is gone, or use another name", serviceTitle(edit.next))
	}
	if afresh || !edit.changed {
		return edit, nil
	}
	switch was, wanted := Summarize(edit.current), Summarize(edit.next); {
	case was.Broker != wanted.Broker || was.Offering != wanted.Offering:
		return edit, fmt.Errorf("the %s exists as %s from %s, which cannot change: use another name", was.Title(), was.Offering, ServerName(was.Broker))
	case was.Instance != wanted.Instance:
		return edit, fmt.Errorf("the %s exists for the instance %s, which cannot change: use another name", was.Title(), was.Instance)
	case !change.Update:
		return edit, fmt.Errorf("the %s exists with other settings: add --update to change it, or use another name", was.Title())
	}
	return edit, nil
}

// neverMade is true of an object that has no resource, nor one that is on its way.
func neverMade(object services.Object) bool {
	j := journalOf(object)
	return !j.Made && !object.Progress().IsReady() && j.Secret == nil && (j.Discard || *object.RemoteID() == "" && j.Call == nil)
}

func serviceSpec(object services.Object) any {
	if b, isBinding := object.(*services.ServiceBinding); isBinding {
		return b.Spec
	}
	return object.(*services.ServiceInstance).Spec
}

// Submit writes a change, unless its preview shows that it would fail. What cannot be checked from here is left to the operator.
func (c *Client) Submit(ctx context.Context, change Change) (services.Object, error) {
	edit, err := c.editService(ctx, change)
	if err != nil {
		return nil, err
	}
	if err := c.checkServiceOperator(ctx, change.Key.Namespace); err != nil {
		return nil, err
	}
	if edit.changed {
		checking, cancel := context.WithTimeout(ctx, serviceCheckLimit)
		_, err := c.previewEdit(checking, edit)
		unanswered := checking.Err() != nil
		cancel()
		if err != nil && !errors.Is(err, errUnchecked) && !unanswered {
			return nil, err
		}
	}
	if err := c.core.EnsureNamespace(ctx, change.Key.Namespace); err != nil {
		return nil, err
	}
	user := c.requester(ctx)
	err = retry.RetryOnConflict(retry.DefaultBackoff, func() (err error) {
		if edit, err = c.editService(ctx, change); err != nil {
			return err
		}
		return serviceError("writing "+serviceTitle(edit.next), writeService(ctx, c.hub, edit, user))
	})
	return edit.next, err
}

func writeService(ctx context.Context, hub ctrlclient.Writer, edit serviceEdit, user *authenticationv1.UserInfo) error {
	strict := ctrlclient.FieldValidation(metav1.FieldValidationStrict)
	if edit.changed {
		edit.next.Order().UserInfo = user
	}
	switch {
	case edit.current == nil:
		return hub.Create(ctx, edit.next, strict)
	case !edit.changed && services.Settled(edit.current):
		return nil
	case !services.Settled(edit.current):
		askForRetry(edit.next)
	}
	return hub.Patch(ctx, edit.next, ctrlclient.MergeFromWithOptions(edit.current, ctrlclient.MergeFromWithOptimisticLock{}), strict)
}

func askForRetry(object services.Object) {
	marks := metav1.ObjectMeta{Annotations: object.GetAnnotations()}
	metav1.SetMetaDataAnnotation(&marks, services.RetryAnnotation, rand.Text())
	object.SetAnnotations(marks.Annotations)
}

// requester is whom the server is told of as the originating identity. It is nil if the hub does not say.
func (c *Client) requester(ctx context.Context) *authenticationv1.UserInfo {
	user, err := c.core.Whoami(ctx)
	if err != nil {
		return nil
	}
	// The extras describe the credentials, and may differ in the next request.
	user.Extra = nil
	return &user
}
