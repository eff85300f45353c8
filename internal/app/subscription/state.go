package subscription

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/census"
)

// A state is an Instance and its objects at one moment. It is stored as JSON.
type state struct {
	Instance Summary                      `json:"instance"`
	Objects  []*unstructured.Unstructured `json:"objects"`
}

// A Summary is how an Instance stands.
type Summary struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Cluster   string `json:"cluster,omitempty"`
	Revision  int    `json:"revision"`
	Ready     bool   `json:"ready"`
	Reason    string `json:"reason"`
	Message   string `json:"message"`
}

func summarize(inst *v1alpha1.Instance) Summary {
	s := Summary{Namespace: inst.Namespace, Name: inst.Name, Cluster: inst.Place().Cluster, Revision: inst.Status.Revision}
	if ready := meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		s.Ready, s.Reason, s.Message = ready.Status == "True", ready.Reason, ready.Message
	}
	return s
}

// conceal drops, in place, what must not leave the cluster or is only noise.
func conceal(objects []*unstructured.Unstructured) []*unstructured.Unstructured {
	for _, obj := range objects {
		obj.SetManagedFields(nil)
		unstructured.RemoveNestedField(obj.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
		if kube.Secrets.Has(census.RefOf(obj)) {
			delete(obj.Object, "data")
		}
	}
	return objects
}

// Changes are what lies between two states.
type Changes struct {
	// Instance is how it stands now, and InstanceChanged whether more than its message is new.
	Instance        Summary
	InstanceChanged bool
	// Deleted has the last copies that were seen.
	Created, Modified, Deleted []*unstructured.Unstructured
}

// HasObjects reports whether any object has changed.
func (c Changes) HasObjects() bool { return len(c.Created)+len(c.Modified)+len(c.Deleted) > 0 }

func compare(before, after state) Changes {
	before.Instance.Message = after.Instance.Message
	changes := Changes{Instance: after.Instance, InstanceChanged: before.Instance != after.Instance}
	gone := map[v1alpha1.ObjectRef]*unstructured.Unstructured{}
	for _, obj := range before.Objects {
		gone[census.RefOf(obj)] = obj
	}
	for _, obj := range after.Objects {
		switch old := gone[census.RefOf(obj)]; {
		case old == nil:
			changes.Created = append(changes.Created, obj)
		case old.GetUID() != obj.GetUID() || old.GetResourceVersion() != obj.GetResourceVersion():
			changes.Modified = append(changes.Modified, obj)
		}
		delete(gone, census.RefOf(obj))
	}
	for _, obj := range before.Objects {
		if gone[census.RefOf(obj)] != nil {
			changes.Deleted = append(changes.Deleted, obj)
		}
	}
	return changes
}

// A Format decides what a receiver hears of.
type Format interface {
	// Entries picks the part of the inventory that is watched.
	Entries(*v1alpha1.Instance) []v1alpha1.InventoryEntry
	// Tells reports whether changes are worth a call.
	Tells(Changes) bool
	Body(*v1alpha1.Subscription, Changes) ([]byte, error)
}

// native is davit's own format. It names objects, and carries none.
type native struct{}

func (native) Entries(inst *v1alpha1.Instance) []v1alpha1.InventoryEntry {
	return inst.Status.Inventory
}

func (native) Tells(changes Changes) bool { return changes.InstanceChanged || changes.HasObjects() }

func (native) Body(sub *v1alpha1.Subscription, changes Changes) ([]byte, error) {
	refs := func(objects []*unstructured.Unstructured) []v1alpha1.ObjectRef {
		all := make([]v1alpha1.ObjectRef, len(objects))
		for i, obj := range objects {
			all[i] = census.RefOf(obj)
		}
		return all
	}
	return json.Marshal(map[string]any{
		"subscription": sub.Name, "delivery": deliveryOf(sub), "time": sub.Status.LastChange, "metadata": sub.Spec.Metadata,
		"instance": changes.Instance, "created": refs(changes.Created), "modified": refs(changes.Modified), "deleted": refs(changes.Deleted),
	})
}
