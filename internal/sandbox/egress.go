package sandbox

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"

	"github.com/davit-io/davit/internal/sandbox/endpoint"
	"github.com/davit-io/davit/internal/sandbox/simulation"
)

const (
	egressSocket     = "egress.sock"
	egressConfigFile = "egress.yaml"

	// egressConfig routes all that the API server dials, etcd aside, to the gate.
	egressConfig = `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
- name: cluster
  connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: ` + egressSocket + `}}}
- name: controlplane
  connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: ` + egressSocket + `}}}
`
)

// An egressGate is the API server's only way out. It dials nothing: a tunnel
// to a kubelet ends in this process, and any other is refused.
//
// It is a proxy towards the API server and a listener towards the kubelet.
type egressGate struct {
	addr    net.Addr
	cert    tls.Certificate
	tunnels chan net.Conn
	closed  chan struct{}
	closing sync.Once
	kubelet *http.Server
}

func (p *controlPlane) startEgress(ctx context.Context, socket string, cert tls.Certificate) (*egressGate, error) {
	if err := os.WriteFile(filepath.Join(p.dir, egressConfigFile), []byte(egressConfig), 0o600); err != nil {
		return nil, err
	}
	l, err := new(net.ListenConfig).Listen(ctx, "unix", socket)
	if err != nil {
		return nil, err
	}
	g := &egressGate{addr: l.Addr(), cert: cert, tunnels: make(chan net.Conn), closed: make(chan struct{}), kubelet: endpoint.Quiet(nil)}
	proxy := endpoint.Quiet(g)
	go func() { _ = proxy.Serve(l) }()
	p.onStop(func() {
		_ = proxy.Close()
		_ = l.Close()
		_ = g.kubelet.Close()
		_ = g.Close()
	})
	if p.bare {
		_ = g.Close()
	}
	return g, nil
}

// serve answers the requests that arrive in tunnels to a kubelet.
func (g *egressGate) serve(kubelet http.Handler) {
	g.kubelet.Handler = kubelet
	l := tls.NewListener(g, &tls.Config{Certificates: []tls.Certificate{g.cert}})
	go func() { _ = g.kubelet.Serve(l) }()
}

func (g *egressGate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	if r.Method != http.MethodConnect || !simulation.IsKubelet(r.RequestURI) {
		// The status text is all that the API server passes on to its client.
		_, _ = io.WriteString(conn, "HTTP/1.1 502 no container runs in the davit sandbox, and it dials nothing\r\nContent-Length: 0\r\n\r\n")
		_ = conn.Close()
		return
	}
	_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
	select {
	case g.tunnels <- conn:
	case <-g.closed:
		_ = conn.Close()
	}
}

func (g *egressGate) Accept() (net.Conn, error) {
	select {
	case conn := <-g.tunnels:
		return conn, nil
	case <-g.closed:
		return nil, net.ErrClosed
	}
}

func (g *egressGate) Close() error {
	g.closing.Do(func() { close(g.closed) })
	return nil
}

func (g *egressGate) Addr() net.Addr { return g.addr }
