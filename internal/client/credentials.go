package client

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// credentialsName names the Secret that holds the credentials given for an Instance's chart.
func credentialsName(instance string) string { return "davit.credentials." + instance }

// keepCredentials stores data, and gives the Secret to the Instance if that exists already.
// It writes only what differs.
func (c *Client) keepCredentials(ctx context.Context, inst *v1alpha1.Instance, data map[string][]byte) error {
	if data == nil {
		return nil
	}
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: inst.Namespace, Name: credentialsName(inst.Name)}}
		_, err := controllerutil.CreateOrUpdate(ctx, c.hub, secret, func() error {
			secret.Data, secret.OwnerReferences = data, nil
			if inst.UID != "" {
				secret.OwnerReferences = []metav1.OwnerReference{{APIVersion: v1alpha1.GroupVersion.String(), Kind: "Instance", Name: inst.Name, UID: inst.UID}}
			}
			return nil
		})
		return err
	})
	if err != nil {
		return fmt.Errorf("storing the chart's credentials in Secret %s/%s: %w", inst.Namespace, credentialsName(inst.Name), err)
	}
	return nil
}
