package harness

import (
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/sandbox/cut"
)

// lateness is how many operators come and go before a held request arrives.
const lateness = 3

// A Succession is one operator after another. Each is cut off at the first write at which none was cut before. So every write is cut in turn.
type Succession struct {
	Mode cut.Mode
	// Every cuts only each n-th.
	Every int
	// Prepare, if set, is shown each operator's proxy before it starts.
	Prepare func(*cut.Proxy)
	// Cuts are the requests so far at which an operator was cut off.
	Cuts []cut.Request

	seen   map[string]bool
	stored map[string]int
	held   []*cut.Proxy
}

// RunUntil goes on until a condition holds. No operator runs afterwards.
func (s *Succession) RunUntil(e *Env, done func() bool) {
	e.t.Helper()
	if s.seen == nil {
		s.seen, s.stored = map[string]bool{}, map[string]int{}
	}
	for ended := false; !ended; {
		proxy := e.NewProxy()
		if s.Prepare != nil {
			s.Prepare(proxy)
		}
		fired := proxy.ArmAt(s.newWrites(), s.Mode)
		operator := e.StartOperatorBehind(proxy)
		wasCut := false
		e.Eventually("a cut, or the end", func() bool {
			select {
			case request := <-fired:
				s.Cuts, wasCut = append(s.Cuts, request), true
			default:
				ended = done()
			}
			return wasCut || ended
		})
		operator.Stop()
		s.count(proxy.Requests(), wasCut)
		if wasCut && s.Mode == cut.Hold {
			s.held = append(s.held, proxy)
		} else {
			proxy.Close()
		}
		for ; len(s.held) > lateness || ended && len(s.held) > 0; s.held = s.held[1:] {
			s.deliver(e, s.held[0])
		}
	}
}

// count notes the writes that have taken effect. A successor repeats a salt, an apply or an Instance's intent whose reply was lost, so such a write must keep its number.
func (s *Succession) count(requests []cut.Request, wasCut bool) {
	for i, r := range requests {
		switch {
		case wasCut && i == len(requests)-1 && (isContent(r) || r.Query.Has("force") || r.Resource == "instances" && r.Subresource == "status"):
		case r.Status == http.StatusOK && r.IsWrite():
			s.stored[r.String()]++
		case r.Status == http.StatusCreated && isContent(r):
			s.stored[newContent]++
		}
	}
}

// newContent stands for each upload, since a salt has another name at each try.
const newContent = "create content"

func isContent(r cut.Request) bool {
	return r.Verb == "create" && strings.HasPrefix(r.Name, content.SecretName(""))
}

// deliver sends the request at which a proxy was cut, and counts it if it takes effect.
func (s *Succession) deliver(e *Env, proxy *cut.Proxy) {
	e.t.Helper()
	defer proxy.Close()
	status, err := proxy.Deliver(e.t.Context())
	check(e.t, err)
	if requests := proxy.Requests(); status == http.StatusOK {
		s.stored[requests[len(requests)-1].String()]++
	}
}

// newWrites matches a write that has not been seen. An object is written again and again, so its writes go by their numbers.
func (s *Succession) newWrites() func(cut.Request) bool {
	earlier := maps.Clone(s.stored)
	return func(r cut.Request) bool {
		// The first operator in a sandbox creates the namespace of its Lease. A cloud is read by POST.
		if !r.IsWrite() || r.Resource == "namespaces" && r.Name == v1alpha1.LeaseNamespace || strings.HasPrefix(r.Path, "/Describe") {
			return false
		}
		write := r.String()
		if isContent(r) {
			write = newContent
		}
		if r.Verb == "patch" || r.Verb == "update" || isContent(r) {
			earlier[write]++
			write = fmt.Sprint(write, " ", earlier[write])
		}
		isNew := !s.seen[write]
		s.seen[write] = true
		return isNew && len(s.seen)%max(s.Every, 1) == 0
	}
}
