package manager

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/provider"
)

const objectLabel = "_k8sname"

// operationPath has the ids of a resource and of its operation.
var operationPath = regexp.MustCompile(`/v1/service_(?:instances|bindings)/([^/?#]+)/operations/([^/?#]+)$`)

func collection(ref provider.Ref) string {
	if ref.Binding {
		return "/v1/service_bindings"
	}
	return "/v1/service_instances"
}

func pathOf(ref provider.Ref) string { return collection(ref) + "/" + url.PathEscape(ref.ID) }

type resource struct {
	ID, Name      string
	InstanceID    string `json:"service_instance_id"`
	PlanID        string `json:"service_plan_id"`
	DashboardURL  string `json:"dashboard_url"`
	Ready, Shared bool
	Labels        map[string][]string
	Context       struct {
		Subaccount string `json:"subaccount_id"`
	}
	Credentials json.RawMessage
	Last        *operation `json:"last_operation"`
}

func (r *resource) general(ref provider.Ref) *provider.Resource {
	general := &provider.Resource{
		ID: r.ID, Name: r.Name, InstanceID: r.InstanceID, PlanID: r.PlanID, DashboardURL: r.DashboardURL, Ready: r.Ready, Shared: r.Shared,
		Subaccount: cmp.Or(cmp.Or(r.Labels["subaccount_id"]...), r.Context.Subaccount), Credentials: provider.Present(r.Credentials),
	}
	if ref.ID = r.ID; r.Last != nil {
		general.Last = r.Last.general(pathOf(ref) + "/operations/" + url.PathEscape(r.Last.ID))
	}
	return general
}

type operation struct {
	ID, Description string
	Type            services.OperationType
	State           provider.State
	Errors          json.RawMessage
}

func (o *operation) general(path string) provider.Operation {
	general := provider.Operation{Type: o.Type, State: o.State, Path: path, ID: o.ID, Description: o.Description}
	switch o.State {
	case provider.Succeeded:
	case provider.Failed:
		var errors fault
		_ = json.Unmarshal(o.Errors, &errors) // it has failed, whatever the shape of the cause
		general.Description = errors.String()
	default:
		general.State = provider.Running
	}
	return general
}

// Find implements Provider.
func (c *Client) Find(ctx context.Context, ref provider.Ref) (found []provider.Resource, err error) {
	query := where(equals("name", ref.Name), equals("context/clusterid", c.clusterID), equals("context/namespace", ref.Namespace))
	query.Set("labelQuery", equals(objectLabel, ref.Object))
	query.Set("attach_last_operations", "true")
	all, err := list[resource](ctx, c, collection(ref), query, ref)
	for _, r := range all {
		// The server drops quotes at either end of a value, and so may match another name.
		if r.Name == ref.Name {
			found = append(found, *r.general(ref))
		}
	}
	return found, err
}

func (c *Client) read(ctx context.Context, ref provider.Ref) (*resource, error) {
	r := &resource{}
	return r, c.get(ctx, provider.NewRequest(http.MethodGet, pathOf(ref), nil, nil), ref, r)
}

// Read implements Provider.
func (c *Client) Read(ctx context.Context, ref provider.Ref) (*provider.Resource, error) {
	r, err := c.read(ctx, ref)
	if err != nil {
		return nil, err
	}
	return r.general(ref), nil
}

// Poll implements Provider.
func (c *Client) Poll(ctx context.Context, ref provider.Ref, running provider.Operation) (*provider.Operation, error) {
	path := operationPath.FindString(running.Path)
	if path == "" {
		return nil, provider.ErrGone
	}
	var o operation
	if err := c.get(ctx, provider.NewRequest(http.MethodGet, path, nil, nil), ref, &o); err != nil {
		return nil, err
	}
	return new(o.general(path)), nil
}

// Request implements Provider.
func (c *Client) Request(_ context.Context, change provider.Change) (*provider.Request, error) {
	body := struct {
		Name       string              `json:"name"`
		PlanID     string              `json:"service_plan_id,omitempty"`
		InstanceID string              `json:"service_instance_id,omitempty"`
		Parameters json.RawMessage     `json:"parameters,omitempty"`
		Labels     map[string][]string `json:"labels,omitempty"`
	}{Name: change.Name, PlanID: change.PlanID, Parameters: change.Parameters}
	switch change.Type {
	case services.Delete:
		return provider.NewRequest(http.MethodDelete, pathOf(change.Ref), nil, nil), nil
	case services.Update:
		return provider.NewRequest(http.MethodPatch, pathOf(change.Ref), nil, body), nil
	}
	if change.Binding {
		body.PlanID, body.InstanceID = "", change.InstanceID
	}
	body.Labels = map[string][]string{"_namespace": {change.Namespace}, objectLabel: {change.Object}, "_clusterid": {c.clusterID}}
	return provider.NewRequest(http.MethodPost, collection(change.Ref), nil, body), nil
}

// Send implements Provider.
func (c *Client) Send(ctx context.Context, change provider.Change) (*provider.Resource, error) {
	request, _ := c.Request(ctx, change) // it has no error here
	reply, err := c.do(ctx, request, change.Ref)
	if err != nil {
		return nil, err
	}
	if reply.Status == http.StatusAccepted {
		parts := operationPath.FindStringSubmatch(reply.Header.Get("Location"))
		if parts == nil {
			return nil, provider.Answered(server, reply.Status, "its Location names no operation")
		}
		return &provider.Resource{ID: parts[1], Last: provider.Operation{Type: change.Type, State: provider.Running, Path: parts[0], ID: parts[2]}}, nil
	}
	r := resource{ID: change.ID}
	if whole := reply.Object(&r); change.Type == services.Create && (!whole || r.ID == "") {
		return nil, malformed(reply)
	}
	done := r.general(change.Ref)
	done.Last = provider.Operation{Type: change.Type, State: provider.Succeeded}
	return done, nil
}

// patch is for the changes that Service Manager makes at once.
func (c *Client) patch(ctx context.Context, ref provider.Ref, body any) error {
	reply, err := c.do(ctx, provider.NewRequest(http.MethodPatch, pathOf(ref), nil, body), ref)
	if err == nil && reply.Status != http.StatusOK {
		return provider.Answered(server, reply.Status, "only 200 means that it is done")
	}
	return err
}

// Share implements Provider.
func (c *Client) Share(ctx context.Context, ref provider.Ref, shared bool) error {
	err := c.patch(ctx, ref, map[string]bool{"shared": shared})
	if shared && provider.ErrorOf(err).Status == http.StatusBadRequest {
		return fmt.Errorf("%w: %w", provider.ErrUnsupported, err)
	}
	return err
}

// Rename implements Provider. It takes two requests, as one cannot both remove and add a label.
func (c *Client) Rename(ctx context.Context, ref provider.Ref) error {
	type labelChange struct {
		Op     string   `json:"op"`
		Key    string   `json:"key"`
		Values []string `json:"values,omitempty"`
	}
	type rename struct {
		Name   string        `json:"name,omitempty"`
		Labels []labelChange `json:"labels,omitempty"`
	}
	now, err := c.read(ctx, ref)
	if err != nil || now.Name == ref.Name && slices.Equal(now.Labels[objectLabel], []string{ref.Object}) {
		return err
	}
	first := rename{Name: ref.Name}
	if len(now.Labels[objectLabel]) > 0 {
		first.Labels = []labelChange{{Op: "remove", Key: objectLabel}}
	}
	if now.Name != ref.Name || first.Labels != nil {
		if err := c.patch(ctx, ref, first); err != nil {
			return err
		}
	}
	return c.patch(ctx, ref, rename{Labels: []labelChange{{Op: "add", Key: objectLabel, Values: []string{ref.Object}}}})
}
