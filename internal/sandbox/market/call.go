package market

import (
	"net/http"
	"net/url"
	"slices"
	"time"
)

// An Action is what a call asks for. It is empty for a call that no route takes.
type Action string

// The actions. Catalog is also Service Manager's offerings and plans; a broker has no Token, List, Share or Rename.
const (
	Token       Action = "token"
	Catalog     Action = "catalog"
	List        Action = "list"
	Read        Action = "read"
	Poll        Action = "poll"
	Provision   Action = "provision"
	Update      Action = "update"
	Share       Action = "share"
	Deprovision Action = "deprovision"
	Bind        Action = "bind"
	Rename      Action = "rename"
	Unbind      Action = "unbind"
)

var (
	reads  = []Action{Token, Catalog, List, Read, Poll}
	writes = []Action{Provision, Update, Share, Deprovision, Bind, Rename, Unbind}
)

// Writes reports whether it asks for a change to an instance or a binding.
func (a Action) Writes() bool { return slices.Contains(writes, a) }

func (a Action) creates() bool { return a == Provision || a == Bind }
func (a Action) deletes() bool { return a == Deprovision || a == Unbind }

// A Call is one request. Its maps and slices are shared, and must not be changed.
type Call struct {
	Action       Action
	Method, Path string
	Query        url.Values
	Header       http.Header
	Body         []byte
	// ID is the instance or binding that the path names, if any.
	ID string
	At time.Time

	// Status is zero until the call is answered, and stays so if it never is.
	Status      int
	ReplyHeader http.Header
	Reply       []byte
	// Faulted says that the answer, or the lack of one, was a Fault's.
	Faulted bool
}

// A journal remembers calls and violations.
type journal struct {
	calls      []*Call
	violations []string
	// counts is by action and status, and includes the calls that were dropped.
	counts map[Action]map[int]int
	keep   int
}

func (j *journal) count(call *Call) {
	if j.counts[call.Action] == nil {
		j.counts[call.Action] = map[int]int{}
	}
	j.counts[call.Action][call.Status]++
}

// newest returns the last n items, or all if n is zero.
func newest[T any](items []T, n int) []T {
	if n <= 0 || len(items) <= n {
		return items
	}
	return slices.Delete(items, 0, len(items)-n)
}

// KeepLast bounds a long-lived server's memory to the last n calls and n violations. Zero, the default, keeps all.
func (s *Server) KeepLast(n int) { s.locked(func() { s.keep = n }) }

// Calls lists the calls so far, in order of arrival.
func (s *Server) Calls() (calls []Call) {
	s.locked(func() {
		for _, call := range s.calls {
			calls = append(calls, *call)
		}
	})
	return calls
}

// Violations describes each request that broke the protocol.
func (s *Server) Violations() (violations []string) {
	s.locked(func() { violations = slices.Clone(s.violations) })
	return violations
}
