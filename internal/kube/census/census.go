// Package census reads, in full and from the server, the objects that count as an Instance's.
package census

import (
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
)

// A Query names some objects, and finds others by their label.
type Query struct {
	Named []v1alpha1.InventoryEntry
	// Label, unless it is zero, finds the objects of Kinds in Namespace.
	Label     v1alpha1.Label
	Namespace string
	Kinds     []v1alpha1.ExtraKind
}

// Of asks for entries of an Instance's inventory, and for the pods and the objects of extra kinds that have its tracking label.
func Of(inst *v1alpha1.Instance, entries []v1alpha1.InventoryEntry, extra []v1alpha1.ExtraKind) Query {
	q := Query{Named: entries, Label: inst.Spec.TrackingLabel(), Namespace: inst.ObjectNamespace()}
	if q.Label.Key != "" {
		q.Kinds = append([]v1alpha1.ExtraKind{{Kind: kube.Pods.Kind}}, extra...)
	}
	return q
}

// A Census is what exists, in the order of the query and without repeats.
type Census struct {
	Named, Labelled []*unstructured.Unstructured
}

// All lists the named objects, then the others.
func (c Census) All() []*unstructured.Unstructured { return slices.Concat(c.Named, c.Labelled) }

// Take reads the objects. A kind that the cluster does not serve has none.
func (q Query) Take(ctx context.Context, cluster *kube.Cluster) (Census, error) {
	named, lists := make([]*unstructured.Unstructured, len(q.Named)), make([][]*unstructured.Unstructured, len(q.Kinds))
	err := kube.Each(q.Named, func(i int, entry v1alpha1.InventoryEntry) error {
		kind, err := Kind(ctx, cluster, kube.GroupKind(entry.ObjectRef))
		if err == nil {
			named[i], err = cluster.Get(ctx, kind.Address(entry.Version, entry.Namespace, entry.Name))
		}
		return unlessUnknown(err)
	})
	if err != nil {
		return Census{}, err
	}
	err = kube.Each(q.Kinds, func(i int, extra v1alpha1.ExtraKind) error {
		kind, err := Kind(ctx, cluster, schema.GroupKind{Group: extra.Group, Kind: extra.Kind})
		if err == nil {
			lists[i], err = List(ctx, cluster, kind.Address(extra.Version, q.Namespace, ""), metav1.ListOptions{LabelSelector: labels.Set{q.Label.Key: q.Label.Value}.String()})
		}
		return unlessUnknown(err)
	})
	seen := map[v1alpha1.ObjectRef]bool{}
	needless := func(obj *unstructured.Unstructured) bool {
		if obj == nil || seen[RefOf(obj)] {
			return true
		}
		seen[RefOf(obj)] = true
		return false
	}
	return Census{Named: slices.DeleteFunc(named, needless), Labelled: slices.DeleteFunc(slices.Concat(lists...), needless)}, err
}

func unlessUnknown(err error) error {
	if errors.Is(err, kube.ErrUnknownKind) {
		return nil
	}
	return err
}

// Kind finds a kind, and asks the cluster again before it says that there is none.
func Kind(ctx context.Context, cluster *kube.Cluster, gk schema.GroupKind) (kind kube.Kind, err error) {
	err = cluster.WithAPI(ctx, func(api *kube.API) (err error) {
		kind, err = api.Kind(gk)
		return err
	})
	return kind, err
}

// List reads the objects at an address that has no name.
func List(ctx context.Context, cluster *kube.Cluster, at kube.Address, options metav1.ListOptions) ([]*unstructured.Unstructured, error) {
	list, err := cluster.At(at).List(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("listing the objects of kind %s: %w", at.Kind, err)
	}
	objects := make([]*unstructured.Unstructured, len(list.Items))
	for i := range list.Items {
		objects[i] = &list.Items[i]
	}
	return objects, nil
}

// RefOf identifies an object.
func RefOf(obj *unstructured.Unstructured) v1alpha1.ObjectRef {
	return v1alpha1.ObjectRef{Group: obj.GroupVersionKind().Group, Kind: obj.GetKind(), Namespace: obj.GetNamespace(), Name: obj.GetName()}
}
