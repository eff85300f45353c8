package osb

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/davit-io/davit/internal/service/provider"
)

// missLife is the age from which a catalog is read again for a plan that it lacks.
const missLife = 5 * time.Second

type maintenance struct {
	Version string `json:"version"`
}

type catalog struct {
	Services *[]struct {
		ID, Name, Description string
		Tags                  []string
		Bindable              bool
		Updateable            bool `json:"plan_updateable"`
		Rotatable             bool `json:"binding_rotatable"`
		InstancesRetrievable  bool `json:"instances_retrievable"`
		BindingsRetrievable   bool `json:"bindings_retrievable"`
		ContextUpdates        bool `json:"allow_context_updates"`
		Plans                 []struct {
			ID, Name, Description string
			Free, Bindable        *bool
			Updateable            *bool       `json:"plan_updateable"`
			Rotatable             *bool       `json:"binding_rotatable"`
			PollingSeconds        int64       `json:"maximum_polling_duration"`
			Maintenance           maintenance `json:"maintenance_info"`
			Schemas               provider.Schemas
		}
	}
}

func (c catalog) plans() (plans []provider.Plan, err error) {
	for _, o := range *c.Services {
		for _, p := range o.Plans {
			if o.ID == "" || o.Name == "" || p.ID == "" || p.Name == "" {
				return nil, fmt.Errorf("the offering %.80q, or its plan %.80q, lacks an id or a name", cmp.Or(o.Name, o.ID), cmp.Or(p.Name, p.ID))
			}
			plans = append(plans, provider.Plan{
				Offering: o.Name, OfferingID: o.ID, Name: p.Name, ID: p.ID, Description: cmp.Or(p.Description, o.Description), Tags: o.Tags,
				Free: *cmp.Or(p.Free, new(true)), Bindable: *cmp.Or(p.Bindable, &o.Bindable),
				Updateable: *cmp.Or(p.Updateable, &o.Updateable), Rotatable: *cmp.Or(p.Rotatable, &o.Rotatable),
				InstancesRetrievable: o.InstancesRetrievable, BindingsRetrievable: o.BindingsRetrievable, ContextUpdates: o.ContextUpdates,
				MaximumPollingSeconds: p.PollingSeconds, MaintenanceVersion: p.Maintenance.Version, Schemas: p.Schemas.OfPlan(),
			})
		}
	}
	return plans, nil
}

// Catalog implements Provider. It always asks the broker.
func (c *Client) Catalog(ctx context.Context) ([]provider.Plan, error) { return c.catalog(ctx, 0) }

// catalog returns one that is younger than age.
func (c *Client) catalog(ctx context.Context, age time.Duration) ([]provider.Plan, error) {
	c.reading.Lock()
	if c.offline || time.Since(c.read) < age {
		defer c.reading.Unlock()
		return c.plans, nil
	}
	reply, err := c.do(ctx, provider.NewRequest(http.MethodGet, "/v2/catalog", nil, nil), provider.Ref{})
	var body catalog
	if err == nil && reply.Status == http.StatusOK && reply.Object(&body) && body.Services != nil {
		defer c.reading.Unlock()
		plans, err := body.plans()
		if err != nil {
			return nil, fmt.Errorf("the catalog of %s cannot be used: %w", c.Server, err)
		}
		c.plans, c.read = plans, time.Now()
		return plans, nil
	}
	c.reading.Unlock()
	var failure provider.Error
	switch {
	case err != nil:
		failure = provider.ErrorOf(err)
	case reply.Status == http.StatusOK:
		failure = *provider.Answered(c.Server, reply.Status, "what it sent is no catalog")
	default:
		failure = *c.failure(reply)
	}
	// The request that needed the catalog has not been sent.
	failure.Doubtful = false
	return nil, &failure
}

func (c *Client) forgetCatalog() {
	c.reading.Lock()
	defer c.reading.Unlock()
	c.read = time.Time{}
}

// Plan implements Provider.
func (c *Client) Plan(ctx context.Context, choice provider.Choice) (plan *provider.Plan, err error) {
	for _, age := range []time.Duration{provider.CatalogLife, missLife} {
		var plans []provider.Plan
		if plans, err = c.catalog(ctx, age); err != nil {
			return nil, err
		}
		if plan, err = choice.From(plans); err == nil {
			break
		}
	}
	return plan, err
}

// planOf says what a resource's plan allows. One that has left the catalog allows what another of its offering does, if there is any.
func (c *Client) planOf(ctx context.Context, offeringID, planID string) (plan provider.Plan, listed bool, err error) {
	plans, err := c.catalog(ctx, provider.CatalogLife)
	for _, p := range plans {
		if p.ID == planID && p.OfferingID == offeringID {
			return p, true, nil
		}
		if p.OfferingID == offeringID {
			plan = p
		}
	}
	return plan, false, err
}
