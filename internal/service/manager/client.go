// Package manager is a client of SAP Service Manager.
package manager

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
	"golang.org/x/sync/singleflight"
	utilcache "k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/davit-io/davit/internal/service/provider"
)

const (
	server = "Service Manager"
	// DefaultTimeout limits one request.
	DefaultTimeout = 2 * time.Minute
)

// Config is how to reach one subaccount.
type Config struct {
	URL, TokenURL, ClientID, ClientSecret string
	// TLS has the client's certificate, if it has one. It serves the token server too.
	TLS       *tls.Config
	ClusterID string
	Timeout   time.Duration
}

// A Client is a [provider.Provider].
type Client struct {
	*provider.Line
	clusterID string
	grant     clientcredentials.Config

	// lookups are the ones that run, and plans the results of those before.
	lookups singleflight.Group
	plans   *utilcache.Expiring

	mu    sync.Mutex
	token *oauth2.Token
}

// New sends no request.
func New(config Config) *Client {
	return &Client{
		Line: provider.NewLine(server, config.URL, config.TLS, cmp.Or(config.Timeout, DefaultTimeout)), clusterID: config.ClusterID, plans: utilcache.NewExpiring(),
		grant: clientcredentials.Config{ClientID: config.ClientID, ClientSecret: config.ClientSecret, TokenURL: config.TokenURL, AuthStyle: oauth2.AuthStyleInParams},
	}
}

// Direct implements Provider.
func (*Client) Direct() bool { return false }

// bearer returns a token other than the one that was refused.
func (c *Client) bearer(ctx context.Context, refused string) (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.token.Valid() && c.token.AccessToken != refused {
		return c.token.AccessToken, nil
	}
	if err := c.Paused(); err != nil {
		return "", err
	}
	token, err := c.grant.Token(context.WithValue(ctx, oauth2.HTTPClient, c.HTTP))
	refusal, refusedHere := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case err == nil:
		c.token = token
		return token.AccessToken, nil
	case !refusedHere:
		return "", &provider.Error{Denied: true, Message: fmt.Sprintf("no token for %s: %v", server, provider.WithoutURL(err))}
	case refusal.Response.StatusCode == http.StatusTooManyRequests:
		return "", c.Pause(refusal.Response.Header)
	}
	return "", &provider.Error{Denied: true, Message: provider.Answered("the token server", refusal.Response.StatusCode, refusal.ErrorCode, refusal.ErrorDescription).Message}
}

var version = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
})

// do returns an answer whose status is 2xx. A 404 or 410 from Service Manager itself also matches ErrGone.
func (c *Client) do(ctx context.Context, request *provider.Request, ref provider.Ref) (*provider.Reply, error) {
	header := http.Header{}
	header.Set("Content-Type", "application/json")
	header.Set("client-name", "davit")
	header.Set("client-version", version())
	header.Set("X-CorrelationID", cmp.Or(ref.Correlation, string(uuid.NewUUID())))
	if ref.User != nil && request.Method != http.MethodGet {
		identity, _ := json.Marshal(ref.User) // strings always encode
		header.Set("X-Originating-Identity", string(identity))
	}
	var refused string
	for {
		token, err := c.bearer(ctx, refused)
		if err != nil {
			return nil, err
		}
		header.Set("Authorization", "Bearer "+token)
		reply, err := c.Do(ctx, request, header)
		switch {
		case err != nil:
			return nil, err
		case reply.Status == http.StatusUnauthorized && refused == "":
			refused = token
		case reply.Status/100 == 2 && !fromRouter(reply):
			return reply, nil
		default:
			// Only this client knows the token, so nobody else could mask it.
			reply.Body = bytes.ReplaceAll(reply.Body, []byte(token), []byte("***"))
			return nil, failure(reply)
		}
	}
}

func fromRouter(reply *provider.Reply) bool {
	return reply.Header.Get("X-Cf-RouterError") == "unknown_route"
}

// A fault is the body of an error.
type fault struct {
	Error, Description string
	Broker             *struct {
		StatusCode                int
		ErrorMessage, Description string
	} `json:"broker_error"`
}

func (f fault) String() string {
	if f.Broker != nil {
		return provider.Answered("the broker", f.Broker.StatusCode, cmp.Or(f.Broker.Description, f.Broker.ErrorMessage, f.Description)).Message
	}
	return cmp.Or(f.Description, f.Error)
}

// A goneError keeps the server's words, which matter where a 404 is no good news.
type goneError struct{ answer *provider.Error }

func (e goneError) Error() string   { return e.answer.Message }
func (e goneError) Unwrap() []error { return []error{e.answer, provider.ErrGone} }

func failure(reply *provider.Reply) error {
	if fromRouter(reply) {
		return provider.Answered("a router in front of "+server, http.StatusServiceUnavailable, "it has no route there")
	}
	var body fault
	// A page that is not JSON is some proxy's, and tells nothing.
	own := reply.Object(&body) || len(reply.Body) == 0
	err := provider.Answered(server, reply.Status, body.String())
	err.Busy = reply.Status == http.StatusUnprocessableEntity && body.Error == "ConcurrentOperationInProgress"
	if own && (reply.Status == http.StatusNotFound || reply.Status == http.StatusGone) {
		return goneError{err}
	}
	return err
}

func (c *Client) get(ctx context.Context, request *provider.Request, ref provider.Ref, into any) error {
	reply, err := c.do(ctx, request, ref)
	if err == nil && !reply.Object(into) {
		return malformed(reply)
	}
	return err
}

func malformed(reply *provider.Reply) error {
	return provider.Answered(server, reply.Status, "what it sent is not as its API says")
}
