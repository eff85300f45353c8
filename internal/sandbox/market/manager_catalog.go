package market

import (
	"fmt"
	"net/http"
)

func (m *Manager) listOfferings(req *request) *reply {
	var views []object
	for _, o := range m.catalog {
		dataCenter, _ := o.Metadata["dataCenter"].(string)
		views = append(views, object{
			"id": o.ID, "catalog_id": o.ID, "name": o.Name, "catalog_name": o.Name, "description": o.Description, "ready": true,
			"data_center": dataCenter, "tags": o.Tags, "metadata": o.Metadata, "bindable": o.Bindable, "plan_updateable": o.PlanUpdateable,
		})
	}
	return m.serveCatalog(req, "offering", views, "data_center")
}

func (m *Manager) listPlans(req *request) *reply {
	var views []object
	for _, p := range m.catalog.plans() {
		view := object{
			"id": p.ID, "catalog_id": p.ID, "name": p.Name, "catalog_name": p.Name, "description": p.Description, "ready": true,
			"service_offering_id": p.offering.ID, "metadata": p.Metadata, "bindable": p.bindable(), "plan_updateable": p.updateable(),
		}
		if p.Schemas != nil {
			view["schemas"] = p.Schemas
		}
		views = append(views, view)
	}
	return m.serveCatalog(req, "plan", views, "service_offering_id")
}

// serveCatalog answers with a page, or with the one view that the path names.
func (m *Manager) serveCatalog(req *request, kind string, views []object, ownField string) *reply {
	items := make([]item, len(views))
	for i, view := range views {
		if req.ID != "" && view["id"] == req.ID {
			return respond(http.StatusOK, view)
		}
		items[i] = item{serial: i + 1, field: func(key string) []string { return []string{fmt.Sprint(view[key])} }, render: func() object { return view }}
	}
	if req.ID != "" {
		return notFound(kind, req.ID)
	}
	return m.page(req, []string{"id", "catalog_id", "name", "catalog_name", "ready", "bindable", "plan_updateable", ownField}, items)
}
