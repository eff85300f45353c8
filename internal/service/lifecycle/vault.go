package lifecycle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/service/provider"
)

const vaultKey = "credentials"

// ErrCredentialsLost means that a broker has given a binding's credentials out, and that they were not kept.
var ErrCredentialsLost = errors.New("the broker does not give the binding's credentials out a second time")

// vaultOf is the empty Secret that keeps what a broker has given out for a binding.
func vaultOf(id string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.LeaseNamespace, Name: "davit.binding." + id}}
}

func (p *Pass) keptCredentials(ctx context.Context, id string) (json.RawMessage, error) {
	vault := vaultOf(id)
	switch err := p.Hub.Get(ctx, client.ObjectKeyFromObject(vault), vault); {
	case apierrors.IsNotFound(err):
		return nil, ErrCredentialsLost
	case err != nil:
		return nil, fmt.Errorf("reading the kept credentials: %w", err)
	}
	return vault.Data[vaultKey], nil
}

// keepCredentials stores a binding's. If they were spent and the broker now gives none, it needs those that were stored.
func (p *Pass) keepCredentials(ctx context.Context, binding *provider.Resource, spent bool) (err error) {
	if binding.Credentials == nil && spent {
		binding.Credentials, err = p.keptCredentials(ctx, binding.ID)
		return err
	}
	vault := vaultOf(binding.ID)
	vault.Annotations = map[string]string{"davit.io/binding": client.ObjectKeyFromObject(p.object).String()}
	vault.Immutable, vault.Data = new(true), map[string][]byte{vaultKey: binding.Credentials}
	if err := p.Hub.Create(ctx, vault); client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("keeping the credentials: %w", err)
	}
	return nil
}

func (p *Pass) dropCredentials(ctx context.Context, id string) error {
	if err := p.Hub.Delete(ctx, vaultOf(id)); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting the kept credentials: %w", err)
	}
	return nil
}

// Credentials are a binding's, for a step that is being tried. Its error may be ErrCredentialsLost.
func (p *Pass) Credentials(ctx context.Context) (json.RawMessage, error) {
	if p.access.Direct() {
		if kept, err := p.keptCredentials(ctx, *p.id); !errors.Is(err, ErrCredentialsLost) {
			return kept, err
		}
	}
	found, err := p.read(ctx)
	switch {
	case errors.Is(err, provider.ErrUnsupported):
		return nil, ErrCredentialsLost
	case err != nil:
		return nil, p.Vanished(err)
	case p.access.Direct():
		err = p.keepCredentials(ctx, found, true)
	}
	return found.Credentials, err
}
