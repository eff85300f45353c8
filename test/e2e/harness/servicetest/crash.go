package servicetest

import (
	"fmt"
	"maps"
	"strings"
	"sync"

	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/internal/sandbox/market"
)

// Survive is a mode in which a remote call's reply is lost, and the operator lives on.
const Survive cut.Mode = "survive"

// An Act is the N-th write to the hub, or call to the server, of one kind.
type Act struct {
	Kind string
	N    int
}

type tripwire struct {
	mu   sync.Mutex
	at   Act
	seen map[string]int
	// dead is true from the cut until the operator has ended.
	dead bool
}

func (w *tripwire) trips(kind string, kills bool) (now, dead bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen[kind]++
	if now = w.at == (Act{kind, w.seen[kind]}); now {
		w.dead = kills
	}
	return now, w.dead
}

// StartOperatorUntil cuts an operator off at an Act, from the hub and the server at once, and starts another.
// It fails the test if the server ever has a second instance. Its result counts the Acts so far, by kind.
func (s *Scene) StartOperatorUntil(at Act, mode cut.Mode) (seen func() map[string]int) {
	s.t.Helper()
	wire, proxy, next, atServer := &tripwire{at: at, seen: map[string]int{}}, s.NewProxy(), s.NewProxy(), make(chan struct{})
	atHub := proxy.ArmAt(func(r cut.Request) bool {
		// Only the first operator in a sandbox writes its settings.
		if mode == Survive || !r.IsWrite() || r.Namespace != s.Namespace && !strings.HasPrefix(r.Name, "davit.binding.") {
			return false
		}
		now, _ := wire.trips(r.Verb+" "+r.Resource+r.Subresource, true)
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
	return func() map[string]int {
		wire.mu.Lock()
		defer wire.mu.Unlock()
		return maps.Clone(wire.seen)
	}
}
