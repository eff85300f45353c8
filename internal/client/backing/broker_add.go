package backing

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/kube/redact"
	"github.com/davit-io/davit/internal/service/provider"
)

// restoreLimit is how long the undoing of a change may outlast an interrupt.
const restoreLimit = 30 * time.Second

// BrokerCredentials are a user name with a password, or a token.
type BrokerCredentials struct{ Username, Password, Token string }

func (c *BrokerCredentials) data() map[string][]byte {
	if c.Token != "" {
		return map[string][]byte{"token": []byte(c.Token)}
	}
	return map[string][]byte{corev1.BasicAuthUsernameKey: []byte(c.Username), corev1.BasicAuthPasswordKey: []byte(c.Password)}
}

// A BrokerChange adds a ServiceBroker, or changes one. What is nil or empty stays as it is.
type BrokerChange struct {
	Name, URL string
	// Credentials are needed for a new broker and for a new URL.
	Credentials *BrokerCredentials
	// SecretNamespace is where they are stored. Default: where AddBroker stored the last ones, or davit-system.
	SecretNamespace string
	CABundle        *string
	// Namespaces are the only ones that may use the broker. "*" among them stands for all.
	Namespaces []string
	// Wait waits for the catalog. If the change keeps the operator from one that it could read, it is undone.
	Wait bool
}

func (change BrokerChange) check() error {
	if err := checkBrokerName(change.Name); err != nil {
		return err
	}
	if err := provider.CheckURL(change.URL); err != nil {
		return fmt.Errorf("the broker's URL %w", err)
	}
	for _, name := range change.Namespaces {
		if err := client.CheckNamespace(name); err != nil && name != "*" {
			return err
		}
	}
	return client.CheckNamespace(cmp.Or(change.SecretNamespace, v1alpha1.LeaseNamespace))
}

// applied returns the spec as it would be. current is nil if there is no such broker.
func (change BrokerChange) applied(current *v1alpha1.ServiceBroker) (spec v1alpha1.ServiceBrokerSpec, err error) {
	const how = "give --username with --password-stdin, or --token-stdin"
	switch {
	case current == nil && change.Credentials == nil:
		return spec, errors.New("a new broker needs credentials: " + how)
	case current == nil:
	case current.DeletionTimestamp != nil:
		return spec, fmt.Errorf("the ServiceBroker %s is being deleted: see `davit broker list`", change.Name)
	case current.Spec.URL != change.URL && change.Credentials == nil:
		return spec, fmt.Errorf("the credentials that are stored for %s are not sent to another URL: %s", current.Spec.URL, how)
	default:
		spec = current.Spec
	}
	if ref := &spec.Credentials; change.Credentials != nil {
		// A Secret of another name is another tool's, and is left alone.
		if ref.Name != brokerSecretName(change.Name) {
			ref.Namespace = v1alpha1.LeaseNamespace
		}
		*ref = v1alpha1.SecretRef{Namespace: cmp.Or(change.SecretNamespace, ref.Namespace), Name: brokerSecretName(change.Name)}
	}
	spec.URL, spec.CABundle = change.URL, *cmp.Or(change.CABundle, &spec.CABundle)
	if slices.Contains(change.Namespaces, "*") {
		spec.Namespaces = nil
	} else if len(change.Namespaces) > 0 {
		spec.Namespaces = slices.Compact(slices.Sorted(slices.Values(change.Namespaces)))
	}
	return spec, nil
}

// AddBroker makes a change, has the operator read the catalog anew, and returns the ServiceBroker and whether it is new.
func (c *Client) AddBroker(ctx context.Context, change BrokerChange, remark func(string)) (b *v1alpha1.ServiceBroker, added bool, err error) {
	if err := change.check(); err != nil {
		return nil, false, err
	}
	before, err := c.findBroker(ctx, change.Name)
	if err != nil {
		return nil, false, err
	}
	spec, err := change.applied(before)
	if err == nil && change.Wait {
		err = c.checkServiceOperator(ctx, v1alpha1.LeaseNamespace)
	}
	if err != nil {
		return nil, false, err
	}
	// What the hub would refuse must not cost the credentials that it has.
	if _, err := writeBroker(ctx, ctrlclient.NewDryRunClient(c.hub), change.Name, spec); err != nil {
		return nil, false, err
	}
	var data map[string][]byte
	if change.Credentials != nil {
		data = change.Credentials.data()
	}
	stored, err := c.storeBroker(ctx, change.Name, before, spec, data)
	if err != nil || !change.Wait {
		return stored.broker, before == nil, err
	}
	if b, err = c.awaitCatalog(ctx, stored, remark); err != nil {
		return nil, false, err
	}
	switch now := SummarizeBroker(b); {
	case now.State == client.StateReady:
		return b, before == nil, nil
	case before == nil || SummarizeBroker(before).State != client.StateReady || data == nil && spec.CABundle == before.Spec.CABundle:
		return nil, false, fmt.Errorf("the ServiceBroker %s is stored, but the operator cannot read its catalog: %s.\n"+
			"It keeps trying. Run the command again with what is mended, or give up with `davit broker remove %[1]s`", b.Name, now.Message)
	default:
		return nil, false, c.restoreBroker(ctx, before, stored, now.Message)
	}
}

// A storedBroker is the result of a write.
type storedBroker struct {
	broker *v1alpha1.ServiceBroker
	// replaced is what its Secret held, and version the resourceVersion of that. Both are empty for another tool's Secret.
	replaced map[string][]byte
	version  string
}

// storeBroker writes a broker and its credentials, which stay as they are if data is nil. before is nil for a new one.
func (c *Client) storeBroker(ctx context.Context, name string, before *v1alpha1.ServiceBroker, spec v1alpha1.ServiceBrokerSpec, data map[string][]byte) (s storedBroker, err error) {
	if data != nil {
		first := data
		if before != nil && before.Spec.URL != spec.URL {
			// Between the two writes, neither server must be sent the other's credentials.
			first = map[string][]byte{}
		}
		if err := c.core.EnsureNamespace(ctx, spec.Credentials.Namespace); err != nil {
			return s, err
		}
		if s.replaced, _, err = c.storeBrokerSecret(ctx, spec.Credentials, before, first); err != nil {
			return s, err
		}
	}
	if s.broker, err = writeBroker(ctx, c.hub, name, spec); err == nil && spec.Credentials.Name == brokerSecretName(name) {
		_, s.version, err = c.storeBrokerSecret(ctx, spec.Credentials, s.broker, data)
	}
	return s, err
}

// restoreBroker undoes a change, and returns the error that says why.
func (c *Client) restoreBroker(ctx context.Context, before *v1alpha1.ServiceBroker, stored storedBroker, why string) error {
	if stored.broker.Spec.Credentials != before.Spec.Credentials {
		stored.replaced = nil
	}
	// An interrupt must not leave it half undone.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restoreLimit)
	defer cancel()
	restored, err := c.storeBroker(ctx, before.Name, stored.broker, before.Spec, stored.replaced)
	if err != nil {
		return fmt.Errorf("the operator cannot read the catalog with the new settings (%s), and the earlier ones were not put back: %w", why, err)
	}
	// The next command should find the broker as it was. If it does not, the cause is still the one to report.
	_, _ = c.awaitCatalog(ctx, restored, func(string) {})
	return fmt.Errorf("the ServiceBroker %s keeps its earlier settings, as the operator cannot read its catalog with the new ones: %s", before.Name, why)
}

func writeBroker(ctx context.Context, hub ctrlclient.Client, name string, spec v1alpha1.ServiceBrokerSpec) (b *v1alpha1.ServiceBroker, err error) {
	err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		b = &v1alpha1.ServiceBroker{ObjectMeta: metav1.ObjectMeta{Name: name}}
		_, err := controllerutil.CreateOrUpdate(ctx, hub, b, func() error {
			b.Spec = spec
			// This wakes the operator even if the Secret is another tool's.
			metav1.SetMetaDataAnnotation(&b.ObjectMeta, services.RetryAnnotation, rand.Text())
			return nil
		})
		return err
	})
	return b, serviceError("writing ServiceBroker "+name, err)
}

// storeBrokerSecret always makes a new version of the Secret, by which the operator's answer to this write is told from an older one.
func (c *Client) storeBrokerSecret(ctx context.Context, ref v1alpha1.SecretRef, owner *v1alpha1.ServiceBroker, data map[string][]byte) (replaced map[string][]byte, version string, err error) {
	err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name}}
		_, err := controllerutil.CreateOrUpdate(ctx, c.hub, secret, func() error {
			if replaced, secret.OwnerReferences = secret.Data, nil; data != nil {
				secret.Data = data
			}
			if owner != nil {
				secret.OwnerReferences = []metav1.OwnerReference{{APIVersion: v1alpha1.GroupVersion.String(), Kind: "ServiceBroker", Name: owner.Name, UID: owner.UID}}
			}
			metav1.SetMetaDataAnnotation(&secret.ObjectMeta, services.RetryAnnotation, rand.Text())
			return nil
		})
		version = secret.ResourceVersion
		return err
	})
	if err != nil {
		return nil, "", fmt.Errorf("storing the credentials in Secret %s/%s: %w", ref.Namespace, ref.Name, redact.SecretError(err))
	}
	return replaced, version, nil
}

// awaitCatalog waits until a broker's status is about what was stored.
func (c *Client) awaitCatalog(ctx context.Context, stored storedBroker, remark func(string)) (now *v1alpha1.ServiceBroker, err error) {
	asked := stored.broker
	err = c.pollServices(ctx, remark, func() (done, read bool, err error) {
		switch now, err = c.findBroker(ctx, asked.Name); {
		case err != nil:
			return false, false, lastingError(err)
		case now == nil || now.UID != asked.UID:
			return false, false, fmt.Errorf("the ServiceBroker %s was deleted meanwhile", asked.Name)
		}
		done = now.Status.ObservedGeneration >= now.Generation && (stored.version == "" || now.Status.CredentialsVersion == stored.version)
		return done, done, nil
	})
	return now, err
}
