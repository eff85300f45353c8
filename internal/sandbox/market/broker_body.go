package market

import (
	"encoding/json"
	"net/http"
)

// A brokerBody has the fields of provision, update and bind.
type brokerBody struct {
	ServiceID    string           `json:"service_id"`
	PlanID       string           `json:"plan_id"`
	Organization string           `json:"organization_guid"`
	Space        string           `json:"space_guid"`
	Context      object           `json:"context"`
	Parameters   json.RawMessage  `json:"parameters"`
	Maintenance  *maintenanceInfo `json:"maintenance_info"`
	Predecessor  string           `json:"predecessor_binding_id"`
}

func brokerBodyOf(req *request) (body brokerBody, refused *reply) {
	if refused := req.decode(&body); refused != nil {
		return body, refused
	}
	switch {
	case body.ServiceID == "":
		return body, violation("service_id is missing")
	case body.PlanID == "" && req.Action != Update:
		return body, violation("plan_id is missing")
	case req.Action == Provision && (body.Organization == "" || body.Space == ""):
		return body, violation("organization_guid or space_guid is missing")
	case body.Maintenance != nil && body.Maintenance.Version == "":
		return body, violation("maintenance_info has no version")
	case body.Predecessor != "" && body.Context == nil && req.Action == Bind:
		return body, nil // a successor inherits it
	}
	switch context := body.context(); {
	case context["platform"] != "kubernetes" || context["namespace"] == "" || context["clusterid"] == "":
		return body, violation("context needs the platform kubernetes, a namespace and a clusterid")
	case req.Action != Bind && context["instance_name"] == "":
		return body, violation("context has no instance_name")
	}
	return body, nil
}

// context leaves out the values that are not strings, such as annotations.
func (b brokerBody) context() map[string]string {
	context := map[string]string{}
	for key, value := range b.Context {
		if text, ok := value.(string); ok {
			context[key] = text
		}
	}
	return context
}

func (b brokerBody) version() string {
	if b.Maintenance == nil {
		return ""
	}
	return b.Maintenance.Version
}

func (b brokerBody) checkVersion(p *plan) *reply {
	if b.Maintenance != nil && b.version() != p.Maintenance.Version {
		return refusal(http.StatusUnprocessableEntity, "MaintenanceInfoConflict", "the plan %s does not have the maintenance version %s", p.Name, b.version())
	}
	return nil
}
