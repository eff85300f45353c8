package harness

import (
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/internal/kube"
)

const (
	// Polling slows down, as the tests that wait share the processors with those that work.
	firstPoll = 20 * time.Millisecond
	lastPoll  = 500 * time.Millisecond
)

// Key names an object in the test's namespace. The client ignores the namespace of a cluster-scoped kind.
func (e *Env) Key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: e.Namespace, Name: name}
}

// Get reads an object that must exist.
func (e *Env) Get(name string, into client.Object) {
	e.t.Helper()
	check(e.t, e.Client.Get(e.t.Context(), e.Key(name), into))
}

// Exists reads an object, and reports whether there is one.
func (e *Env) Exists(name string, into client.Object) bool {
	e.t.Helper()
	err := e.Client.Get(e.t.Context(), e.Key(name), into)
	if apierrors.IsNotFound(err) {
		return false
	}
	check(e.t, err)
	return true
}

// Create creates an object, by default in the test's namespace.
func (e *Env) Create(obj client.Object) {
	e.t.Helper()
	if obj.GetNamespace() == "" {
		obj.SetNamespace(e.Namespace)
	}
	check(e.t, e.Client.Create(e.t.Context(), obj))
}

// Patch reads an object into obj, calls change, and sends the difference.
func (e *Env) Patch(name string, obj client.Object, change func()) {
	e.t.Helper()
	check(e.t, retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		e.Get(name, obj)
		before, _ := obj.DeepCopyObject().(client.Object)
		change()
		return e.Client.Patch(e.t.Context(), obj, client.MergeFrom(before))
	}))
}

// OpenCRDs opens the storage of the CRDs that this namespace's releases own. Helm does not, so its uninstall may wait minutes for them.
func (e *Env) OpenCRDs() {
	e.t.Helper()
	cluster, err := kube.Connect(e.RESTConfig())
	check(e.t, err)
	all, err := cluster.Metadata.Resource(kube.CRDs.Resource()).List(e.t.Context(), metav1.ListOptions{})
	check(e.t, err)
	check(e.t, kube.Each(all.Items, func(_ int, crd metav1.PartialObjectMetadata) error {
		if crd.Annotations["meta.helm.sh/release-namespace"] == e.Namespace {
			cluster.OpenStorage(e.t.Context(), crd.Name)
		}
		return nil
	}))
}

// Eventually waits until done returns true.
func (e *Env) Eventually(what string, done func() bool) {
	e.t.Helper()
	if !Poll(done) {
		e.t.Fatalf("waited %s for %s", patience, what)
	}
}

// Poll is Eventually for a caller that reports the failure itself. It returns false if it gave up.
func Poll(done func() bool) bool {
	deadline := time.After(patience)
	for pause := firstPoll; !done(); pause = min(pause*3/2, lastPoll) {
		select {
		case <-deadline:
			return false
		case <-time.After(pause):
		}
	}
	return true
}
