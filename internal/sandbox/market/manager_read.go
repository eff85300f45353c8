package market

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// own returns a record of the caller's subaccount, even one that no longer exists.
func (m *Manager) own(req *request, id string, binding bool) *record {
	if rec := m.byID[id]; rec != nil && rec.Account == req.account && rec.isBinding() == binding {
		return rec
	}
	return nil
}

func (m *Manager) read(req *request) *reply {
	rec := m.own(req, req.ID, req.binding)
	if !rec.exists() {
		return notFound(kindOf(req.binding), req.ID)
	}
	return respond(http.StatusOK, m.view(rec, true))
}

func (m *Manager) list(req *request) *reply {
	attach := req.Query.Get("attach_last_operations") == "true"
	var items []item
	for _, rec := range m.where(func(rec *record) bool { return rec.Account == req.account && rec.isBinding() == req.binding }) {
		items = append(items, item{serial: rec.serial, field: rec.field, labels: rec.Labels, render: func() object { return m.view(rec, attach) }})
	}
	if req.binding {
		return m.page(req, []string{"id", "name", "ready", "created_at", "context/", "service_instance_id"}, items)
	}
	return m.page(req, []string{"id", "name", "ready", "created_at", "context/", "service_plan_id", "usable", "shared"}, items)
}

func (r *record) field(key string) []string {
	switch key {
	case "id":
		return []string{r.ID}
	case "name":
		return []string{r.Name}
	case "service_instance_id":
		return []string{r.InstanceID}
	case "service_plan_id":
		return []string{r.PlanID}
	case "ready", "usable":
		return []string{strconv.FormatBool(r.Ready)}
	case "shared":
		return []string{strconv.FormatBool(r.Shared)}
	case "created_at":
		return []string{timestamp(r.created)}
	}
	if value, ok := r.Context[strings.TrimPrefix(key, "context/")]; ok {
		return []string{value}
	}
	return nil
}

func (m *Manager) poll(req *request) *reply {
	if rec := m.own(req, req.ID, req.binding); rec != nil && !rec.removed {
		if op := rec.operation(req.ids[1]); op != nil && !op.forgotten {
			return respond(http.StatusOK, m.operationView(op))
		}
	}
	return notFound("operation", req.ids[1])
}

func (m *Manager) view(rec *record, withOperation bool) object {
	view := object{"id": rec.ID, "name": rec.Name, "labels": rec.Labels, "context": rec.Context, "ready": rec.Ready, "created_at": timestamp(rec.created)}
	if rec.isBinding() {
		view["service_instance_id"] = rec.InstanceID
	} else {
		view["service_plan_id"], view["usable"], view["shared"] = rec.PlanID, rec.Ready, rec.Shared
	}
	if rec.isBinding() && rec.Ready {
		view["credentials"] = rec.Credentials
	}
	if op := rec.last(); op != nil && withOperation {
		view["last_operation"] = m.operationView(op)
	}
	return view
}

func (m *Manager) operationView(op *operation) object {
	view := object{
		"id": op.id, "type": "update", "state": op.state, "resource_id": op.target.ID, "resource_type": op.target.collection(),
		"created_at": timestamp(op.began), "updated_at": timestamp(op.updated),
	}
	switch {
	case op.action.creates():
		view["type"] = "create"
	case op.action.deletes():
		view["type"] = "delete"
	}
	switch {
	case op.runs():
		view["description"] = m.describe(op)
	case op.failure != "":
		view["errors"] = object{"error": "BrokerError", "description": op.failure}
	}
	return view
}

func (r *record) collection() string { return "/v1/service_" + kindOf(r.isBinding()) + "s" }

// timestamp has a fixed width, so that its order as text is that in time.
func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }
