// Package osb is a platform's client of the Open Service Broker API 2.17.
package osb

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/davit-io/davit/internal/service/provider"
)

// DefaultTimeout limits one request.
const DefaultTimeout = time.Minute

// Config is how to reach one broker.
type Config struct {
	Name, URL string
	// Token, if there is one, stands in for the other two.
	Username, Password, Token string
	TLS                       *tls.Config
	ClusterID                 string
	Timeout                   time.Duration
}

// A Client is a [provider.Provider].
type Client struct {
	*provider.Line
	clusterID, authorization string

	// reading is held while the catalog is read, so that all who need it share one request.
	reading sync.Mutex
	plans   []provider.Plan
	read    time.Time
	// offline means that the catalog was given, and cannot be read.
	offline bool
}

// New sends no request.
func New(config Config) *Client {
	c := &Client{
		Line:      provider.NewLine("broker "+config.Name, config.URL, config.TLS, cmp.Or(config.Timeout, DefaultTimeout)),
		clusterID: config.ClusterID, authorization: "Basic " + base64.StdEncoding.EncodeToString([]byte(config.Username+":"+config.Password)),
	}
	if config.Token != "" {
		c.authorization = "Bearer " + config.Token
	}
	return c
}

// Offline returns a client for previews, which knows a catalog and has no way to the broker.
func Offline(name, clusterID string, plans []provider.Plan) *Client {
	c := New(Config{Name: name, ClusterID: clusterID})
	c.plans, c.offline = plans, true
	return c
}

// Direct implements Provider.
func (*Client) Direct() bool { return true }

// Find implements Provider. A broker has no list.
func (*Client) Find(context.Context, provider.Ref) ([]provider.Resource, error) { return nil, nil }

// Share implements Provider.
func (*Client) Share(context.Context, provider.Ref, bool) error { return provider.ErrUnsupported }

// Rename implements Provider. A broker's bindings have no names.
func (*Client) Rename(context.Context, provider.Ref) error { return nil }

func (c *Client) do(ctx context.Context, request *provider.Request, ref provider.Ref) (*provider.Reply, error) {
	header := http.Header{}
	header.Set("X-Broker-API-Version", "2.17")
	header.Set("X-Broker-API-Request-Identity", string(uuid.NewUUID()))
	header.Set("Authorization", c.authorization)
	if request.Body != nil {
		header.Set("Content-Type", "application/json")
	}
	if ref.User != nil {
		identity, _ := json.Marshal(ref.User) // strings always encode
		header.Set("X-Broker-API-Originating-Identity", "kubernetes "+base64.StdEncoding.EncodeToString(identity))
	}
	return c.Do(ctx, request, header)
}

// An answer has the fields of every body but the catalog.
type answer struct {
	Error, Description, Operation string
	State                         provider.State
	PlanID                        string `json:"plan_id"`
	DashboardURL                  string `json:"dashboard_url"`
	Credentials                   json.RawMessage
	Metadata                      struct {
		Expires string `json:"expires_at"`
		Renew   string `json:"renew_before"`
	}
	Usable     *bool `json:"instance_usable"`
	Repeatable *bool `json:"update_repeatable"`
}

func (a *answer) consequences() provider.Consequences {
	return provider.Consequences{Unusable: a.Usable != nil && !*a.Usable, Final: a.Repeatable != nil && !*a.Repeatable}
}

// renewal is shortly before renew_before, or else well before expires_at. A time that has passed would bring rotations without end.
func (a *answer) renewal(now time.Time) time.Time {
	if by, err := time.Parse(time.RFC3339, a.Metadata.Renew); err == nil && by.After(now) {
		return by.Add(-min(by.Sub(now)/10, time.Hour))
	}
	if by, err := time.Parse(time.RFC3339, a.Metadata.Expires); err == nil && by.After(now) {
		return by.Add(-by.Sub(now) / 5)
	}
	return time.Time{}
}

func (a *answer) resource(id string) *provider.Resource {
	return &provider.Resource{ID: id, PlanID: a.PlanID, DashboardURL: a.DashboardURL, Credentials: provider.Present(a.Credentials), Renew: a.renewal(time.Now())}
}

// failure words any answer that is not a good one.
func (c *Client) failure(reply *provider.Reply) *provider.Error {
	var body answer
	if !reply.Object(&body) && reply.Status/100 == 2 {
		body.Description = "its body is malformed"
	}
	err := provider.Answered(c.Server, reply.Status, body.Error, body.Description)
	err.Consequences = body.consequences()
	if reply.Status == http.StatusUnprocessableEntity && body.Error == "ConcurrencyError" {
		err.Busy = true
	}
	if body.Error == "MaintenanceInfoConflict" {
		c.forgetCatalog()
	}
	err.Until = provider.RetryAfter(reply.Header, time.Now())
	return err
}
