package market

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
)

// find returns the record that a path leads to, even one that no longer exists.
func (b *Broker) find(req *request) *record {
	if rec := b.byID[req.ID]; rec != nil && rec.isBinding() == req.binding && (!req.binding || rec.InstanceID == req.ids[0]) {
		return rec
	}
	return nil
}

func concurrencyError(rec *record) *reply {
	return refusal(http.StatusUnprocessableEntity, "ConcurrencyError", "another operation on the %s %s is in progress", kindOf(rec.isBinding()), rec.ID)
}

func notReady(rec *record) *reply {
	return refusal(http.StatusUnprocessableEntity, "NotReady", "the instance %s was never provisioned", rec.ID)
}

// checkPlan lets through a plan that has left the catalog only if an instance has it already.
func (b *Broker) checkPlan(offeringID, planID string, kept bool) *reply {
	switch p := b.plans[planID]; {
	case p == nil || p.offering.ID != offeringID:
		return violation("the offering %s never had a plan %s", offeringID, planID)
	case !kept && b.catalog.plan(planID) == nil:
		return declined("the plan %s is no longer offered", p.Name)
	}
	return nil
}

// repeated answers a PUT of an id that is not new, and is nil for one that is.
func (b *Broker) repeated(req *request) *reply {
	rec := b.byID[req.ID]
	switch {
	case b.disowned[req.ID] || rec != nil && rec.deleted:
		return violation("the id %s is used again after its deletion", req.ID)
	case !rec.exists():
		return nil
	case b.find(req) == nil:
		return violation("the id %s belongs to another resource", req.ID).withStatus(http.StatusConflict)
	}
	switch creation := rec.operations[0]; {
	case creation.fingerprint != req.fingerprint():
		return refusal(http.StatusConflict, "Conflict", "the %s %s exists with other attributes", kindOf(req.binding), rec.ID)
	case rec.busy() && !creation.runs():
		return concurrencyError(rec)
	case creation.state != succeeded:
		return accepted(creation) // if it has failed, a poll says so
	}
	return respond(http.StatusOK, b.view(rec))
}

func (b *Broker) provision(req *request) *reply {
	body, refused := brokerBodyOf(req)
	if refused != nil {
		return refused
	}
	if answer := cmp.Or(b.repeated(req), b.checkPlan(body.ServiceID, body.PlanID, false)); answer != nil {
		return answer
	}
	if refused := body.checkVersion(b.plans[body.PlanID]); refused != nil {
		return refused
	}
	context := body.context()
	return b.run(req, b.add(Resource{
		ID: req.ID, Name: context["instance_name"], OfferingID: body.ServiceID, PlanID: body.PlanID,
		Maintenance: body.version(), Context: context, Parameters: body.Parameters,
	}), new(operation))
}

func (b *Broker) update(req *request) *reply {
	body, refused := brokerBodyOf(req)
	rec := b.find(req)
	switch {
	case refused != nil:
		return refused
	case !rec.exists():
		return notFound("instance", req.ID)
	case body.ServiceID != rec.OfferingID:
		return violation("service_id is not the instance's, %s", rec.OfferingID)
	case rec.busy() && rec.last().fingerprint == req.fingerprint():
		return accepted(rec.last())
	case rec.busy():
		return concurrencyError(rec)
	case !rec.Ready:
		return notReady(rec)
	}
	planID, context := cmp.Or(body.PlanID, rec.PlanID), body.context()
	if refused := b.checkChange(rec, body, planID); refused != nil {
		return refused
	}
	op := &operation{change: func() {
		rec.Name, rec.PlanID, rec.Context, rec.Maintenance = context["instance_name"], planID, context, cmp.Or(body.version(), rec.Maintenance)
		if body.Parameters != nil {
			rec.Parameters = body.Parameters
		}
	}}
	if planID != rec.PlanID {
		op.newPlan = planID
	}
	return b.run(req, rec, op)
}

func (b *Broker) checkChange(rec *record, body brokerBody, planID string) *reply {
	samePlan := planID == rec.PlanID
	if refused := b.checkPlan(rec.OfferingID, planID, samePlan); refused != nil {
		return refused
	}
	// A plan change that is sent again after its answer was lost names the plan, and has no new context.
	contextAlone := samePlan && body.Parameters == nil && body.Maintenance == nil && (body.PlanID == "" || !maps.Equal(body.context(), rec.Context))
	switch current := b.plans[rec.PlanID]; {
	case !samePlan && !current.updateable():
		return violation("the plan %s is not plan_updateable", current.Name).withStatus(http.StatusUnprocessableEntity)
	case contextAlone && !current.offering.AllowContextUpdates:
		return violation("the offering %s lacks allow_context_updates", current.offering.Name).withStatus(http.StatusUnprocessableEntity)
	}
	return body.checkVersion(b.plans[planID])
}

func (b *Broker) bind(req *request) *reply {
	body, refused := brokerBodyOf(req)
	if refused != nil {
		return refused
	}
	if answer := cmp.Or(b.repeated(req), b.checkPlan(body.ServiceID, body.PlanID, true)); answer != nil {
		return answer
	}
	instance := b.byID[req.ids[0]]
	switch {
	case !instance.exists() || instance.isBinding():
		return notFound("instance", req.ids[0])
	case body.ServiceID != instance.OfferingID:
		return violation("service_id is not the instance's, %s", instance.OfferingID)
	case !b.plans[instance.PlanID].bindable():
		return violation("the plan %s is not bindable", b.plans[instance.PlanID].Name)
	case instance.busy():
		return concurrencyError(instance)
	case !instance.Ready:
		return notReady(instance)
	}
	r := Resource{ID: req.ID, InstanceID: instance.ID, OfferingID: body.ServiceID, PlanID: body.PlanID, Context: body.context(), Parameters: body.Parameters}
	if body.Predecessor != "" {
		if refused := b.inherit(req, &r, body.Predecessor); refused != nil {
			return refused
		}
	}
	rec := b.add(r)
	rec.renewal = b.renewal
	return b.run(req, rec, new(operation))
}

// inherit makes r the successor of a binding.
func (b *Broker) inherit(req *request, r *Resource, predecessor string) *reply {
	switch p, old := b.plans[b.byID[r.InstanceID].PlanID], b.byID[predecessor]; {
	case !p.BindingRotatable:
		return violation("the plan %s is not binding_rotatable", p.Name)
	case old == nil || old.InstanceID != r.InstanceID:
		return violation("the predecessor %s was never a binding of this instance", predecessor)
	case !old.exists() || !old.Ready:
		return declined("the predecessor %s does not exist", predecessor)
	case old.renewal > 0 && req.At.After(old.expiry()):
		return declined("the predecessor %s has expired", predecessor)
	default:
		r.Predecessor = predecessor
		if r.Parameters == nil {
			r.Parameters = old.Parameters
		}
		if len(r.Context) == 0 {
			r.Context = old.Context
		}
		return nil
	}
}

func (b *Broker) delete(req *request) *reply {
	switch rec := b.find(req); {
	case req.Query.Get("service_id") == "" || req.Query.Get("plan_id") == "":
		return violation("service_id or plan_id is missing from the query")
	case rec == nil && b.byID[req.ID].exists():
		return violation("the id %s belongs to another resource", req.ID)
	case !rec.exists():
		b.disowned[req.ID] = true
		return respond(http.StatusGone, object{})
	case req.Query.Get("service_id") != rec.OfferingID:
		return violation("service_id is not the %s's, %s", kindOf(req.binding), rec.OfferingID)
	case rec.busy() && rec.last().action.deletes():
		return accepted(rec.last())
	case rec.busy():
		return concurrencyError(rec)
	case len(b.bindingsOf(rec)) > 0:
		return violation("the instance still has bindings")
	default:
		return b.run(req, rec, new(operation))
	}
}

func (b *Broker) run(req *request, rec *record, op *operation) *reply {
	// The id comes back changed unless it is percent-encoded.
	op.id = fmt.Sprintf("%s a+b&c=100%%/%s", req.Action, newID())
	op.action, op.async, op.fingerprint = req.Action, b.delay > 0, req.fingerprint()
	switch b.begin(rec, op); {
	case op.async:
		return accepted(op)
	case req.Action.creates():
		return respond(http.StatusCreated, b.view(rec))
	default:
		return respond(http.StatusOK, object{})
	}
}

func accepted(op *operation) *reply {
	body := object{"operation": op.id}
	if op.action == Provision {
		body["dashboard_url"] = op.target.dashboard()
	}
	return respond(http.StatusAccepted, body)
}
