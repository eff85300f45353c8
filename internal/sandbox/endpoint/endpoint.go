// Package endpoint is the HTTP server of the sandbox's simulations, on loopback.
package endpoint

import (
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"
)

// Quiet is a server that logs nothing: a handshake that fails is the client's to report.
func Quiet(handler http.Handler) *http.Server {
	return &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
}

// A Port is one that was free.
type Port struct {
	URL string

	listener net.Listener
}

// Listen opens a Port, for plain HTTP if secure is nil.
func Listen(secure *tls.Config) (*Port, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	if secure != nil {
		return &Port{URL: "https://" + listener.Addr().String(), listener: tls.NewListener(listener, secure)}, nil
	}
	return &Port{URL: "http://" + listener.Addr().String(), listener: listener}, nil
}

// Serve answers in the background. stop closes the port and every connection, and may be called more than once.
func (p *Port) Serve(handler http.HandlerFunc) (stop func()) {
	server := Quiet(handler)
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(p.listener) }) // it ends with Close
	return func() {
		_ = server.Close() // nobody is left to tell
		serving.Wait()
	}
}
