package inputs

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// The kinds of a Ref.
const (
	KindProfile   = "Profile"
	KindSecret    = "Secret"
	KindConfigMap = "ConfigMap"
)

// A Ref is an object that a spec takes inputs from, in the spec's own namespace.
type Ref struct{ Kind, Name string }

func (r Ref) String() string { return r.Kind + " " + r.Name }

// Refs lists the Profile and the sources that a spec reads, which are those that it has not pinned.
func Refs(spec *v1alpha1.InstanceSpec) []Ref {
	var refs []Ref
	if spec.Profile != "" && spec.Pinned.Profile == "" {
		refs = append(refs, Ref{KindProfile, spec.Profile})
	}
	if spec.Pinned.ValuesFrom != "" {
		return refs
	}
	for _, source := range spec.ValuesFrom {
		if ref := (Ref{source.Kind, source.Name}); !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	return refs
}

// Watched returns an empty object of a Ref's kind, in the form in which the Resolver's caches hold it.
func Watched(kind string) client.Object {
	if kind == KindProfile {
		return &v1alpha1.Profile{}
	}
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kind}}
}

// A MissingError means that an object or a key that a spec names does not exist. A watch tells when it does.
type MissingError struct {
	Ref
	Namespace string
	// Key is set if only that is missing.
	Key string
}

func (e *MissingError) Error() string {
	if e.Key != "" {
		return fmt.Sprintf("the %s in namespace %s has no key %s", e.Ref, e.Namespace, e.Key)
	}
	return fmt.Sprintf("there is no %s in namespace %s", e.Ref, e.Namespace)
}

// An asker is an Instance, or a spec that is being pinned.
type asker struct {
	namespace string
	spec      *v1alpha1.InstanceSpec
	// earlier holds the copies that were made for it before, newest first.
	earlier []v1alpha1.Snapshot
	// fresh distrusts the watches. Whoever writes a Secret and then a spec expects the one to be seen with the other.
	fresh bool
}

func askerOf(inst *v1alpha1.Instance) asker {
	a := asker{namespace: inst.Namespace, spec: &inst.Spec, fresh: inst.Generation != inst.Status.ObservedGeneration}
	if op := inst.Status.Operation; op != nil {
		a.earlier = append(a.earlier, op.Inputs)
	}
	add := func(history []v1alpha1.Revision) {
		for _, revision := range slices.Backward(history) {
			a.earlier = append(a.earlier, revision.Inputs)
		}
	}
	add(inst.Status.History)
	for _, former := range slices.Backward(inst.Status.Former) {
		add(former.History)
	}
	return a
}

type readingKey struct {
	Ref
	namespace string
}

// A reading is what the server last said. It is zero for an absent object.
type reading struct {
	version string
	object  client.Object
}

// read returns an object that must not be changed. It asks the server unless the watch shows the very version
// that was read last. So no cache decides that something is absent, and one that lags brings nothing old back.
func (r *Resolver) read(ctx context.Context, a asker, ref Ref) (client.Object, error) {
	watch, object := r.Sources, client.Object(&corev1.Secret{})
	switch ref.Kind {
	case KindProfile:
		watch, object = r.Cache, &v1alpha1.Profile{}
	case KindConfigMap:
		object = &corev1.ConfigMap{}
	}
	key, at := readingKey{ref, a.namespace}, client.ObjectKey{Namespace: a.namespace, Name: ref.Name}
	remembered, known := r.readings.Load(key)
	last, _ := remembered.(reading)
	if known = known && !a.fresh; known {
		seen := Watched(ref.Kind)
		known = client.IgnoreNotFound(watch.Get(ctx, at, seen)) == nil && seen.GetResourceVersion() == last.version
	}
	if !known {
		switch err := r.Hub.Get(ctx, at, object); {
		case apierrors.IsNotFound(err):
			last = reading{}
		case err != nil:
			return nil, fmt.Errorf("reading %s: %w", ref, err)
		default:
			last = reading{object.GetResourceVersion(), object}
		}
		if watch != nil {
			r.readings.Store(key, last)
		}
	}
	if last.object == nil {
		return nil, &MissingError{Ref: ref, Namespace: a.namespace}
	}
	return last.object, nil
}

// Forget drops what was read of an object. It costs whoever still needs the object one request.
func (r *Resolver) Forget(namespace string, ref Ref) { r.readings.Delete(readingKey{ref, namespace}) }
