// Package cut is a proxy in front of an API server that records requests and cuts a client off.
//
// A crash test gives the operator a [Proxy], arms it, waits for the cut, and starts a
// successor behind a new Proxy. The cut is at the transport, so the first operator gets
// no chance to tidy up, just as if its machine had lost power.
package cut

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// A Proxy serves one client over HTTPS and HTTP/2 on loopback. It is safe for concurrent use.
type Proxy struct {
	server    *httptest.Server
	upstream  *url.URL
	transport http.RoundTripper
	// token keeps other local users from the upstream's credentials.
	token string
	qps   float32
	burst int
	name  string

	*circuit
}

// A circuit is what a Proxy shares with its branches: one record of requests, and one cut.
type circuit struct {
	life     context.Context
	end      context.CancelFunc
	inFlight sync.WaitGroup // requests that may change something and were let through

	// turn admits one request at a time. Callbacks run under it but not under mu, so they may call the Proxy.
	turn sync.Mutex

	mu      sync.Mutex
	proxies []*Proxy
	log     []*Request
	trap    *trap
	disturb func(Request) *Mishap
	delay   time.Duration
	dead    bool
	held    *heldRequest
}

var (
	errCut  = errors.New("the client is cut off")
	silence = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
)

// Start serves a proxy that reaches upstream with upstream's credentials.
func Start(upstream *rest.Config) (*Proxy, error) {
	c := &circuit{}
	c.life, c.end = context.WithCancel(context.Background())
	return c.Branch("", upstream)
}

// Branch serves a proxy to another server for the same client. The two are armed, cut, delayed and
// closed as one, and have one record, in which the branch's requests bear its name.
func (c *circuit) Branch(name string, upstream *rest.Config) (*Proxy, error) {
	target, _, err := rest.DefaultServerUrlFor(upstream)
	if err != nil {
		return nil, fmt.Errorf("reading the API server's address: %w", err)
	}
	direct := rest.CopyConfig(upstream)
	// This also keeps client-go from sharing the transport, which Close shuts.
	direct.Proxy = func(*http.Request) (*url.URL, error) { return nil, nil }
	transport, err := rest.TransportFor(direct)
	if err != nil {
		return nil, fmt.Errorf("reading the API server's credentials: %w", err)
	}
	p := &Proxy{upstream: target, transport: transport, token: rand.Text(), qps: upstream.QPS, burst: upstream.Burst, name: name, circuit: c}
	p.server = httptest.NewUnstartedServer(http.HandlerFunc(p.serve))
	p.server.EnableHTTP2 = true
	p.server.Config.ErrorLog = silence
	p.server.Config.HTTP2 = &http.HTTP2Config{MaxConcurrentStreams: 1000}
	// A dead proxy keeps its port, lest a successor get it, and fails each handshake.
	p.server.TLS = &tls.Config{
		NextProtos: []string{"h2", "http/1.1"},
		GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
			if p.isDead() {
				return nil, errCut
			}
			return nil, nil
		},
	}
	p.server.StartTLS()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.proxies = append(c.proxies, p)
	return p, nil
}

func (c *circuit) members() []*Proxy {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.proxies)
}

// RESTConfig returns a new configuration that leads through the proxy, with the upstream's rate limits.
func (p *Proxy) RESTConfig() *rest.Config {
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.server.Certificate().Raw})
	return &rest.Config{
		Host: p.server.URL, BearerToken: p.token, TLSClientConfig: rest.TLSClientConfig{CAData: ca},
		QPS: p.qps, Burst: p.burst,
	}
}

// WriteKubeconfig writes a kubeconfig file that leads through the proxy.
func (p *Proxy) WriteKubeconfig(path string) error {
	const name = "cut"
	config := p.RESTConfig()
	err := clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: config.Host, CertificateAuthorityData: config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: config.BearerToken}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}, path)
	if err != nil {
		return fmt.Errorf("writing the proxy's kubeconfig: %w", err)
	}
	return nil
}

// Close breaks all connections and frees the port. It may be called more than once.
func (p *Proxy) Close() {
	p.mu.Lock()
	p.dead = true
	p.mu.Unlock()
	p.end()
	for _, member := range p.members() {
		member.server.CloseClientConnections()
		member.server.Close()
		utilnet.CloseIdleConnectionsFor(member.transport)
	}
}

// Requests returns the requests since the start or the last Reset, in order of arrival.
// The one that was cut is the last: later attempts are not recorded.
func (p *Proxy) Requests() []Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	requests := make([]Request, 0, len(p.log))
	for _, request := range p.log {
		requests = append(requests, *request)
	}
	return requests
}

// Reset forgets the recorded requests. It neither disarms the proxy nor revives it.
func (p *Proxy) Reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.log = nil
}

// Delay adds d to the round trip of each request from now on. Requests wait side by side.
// The later events of a watch are not delayed.
func (p *Proxy) Delay(d time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.delay = d
}

func (p *Proxy) isDead() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.dead
}

func (p *Proxy) setStatus(request *Request, status int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	request.Status = status
}
