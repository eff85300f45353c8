package crash

import (
	"fmt"
	"path"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/cut"
)

// A Write names a place to cut, so that another run or another operator can find it. Its place in the sequence would not do:
// objects are applied in parallel, and timing decides how often the status is written during a wait.
type Write struct {
	// Server is empty for the hub.
	Server string
	// Verb is as in RBAC, or Call.
	Verb string
	// Resource has the subresource too. For a Call it is the action.
	Resource string
	// Name has the namespace too. It is empty where writes are told apart by their numbers alone.
	Name string
	// After is, for a write of a status in a Life, how many other writes came before.
	After int
	// Nth counts equal writes from 1.
	Nth int
}

// Call is the Verb of a request to a server that is no cluster.
const Call = "call"

// WriteOf names a request to a cluster, without a number. It gives the zero Write for one that is no write of an operation.
func WriteOf(r cut.Request) Write {
	// Only the first operator in a sandbox creates the namespace of its Lease.
	if !r.IsWrite() || r.Resource == "clusters" || r.Resource == "namespaces" && r.Name == v1alpha1.LeaseNamespace {
		return Write{}
	}
	return Write{Server: r.Branch, Verb: r.Verb, Resource: path.Join(r.Resource, r.Subresource), Name: path.Join(r.Namespace, r.Name)}
}

func (w Write) isStatus() bool { return strings.HasSuffix(w.Resource, "/status") }

func (w Write) String() string {
	text := fmt.Sprintf("%s (%d)", strings.TrimSpace(w.Server+w.Verb+" "+w.Resource+" "+w.Name), w.Nth)
	if w.After > 0 {
		text += fmt.Sprintf(" after %d other writes", w.After)
	}
	return text
}

// A tally numbers writes in order of arrival.
type tally struct {
	// anchored counts the writes of a status anew after each other write, so that one more during a wait shifts no later one.
	anchored bool
	others   int
	seen     map[Write]int
}

func (t *tally) number(w Write) Write {
	if !w.isStatus() {
		t.others++
	} else if t.anchored {
		w.After = t.others
	}
	if t.seen == nil {
		t.seen = map[Write]int{}
	}
	t.seen[w]++
	w.Nth = t.seen[w]
	return w
}

// A Cut is a write and what becomes of it.
type Cut struct {
	Write Write
	Mode  cut.Mode
}

func (c Cut) String() string { return fmt.Sprintf("%s: %s", c.Write, c.Mode) }

// Modes are the three ways to cut an operator off.
var Modes = []cut.Mode{cut.LoseRequest, cut.LoseReply, cut.Hold}

// Survive is a mode for the calls that [Stage.Admit] is asked about: the reply is lost, and the operator lives on.
const Survive cut.Mode = "survive"
