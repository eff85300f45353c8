package compat

import (
	"cmp"
	"path"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/autoscaling"
)

// builtIn are the other kinds that a scene has.
var builtIn = []schema.GroupVersionKind{
	corev1.SchemeGroupVersion.WithKind("Namespace"), corev1.SchemeGroupVersion.WithKind("Node"),
	corev1.SchemeGroupVersion.WithKind("Secret"), corev1.SchemeGroupVersion.WithKind("ConfigMap"), corev1.SchemeGroupVersion.WithKind("Pod"),
	appsv1.SchemeGroupVersion.WithKind("Deployment"), batchv1.SchemeGroupVersion.WithKind("Job"),
}

// saveHub leaves out what the cluster's own controllers make again.
func (w *world) saveHub() []*unstructured.Unstructured {
	w.t.Helper()
	others := slices.DeleteFunc(w.list(builtIn...), func(object *unstructured.Unstructured) bool {
		switch kind, name := object.GetKind(), object.GetName(); {
		case kind == "Namespace":
			return !inScene(name)
		case kind == "Node":
			return object.GetLabels()[autoscaling.GroupLabel] == ""
		case name == "kube-root-ca.crt", kind == "Pod" && metav1.GetControllerOf(object) != nil:
			return true
		case object.GetNamespace() == v1alpha1.LeaseNamespace:
			return name == accessSecret
		}
		return !inScene(object.GetNamespace())
	})
	objects := slices.Concat(others, w.list(w.kinds...))
	for _, object := range objects {
		// Only an applier's fields decide anything, and the rest would double the size.
		object.SetManagedFields(slices.DeleteFunc(object.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
			return entry.Operation != metav1.ManagedFieldsOperationApply
		}))
	}
	return objects
}

// loadHub writes to etcd. The API server would give each object a new UID, generation and age, and davit would rightly
// take that for a restore from a backup. This way the stamps, owner labels and hook UIDs hold as they are.
func (w *world) loadHub(objects []*unstructured.Unstructured) {
	w.t.Helper()
	store := w.Etcd()
	defer func() { _ = store.Close() }() // it reports only its own end

	absent := sets.New[types.UID]()
	for _, object := range objects {
		absent.Insert(object.GetUID())
	}
	// Owners go first, or the garbage collector takes what they own.
	for range objects {
		next := slices.IndexFunc(objects, func(object *unstructured.Unstructured) bool {
			return absent.Has(object.GetUID()) && !slices.ContainsFunc(object.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return absent.Has(owner.UID) })
		})
		object := objects[next].DeepCopy()
		absent.Delete(object.GetUID())
		object.SetResourceVersion("")
		if object.GetKind() == "Deployment" {
			delete(object.Object, "status")
		}
		data, err := object.MarshalJSON()
		check(w.t, err)
		_, err = store.Put(w.t.Context(), w.keyOf(object), string(data))
		check(w.t, err)
	}
	for _, object := range objects {
		w.Eventually("the cluster's controllers to catch up with "+nameOf(object), func() bool { return w.caughtUp(object) })
	}
}

func (w *world) keyOf(object *unstructured.Unstructured) string {
	w.t.Helper()
	kind := object.GroupVersionKind()
	mapping, err := w.Client.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	check(w.t, err)
	folder := mapping.Resource.Resource
	if strings.Contains(kind.Group, ".") {
		folder = path.Join(kind.Group, folder)
	}
	return path.Join("/registry", cmp.Or(map[string]string{"nodes": "minions"}[folder], folder), object.GetNamespace(), object.GetName())
}

// caughtUp reports whether an object again has what saveHub has left out.
func (w *world) caughtUp(recorded *unstructured.Unstructured) bool {
	w.t.Helper()
	count := func(field string) int32 {
		n, _, _ := unstructured.NestedInt64(recorded.Object, "status", field)
		return int32(n)
	}
	switch recorded.GetKind() {
	case "Namespace":
		return w.In(recorded.GetName()).Exists("default", &corev1.ServiceAccount{})
	case "Deployment":
		var live appsv1.Deployment
		w.In(recorded.GetNamespace()).Get(recorded.GetName(), &live)
		return live.Status.UpdatedReplicas == count("updatedReplicas") && live.Status.AvailableReplicas == count("availableReplicas")
	case "Job":
		var pods corev1.PodList
		check(w.t, w.Client.List(w.t.Context(), &pods, client.MatchingLabels{batchv1.ControllerUidLabel: string(recorded.GetUID())}))
		return len(pods.Items) >= int(count("active"))
	}
	return true
}
