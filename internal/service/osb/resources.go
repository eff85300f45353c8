package osb

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/provider"
)

func pathOf(ref provider.Ref) string {
	if ref.Binding {
		return "/v2/service_instances/" + url.PathEscape(ref.InstanceID) + "/service_bindings/" + url.PathEscape(ref.ID)
	}
	return "/v2/service_instances/" + url.PathEscape(ref.ID)
}

func idsOf(ref provider.Ref) url.Values {
	return url.Values{"service_id": {ref.OfferingID}, "plan_id": {ref.PlanID}}
}

// Read implements Provider.
func (c *Client) Read(ctx context.Context, ref provider.Ref) (*provider.Resource, error) {
	plan, _, err := c.planOf(ctx, ref.OfferingID, ref.PlanID)
	if err != nil {
		return nil, err
	}
	if ref.Binding && !plan.BindingsRetrievable || !ref.Binding && !plan.InstancesRetrievable {
		return nil, provider.ErrUnsupported
	}
	reply, err := c.do(ctx, provider.NewRequest(http.MethodGet, pathOf(ref), idsOf(ref), nil), ref)
	var body answer
	switch {
	case err != nil:
		return nil, err
	case reply.Status == http.StatusNotFound:
		return nil, provider.ErrGone
	case reply.Status != http.StatusOK || !reply.Object(&body):
		return nil, c.failure(reply)
	}
	found := body.resource(ref.ID)
	found.Ready, found.Spent = true, reply.Resent
	return found, nil
}

// Poll implements Provider.
func (c *Client) Poll(ctx context.Context, ref provider.Ref, running provider.Operation) (*provider.Operation, error) {
	query := idsOf(ref)
	if running.ID != "" {
		query.Set("operation", running.ID)
	}
	reply, err := c.do(ctx, provider.NewRequest(http.MethodGet, pathOf(ref)+"/last_operation", query, nil), ref)
	var body answer
	switch {
	case err != nil:
		return nil, err
	case reply.Status == http.StatusGone && running.Type == services.Delete:
		body.State = provider.Succeeded
	case reply.Status == http.StatusNotFound:
		return nil, provider.ErrGone
	case reply.Status != http.StatusOK || !reply.Object(&body):
		return nil, c.failure(reply)
	case body.State != provider.Running && body.State != provider.Succeeded && body.State != provider.Failed:
		return nil, provider.Answered(c.Server, reply.Status, fmt.Sprintf("%.40q is no state of an operation", body.State))
	}
	running.State, running.Description, running.Consequences = body.State, body.Description, body.consequences()
	running.Next = provider.RetryAfter(reply.Header, time.Now())
	return &running, nil
}

// A body has the fields of a provision, an update and a bind.
type body struct {
	OfferingID   string            `json:"service_id"`
	PlanID       string            `json:"plan_id,omitempty"`
	Organization string            `json:"organization_guid,omitempty"`
	Space        string            `json:"space_guid,omitempty"`
	Context      map[string]string `json:"context"`
	Bound        map[string]string `json:"bind_resource,omitempty"`
	Predecessor  string            `json:"predecessor_binding_id,omitempty"`
	Parameters   json.RawMessage   `json:"parameters,omitempty"`
	Maintenance  maintenance       `json:"maintenance_info,omitzero"`
	Previous     struct {
		PlanID      string      `json:"plan_id"`
		Maintenance maintenance `json:"maintenance_info,omitzero"`
	} `json:"previous_values,omitzero"`
}

// Request implements Provider.
func (c *Client) Request(ctx context.Context, change provider.Change) (*provider.Request, error) {
	query, method := url.Values{}, http.MethodPut
	b := body{
		OfferingID: change.OfferingID, PlanID: change.PlanID, Parameters: change.Parameters, Maintenance: maintenance{change.MaintenanceVersion},
		Context: map[string]string{"platform": "kubernetes", "namespace": change.Namespace, "clusterid": c.clusterID},
	}
	switch {
	case change.Type == services.Delete:
		query = idsOf(change.Ref)
		query.Set("accepts_incomplete", "true")
		return provider.NewRequest(http.MethodDelete, pathOf(change.Ref), query, nil), nil
	case change.Type == services.Update:
		if needed, err := c.fillUpdate(ctx, &b, change); !needed {
			return nil, err
		}
		method = http.MethodPatch
	case change.Binding:
		// Some brokers bind only for an application, and the object is the nearest thing to one.
		b.Bound = map[string]string{"app_guid": change.Correlation}
		if b.Predecessor = change.Predecessor; b.Predecessor != "" {
			b.Parameters = nil
		}
	default:
		b.Organization, b.Space, b.Context["instance_name"] = c.clusterID, change.Namespace, change.Name
	}
	query.Set("accepts_incomplete", "true")
	return provider.NewRequest(method, pathOf(change.Ref), query, b), nil
}

// fillUpdate reports whether the broker can and must be asked.
func (c *Client) fillUpdate(ctx context.Context, b *body, change provider.Change) (needed bool, err error) {
	was := change.Previous
	current, listed, err := c.planOf(ctx, was.OfferingID, was.PlanID)
	switch {
	case err != nil:
		return false, err
	case change.OfferingID != was.OfferingID:
		return false, errors.New("an instance cannot change to another offering: create a new one")
	case change.PlanID != was.PlanID && listed && !current.Updateable:
		return false, fmt.Errorf("%s does not let an instance of the plan %q change its plan", c.Server, current.Name)
	case change.OnlyName && !current.ContextUpdates:
		return false, nil
	}
	b.Context["instance_name"] = change.Name
	b.Previous.PlanID, b.Previous.Maintenance.Version = was.PlanID, was.MaintenanceVersion
	// What is sent counts as a request to change it.
	if change.PlanID == was.PlanID {
		if !change.Doubtful || !current.Updateable {
			b.PlanID = ""
		}
		if change.MaintenanceVersion == was.MaintenanceVersion {
			b.Maintenance = maintenance{}
		}
	}
	return true, nil
}

// Send implements Provider.
func (c *Client) Send(ctx context.Context, change provider.Change) (*provider.Resource, error) {
	request, err := c.Request(ctx, change)
	if err != nil {
		return nil, err
	}
	last := provider.Operation{Type: change.Type, State: provider.Succeeded}
	if request == nil {
		return &provider.Resource{ID: change.ID, Last: last}, nil
	}
	reply, err := c.do(ctx, request, change.Ref)
	var (
		body    answer
		failure provider.Error
	)
	switch creates := change.Type == services.Create; {
	case err != nil:
		failure = provider.ErrorOf(err)
	case reply.Status == http.StatusGone && change.Type == services.Delete:
		return nil, provider.ErrGone
	case (reply.Status == http.StatusOK || reply.Status == http.StatusAccepted || reply.Status == http.StatusCreated && creates) && reply.Object(&body):
		result := body.resource(change.ID)
		if result.Last = last; reply.Status == http.StatusAccepted {
			result.Last.State, result.Last.Path, result.Last.ID = provider.Running, pathOf(change.Ref)+"/last_operation", body.Operation
			result.Last.Next = provider.RetryAfter(reply.Header, time.Now())
		}
		return result, nil
	default:
		failure = *c.failure(reply)
	}
	// A 200 says that the resource was there before this request.
	failure.Orphan = change.Type == services.Create && failure.Doubtful && failure.Status != http.StatusOK
	return nil, &failure
}
