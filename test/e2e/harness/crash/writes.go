package crash

import (
	"fmt"
	"path"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/cut"
)

// A Write names one write of a step, so that another run can find it. Its place in the sequence would not do:
// objects are applied in parallel, and timing decides how often the status is written during a wait.
type Write struct {
	// Request is the verb, the resource and the name.
	Request string
	// Status means that it writes the status of one of davit's objects.
	Status bool
	// After is, for such a write, how many other writes came before.
	After int
	// Nth counts equal writes from 1.
	Nth int
}

func (w Write) String() string {
	if w.Status {
		return fmt.Sprintf("%s (%d) after %d other writes", w.Request, w.Nth, w.After)
	}
	return fmt.Sprintf("%s (%d)", w.Request, w.Nth)
}

// A Cut is a write and what becomes of it.
type Cut struct {
	Write Write
	Mode  cut.Mode
}

func (c Cut) String() string { return fmt.Sprintf("%s: %s", c.Write, c.Mode) }

// Modes are the three ways to cut.
var Modes = []cut.Mode{cut.LoseRequest, cut.LoseReply, cut.Hold}

// A namer names the writes of one step, in order of arrival.
type namer struct {
	scrub  func(string) string
	others int
	seen   map[Write]int
}

func (r *Run) newNamer() *namer {
	return &namer{scrub: r.observers[0].scrubName, seen: map[Write]int{}}
}

// name gives the zero Write for a request that is no write of an operation.
func (n *namer) name(request cut.Request) Write {
	if !request.IsWrite() || request.Resource == "clusters" || request.Resource == "namespaces" && request.Name == v1alpha1.LeaseNamespace {
		return Write{}
	}
	write := Write{Request: n.scrub(request.Branch + request.Verb + " " + path.Join(request.Resource, request.Subresource, request.Name))}
	if request.Subresource == "status" {
		write.Status, write.After = true, n.others
	} else {
		n.others++
	}
	n.seen[write]++
	write.Nth = n.seen[write]
	return write
}
