package market

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
)

// managerBody is what provision, update and bind share. Ready and Usable are accepted and ignored.
type managerBody struct {
	Name       string          `json:"name"`
	Parameters json.RawMessage `json:"parameters"`
	Ready      bool            `json:"ready"`
	Usable     bool            `json:"usable"`
}

func checkIdentity(name string, labels map[string][]string) *reply {
	if name == "" {
		return violation("name is missing")
	}
	for _, key := range []string{"_clusterid", "_namespace", "_k8sname"} {
		if len(labels[key]) != 1 || labels[key][0] == "" {
			return violation("the label %s needs one value", key)
		}
	}
	return nil
}

func (m *Manager) provision(req *request) *reply {
	var body struct {
		managerBody
		PlanID string              `json:"service_plan_id"`
		Labels map[string][]string `json:"labels"`
	}
	if refused := req.decodeStrictly(&body); refused != nil {
		return refused
	}
	if refused := checkIdentity(body.Name, body.Labels); refused != nil {
		return refused
	}
	r := Resource{Name: body.Name, PlanID: body.PlanID, Parameters: body.Parameters, Labels: body.Labels, Account: req.account}
	switch {
	case body.PlanID == "":
		return violation("service_plan_id is missing")
	case m.catalog.plan(body.PlanID) == nil:
		return declined("there is no plan %s", body.PlanID)
	}
	return m.create(req, r)
}

func (m *Manager) bind(req *request) *reply {
	var body struct {
		managerBody
		InstanceID string              `json:"service_instance_id"`
		Labels     map[string][]string `json:"labels"`
	}
	if refused := req.decodeStrictly(&body); refused != nil {
		return refused
	}
	if refused := checkIdentity(body.Name, body.Labels); refused != nil {
		return refused
	}
	if body.InstanceID == "" {
		return violation("service_instance_id is missing")
	}
	instance, refused := m.idle(req, body.InstanceID, false)
	if refused != nil {
		return refused
	}
	if p := m.catalog.plan(instance.PlanID); p != nil && !p.bindable() {
		return declined("the plan %s is not bindable", p.Name)
	}
	if !instance.Ready {
		return declined("the instance %s is not ready", instance.ID)
	}
	return m.create(req, Resource{Name: body.Name, InstanceID: instance.ID, Parameters: body.Parameters, Labels: body.Labels, Account: req.account})
}

func (m *Manager) create(req *request, r Resource) *reply {
	if refused := m.checkName(r, r.Name); refused != nil {
		return refused
	}
	return m.run(req, m.register(r), nil)
}

// register adds what Service Manager derives from a resource's plan, labels and subaccount.
func (m *Manager) register(r Resource) *record {
	r.ID = cmp.Or(r.ID, newID())
	if instance := m.byID[r.InstanceID]; instance != nil {
		r.PlanID = cmp.Or(r.PlanID, instance.PlanID)
	}
	if p := m.catalog.plan(r.PlanID); p != nil {
		r.OfferingID = p.offering.ID
	}
	if r.Labels == nil {
		r.Labels = map[string][]string{}
	}
	if r.Context == nil {
		r.Context = map[string]string{}
	}
	r.Labels["subaccount_id"] = []string{r.Account}
	for key, label := range map[string]string{"clusterid": "_clusterid", "namespace": "_namespace", "subaccount_id": "subaccount_id"} {
		if values := r.Labels[label]; len(values) > 0 {
			r.Context[key] = cmp.Or(r.Context[key], values[0])
		}
	}
	return m.add(r)
}

func (m *Manager) update(req *request) *reply {
	if req.Action == Share {
		return m.share(req)
	}
	var body struct {
		managerBody
		PlanID string `json:"service_plan_id"`
	}
	if refused := req.decodeStrictly(&body); refused != nil {
		return refused
	}
	rec, refused := m.idle(req, req.ID, false)
	if refused != nil {
		return refused
	}
	name, planID := cmp.Or(body.Name, rec.Name), cmp.Or(body.PlanID, rec.PlanID)
	if refused := m.checkName(rec.Resource, name); refused != nil && name != rec.Name {
		return refused
	}
	switch from, to := m.catalog.plan(rec.PlanID), m.catalog.plan(planID); {
	case !rec.Ready:
		return declined("the instance %s is not ready", rec.ID)
	case planID == rec.PlanID:
	case to == nil || to.offering.ID != rec.OfferingID:
		return declined("the instance's offering has no plan %s", planID)
	case from != nil && !from.updateable():
		return declined("the plan %s cannot be changed", from.Name)
	}
	return m.run(req, rec, func() {
		rec.Name, rec.PlanID = name, planID
		if body.Parameters != nil {
			rec.Parameters = body.Parameters
		}
	})
}

func (m *Manager) share(req *request) *reply {
	var body struct {
		Shared *bool `json:"shared"`
	}
	if req.decodeStrictly(&body) != nil || body.Shared == nil {
		return violation("shared must be true or false, and alone in its request")
	}
	rec, refused := m.idle(req, req.ID, false)
	if refused != nil {
		return refused
	}
	if p := m.catalog.plan(rec.PlanID); *body.Shared && (p == nil || !p.shareable()) {
		return declined("the plan %s does not support instance sharing", rec.PlanID)
	}
	rec.Shared = *body.Shared
	return respond(http.StatusOK, m.view(rec, true))
}

type labelChange struct {
	Op     string   `json:"op"`
	Key    string   `json:"key"`
	Values []string `json:"values"`
}

func checkChanges(changes []labelChange) *reply {
	ops := map[string]string{}
	for _, c := range changes {
		switch {
		case c.Key == "" || c.Op != "remove" && (c.Op != "add" || len(c.Values) == 0):
			return violation("a label change must remove a key, or add one with values")
		case cmp.Or(ops[c.Key], c.Op) != c.Op:
			return violation("one request cannot both remove and add the label %s", c.Key)
		}
		ops[c.Key] = c.Op
	}
	return nil
}

func (m *Manager) rename(req *request) *reply {
	var body struct {
		Name   string        `json:"name"`
		Labels []labelChange `json:"labels"`
	}
	if refused := req.decodeStrictly(&body); refused != nil {
		return refused
	}
	if refused := checkChanges(body.Labels); refused != nil {
		return refused
	}
	rec, refused := m.idle(req, req.ID, true)
	if refused != nil {
		return refused
	}
	name := cmp.Or(body.Name, rec.Name)
	if refused := m.checkName(rec.Resource, name); refused != nil && name != rec.Name {
		return refused
	}
	rec.Name = name
	for _, c := range body.Labels {
		if c.Op == "remove" {
			delete(rec.Labels, c.Key)
			continue
		}
		// Adding keeps the old values, which is why a rename takes two steps.
		for _, value := range c.Values {
			if !slices.Contains(rec.Labels[c.Key], value) {
				rec.Labels[c.Key] = append(rec.Labels[c.Key], value)
			}
		}
	}
	return respond(http.StatusOK, m.view(rec, true))
}

func (m *Manager) delete(req *request) *reply {
	rec, refused := m.idle(req, req.ID, req.binding)
	if refused != nil {
		return refused
	}
	if n := len(m.bindingsOf(rec)); n > 0 {
		return declined("the instance %s still has %d binding(s)", rec.ID, n)
	}
	return m.run(req, rec, nil)
}

// idle returns a record that can take an operation.
func (m *Manager) idle(req *request, id string, binding bool) (*record, *reply) {
	switch rec := m.own(req, id, binding); {
	case !rec.exists():
		return nil, notFound(kindOf(binding), id)
	case rec.busy():
		return nil, refusal(http.StatusUnprocessableEntity, "ConcurrentOperationInProgress", "another operation on the %s %s is in progress", kindOf(binding), id)
	default:
		return rec, nil
	}
}

// checkName keeps an instance's name unique in its subaccount, and a binding's on its instance.
func (m *Manager) checkName(r Resource, name string) *reply {
	if len(m.where(func(o *record) bool { return o.Account == r.Account && o.InstanceID == r.InstanceID && o.Name == name })) > 0 {
		return refusal(http.StatusConflict, "Conflict", "the %s name %q is taken", kindOf(r.InstanceID != ""), name)
	}
	return nil
}

func (m *Manager) run(req *request, rec *record, change func()) *reply {
	async := m.delay > 0
	if req.Query.Has("async") {
		async = req.Query.Get("async") == "true"
	}
	switch op := m.begin(rec, &operation{id: newID(), action: req.Action, async: async, change: change}); {
	case async:
		return respond(http.StatusAccepted, object{}).withHeader("Location", rec.collection()+"/"+rec.ID+"/operations/"+op.id)
	case req.Action.creates():
		return respond(http.StatusCreated, m.view(rec, true))
	case req.Action.deletes():
		return respond(http.StatusOK, object{})
	default:
		return respond(http.StatusOK, m.view(rec, true))
	}
}
