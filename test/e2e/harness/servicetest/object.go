package servicetest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/test/e2e/harness"
)

// A Handle stands for a ServiceInstance or a ServiceBinding on the hub.
type Handle[T services.Object] struct {
	Name  string
	scene *Scene
}

// Instance is the Handle of a ServiceInstance.
type Instance = Handle[*services.ServiceInstance]

// Binding is that of a ServiceBinding.
type Binding = Handle[*services.ServiceBinding]

// ServiceInstance is the handle of one that need not exist.
func (s *Scene) ServiceInstance(name string) Instance { return Instance{name, s} }

// ServiceBinding is the handle of one that need not exist.
func (s *Scene) ServiceBinding(name string) Binding { return Binding{name, s} }

// Provision creates a ServiceInstance of postgres/small on the Scene's server, with the YAML of a spec laid over that.
func (s *Scene) Provision(name, spec string) Instance {
	s.t.Helper()
	inst := &services.ServiceInstance{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       services.ServiceInstanceSpec{ServiceOfferingName: "postgres", ServicePlanName: "small", Broker: s.BrokerName},
	}
	check(s.t, yaml.UnmarshalStrict([]byte(spec), &inst.Spec))
	s.Create(inst)
	return s.ServiceInstance(name)
}

// Bind creates a ServiceBinding for the instance db, with the YAML of a spec laid over that.
func (s *Scene) Bind(name, spec string) Binding {
	s.t.Helper()
	b := &services.ServiceBinding{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: services.ServiceBindingSpec{ServiceInstanceName: "db"}}
	check(s.t, yaml.UnmarshalStrict([]byte(spec), &b.Spec))
	s.Create(b)
	return s.ServiceBinding(name)
}

// Retired lists the bindings that rotations have left.
func (s *Scene) Retired() []services.ServiceBinding {
	s.t.Helper()
	var all services.ServiceBindingList
	check(s.t, s.Client.List(s.t.Context(), &all, client.InNamespace(s.Namespace), client.HasLabels{services.StaleLabel}))
	return all.Items
}

func (h Handle[T]) empty() T {
	object := reflect.New(reflect.TypeFor[T]().Elem()).Interface().(T)
	object.SetNamespace(h.scene.Namespace)
	object.SetName(h.Name)
	return object
}

// Get reads it.
func (h Handle[T]) Get() T {
	h.scene.t.Helper()
	object := h.empty()
	h.scene.Get(h.Name, object)
	return object
}

// ID is its remote id.
func (h Handle[T]) ID() string { return *h.Get().RemoteID() }

// Exists asks the hub.
func (h Handle[T]) Exists() bool { return h.scene.Exists(h.Name, h.empty()) }

func (h Handle[T]) patchOf(text string) client.Patch {
	h.scene.t.Helper()
	patch, err := yaml.YAMLToJSON([]byte(text))
	check(h.scene.t, err)
	return client.RawPatch(types.MergePatchType, patch)
}

// TryEdit sends the YAML of a merge patch, and leaves the verdict to the caller.
func (h Handle[T]) TryEdit(patch string) error {
	return h.scene.Client.Patch(h.scene.t.Context(), h.empty(), h.patchOf(patch))
}

// Edit is TryEdit that must succeed.
func (h Handle[T]) Edit(patch string) Handle[T] {
	h.scene.t.Helper()
	check(h.scene.t, h.TryEdit(patch))
	return h
}

// EditStatus lays YAML over the status.
func (h Handle[T]) EditStatus(status string) Handle[T] {
	h.scene.t.Helper()
	check(h.scene.t, h.scene.Client.Status().Patch(h.scene.t.Context(), h.empty(), h.patchOf("status: {"+status+"}")))
	return h
}

// Annotate sets an annotation.
func (h Handle[T]) Annotate(key, value string) Handle[T] {
	h.scene.t.Helper()
	return h.Edit(fmt.Sprintf("metadata: {annotations: {%q: %q}}", key, value))
}

// Delete does not wait.
func (h Handle[T]) Delete() Handle[T] {
	h.scene.t.Helper()
	h.scene.Remove(h.empty())
	return h
}

// Says words each condition as "type=status/reason: message;".
func Says(object services.Object) (text string) {
	for _, c := range object.Progress().Conditions {
		text += fmt.Sprintf("%s=%s/%s: %s;", c.Type, c.Status, c.Reason, c.Message)
	}
	return text
}

// Until waits for a state, and returns it.
func (h Handle[T]) Until(what string, done func(T) bool) (object T) {
	h.scene.t.Helper()
	if !harness.Poll(func() bool { object = h.empty(); return h.scene.Exists(h.Name, object) && done(object) }) {
		h.scene.t.Fatalf("waited in vain for %s %s. It says: %s", h.Name, what, Says(object))
	}
	return object
}

// Await waits until what it [Says] of its present generation has all these parts.
func (h Handle[T]) Await(parts ...string) T {
	h.scene.t.Helper()
	return h.Until(fmt.Sprintf("to say %q", parts), func(object T) bool {
		return object.Progress().ObservedGeneration == object.GetGeneration() &&
			!slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(Says(object), part) })
	})
}

// Settles waits until it is ready, and its spec in force.
func (h Handle[T]) Settles() T {
	h.scene.t.Helper()
	return h.Until("to settle", func(object T) bool { return services.Settled(object) && object.Progress().Journal != nil })
}

// Goes waits until the hub no longer has it.
func (h Handle[T]) Goes() {
	h.scene.t.Helper()
	h.scene.Eventually(h.Name+" to go", func() bool { return !h.Exists() })
}

// Revisit has the operator look at it once more, by an edit that changes nothing, and waits for that.
func (h Handle[T]) Revisit() T {
	h.scene.t.Helper()
	if h.Get().Order().DeletionPolicy == "" {
		return h.Edit("spec: {deletionPolicy: Delete}").Await()
	}
	return h.Edit("spec: {deletionPolicy: null}").Await()
}

// AwaitEvent waits for one of a reason.
func (h Handle[T]) AwaitEvent(reason string) {
	h.scene.t.Helper()
	about := client.MatchingFields{"involvedObject.uid": string(h.Get().GetUID()), "reason": reason}
	h.scene.Eventually("the event "+reason, func() bool {
		var events corev1.EventList
		check(h.scene.t, h.scene.Client.List(h.scene.t.Context(), &events, client.InNamespace(h.scene.Namespace), about))
		return len(events.Items) > 0
	})
}

// Record watches the namespace's objects of both kinds. Its result gives each state that they have had, up to that of last.
func (s *Scene) Record() (history func(last services.Object) []services.Object) {
	s.t.Helper()
	var (
		mu     sync.Mutex
		states []services.Object
	)
	for _, list := range []client.ObjectList{&services.ServiceInstanceList{}, &services.ServiceBindingList{}} {
		changes, err := s.Client.Watch(s.t.Context(), list, client.InNamespace(s.Namespace))
		check(s.t, err)
		go func() {
			for change := range changes.ResultChan() {
				if object, ok := change.Object.(services.Object); ok {
					mu.Lock()
					states = append(states, object)
					mu.Unlock()
				}
			}
		}()
	}
	return func(last services.Object) (seen []services.Object) {
		s.t.Helper()
		s.Eventually("the watch to catch up", func() bool {
			mu.Lock()
			defer mu.Unlock()
			seen = slices.Clone(states)
			return slices.ContainsFunc(seen, func(o services.Object) bool { return o.GetResourceVersion() == last.GetResourceVersion() })
		})
		return seen
	}
}
