package backing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/service/access"
	"github.com/davit-io/davit/internal/service/parameters"
)

// An Offer is a plan that a namespace can have.
type Offer struct {
	// Broker is empty for Service Manager.
	Broker               string `json:"broker,omitempty"`
	v1alpha1.ServicePlan `json:",inline"`
}

// A MarketQuery narrows the marketplace of a namespace by those of its other fields that are set.
type MarketQuery struct {
	Namespace, Offering, Plan, Broker string
	// Credentials names Service Manager's Secret in the management namespace.
	Credentials string
}

// Marketplace lists the plans of Service Manager, if the namespace has credentials for it, and of the brokers that it may use.
// A catalog that cannot be read gives a warning, or an error if no other has anything.
func (c *Client) Marketplace(ctx context.Context, query MarketQuery) (offers []Offer, warnings []string, err error) {
	if err := client.CheckNamespace(query.Namespace); err != nil {
		return nil, nil, err
	}
	finder, err := c.serviceFinder(ctx)
	if err != nil {
		return nil, nil, err
	}
	offers = []Offer{}
	if query.Broker == "" {
		plans, err := managerCatalog(ctx, finder, query)
		if err != nil {
			warnings = append(warnings, "the catalog of Service Manager cannot be read from here: "+err.Error())
		}
		offers = appendOffers(offers, "", plans)
	}
	brokers, err := c.brokersFor(ctx, query)
	if err != nil && (query.Broker != "" || len(offers) == 0) {
		return nil, warnings, err
	} else if err != nil {
		warnings = append(warnings, err.Error())
	}
	for i := range brokers {
		b := brokerServer(ctx, finder, &brokers[i]).Broker
		if s := SummarizeBroker(b); s.State != client.StateReady {
			warnings = append(warnings, fmt.Sprintf("the catalog of broker %s is missing or out of date: %s", b.Name, cmp.Or(s.Message, "the operator has not read it yet")))
		} else if b.Status.Abridged {
			warnings = append(warnings, fmt.Sprintf("the catalog of broker %s is too large for its status, and is shown without parameters and perhaps without some plans", b.Name))
		}
		offers = appendOffers(offers, b.Name, b.Status.Plans)
	}
	if len(offers) == 0 && len(warnings) > 0 {
		return nil, nil, errors.New(strings.Join(warnings, "\n"))
	}
	slices.SortStableFunc(offers, func(a, b Offer) int {
		return cmp.Or(cmp.Compare(a.Offering, b.Offering), cmp.Compare(a.Broker, b.Broker), cmp.Compare(a.DataCenter, b.DataCenter))
	})
	offers, err = query.narrow(offers)
	return offers, warnings, err
}

func appendOffers(offers []Offer, broker string, plans []v1alpha1.ServicePlan) []Offer {
	for _, plan := range plans {
		offers = append(offers, Offer{Broker: broker, ServicePlan: plan})
	}
	return offers
}

// managerCatalog is empty for a namespace that has no Service Manager.
func managerCatalog(ctx context.Context, finder *access.Finder, query MarketQuery) ([]v1alpha1.ServicePlan, error) {
	server, err := finder.Manager(ctx, query.Namespace, query.Credentials)
	if access.IsMissing(err) && query.Credentials == "" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	plans, err := server.Catalog(ctx)
	if err != nil {
		return nil, parameters.Masker(server.Confidential).Error(err)
	}
	return plans, nil
}

func (c *Client) brokersFor(ctx context.Context, query MarketQuery) ([]v1alpha1.ServiceBroker, error) {
	if query.Broker == "" {
		all, err := c.ListBrokers(ctx)
		return slices.DeleteFunc(all, func(b v1alpha1.ServiceBroker) bool {
			return !b.Spec.Allows(query.Namespace) || b.DeletionTimestamp != nil
		}), err
	}
	b, err := c.getBroker(ctx, query.Broker)
	if err != nil {
		return nil, err
	}
	if !b.Spec.Allows(query.Namespace) {
		return nil, fmt.Errorf("the namespace %s may not use ServiceBroker %s, which is for %s", query.Namespace, b.Name, someOf(b.Spec.Namespaces))
	}
	return []v1alpha1.ServiceBroker{*b}, nil
}

func (q MarketQuery) narrow(offers []Offer) ([]Offer, error) {
	if q.Offering == "" {
		return offers, nil
	}
	if offers = slices.DeleteFunc(offers, func(o Offer) bool { return o.Offering != q.Offering }); len(offers) == 0 {
		return nil, fmt.Errorf("there is no offering %.80q for the namespace %s: see `davit service marketplace`", q.Offering, q.Namespace)
	}
	if offers = slices.DeleteFunc(offers, func(o Offer) bool { return q.Plan != "" && o.Name != q.Plan }); len(offers) == 0 {
		return nil, fmt.Errorf("the offering %s has no plan %.80q: see `davit service marketplace %[1]s`", q.Offering, q.Plan)
	}
	return offers, nil
}
