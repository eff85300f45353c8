// Package backing submits, previews and follows changes of backing services, their bindings and their brokers.
package backing

import (
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/kube"
)

const howToEnableServices = "start the operator with `davit serve --enable services`, or try it with `davit sandbox up --enable services`"

var errNoServices = errors.New("this cluster serves no backing services: " + howToEnableServices)

// A Client works on the services and brokers of one hub, with its user's own rights.
type Client struct {
	core *client.Client
	hub  ctrlclient.WithWatch
}

// On uses a client's connection to the hub.
func On(c *client.Client) *Client { return &Client{core: c, hub: c.Hub()} }

// serviceError words the failure of a request to the hub. It is nil if err is.
func serviceError(doing string, err error) error {
	switch {
	case err == nil:
		return nil
	case kube.IsNotServed(err):
		return errNoServices
	case kube.HasUnknownField(err):
		return errors.New("this cluster has the CRDs of SAP's operator, which lack davit's fields: " + howToEnableServices)
	case apierrors.IsForbidden(err) && strings.Contains(err.Error(), "denied request: "):
		_, why, _ := strings.Cut(err.Error(), "denied request: ")
		return fmt.Errorf("%s: %s", doing, why)
	}
	return fmt.Errorf("%s: %w", doing, err)
}

// checkServiceOperator fails unless an operator runs, and one has had the module.
func (c *Client) checkServiceOperator(ctx context.Context, namespace string) error {
	if err := c.hub.List(ctx, &services.ServiceInstanceList{}, ctrlclient.InNamespace(namespace), ctrlclient.Limit(1)); kube.IsNotServed(err) {
		return errNoServices
	}
	return c.core.CheckOperator(ctx)
}

// List reads the instances and then the bindings of a namespace, or of all if it is empty.
func (c *Client) List(ctx context.Context, namespace string) ([]Summary, error) {
	if namespace != "" {
		if err := client.CheckNamespace(namespace); err != nil {
			return nil, err
		}
	}
	var (
		instances services.ServiceInstanceList
		bindings  services.ServiceBindingList
	)
	for _, list := range []ctrlclient.ObjectList{&instances, &bindings} {
		if err := c.hub.List(ctx, list, ctrlclient.InNamespace(namespace)); err != nil {
			return nil, serviceError("listing the services", err)
		}
	}
	all := []Summary{}
	for i := range instances.Items {
		all = append(all, Summarize(&instances.Items[i]))
	}
	for i := range bindings.Items {
		all = append(all, Summarize(&bindings.Items[i]))
	}
	return all, nil
}

// findService is nil if there is no such object.
func (c *Client) findService(ctx context.Context, kind string, key client.Key) (services.Object, error) {
	if len(validation.IsDNS1123Subdomain(key.Name)) > 0 {
		return nil, fmt.Errorf("%.80q is no valid name of a %s: use lower-case letters, digits, '-' and '.', with a letter or digit at each end", key.Name, kind)
	}
	if err := client.CheckNamespace(key.Namespace); err != nil {
		return nil, err
	}
	var object services.Object = &services.ServiceInstance{}
	if kind == services.BindingKind {
		object = &services.ServiceBinding{}
	}
	switch err := c.hub.Get(ctx, key, object); {
	case apierrors.IsNotFound(err) && !kube.IsNotServed(err):
		return nil, nil
	case err != nil:
		return nil, serviceError(fmt.Sprintf("reading %s %s", kind, key), err)
	}
	return object, nil
}

// instanceOf is an instance itself, or that of a binding, which is nil if there is none.
func (c *Client) instanceOf(ctx context.Context, object services.Object) (inst *services.ServiceInstance, err error) {
	if b, isBinding := object.(*services.ServiceBinding); isBinding {
		object, err = c.findService(ctx, services.InstanceKind, b.InstanceKey())
	}
	inst, _ = object.(*services.ServiceInstance)
	return inst, err
}
