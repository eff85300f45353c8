package backing

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/service/access"
	"github.com/davit-io/davit/internal/service/osb"
	"github.com/davit-io/davit/internal/service/parameters"
	"github.com/davit-io/davit/internal/service/provider"
)

const (
	// serviceRequestLimit is for one request from here to a server, which may be one that only the operator can reach.
	serviceRequestLimit = 20 * time.Second
	// serviceCheckLimit is for all the checks before a write, which the operator repeats.
	serviceCheckLimit = 5 * time.Second
)

// errUnchecked means that the user lacks the rights or the way to a server, which the operator may have.
var errUnchecked = errors.New("that cannot be worked out from here")

func unchecked(err error) error { return fmt.Errorf("%w: %w", errUnchecked, err) }

// uncheckedIfForbidden leaves any other error as it is.
func uncheckedIfForbidden(err error) error {
	if apierrors.IsForbidden(err) {
		return unchecked(err)
	}
	return err
}

// serviceFinder looks for servers as the operator does, but with the user's rights.
func (c *Client) serviceFinder(ctx context.Context) (*access.Finder, error) {
	settings, err := access.Published(ctx, c.hub)
	settings.Timeout = serviceRequestLimit
	return access.NewFinder(c.hub, settings), err
}

// serverOf finds the server of an instance, to ask it nothing that changes anything.
func (c *Client) serverOf(ctx context.Context, finder *access.Finder, inst *services.ServiceInstance) (*access.Access, error) {
	if inst.Spec.Broker == "" {
		server, err := finder.For(ctx, inst)
		if err != nil && finder.ClusterID == "" {
			// The operator's settings are not known, and may name other namespaces.
			return nil, unchecked(err)
		}
		return server, uncheckedIfForbidden(err)
	}
	b, err := c.getBroker(ctx, inst.Spec.Broker)
	if err != nil {
		return nil, uncheckedIfForbidden(err)
	}
	return brokerServer(ctx, finder, b), nil
}

// brokerServer goes by the catalog in a broker's status, which takes no credentials. Only for one that is abridged is the broker asked.
func brokerServer(ctx context.Context, finder *access.Finder, b *v1alpha1.ServiceBroker) *access.Access {
	if b.Status.Abridged {
		if server, err := finder.Broker(ctx, b.Name); err == nil {
			if plans, err := server.Catalog(ctx); err == nil {
				b = b.DeepCopy()
				b.Status.Plans, b.Status.Abridged = plans, false
			}
		}
	}
	return &access.Access{Broker: b, Provider: osb.Offline(b.Name, finder.ClusterID, b.Status.Plans)}
}

// serverError takes what is secret out of a failure to work a request out, and tells whether the operator would fail alike.
func serverError(server *access.Access, secrets []json.RawMessage, err error) error {
	_, unanswered := errors.AsType[*provider.Error](err)
	_, unlisted := errors.AsType[provider.PlanError](err)
	err = parameters.Masker(append(secrets, server.Confidential)...).Error(err)
	switch b := server.Broker; {
	case unanswered:
		return unchecked(err)
	case !unlisted || b == nil:
		return err
	case SummarizeBroker(b).State != client.StateReady || b.Status.Abridged:
		return unchecked(fmt.Errorf("the ServiceBroker %s does not show its whole catalog: see `davit broker list`", b.Name))
	default:
		return fmt.Errorf("%w.\nIf the broker has only just added it, `davit broker add %s %s` reads its catalog again", err, b.Name, b.Spec.URL)
	}
}
