package kube

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// ErrUnknownKind means that the cluster does not serve a kind.
var ErrUnknownKind = errors.New("is not served by the cluster")

// ErrGroupDown means that a kind may exist, but its API group does not answer.
var ErrGroupDown = errors.New("belongs to an API that does not answer")

// A Kind is a type of object and how it is served.
type Kind struct {
	schema.GroupKind
	Plural     string
	Namespaced bool
	// Versions are the served versions, the preferred one first.
	Versions []string
}

// Address locates an object of this kind, at the given version if that is served.
func (k Kind) Address(version, namespace, name string) Address {
	if !slices.Contains(k.Versions, version) {
		version = k.Versions[0]
	}
	if !k.Namespaced {
		namespace = ""
	}
	return Address{
		ObjectRef: v1alpha1.ObjectRef{Group: k.Group, Kind: k.Kind, Namespace: namespace, Name: name},
		Resource:  schema.GroupVersionResource{Group: k.Group, Version: version, Resource: k.Plural},
	}
}

// An API is what a cluster served at one moment. It never changes.
type API struct {
	// Version and Minor are the server's own strings.
	Version, Minor string
	// APIVersions has each group/version and group/version/Kind, as charts expect.
	APIVersions []string

	kinds map[schema.GroupKind]Kind
	down  map[string]bool
}

// Kind finds a kind. Its error is ErrUnknownKind or ErrGroupDown.
func (a *API) Kind(gk schema.GroupKind) (Kind, error) {
	if kind, ok := a.kinds[gk]; ok {
		return kind, nil
	}
	if a.down[gk.Group] {
		return Kind{}, fmt.Errorf("kind %s %w", gk, ErrGroupDown)
	}
	return Kind{}, fmt.Errorf("kind %s %w", gk, ErrUnknownKind)
}

// Exact is Kind for one version.
func (a *API) Exact(gvk schema.GroupVersionKind) (Kind, error) {
	kind, err := a.Kind(gvk.GroupKind())
	switch {
	case err != nil:
		return Kind{}, err
	case slices.Contains(kind.Versions, gvk.Version):
		return kind, nil
	case a.down[gvk.Group]:
		return Kind{}, fmt.Errorf("version %s of %s %w", gvk.GroupVersion(), gvk.Kind, ErrGroupDown)
	default:
		return Kind{}, fmt.Errorf("version %s of %s %w, which has %s", gvk.GroupVersion(), gvk.Kind, ErrUnknownKind, kind.Versions[0])
	}
}

// Locate finds where an object is served, at the given version if possible.
func (a *API) Locate(ref v1alpha1.ObjectRef, version string) (Address, error) {
	kind, err := a.Kind(GroupKind(ref))
	if err != nil {
		return Address{}, err
	}
	return kind.Address(version, ref.Namespace, ref.Name), nil
}

// With returns the API as it will be once the given kinds are defined.
func (a *API) With(kinds ...Kind) *API {
	if len(kinds) == 0 {
		return a
	}
	future := *a
	future.kinds = make(map[schema.GroupKind]Kind, len(a.kinds)+len(kinds))
	maps.Copy(future.kinds, a.kinds)
	for _, kind := range kinds {
		if len(kind.Versions) > 0 {
			kind.Versions = slices.Concat(future.kinds[kind.GroupKind].Versions, kind.Versions)
			future.kinds[kind.GroupKind] = kind
		}
	}
	return &future
}

// GroupKind is the kind of the object that ref names.
func GroupKind(ref v1alpha1.ObjectRef) schema.GroupKind {
	return schema.GroupKind{Group: ref.Group, Kind: ref.Kind}
}
