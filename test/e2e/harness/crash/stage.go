// Package crash cuts an operator off at each of its writes, and lets a successor go on.
//
// A [Write] names a place, and a [Cut] adds what becomes of the request there. A [Stage] arms the cut, starts
// the successor and delivers a held request. A module adds its outside server to the Stage, and names the calls to it.
//
// Two strategies choose the cuts. A [Recording] has the writes of an undisturbed run, of a [Life] or a [Script], and replays
// each cut in a fresh namespace. A [Succession] makes all its cuts in one run, for work that is too long to repeat for each.
package crash

import (
	"context"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/test/e2e/harness"
)

// A Stage runs a namespace's operators one after another, each behind a proxy of its own.
type Stage struct {
	// Name is WriteOf, unless a module knows better. It gives the zero Write for a request that is never cut.
	Name func(cut.Request) Write

	t       testing.TB
	env     *harness.Env
	servers []server

	proxy    *cut.Proxy
	operator *harness.Operator
	// trap is the running operator's, if it has one.
	trap atomic.Pointer[trap]
	// held are the proxies that have a request to deliver, oldest first.
	held []*cut.Proxy
}

type server struct {
	name     string
	upstream *rest.Config
	route    func(*rest.Config)
}

// NewStage starts no operator yet.
func NewStage(t testing.TB, e *harness.Env) *Stage { return &Stage{Name: WriteOf, t: t, env: e} }

// AddServer puts an outside server behind a branch of each operator's proxy, so that a cut severs both.
// Before an operator starts, route must send it the way that it is given.
func (s *Stage) AddServer(name string, upstream *rest.Config, route func(way *rest.Config)) {
	s.servers = append(s.servers, server{name, upstream, route})
}

// Admit is for an outside server that no branch can stand before. It asks what becomes of each call, and does that itself.
func (s *Stage) Admit(action string) (arrives, answered bool) {
	armed := s.trap.Load()
	if armed == nil {
		return true, true
	}
	if !armed.springsAt(Write{Verb: Call, Resource: action}) {
		lives := armed.mode == Survive || armed.sprungAt() == Write{}
		return lives, lives
	}
	if armed.mode != Survive {
		armed.proxy.Close()
		armed.die()
	}
	return armed.mode != cut.LoseRequest, false
}

// start runs a fresh operator, which shares no memory of the cluster with the last one. The trap may be nil.
func (s *Stage) start(first *trap) {
	s.t.Helper()
	s.proxy = s.env.NewProxy()
	for _, outside := range s.servers {
		branch, err := s.proxy.Branch(outside.name, outside.upstream)
		if err != nil {
			s.t.Fatal(err)
		}
		outside.route(branch.RESTConfig())
	}
	if first != nil {
		s.arm(first)
	}
	s.operator = s.env.StartOperatorBehind(s.proxy)
}

// arm sets a trap for the present operator.
func (s *Stage) arm(armed *trap) {
	armed.proxy = s.proxy
	armed.alive, armed.die = context.WithCancel(s.t.Context())
	fired := s.proxy.ArmAt(func(r cut.Request) bool { return armed.springsAt(s.Name(r)) }, armed.mode)
	go func() {
		select {
		case <-fired:
			armed.die()
		case <-armed.alive.Done():
		}
	}()
	s.trap.Store(armed)
}

// stop ends an operator that has a trap, and reports whether it had been cut off.
func (s *Stage) stop() (wasCut bool) {
	armed := s.trap.Load()
	wasCut = armed.alive.Err() != nil
	s.operator.Stop()
	armed.die()
	s.trap.Store(nil)
	if wasCut && armed.mode == cut.Hold {
		s.held = append(s.held, s.proxy)
	} else {
		s.proxy.Close()
	}
	return wasCut
}

// deliver sends the oldest held request, and returns it with the server's answer.
func (s *Stage) deliver() cut.Request {
	s.t.Helper()
	proxy := s.held[0]
	s.held = s.held[1:]
	defer proxy.Close()
	status, err := proxy.Deliver(s.t.Context())
	if err != nil {
		s.t.Fatal(err)
	}
	requests := proxy.Requests()
	late := requests[len(requests)-1]
	late.Status = status
	return late
}
