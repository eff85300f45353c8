package market

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

// A caller sends requests with the headers of a correct client.
type caller struct {
	t      *testing.T
	server *Server
	client *http.Client
	header http.Header
}

type answer struct {
	header http.Header
	body   object
}

func (a answer) text(key string) string {
	text, _ := a.body[key].(string)
	return text
}

func newCaller(t *testing.T, s *Server, header http.Header) caller {
	t.Cleanup(s.Stop)
	return caller{t: t, server: s, client: &http.Client{Transport: &http.Transport{}}, header: header}
}

// with replaces a header, or drops it if there are no values.
func (c caller) with(name string, values ...string) caller {
	c.header = c.header.Clone()
	c.header[http.CanonicalHeaderKey(name)] = values
	return c
}

func (c caller) trusting(ca []byte, certificates ...tls.Certificate) caller {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(ca)
	c.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, Certificates: certificates}}}
	return c
}

func (c caller) try(ctx context.Context, call, body string) (status int, a answer, err error) {
	method, path, _ := strings.Cut(call, " ")
	req := must(http.NewRequestWithContext(ctx, method, c.server.URL+path, strings.NewReader(body)))
	req.Header = c.header
	resp, err := c.client.Do(req)
	if err != nil {
		return 0, a, err
	}
	defer func() { _ = resp.Body.Close() }()
	a.header = resp.Header
	_ = json.Unmarshal(must(io.ReadAll(resp.Body)), &a.body) // some answers have no body
	return resp.StatusCode, a, nil
}

func (c caller) send(status, violations int, call, body string) answer {
	c.t.Helper()
	before := len(c.server.Violations())
	got, a, err := c.try(c.t.Context(), call, body)
	if added := c.server.Violations()[before:]; err != nil || got != status || len(added) != violations {
		c.t.Fatalf("%s: got %d %v, error %v, violations %q; want %d and %d violations", call, got, a.body, err, added, status, violations)
	}
	return a
}

func (c caller) want(status int, call, body string) answer {
	c.t.Helper()
	return c.send(status, 0, call, body)
}

func (c caller) violates(status int, call, body string) {
	c.t.Helper()
	c.send(status, 1, call, body)
}

// finish ends the running operations, and holds later ones.
func (c caller) finish() {
	c.server.SetDelay(0)
	c.server.SetDelay(time.Hour)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestFaults(t *testing.T) {
	b, c := startBroker(t, BrokerOptions{})
	once := func(fault Fault) {
		b.Intercept(func(Call) *Fault {
			b.Intercept(nil)
			return &fault
		})
	}
	once(Fault{Status: 503})
	c.want(503, put("a"), small)
	equal(t, "instances after a fault", len(b.Instances()), 0)

	once(Fault{Acts: true, Hangup: true})
	if _, _, err := c.try(t.Context(), put("a"), small); err == nil {
		t.Error("a hangup was answered")
	}
	c.want(200, put("a"), small)

	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	b.Intercept(func(Call) *Fault {
		giveUp()
		return &Fault{Stall: true}
	})
	if _, _, err := c.try(ctx, put("b"), small); err == nil {
		t.Error("a stall was answered")
	}
	calls := b.Calls()
	equal(t, "a fault's call", [2]any{calls[0].Status, calls[0].Faulted}, [2]any{503, true})
	equal(t, "an ordinary call", [3]any{calls[2].Action, calls[2].ID, calls[2].Faulted}, [3]any{Provision, "a", false})
}

func TestControl(t *testing.T) {
	b, c := startBroker(t, BrokerOptions{})
	b.KeepLast(2)
	c.with("Content-Type", "text/plain").want(415, "POST /simulation", `{}`)
	for _, bad := range []string{
		`{"dely":"1s"}`, `{"delay":"soon"}`, `{"rateLimit":-1}`, `{}{}`,
		`{"delay":"1h","fail":{"action":"read"}}`, `{"fault":{"action":"bind","status":7}}`, `{"fault":{"action":"bind","time":1}}`,
	} {
		c.want(400, "POST /simulation", bad)
	}
	c.want(204, "POST /simulation", `{"fault":{"action":"bind","status":500,"times":1,"acts":true}}`)
	c.want(201, put("a"), with(small, `"parameters":{"adminPassword":"confidential"}`))
	c.want(500, put("a/service_bindings/x"), small)
	password := c.want(200, put("a/service_bindings/x"), small).body["credentials"].(object)["password"].(string)

	report := c.want(200, "GET /simulation", "").body
	equal(t, "counts", string(must(json.Marshal(report["calls"]))), `{"bind":{"200":1,"500":1},"provision":{"201":1}}`)
	if text := string(must(json.Marshal(report))); strings.Contains(text, password) || strings.Contains(text, "confidential") {
		t.Errorf("the report has a secret: %s", text)
	}
	equal(t, "calls kept", len(b.Calls()), 2)
}
