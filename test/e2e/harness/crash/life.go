package crash

import (
	"context"
	"errors"
	"regexp"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/test/e2e/harness"
)

// A Life is what happens to one Instance, or to one Rollout. After each step, a run must equal an undisturbed one.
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
	stage     *Stage
}

// NewRun returns a new namespace with no operator.
func (l *Life) NewRun(t *testing.T) *Run {
	t.Helper()
	e := harness.New(t)
	hub := newObserver(t, e, l, "")
	r := &Run{Env: e, Pods: hub.pods, t: t, life: l, observers: []*observer{hub}, stage: NewStage(t, e)}
	r.stage.Name = func(request cut.Request) Write {
		write := WriteOf(request)
		write.Name = hub.scrubName(write.Name)
		return write
	}
	for n := 1; n <= l.Edges; n++ {
		edge := e.AddEdge(n, nil)
		r.observers = append(r.observers, newObserver(t, edge.Env, l, onEdge(n)))
		r.stage.AddServer(onEdge(n), edge.RESTConfig(), edge.Route)
	}
	return r
}

// onEdge goes before whatever is said of an edge.
func onEdge(n int) string {
	return sandbox.EdgeName(n) + ": "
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
