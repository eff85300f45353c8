package access

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/osb"
	"github.com/davit-io/davit/internal/service/provider"
)

// Broker reaches the ServiceBroker of a name.
func (f *Finder) Broker(ctx context.Context, name string) (*Access, error) {
	broker := &v1alpha1.ServiceBroker{}
	switch err := f.hub.Get(ctx, client.ObjectKey{Name: name}, broker); {
	case apierrors.IsNotFound(err):
		return nil, fmt.Errorf("there is no ServiceBroker %s: see `davit broker list`", name)
	case err != nil:
		return nil, fmt.Errorf("reading ServiceBroker %s: %w", name, err)
	}
	secret, err := f.CredentialsOf(ctx, broker)
	if err != nil {
		return nil, err
	}
	return f.BrokerBy(broker, secret)
}

// CredentialsOf reads a broker's Secret.
func (f *Finder) CredentialsOf(ctx context.Context, broker *v1alpha1.ServiceBroker) (*corev1.Secret, error) {
	key := client.ObjectKey(broker.Spec.Credentials)
	secret, err := f.secret(ctx, key)
	if secret == nil && err == nil {
		err = fmt.Errorf("the credentials of ServiceBroker %s are missing: there is no Secret %s", broker.Name, key)
	}
	return secret, err
}

// BrokerBy reaches a broker with the credentials in a Secret. Neither need be stored.
func (f *Finder) BrokerBy(broker *v1alpha1.ServiceBroker, secret *corev1.Secret) (*Access, error) {
	access := &Access{Broker: broker, Secret: client.ObjectKeyFromObject(secret)}
	config := osb.Config{
		Name: broker.Name, URL: broker.Spec.URL, ClusterID: f.ClusterID, Timeout: f.Timeout,
		Username: text(secret, corev1.BasicAuthUsernameKey), Password: text(secret, corev1.BasicAuthPasswordKey), Token: text(secret, "token"),
	}
	if config.Token == "" && (config.Username == "" || config.Password == "") {
		return nil, fmt.Errorf("the Secret %s must have the keys username and password, or the key token", access.Secret)
	}
	confidential := []string{config.Password, config.Token, config.Username + ":" + config.Password}
	return f.connect(access, []string{config.Name, config.URL, broker.Spec.CABundle}, confidential, func() (_ provider.Provider, err error) {
		if config.TLS, err = f.security(broker.Spec.CABundle); err != nil {
			return nil, fmt.Errorf("ServiceBroker %s: %w", broker.Name, err)
		}
		return osb.New(config), nil
	})
}

// Admit says why a namespace may not create or change anything on the server, or is nil.
func (a *Access) Admit(namespace string, op services.OperationType) error {
	switch {
	case a.Broker == nil:
	case !a.Broker.Spec.Allows(namespace):
		return fmt.Errorf("the namespace %s may not use ServiceBroker %s: its spec.namespaces must name it", namespace, a.Broker.Name)
	case a.Broker.DeletionTimestamp != nil && op == services.Create:
		return fmt.Errorf("the ServiceBroker %s is being deleted", a.Broker.Name)
	}
	return nil
}
