package compat

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/inputs"
	"github.com/davit-io/davit/internal/render"
)

func TestFixtures(t *testing.T) {
	entries, err := os.ReadDir(fixtures)
	check(t, err)
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) { testFixture(t, readFixture(t, entry.Name())) })
	}
}

func testFixture(t *testing.T, f fixture) {
	w, script := newWorld(t), f.decodeScript(t)
	renamed := slices.Concat(w.loadBroker(script.Broker), w.loadCloud(script.Groups), []string{brokerURL, w.broker.URL, receiverURL, w.receiver.URL})
	objects := f.decodeObjects(t, renamed...)
	w.loadHub(objects)

	own := slices.DeleteFunc(slices.Clone(objects), func(object *unstructured.Unstructured) bool {
		return !strings.Contains(object.GroupVersionKind().Group, ".")
	})
	for _, object := range own {
		w.expectOpens(object)
	}
	if t.Failed() {
		return
	}

	renders := render.Count()
	sequel := w.resume()
	for i, stage := range script.Stages {
		if diff := cmp.Diff(stage.Outcome, sequel.play(stage)); diff != "" {
			t.Errorf("when %s, the outcome is not the recording version's (-then +now):\n%s", stage.Name, diff)
		}
		if i > 0 {
			continue
		}
		if n := render.Count() - renders; n > 0 {
			t.Errorf("the operator rendered %d times, though every rendering was stored", n)
		}
		sequel.expectSettledUntouched(own)
	}
}

// expectOpens wants an object of davit's to lose nothing to today's CRD or Go type, and its content to be read.
func (w *world) expectOpens(recorded *unstructured.Unstructured) {
	w.t.Helper()
	w.expectKept("by the API server", recorded, w.live(recorded).Object)

	typed, err := w.Client.Scheme().New(recorded.GroupVersionKind())
	check(w.t, err)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(recorded.Object, typed, true); err != nil {
		w.t.Errorf("%s does not fit its Go type: %v", nameOf(recorded), err)
		return
	}
	encoded, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	check(w.t, err)
	w.expectKept("by its Go type", recorded, encoded)

	store := content.NewStore(w.Client)
	if user, ok := typed.(interface {
		ContentInUse() []v1alpha1.ContentDigest
	}); ok {
		for _, digest := range user.ContentInUse() {
			if _, err := store.Get(w.t.Context(), recorded.GetNamespace(), digest); err != nil {
				w.t.Errorf("the content of %s: %v", nameOf(recorded), err)
			}
		}
	}
	if inst, ok := typed.(*v1alpha1.Instance); ok {
		w.expectSameInputs(inst, &inputs.Resolver{Hub: w.Client, Store: store})
	}
}

// expectSameInputs wants today's digests of the inputs to be the recorded ones. With others, every release would be upgraded unasked.
func (w *world) expectSameInputs(inst *v1alpha1.Instance, resolver *inputs.Resolver) {
	w.t.Helper()
	for _, revision := range inst.Status.History {
		if _, err := resolver.Load(w.t.Context(), inst.Namespace, revision.Inputs, nil); err != nil {
			w.t.Errorf("the inputs of revision %d of Instance %s/%s: %v", revision.Number, inst.Namespace, inst.Name, err)
		}
	}
	want := inst.Status.LastRevision().Inputs
	if op := inst.Status.Operation; op != nil && op.Action != v1alpha1.ActionUninstall {
		want = op.Inputs
	}
	resolved, err := resolver.Resolve(w.t.Context(), inst, false)
	check(w.t, err)
	if diff := cmp.Diff(want, resolved.Snapshot); diff != "" {
		w.t.Errorf("the inputs of Instance %s/%s have other digests (-then +now):\n%s", inst.Namespace, inst.Name, diff)
	}
}

func (s *sequel) expectSettledUntouched(own []*unstructured.Unstructured) {
	s.t.Helper()
	for _, request := range s.proxy.Requests() {
		if request.IsWrite() && (strings.HasPrefix(request.Namespace, settled) || strings.HasPrefix(request.Name, settled)) {
			s.t.Error("the operator wrote to what was settled:", request)
		}
	}
	for _, recorded := range own {
		if recorded.GetNamespace() != "" {
			continue
		}
		// A Cluster and a ServiceBroker report on their connections, which are new.
		recorded = recorded.DeepCopy()
		for _, field := range []string{"kubeconfigVersion", "credentialsVersion", "latency", "version"} {
			unstructured.RemoveNestedField(recorded.Object, "status", field)
		}
		s.expectKept("by the operator", recorded, s.live(recorded).Object)
	}
}

func (w *world) live(recorded *unstructured.Unstructured) *unstructured.Unstructured {
	w.t.Helper()
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(recorded.GroupVersionKind())
	check(w.t, w.Client.Get(w.t.Context(), client.ObjectKeyFromObject(recorded), live))
	return live
}

func (w *world) expectKept(how string, recorded *unstructured.Unstructured, now map[string]any) {
	w.t.Helper()
	recorded = recorded.DeepCopy()
	recorded.SetResourceVersion("")
	recorded.SetManagedFields(nil)
	for _, path := range lost("", recorded.Object, now) {
		w.t.Errorf("%s: %s is lost or changed %s", nameOf(recorded), path, how)
	}
}
