package backing

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/service/broker"
)

// A BrokerSummary is one row of the list of ServiceBrokers.
type BrokerSummary struct {
	Name string `json:"name"`
	URL  string `json:"url"`
	// State is Ready, Failed, Deleting, or Pending until the operator has asked for the catalog.
	State   client.State `json:"state"`
	Message string       `json:"message,omitempty"`
	// Namespaces are the only ones that may use it, if there are any.
	Namespaces []string `json:"namespaces,omitempty"`
	// Offerings are those of the catalog that was last read.
	Offerings []OfferingSummary `json:"offerings"`
}

// An OfferingSummary names an offering and its plans.
type OfferingSummary struct {
	Name  string   `json:"name"`
	Plans []string `json:"plans"`
}

// SummarizeBroker reads nothing but the object.
func SummarizeBroker(b *v1alpha1.ServiceBroker) BrokerSummary {
	s := BrokerSummary{Name: b.Name, URL: b.Spec.URL, State: client.StatePending, Namespaces: b.Spec.Namespaces, Offerings: []OfferingSummary{}}
	for _, plan := range b.Status.Plans {
		at := slices.IndexFunc(s.Offerings, func(o OfferingSummary) bool { return o.Name == plan.Offering })
		if at < 0 {
			at, s.Offerings = len(s.Offerings), append(s.Offerings, OfferingSummary{Name: plan.Offering})
		}
		s.Offerings[at].Plans = append(s.Offerings[at].Plans, plan.Name)
	}
	switch ready := meta.FindStatusCondition(b.Status.Conditions, v1alpha1.ConditionReady); {
	case ready == nil || b.Status.ObservedGeneration < b.Generation:
	case ready.Status == metav1.ConditionTrue:
		s.State = client.StateReady
	default:
		s.State, s.Message = client.StateFailed, ready.Message
	}
	if b.DeletionTimestamp != nil {
		s.State = StateDeleting
	}
	return s
}

// brokerSecretName names the Secret in which AddBroker stores credentials.
func brokerSecretName(name string) string { return "davit.broker." + name }

func checkBrokerName(name string) error {
	if len(validation.IsDNS1123Subdomain(name))+len(validation.IsDNS1123Subdomain(brokerSecretName(name))) > 0 {
		// What stands in its place may be a URL with a password.
		return fmt.Errorf("the name of a ServiceBroker has at most %d lower-case letters, digits, '-' and '.', with a letter or digit at each end",
			validation.DNS1123SubdomainMaxLength-len(brokerSecretName("")))
	}
	return nil
}

// ListBrokers reads all ServiceBrokers.
func (c *Client) ListBrokers(ctx context.Context) ([]v1alpha1.ServiceBroker, error) {
	var list v1alpha1.ServiceBrokerList
	if err := c.hub.List(ctx, &list); err != nil {
		return nil, serviceError("listing the ServiceBrokers", err)
	}
	return list.Items, nil
}

// findBroker is nil if there is none.
func (c *Client) findBroker(ctx context.Context, name string) (*v1alpha1.ServiceBroker, error) {
	if err := checkBrokerName(name); err != nil {
		return nil, err
	}
	b := &v1alpha1.ServiceBroker{}
	switch err := c.hub.Get(ctx, client.Key{Name: name}, b); {
	case apierrors.IsNotFound(err) && !kube.IsNotServed(err):
		return nil, nil
	case err != nil:
		return nil, serviceError("reading ServiceBroker "+name, err)
	}
	return b, nil
}

func (c *Client) getBroker(ctx context.Context, name string) (*v1alpha1.ServiceBroker, error) {
	b, err := c.findBroker(ctx, name)
	if b == nil && err == nil {
		err = fmt.Errorf("the ServiceBroker %s %w: see `davit broker list`", name, client.ErrNotFound)
	}
	return b, err
}

// brokerUsers names what has something on a broker, and the instances that are still to be made there.
func (c *Client) brokerUsers(ctx context.Context, name string) ([]string, error) {
	users, err := broker.Users(ctx, c.hub, name)
	if err != nil {
		return nil, err
	}
	var instances services.ServiceInstanceList
	if err := c.hub.List(ctx, &instances); err != nil && !kube.IsNotServed(err) {
		return nil, serviceError("listing the ServiceInstances", err)
	}
	for i := range instances.Items {
		if inst := &instances.Items[i]; inst.Spec.Broker == name {
			users = append(users, serviceTitle(inst))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(users))), nil
}

// RemoveBroker deletes a ServiceBroker that nothing uses. With wait, it sees it go, and then the credentials that AddBroker stored.
// Its error may be ErrNotFound.
func (c *Client) RemoveBroker(ctx context.Context, name string, wait bool, remark func(string)) error {
	b, err := c.getBroker(ctx, name)
	if err != nil {
		return err
	}
	users, err := c.brokerUsers(ctx, name)
	if err != nil {
		return err
	}
	if len(users) > 0 {
		return fmt.Errorf("the ServiceBroker %s is in use by %s.\nDelete those first with `davit service delete`, whose --keep leaves the services on the broker", name, someOf(users))
	}
	if wait && len(b.Finalizers) > 0 {
		if err := c.checkServiceOperator(ctx, v1alpha1.LeaseNamespace); err != nil {
			return err
		}
	}
	if err := c.hub.Delete(ctx, b, ctrlclient.Preconditions{UID: &b.UID}); ctrlclient.IgnoreNotFound(err) != nil {
		return serviceError("deleting ServiceBroker "+name, err)
	}
	if !wait {
		return nil
	}
	err = c.pollServices(ctx, remark, func() (done, read bool, err error) {
		now, err := c.findBroker(ctx, name)
		if err != nil || now == nil || now.UID != b.UID {
			return err == nil, false, lastingError(err)
		}
		if held := meta.FindStatusCondition(now.Status.Conditions, v1alpha1.ConditionStalled); held != nil && held.Status == metav1.ConditionTrue {
			// The operator may not have seen the last of them go yet.
			if users, _ := c.brokerUsers(ctx, name); len(users) > 0 {
				return false, true, fmt.Errorf("the ServiceBroker %s has come into use meanwhile: %s", name, held.Message)
			}
		}
		return false, false, nil
	})
	if ref := b.Spec.Credentials; err == nil && ref.Name == brokerSecretName(name) {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name}}
		if err := c.hub.Delete(ctx, secret); ctrlclient.IgnoreNotFound(err) != nil {
			return fmt.Errorf("the ServiceBroker is deleted, but not its Secret %s/%s: %w", ref.Namespace, ref.Name, err)
		}
	}
	return err
}

// someOf keeps a refusal short.
func someOf(names []string) string {
	const most = 10
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
