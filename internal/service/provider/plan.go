package provider

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// CatalogLife is how long a catalog is used before the next need of it reads it again.
const CatalogLife = 10 * time.Minute

// A Choice names a plan, or has only its ID.
type Choice struct{ Offering, Plan, DataCenter, ID string }

// A PlanError means that the catalog has no one plan for a Choice.
type PlanError string

func (e PlanError) Error() string { return string(e) }

// From picks the plan among those of a catalog.
func (c Choice) From(plans []Plan) (*Plan, error) {
	keep := func(wanted func(Plan) bool) bool {
		kept := slices.DeleteFunc(slices.Clone(plans), func(p Plan) bool { return !wanted(p) })
		if len(kept) > 0 {
			plans = kept
		}
		return len(kept) > 0
	}
	hasID := func(p Plan) bool { return p.ID == c.ID }
	switch {
	case c.Offering == "" && keep(hasID):
	case c.Offering == "":
		return nil, PlanError(fmt.Sprintf("the catalog has no plan with the id %q", c.ID))
	case !keep(func(p Plan) bool { return p.Offering == c.Offering }):
		return nil, c.NoOffering()
	case !keep(func(p Plan) bool { return p.Name == c.Plan }):
		return nil, c.NoPlan()
	case c.ID != "" && !keep(hasID):
		return nil, PlanError(fmt.Sprintf("servicePlanID %q is not the id of the plan %q of the offering %q, which is %s", c.ID, c.Plan, c.Offering, ids(plans)))
	case len(plans) > 1:
		return nil, PlanError(fmt.Sprintf("several plans of the offering %q are named %q: set servicePlanID to %s", c.Offering, c.Plan, ids(plans)))
	}
	return &plans[0], nil
}

const seeMarketplace = ": see `davit service marketplace`"

// NoOffering is the error for an offering that the catalog lacks.
func (c Choice) NoOffering() error {
	var where string
	if c.DataCenter != "" {
		where = fmt.Sprintf(" in the data centre %q", c.DataCenter)
	}
	return PlanError(fmt.Sprintf("the catalog has no offering %q%s%s", c.Offering, where, seeMarketplace))
}

// NoPlan is the error for a plan that the offering lacks.
func (c Choice) NoPlan() error {
	return PlanError(fmt.Sprintf("the offering %q has no plan %q%s", c.Offering, c.Plan, seeMarketplace))
}

func ids(plans []Plan) string {
	all := make([]string, len(plans))
	for i := range plans {
		all[i] = plans[i].ID
	}
	return strings.Join(all, " or ")
}

// Schemas are a plan's as both kinds of server send them.
type Schemas struct {
	Instance struct{ Create, Update schema } `json:"service_instance"`
	Binding  struct{ Create schema }         `json:"service_binding"`
}

type schema struct{ Parameters json.RawMessage }

func (s schema) json() *apiextensionsv1.JSON {
	if Present(s.Parameters) == nil {
		return nil
	}
	return &apiextensionsv1.JSON{Raw: s.Parameters}
}

// OfPlan gives them as a Plan has them.
func (s Schemas) OfPlan() v1alpha1.PlanSchemas {
	return v1alpha1.PlanSchemas{Create: s.Instance.Create.json(), Update: s.Instance.Update.json(), Bind: s.Binding.Create.json()}
}
