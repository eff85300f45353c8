// Package crash cuts an operator off at each of its writes, and compares what a successor
// leaves with what an undisturbed operator leaves.
//
// A [Life] is a series of operations on one Instance. [Life.Record] runs it undisturbed and notes the
// writes and the outcome of each step. [Recording.Replay] runs it again in many namespaces at once.
// Each of those runs is cut once in every step, so that no step is run only to prepare for another.
package crash

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/test/e2e/harness"
)

// A Life is what happens to one Instance, or to one Rollout.
type Life struct {
	// Instance is also the name of the release, on whichever cluster.
	Instance string
	// Edges is how many edges each run has, from harness.Env.Edge(1) on. Writes to them are cut, and their namespaces compared, like the hub's.
	Edges int
	Steps []Step
	// Passwords matches the chart's random values. They are compared by the order in which they first appear.
	Passwords *regexp.Regexp
	// GeneratedNames matches names that differ between runs. Its first group is the part that does not.
	GeneratedNames *regexp.Regexp
}

// A Step is one operation.
type Step struct {
	Name string
	// Submit asks for the operation, and does not wait.
	Submit func(*harness.Env)
	// Done reports whether the operation has ended. The Instance is nil once it is gone.
	Done func(*v1alpha1.Instance) bool
	// Settled, in place of Done, is for a step whose end no single Instance shows. It is polled.
	Settled func(*harness.Env) bool
}

// A Run is one namespace in which a life is lived.
type Run struct {
	*harness.Env
	Pods *harness.PodWatch

	t    *testing.T
	life *Life
	// observers has the hub's, and then each edge's.
	observers []*observer
	proxy     *cut.Proxy
	operator  *harness.Operator
}

// NewRun returns a new namespace with no operator.
func (l *Life) NewRun(t *testing.T) *Run {
	t.Helper()
	e := harness.New(t)
	hub := newObserver(t, e, l, "")
	r := &Run{Env: e, Pods: hub.pods, t: t, life: l, observers: []*observer{hub}}
	for n := 1; n <= l.Edges; n++ {
		r.observers = append(r.observers, newObserver(t, e.AddEdge(n, nil).Env, l, onEdge(n)))
	}
	return r
}

// onEdge goes before whatever is said of an edge.
func onEdge(n int) string {
	return sandbox.EdgeName(n) + ": "
}

// replaceOperator starts a fresh operator, which shares no memory of the cluster with the last one.
func (r *Run) replaceOperator() {
	if r.operator != nil {
		r.operator.Stop()
	}
	r.proxy = r.NewProxy()
	for n := 1; n <= r.life.Edges; n++ {
		branch, err := r.proxy.Branch(onEdge(n), r.Edge(n).RESTConfig())
		if err != nil {
			r.t.Fatal(err)
		}
		r.Edge(n).Route(branch.RESTConfig())
	}
	r.operator = r.StartOperatorBehind(r.proxy)
}

// Finish waits until a step is done and the namespace is at rest, and returns what is there.
func (r *Run) Finish(step Step) Outcome {
	r.t.Helper()
	outcome := r.await(r.t.Context(), step, func(o Outcome) string { return o.unrest })
	return outcome
}

// Expect waits until a step is done and has left the wanted outcome, and fails the test if it never does.
// That is a wait because the cluster and the operator may still be collecting objects.
func (r *Run) Expect(step Step, want Outcome) {
	r.t.Helper()
	r.await(r.t.Context(), step, want.Diff)
}

// await returns the first outcome to which there is no objection, unless ctx ends first.
func (r *Run) await(ctx context.Context, step Step, object func(Outcome) string) (outcome Outcome) {
	r.t.Helper()
	if err := r.awaitEnd(ctx, step); ctx.Err() != nil {
		return Outcome{}
	} else if err != nil {
		r.t.Fatalf("%s did not end: %v", step.Name, err)
	}
	var objection string
	inTime := harness.Poll(func() bool {
		outcome = r.Observe()
		objection = object(outcome)
		return objection == "" || ctx.Err() != nil
	})
	if !inTime {
		r.t.Fatalf("after %s: %s", step.Name, objection)
	}
	return outcome
}

func (r *Run) awaitEnd(ctx context.Context, step Step) error {
	if step.Settled == nil {
		_, err := r.Follow(ctx, r.life.Instance, step.Done)
		return err
	}
	if !harness.Poll(func() bool { return ctx.Err() != nil || step.Settled(r.Env) }) {
		return errors.New("gave up")
	}
	return nil
}

// survive takes a step whose operator is cut off. It reports false if the step ended without that write.
func (r *Run) survive(step Step, at Cut, want Outcome) bool {
	r.t.Helper()
	victim, namer := r.proxy, r.newNamer()
	fired := victim.ArmAt(func(request cut.Request) bool { return namer.name(request) == at.Write }, at.Mode)
	alive, die := context.WithCancel(r.t.Context())
	defer die()
	go func() {
		select {
		case <-fired:
			die()
		case <-alive.Done():
		}
	}()

	step.Submit(r.Env)
	r.await(alive, step, want.Diff)
	if alive.Err() == nil {
		// The trap must not spring in a later step.
		r.replaceOperator()
		victim.Close()
		return false
	}
	r.t.Logf("%s: cut at %s", step.Name, at)
	// Whatever passwords and objects exist now are the ones that must last.
	r.Observe()
	r.replaceOperator()
	r.Expect(step, want)

	if at.Mode == cut.Hold {
		status, err := victim.Deliver(r.t.Context())
		if err != nil {
			r.t.Fatal(err)
		}
		r.t.Logf("%s: the late request got status %d", step.Name, status)
		step.Name = fmt.Sprint(step.Name, " and the late request")
		r.Expect(step, want)
	}
	victim.Close()
	return true
}
