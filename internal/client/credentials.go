package client

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// credentialsName names the Secret that holds the credentials given for an Instance's chart.
func credentialsName(instance string) string { return "davit.credentials." + instance }

// credentialsOwner is what an object goes by in credentialsName. An Instance may have the same name as one of another kind.
func credentialsOwner(owner ctrlclient.Object) string {
	if _, ok := owner.(*v1alpha1.Instance); ok {
		return owner.GetName()
	}
	return strings.ToLower(kindName(owner)) + "." + owner.GetName()
}

// keepCredentials stores data, and gives the Secret to its owner if that exists already.
// It writes only what differs.
func (c *Client) keepCredentials(ctx context.Context, owner ctrlclient.Object, data map[string][]byte) error {
	if data == nil {
		return nil
	}
	key := Key{Namespace: owner.GetNamespace(), Name: credentialsName(credentialsOwner(owner))}
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
		_, err := controllerutil.CreateOrUpdate(ctx, c.hub, secret, func() error {
			secret.Data, secret.OwnerReferences = data, nil
			if owner.GetUID() != "" {
				secret.OwnerReferences = []metav1.OwnerReference{{APIVersion: v1alpha1.GroupVersion.String(), Kind: kindName(owner), Name: owner.GetName(), UID: owner.GetUID()}}
			}
			return nil
		})
		return err
	})
	if err != nil {
		return fmt.Errorf("storing the chart's credentials in Secret %s: %w", key, err)
	}
	return nil
}
