package market

import (
	"net/http"
	"net/url"
	"time"
)

func (r *record) expiry() time.Time { return r.created.Add(2 * r.renewal) }

func (r *record) dashboard() string {
	return "https://dashboard.sandbox.invalid/" + url.PathEscape(r.ID)
}

// view is the body of a successful create. It counts as giving the credentials out.
func (b *Broker) view(rec *record) object {
	if !rec.isBinding() {
		return object{"dashboard_url": rec.dashboard()}
	}
	view := object{}
	if !b.oneTime || !rec.disclosed {
		view["credentials"], rec.disclosed = rec.Credentials, true
	}
	if rec.renewal > 0 {
		view["metadata"] = object{"renew_before": timestamp(rec.created.Add(rec.renewal)), "expires_at": timestamp(rec.expiry())}
	}
	return view
}

func (b *Broker) fetchInstance(req *request) *reply {
	rec := b.find(req)
	switch {
	case rec != nil && !b.plans[rec.PlanID].offering.InstancesRetrievable:
		return violation("the offering %s lacks instances_retrievable", rec.OfferingID)
	case !rec.exists() || !rec.Ready:
		return notFound("instance", req.ID)
	case rec.busy() && rec.last().action == Update:
		return concurrencyError(rec)
	}
	view := b.view(rec)
	view["service_id"], view["plan_id"] = rec.OfferingID, rec.PlanID
	if rec.Maintenance != "" {
		view["maintenance_info"] = maintenanceInfo{rec.Maintenance}
	}
	return fetched(rec, view)
}

func (b *Broker) fetchBinding(req *request) *reply {
	rec := b.find(req)
	// The protocol has a platform fetch the outcome of an asynchronous bind, whatever the catalog says.
	switch {
	case rec != nil && !b.plans[rec.PlanID].offering.BindingsRetrievable && (!rec.operations[0].async || rec.disclosed):
		return violation("the offering %s lacks bindings_retrievable", rec.OfferingID)
	case !rec.exists() || !rec.Ready:
		return notFound("binding", req.ID)
	}
	return fetched(rec, b.view(rec))
}

func fetched(rec *record, view object) *reply {
	if rec.Parameters != nil {
		view["parameters"] = rec.Parameters
	}
	return respond(http.StatusOK, view)
}

func (b *Broker) poll(req *request) *reply {
	rec := b.find(req)
	if rec == nil {
		return notFound(kindOf(req.binding), req.ID)
	}
	op := rec.operation(req.Query.Get("operation"))
	if !req.Query.Has("operation") && !rec.last().async {
		op = rec.last()
	}
	switch {
	case op == nil:
		return violation("operation is %q, which the broker did not give", req.Query.Get("operation"))
	case req.Query.Has("service_id") && req.Query.Get("service_id") != rec.OfferingID:
		return violation("service_id is not the %s's, %s", kindOf(req.binding), rec.OfferingID)
	case op.newPlan != "" && req.Query.Get("plan_id") == op.newPlan:
		return violation("plan_id must be the old plan until the plan change has ended")
	case op.forgotten:
		return notFound("such operation on", req.ID)
	case !rec.exists() && op.action.deletes():
		return respond(http.StatusGone, object{})
	case !rec.exists():
		return notFound(kindOf(req.binding), req.ID)
	}
	if !op.runs() {
		op.newPlan = ""
	}
	view := object{"state": op.state}
	if description := b.describe(op); description != "" {
		view["description"] = description
	}
	return respond(http.StatusOK, view)
}
