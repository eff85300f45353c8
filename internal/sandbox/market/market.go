// Package market simulates SAP Service Manager and an Open Service Broker 2.17 on loopback.
//
// Both are stricter than the real ones: a request that breaks the protocol is refused, and kept as a violation for a test to find.
// Operations end by the clock, whether or not anyone polls. Parameters are stored, and not checked against a plan's schemas.
package market

import (
	"crypto/tls"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/davit-io/davit/internal/sandbox/endpoint"
)

// A Server is what a [Manager] and a [Broker] have in common. It is safe for concurrent use.
type Server struct {
	// URL has no trailing slash.
	URL string

	protocol protocol
	routes   []route
	stop     func()

	// intercepting is apart from mu, so that an interceptor can use the Server.
	intercepting sync.Mutex

	mu sync.Mutex
	journal
	store
	intercept func(Call) *Fault
	faults    map[Action]*plannedFault
	limiter   *rate.Limiter
}

// A protocol is what all the routes of one kind of server share.
type protocol interface {
	// admit checks headers and credentials, and returns nil to let a request through.
	admit(*request) *reply
	retryAfter(wait time.Duration) string
}

func newServer(p protocol, routes []route) *Server {
	return &Server{
		protocol: p, routes: routes,
		journal: journal{counts: map[Action]map[int]int{}},
		store:   store{byID: map[string]*record{}, failures: map[Action]*plannedFailure{}},
		faults:  map[Action]*plannedFault{},
		limiter: rate.NewLimiter(rate.Inf, 0),
	}
}

// listen serves plain HTTP if secure is nil.
func (s *Server) listen(secure *tls.Config) error {
	port, err := endpoint.Listen(secure)
	if err != nil {
		return fmt.Errorf("listen for a simulated service market: %w", err)
	}
	s.URL = port.URL
	s.stop = port.Serve(s.serve)
	return nil
}

// Stop closes the port and every connection. It may be called more than once.
func (s *Server) Stop() { s.stop() }

// locked first ends the operations that are due, so that nobody sees one run late.
func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settle(time.Now())
	do()
}

// SetRateLimit answers 429 to calls beyond a rate, except those for a token. Zero lifts the limit.
func (s *Server) SetRateLimit(perSecond int) {
	limit := rate.Inf
	if perSecond > 0 {
		limit = rate.Limit(perSecond)
	}
	s.locked(func() { s.limiter = rate.NewLimiter(limit, perSecond) })
}
