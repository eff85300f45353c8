package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/test/e2e/harness"
)

type (
	spec     = v1alpha1.InstanceSpec
	instance = v1alpha1.Instance
)

// A scene is one Instance in a namespace of its own, whose operator runs behind a proxy.
type scene struct {
	*harness.Env
	t    *testing.T
	name string
	// settings is the spec with which the Instance is created.
	settings spec
	pods     *harness.PodWatch
	proxy    *cut.Proxy
	operator *harness.Operator
}

// parallelScene makes a test parallel, and gives it a scene in the shared sandbox.
func parallelScene(t *testing.T) *scene {
	t.Helper()
	t.Parallel()
	return sceneIn(t, harness.New(t))
}

func sceneIn(t *testing.T, e *harness.Env) *scene {
	t.Helper()
	s := &scene{Env: e, t: t, name: "app", pods: e.WatchPods()}
	s.start()
	return s
}

func (s *scene) start() {
	s.proxy = s.NewProxy()
	s.operator = s.StartOperatorBehind(s.proxy)
}

// kill cuts the operator off before it stops, so that it cannot tidy up.
func (s *scene) kill() {
	s.proxy.Close()
	s.operator.Stop()
}

// neighbour is another Instance of the same namespace and operator.
func (s *scene) neighbour(name string) *scene {
	other := *s
	other.name, other.settings = name, spec{}
	return &other
}

// elsewhere looks at a new namespace, which has no operator.
func (s *scene) elsewhere() *scene {
	other := *s
	other.Env = s.NewEnv(s.t)
	return &other
}

// offer gives the Instance a chart of these templates, and creates it if need be. It does not wait.
func (s *scene) offer(templates ...string) {
	s.t.Helper()
	s.offerChart(chartOf(templates...))
}

func (s *scene) offerChart(files harness.Files) {
	s.t.Helper()
	chart := s.Chart(files)
	if s.Exists(s.name, &instance{}) {
		s.change(func(to *spec) { to.Chart, to.RollbackTo = chart, 0 })
		return
	}
	first := s.settings
	first.Chart = chart
	s.Submit(s.name, first)
}

// deploy is offer, and waits for success.
func (s *scene) deploy(templates ...string) *instance {
	s.t.Helper()
	s.offer(templates...)
	return s.ready()
}

func (s *scene) change(change func(*spec)) {
	s.t.Helper()
	s.Change(s.name, change)
}

func (s *scene) retry() {
	s.t.Helper()
	s.change(func(to *spec) { to.Requests.Retry = rand.String(8) })
}

func (s *scene) rollBack(revision int) *instance {
	s.t.Helper()
	s.change(func(to *spec) { to.RollbackTo = revision })
	return s.ready()
}

func (s *scene) runTests() {
	s.t.Helper()
	token := rand.String(8)
	s.change(func(to *spec) { to.Requests.Test = token })
	s.until("end its tests", func(inst *instance) bool { return inst.Status.Handled.Test == token && inst.Status.Operation == nil })
}

func (s *scene) uninstall() {
	s.t.Helper()
	s.Delete(s.name)
	s.WaitGone(s.name)
}

// nudge changes a setting that matters to no test, and waits until the operator has done all that it would do about it.
func (s *scene) nudge() *instance {
	s.t.Helper()
	s.change(func(to *spec) {
		to.IgnoreFields = append(to.IgnoreFields, v1alpha1.FieldRule{Kind: "Nothing", Paths: []string{"/nothing"}})
	})
	return s.until("be looked at", func(*instance) bool { return true })
}

// until waits for a state of the current generation.
func (s *scene) until(what string, done func(*instance) bool) *instance {
	s.t.Helper()
	return s.WaitFor(s.name, what, func(inst *instance) bool { return inst.Status.ObservedGeneration == inst.Generation && done(inst) })
}

func (s *scene) ready() *instance {
	s.t.Helper()
	return s.WaitReady(s.name)
}

// fails waits until the Instance stalls, and checks the reason and that the message has these parts.
func (s *scene) fails(reason string, parts ...string) *v1alpha1.Failure {
	s.t.Helper()
	failure := s.WaitStalled(s.name).Status.Failure
	if failure == nil || failure.Reason != reason {
		s.t.Fatalf("the failure is %+v, and its reason should be %s", failure, reason)
	}
	s.mentions("the failure", failure.Message, parts...)
	return failure
}

// waitsFor waits until an operation is held up by an object, such as "Deployment/web", and returns why.
func (s *scene) waitsFor(id string) (why string) {
	s.t.Helper()
	inst := s.until("wait for "+id, func(inst *instance) bool {
		if inst.Status.Operation == nil {
			return harness.IsStalled(inst) || harness.IsReady(inst) && inst.DeletionTimestamp == nil
		}
		for _, waiting := range inst.Status.Operation.Waiting {
			if waiting.Kind+"/"+waiting.Name == id {
				why = waiting.Message
			}
		}
		return why != ""
	})
	if inst.Status.Operation == nil {
		s.t.Fatalf("the operation ended without waiting for %s", id)
	}
	return why
}

// finishHook lets the n-th start of a held hook end.
func (s *scene) finishHook(name string, n int) {
	s.t.Helper()
	s.Steer(s.pods.WaitStart(name, n), "run-for", "0s")
}

// helm runs install or upgrade with a chart of these templates.
func (s *scene) helm(command string, templates ...string) {
	s.t.Helper()
	s.Helm(append(strings.Fields(command), s.name, chartOf(templates...).Write(s.t))...)
}

// preview is what `davit diff` prints for a chart of these templates.
func (s *scene) preview(templates ...string) string {
	s.t.Helper()
	result := s.Try("davit", "diff", s.name, chartOf(templates...).Write(s.t))
	s.equal("the exit code of diff, which said "+result.Stderr, result.Code, 0)
	return result.Stdout + result.Stderr
}

// writes lists the operator's writes that contain one of some texts, such as "delete pods", without the namespace.
func (s *scene) writes(containing ...string) []string {
	var writes []string
	for _, request := range s.proxy.Requests() {
		text := strings.Replace(request.String(), s.Namespace+"/", "", 1)
		if request.IsWrite() && slices.ContainsFunc(containing, func(part string) bool { return strings.Contains(text, part) }) {
			writes = append(writes, text)
		}
	}
	return writes
}

// releaseWrites lists the writes to the release's objects and records, as opposed to davit's own objects.
func (s *scene) releaseWrites() []string {
	return slices.DeleteFunc(s.writes(""), func(text string) bool {
		return strings.Contains(text, " instances") || strings.Contains(text, "secrets davit-content-") || text == "create namespaces "+v1alpha1.LeaseNamespace
	})
}

func (s *scene) deleteNamespace() {
	s.t.Helper()
	s.must(s.Client.Delete(s.t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.Namespace}}))
}

func seconds(n int) *metav1.Duration {
	return &metav1.Duration{Duration: time.Duration(n) * time.Second}
}

func (s *scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *scene) equal(what string, got, want any) {
	s.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		s.t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (s *scene) mentions(what, text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("%s should mention %q:\n%s", what, part, text)
		}
	}
}

func (s *scene) hides(what, text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			s.t.Errorf("%s should not show %q:\n%s", what, part, text)
		}
	}
}

func (s *scene) hasHistory(want ...string) {
	s.t.Helper()
	s.equal("Helm's history", s.History(s.name), want)
}

// hasStarted checks every start of a Job or a bare Pod so far.
func (s *scene) hasStarted(want ...string) {
	s.t.Helper()
	s.equal("the hooks that started", s.pods.Hooks(), want)
}

// hasOutcomes checks the outcomes in the status, in the form "Upgrade Failed".
func (s *scene) hasOutcomes(want ...string) {
	s.t.Helper()
	var got []string
	for _, outcome := range s.Instance(s.name).Status.Outcomes {
		got = append(got, fmt.Sprint(outcome.Action, " ", outcome.Result))
	}
	s.equal("the outcomes", got, want)
}

// hookStates gives an operation's hooks in the form "pre-install migrate Succeeded".
func hookStates(op *v1alpha1.Operation) []string {
	var states []string
	for _, run := range op.Hooks {
		states = append(states, fmt.Sprint(run.Event, " ", run.Name, " ", run.State))
	}
	return states
}
