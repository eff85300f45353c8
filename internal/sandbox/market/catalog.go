package market

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
)

// DefaultCatalog has the offerings postgres, which can do everything, and queue, which can do little.
//
//go:embed catalog.json
var DefaultCatalog []byte

type offering struct {
	ID                   string   `json:"id"`
	Name                 string   `json:"name"`
	Description          string   `json:"description"`
	Tags                 []string `json:"tags"`
	Bindable             bool     `json:"bindable"`
	PlanUpdateable       bool     `json:"plan_updateable"`
	InstancesRetrievable bool     `json:"instances_retrievable"`
	BindingsRetrievable  bool     `json:"bindings_retrievable"`
	AllowContextUpdates  bool     `json:"allow_context_updates"`
	Metadata             object   `json:"metadata"`
	Plans                []*plan  `json:"plans"`
}

type plan struct {
	ID               string          `json:"id"`
	Name             string          `json:"name"`
	Description      string          `json:"description"`
	Bindable         *bool           `json:"bindable"`
	PlanUpdateable   *bool           `json:"plan_updateable"`
	BindingRotatable bool            `json:"binding_rotatable"`
	Maintenance      maintenanceInfo `json:"maintenance_info"`
	Metadata         object          `json:"metadata"`
	Schemas          json.RawMessage `json:"schemas"`

	offering *offering
}

type maintenanceInfo struct {
	Version string `json:"version"`
}

func (p *plan) bindable() bool   { return overridden(p.offering.Bindable, p.Bindable) }
func (p *plan) updateable() bool { return overridden(p.offering.PlanUpdateable, p.PlanUpdateable) }
func (p *plan) shareable() bool  { return p.Metadata["supportsInstanceSharing"] == true }

func overridden(value bool, by *bool) bool {
	if by != nil {
		return *by
	}
	return value
}

type catalog []*offering

func parseCatalog(data []byte) (catalog, error) {
	var parsed struct {
		Services catalog `json:"services"`
	}
	if err := json.Unmarshal(data, &parsed); err != nil {
		return nil, fmt.Errorf("read the catalog: %w", err)
	}
	for i, o := range parsed.Services {
		if o == nil || slices.Contains(o.Plans, nil) {
			return nil, fmt.Errorf("read the catalog: offering %d is null, or has a plan that is", i+1)
		}
		for _, p := range o.Plans {
			p.offering = o
		}
	}
	return parsed.Services, nil
}

func (c catalog) plans() (plans []*plan) {
	for _, o := range c {
		plans = append(plans, o.Plans...)
	}
	return plans
}

func (c catalog) plan(id string) *plan {
	for _, p := range c.plans() {
		if p.ID == id {
			return p
		}
	}
	return nil
}

// btpOfferings stand in for the ones that SAP's published manifests name, so that those apply.
func btpOfferings() (c catalog) {
	for _, names := range [][]string{
		{"xsuaa", "application", "reference-instance"},
		{"cloud-logging", "dev"},
		{"connectivity", "connectivity_proxy"},
		{"destination", "lite"},
		{"enterprise-messaging", "default"},
		{"postgresql-db", "free"},
		{"s4-hana-cloud", "api-access"},
		{"service-manager", "subaccount-audit"},
	} {
		o := &offering{ID: names[0] + "-id", Name: names[0], Description: "A simulated offering", Tags: names[:1], Bindable: true}
		for _, name := range names[1:] {
			o.Plans = append(o.Plans, &plan{
				ID: o.Name + "-" + name + "-id", Name: name, Description: "A simulated plan", offering: o,
				Metadata: object{"supportsInstanceSharing": name == "application"},
			})
		}
		c = append(c, o)
	}
	return c
}
