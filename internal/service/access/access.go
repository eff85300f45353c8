// Package access finds the server and the credentials for a service, and keeps one client for each set of those.
package access

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/provider"
)

// maxClients bounds what replaced credentials leave in memory.
const maxClients = 4096

// An Access is a server with the credentials for it.
type Access struct {
	provider.Provider
	// Broker is nil for Service Manager.
	Broker *v1alpha1.ServiceBroker
	// Secret has the credentials.
	Secret client.ObjectKey
	// Account tells one subaccount of Service Manager from another, and outlasts a change of its password.
	Account string
	// Fingerprint is the same for all who share the client. It is made of secrets, and must not be shown.
	Fingerprint string
	// Confidential is a JSON list of what no message may hold.
	Confidential json.RawMessage
}

// BrokerName is empty for Service Manager.
func (a *Access) BrokerName() string {
	if a.Broker == nil {
		return ""
	}
	return a.Broker.Name
}

// A Finder is safe for concurrent use. It reads Secrets from the server each time, and keeps none.
type Finder struct {
	Settings
	hub client.Reader

	mu      sync.Mutex
	clients *lru.Cache
}

// NewFinder takes a reader that is no cache.
func NewFinder(hub client.Reader, settings Settings) *Finder {
	return &Finder{Settings: settings, hub: hub, clients: lru.New(maxClients)}
}

// For follows an instance's spec.
func (f *Finder) For(ctx context.Context, inst *services.ServiceInstance) (*Access, error) {
	if inst.Spec.Broker != "" {
		return f.Broker(ctx, inst.Spec.Broker)
	}
	return f.Manager(ctx, inst.Namespace, inst.Spec.BTPAccessCredentialsSecret)
}

// connect gives access the client that everyone with these settings shares.
func (f *Finder) connect(access *Access, settings, confidential []string, dial func() (provider.Provider, error)) (*Access, error) {
	access.Fingerprint = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", settings, confidential)))
	access.Confidential, _ = json.Marshal(confidential) // strings always encode
	f.mu.Lock()
	defer f.mu.Unlock()
	if known, ok := f.clients.Get(access.Fingerprint); ok {
		access.Provider = known.(provider.Provider)
		return access, nil
	}
	var err error
	if access.Provider, err = dial(); err != nil {
		return nil, err
	}
	f.clients.Add(access.Fingerprint, access.Provider)
	return access, nil
}

// secret is nil if there is none.
func (f *Finder) secret(ctx context.Context, key client.ObjectKey) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	switch err := f.hub.Get(ctx, key, secret); {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading the credentials in Secret %s: %w", key, err)
	}
	return secret, nil
}

// text drops the line end that a value made with echo or an editor has.
func text(secret *corev1.Secret, key string) string {
	return strings.TrimRight(string(secret.Data[key]), "\r\n")
}

// security trusts the system's authorities, the operator's, and those in more.
func (f *Finder) security(more string) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	for _, bundle := range []string{f.CABundle, more} {
		if bundle == "" {
			continue
		}
		if config.RootCAs == nil {
			var err error
			if config.RootCAs, err = x509.SystemCertPool(); err != nil {
				return nil, err
			}
		}
		if !config.RootCAs.AppendCertsFromPEM([]byte(bundle)) {
			return nil, errors.New("the CA bundle has no certificate in PEM form")
		}
	}
	return config, nil
}

// Allows reports whether an object's annotation lets a namespace use it. Without one, it does unless restricted.
func Allows(object client.Object, namespace string, restricted bool) bool {
	list, found := object.GetAnnotations()[services.AllowedNamespacesAnnotation]
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.TrimSpace(name); name == namespace || name == "*" {
			return true
		}
	}
	return object.GetNamespace() == namespace || !found && !restricted
}
