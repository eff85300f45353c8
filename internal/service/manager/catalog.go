package manager

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/davit-io/davit/internal/service/provider"
)

const (
	offeringsPath = "/v1/service_offerings"
	plansPath     = "/v1/service_plans"
)

// A lenient is a field that Service Manager passes on from a broker unchecked. One of another shape counts as
// absent, or it would fail the whole page, and with it a plan that SAP's operator provisions.
type lenient[T any] struct{ value T }

func (l *lenient[T]) UnmarshalJSON(text []byte) error {
	var whole T
	if json.Unmarshal(text, &whole) == nil {
		l.value = whole
	}
	return nil
}

type offering struct {
	ID, Description string
	Name            string `json:"catalog_name"`
	DataCenter      string `json:"data_center"`
	Tags            lenient[[]string]
	Bindable        *bool
	Updateable      *bool `json:"plan_updateable"`
}

type plan struct {
	ID, Description string
	Name            string `json:"catalog_name"`
	OfferingID      string `json:"service_offering_id"`
	Free            bool
	Bindable        *bool
	Updateable      *bool `json:"plan_updateable"`
	Schemas         lenient[provider.Schemas]
}

func join(offerings []offering, plans []plan) (joined []provider.Plan) {
	for _, o := range offerings {
		for _, p := range plans {
			if p.OfferingID == o.ID {
				joined = append(joined, provider.Plan{
					Offering: o.Name, OfferingID: o.ID, Name: p.Name, ID: p.ID, Description: cmp.Or(p.Description, o.Description), DataCenter: o.DataCenter, Tags: o.Tags.value,
					Free: p.Free, Bindable: *cmp.Or(p.Bindable, o.Bindable, new(true)), Updateable: *cmp.Or(p.Updateable, o.Updateable, new(false)), Schemas: p.Schemas.value.OfPlan(),
				})
			}
		}
	}
	return joined
}

// Catalog implements Provider.
func (c *Client) Catalog(ctx context.Context) ([]provider.Plan, error) {
	offerings, err := list[offering](ctx, c, offeringsPath, where(), provider.Ref{})
	if err != nil {
		return nil, err
	}
	plans, err := list[plan](ctx, c, plansPath, where(), provider.Ref{})
	return join(offerings, plans), err
}

// Plan implements Provider. It asks only for that plan, as a subaccount's whole catalog is large.
func (c *Client) Plan(ctx context.Context, choice provider.Choice) (*provider.Plan, error) {
	found, err, _ := c.lookups.Do(fmt.Sprintf("%q", choice), func() (any, error) {
		if known, ok := c.plans.Get(choice); ok {
			return known, nil
		}
		lookUp := c.plansByName
		if choice.Offering == "" {
			lookUp = c.plansByID
		}
		plans, err := lookUp(ctx, choice)
		if err != nil {
			return nil, err
		}
		found, err := choice.From(plans)
		if err == nil {
			c.plans.Set(choice, found, provider.CatalogLife)
			c.plans.Set(provider.Choice{ID: found.ID}, found, provider.CatalogLife)
		}
		return found, err
	})
	if err != nil {
		return nil, err
	}
	return found.(*provider.Plan), nil
}

func (c *Client) plansByName(ctx context.Context, choice provider.Choice) ([]provider.Plan, error) {
	offerings, err := list[offering](ctx, c, offeringsPath, where(equals("catalog_name", choice.Offering), equals("data_center", choice.DataCenter)), provider.Ref{})
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, o := range offerings {
		if o.Name == choice.Offering {
			ids = append(ids, o.ID)
		}
	}
	if len(ids) == 0 {
		return nil, choice.NoOffering()
	}
	plans, err := list[plan](ctx, c, plansPath, where(equals("catalog_name", choice.Plan), among("service_offering_id", ids)), provider.Ref{})
	if err == nil && len(plans) == 0 {
		err = choice.NoPlan()
	}
	return join(offerings, plans), err
}

func (c *Client) plansByID(ctx context.Context, choice provider.Choice) ([]provider.Plan, error) {
	plans, err := list[plan](ctx, c, plansPath, where(equals("id", choice.ID)), provider.Ref{})
	i := slices.IndexFunc(plans, func(p plan) bool { return p.ID == choice.ID })
	if i < 0 {
		return nil, err
	}
	offerings, err := list[offering](ctx, c, offeringsPath, where(equals("id", plans[i].OfferingID)), provider.Ref{})
	return join(offerings, plans), err
}
