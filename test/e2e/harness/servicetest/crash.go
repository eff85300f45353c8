package servicetest

import (
	"fmt"
	"sync"

	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/internal/sandbox/market"
)

// Survive is a mode in which a remote call's reply is lost, and the operator lives on.
const Survive cut.Mode = "survive"

// A tripwire counts an operator's writes to the hub and its calls to the server together.
type tripwire struct {
	mu   sync.Mutex
	left int
	// at is what was cut, and dead is true from then until the operator has ended.
	at   string
	dead bool
}

func (w *tripwire) trips(what string, kills bool) (now, dead bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.left--; w.left == 0 {
		w.at, w.dead = what, kills
	}
	return w.left == 0, w.dead
}

// StartOperatorUntil cuts an operator off, from the hub and the server at once, at its n-th write or remote call, and starts another.
// It fails the test if the server ever has a second instance. Its result names what was cut, if anything was.
func (s *Scene) StartOperatorUntil(n int, mode cut.Mode) (cutAt func() string) {
	s.t.Helper()
	wire, proxy, next, atServer := &tripwire{left: n}, s.NewProxy(), s.NewProxy(), make(chan struct{})
	atHub := proxy.ArmAt(func(r cut.Request) bool {
		if mode == Survive || !r.IsWrite() || r.Namespace == "" {
			return false
		}
		now, _ := wire.trips(r.Verb+" "+r.Resource+" "+r.Subresource, true)
		return now
	}, mode)
	s.Server.Intercept(func(call market.Call) *market.Fault {
		if instances := len(s.Server.Instances()); instances > 1 {
			s.t.Errorf("the server has %d instances", instances)
		}
		now, dead := wire.trips(fmt.Sprint("call ", call.Action), mode != Survive)
		if now && dead {
			proxy.Close()
			close(atServer)
		}
		if now || dead {
			return &market.Fault{Hangup: true, Acts: now && mode != cut.LoseRequest}
		}
		return nil
	})
	first := s.StartOperatorBehind(proxy)
	var succession sync.WaitGroup
	succession.Go(func() {
		select {
		case <-s.t.Context().Done():
			return
		case <-atHub:
		case <-atServer:
		}
		first.Stop()
		wire.mu.Lock()
		wire.dead = false
		wire.mu.Unlock()
		s.StartOperatorBehind(next)
	})
	s.t.Cleanup(succession.Wait)
	return func() string {
		wire.mu.Lock()
		defer wire.mu.Unlock()
		return wire.at
	}
}
