// Package topologytest gives a test a Topology, and words for asking and waiting.
package topologytest

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/topologies"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/tosca"
	"github.com/davit-io/davit/test/e2e/harness"
)

// A Scene is a hub namespace with one Topology in mind. No operator runs yet.
type Scene struct {
	*harness.Env
	// Name is the Topology's, and so that of its generated namespace.
	Name string
	// Spec is what Deploy adds a source to.
	Spec v1alpha1.TopologySpec
	// Target is the generated namespace.
	Target *harness.Env
	// Way is the CLI's own way to the hub.
	Way *topologies.Client

	t testing.TB
}

// New is a Scene in the shared sandbox.
func New(t testing.TB) *Scene {
	t.Helper()
	return In(t, harness.New(t))
}

// In is a Scene in a namespace that exists.
func In(t testing.TB, e *harness.Env) *Scene {
	t.Helper()
	e.EnableTOSCA()
	way, err := client.New(e.RESTConfig())
	check(t, err)
	t.Cleanup(way.Close)
	s := &Scene{Env: e, Name: "app-" + e.Namespace, Way: topologies.On(way), t: t}
	s.Target = e.In(s.Name)
	t.Cleanup(func() {
		if topology := new(v1alpha1.Topology); t.Failed() && e.Client.Get(context.Background(), e.Key(s.Name), topology) == nil {
			status, _ := yaml.Marshal(topology.Status) // it was decoded from JSON
			t.Logf("Topology %s:\n%s", s.Name, status)
		}
	})
	return s
}

// Beside is another Topology in the same namespace.
func (s *Scene) Beside(name string) *Scene {
	other := *s
	other.Name, other.Target = name, s.In(name)
	return &other
}

// Deploy creates the Topology from the text of one file, or gives it that.
func (s *Scene) Deploy(definitions string) {
	s.t.Helper()
	s.Spec.Archive, s.Spec.Definitions = "", definitions
	s.submit()
}

// DeployArchive is Deploy for a folder, a zip or a file.
func (s *Scene) DeployArchive(path string) {
	s.t.Helper()
	archive, err := tosca.ReadArchive(path)
	check(s.t, err)
	blob := content.NewBlob(archive.Zip())
	check(s.t, content.NewStore(s.Client).Put(s.t.Context(), s.Namespace, blob))
	s.Spec.Archive, s.Spec.Definitions = blob.Digest, ""
	s.submit()
}

func (s *Scene) submit() {
	s.t.Helper()
	t := &v1alpha1.Topology{ObjectMeta: metav1.ObjectMeta{Name: s.Name}, Spec: s.Spec}
	if !s.Exists(s.Name, &v1alpha1.Topology{}) {
		s.Create(t)
		return
	}
	_, err := s.Way.Change(s.t.Context(), s.Topology(), func(t *v1alpha1.Topology) { t.Spec = s.Spec })
	check(s.t, err)
}

// Limit changes the timeouts, which lets a test bring a deadline about once it has seen what is to miss it.
func (s *Scene) Limit(timeouts string) {
	s.t.Helper()
	check(s.t, yaml.UnmarshalStrict([]byte("{"+timeouts+"}"), &s.Spec.Timeouts))
	s.submit()
}

// Topology reads it.
func (s *Scene) Topology() *v1alpha1.Topology {
	s.t.Helper()
	t := &v1alpha1.Topology{}
	s.Get(s.Name, t)
	return t
}

// Until waits for a state, and returns it.
func (s *Scene) Until(what string, done func(*v1alpha1.Topology) bool) (t *v1alpha1.Topology) {
	s.t.Helper()
	s.Eventually(what, func() bool { t = &v1alpha1.Topology{}; return s.Exists(s.Name, t) && done(t) })
	return t
}

// Says is the message of Ready.
func Says(t *v1alpha1.Topology) string {
	if ready := meta.FindStatusCondition(t.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		return ready.Message
	}
	return ""
}

// Reaches waits until the present spec has led to an end, which must be that phase.
func (s *Scene) Reaches(phase v1alpha1.TopologyPhase) *v1alpha1.Topology {
	s.t.Helper()
	t := s.Until("the Topology to rest", func(t *v1alpha1.Topology) bool {
		return t.Status.ObservedGeneration == t.Generation && len(t.Status.Log.Pending) == 0 && !meta.IsStatusConditionTrue(t.Status.Conditions, v1alpha1.ConditionReconciling)
	})
	if t.Status.Phase != phase {
		s.t.Fatalf("the phase is %s, and should be %s: %s", t.Status.Phase, phase, Says(t))
	}
	return t
}

// TryAsk submits the YAML of a request, and waits for the answer.
func (s *Scene) TryAsk(request string) (id string, refusal error) {
	s.t.Helper()
	var r v1alpha1.TopologyRequest
	check(s.t, yaml.UnmarshalStrict([]byte("{"+request+"}"), &r))
	id, _, err := s.Way.Ask(s.t.Context(), s.Topology(), r)
	check(s.t, err)
	if why := s.Until("an answer", func(t *v1alpha1.Topology) bool { return t.Status.Answer(id) != nil }).Status.Answer(id).Refusal; why != "" {
		return id, &topologies.RefusedError{Reason: why}
	}
	return id, nil
}

// Ask is TryAsk that must be taken up.
func (s *Scene) Ask(request string) string {
	s.t.Helper()
	id, refusal := s.TryAsk(request)
	check(s.t, refusal)
	return id
}

// Ends waits until a task has, which must be in that state.
func (s *Scene) Ends(id string, state v1alpha1.TaskState) *v1alpha1.Task {
	s.t.Helper()
	task := s.Until("the task to end", func(t *v1alpha1.Topology) bool { return t.Status.Task(id).State != v1alpha1.TaskRunning }).Status.Task(id)
	if task.State != state {
		s.t.Fatalf("the task is %s, and should be %s: %s", task.State, state, task.Error)
	}
	return task
}

// Do asks for a task that must succeed.
func (s *Scene) Do(request string) *v1alpha1.Task {
	s.t.Helper()
	return s.Ends(s.Ask(request), v1alpha1.TaskDone)
}

// AwaitNode waits until a node's "state: message" has a part.
func (s *Scene) AwaitNode(name, part string) *v1alpha1.Topology {
	s.t.Helper()
	return s.Until(name+" to show "+part, func(t *v1alpha1.Topology) bool {
		node := t.Status.Node(name)
		return node != nil && strings.Contains(node.State+": "+node.Message, part)
	})
}

// Log words each stored entry on a line: "LEVEL node text", or "Kind node attribute text".
func (s *Scene) Log() string {
	s.t.Helper()
	pages, err := s.Way.Log(s.Namespace, "").After(s.t.Context(), 0)
	check(s.t, err)
	var text strings.Builder
	for _, page := range pages {
		for _, e := range page.Entries {
			fmt.Fprintln(&text, strings.Join(strings.Fields(fmt.Sprint(e.Kind, e.Level, " ", e.Node, " ", e.Attribute, " ", e.Text)), " "))
		}
	}
	return text.String()
}

// AwaitLog waits until the Log has a part.
func (s *Scene) AwaitLog(part string) (log string) {
	s.t.Helper()
	s.Eventually("the log to have "+part, func() bool { log = s.Log(); return strings.Contains(log, part) })
	return log
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
