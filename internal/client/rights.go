package client

import (
	"context"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// May asks the hub whether its RBAC lets the user do something.
func (c *Client) May(ctx context.Context, what authorizationv1.ResourceAttributes) (bool, error) {
	return c.cluster.May(ctx, what)
}

// Whoami asks the hub who the user is.
func (c *Client) Whoami(ctx context.Context) (authenticationv1.UserInfo, error) {
	review, err := c.cluster.Clientset.AuthenticationV1().SelfSubjectReviews().Create(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
	if err != nil {
		return authenticationv1.UserInfo{}, err
	}
	return review.Status.UserInfo, nil
}

// CheckControl returns the hub's refusal if the user may not change an Instance's spec. It takes the admission policy into account, and writes nothing.
func (c *Client) CheckControl(ctx context.Context, inst *v1alpha1.Instance) error {
	changed := inst.DeepCopy()
	changed.Spec.Requests.Retry = newToken()
	return c.hub.Patch(ctx, changed, ctrlclient.MergeFrom(inst), ctrlclient.DryRunAll)
}
