package kube

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// Built-in kinds that davit treats specially.
var (
	Namespaces   = builtIn("", "Namespace", "namespaces", false)
	Secrets      = builtIn("", "Secret", "secrets", true)
	Pods         = builtIn("", "Pod", "pods", true)
	Claims       = builtIn("", "PersistentVolumeClaim", "persistentvolumeclaims", true)
	Volumes      = builtIn("", "PersistentVolume", "persistentvolumes", false)
	Jobs         = builtIn("batch", "Job", "jobs", true)
	StatefulSets = builtIn("apps", "StatefulSet", "statefulsets", true)
	CRDs         = builtIn("apiextensions.k8s.io", "CustomResourceDefinition", "customresourcedefinitions", false)

	apiServices = builtIn("apiregistration.k8s.io", "APIService", "apiservices", false)
)

func builtIn(group, kind, plural string, namespaced bool) Kind {
	return Kind{GroupKind: schema.GroupKind{Group: group, Kind: kind}, Plural: plural, Namespaced: namespaced, Versions: []string{"v1"}}
}

// Has reports whether ref is of this kind.
func (k Kind) Has(ref v1alpha1.ObjectRef) bool { return GroupKind(ref) == k.GroupKind }

// Resource is the kind's resource at its preferred version.
func (k Kind) Resource() schema.GroupVersionResource { return k.Address("", "", "").Resource }

// HoldsData reports whether deleting the object destroys more than the object itself.
func HoldsData(ref v1alpha1.ObjectRef) bool {
	return Claims.Has(ref) || Volumes.Has(ref) || Namespaces.Has(ref) || CRDs.Has(ref)
}

// MakesClaims reports whether an object is a StatefulSet with claims for its pods.
func MakesClaims(obj *unstructured.Unstructured) bool {
	field, _, _ := unstructured.NestedFieldNoCopy(obj.Object, "spec", "volumeClaimTemplates")
	templates, _ := field.([]any)
	return len(templates) > 0 && obj.GroupVersionKind().GroupKind() == StatefulSets.GroupKind
}

// OwnsClaims reports whether an object is a StatefulSet whose claims are deleted with it.
func OwnsClaims(obj *unstructured.Unstructured) bool {
	policy, _, _ := unstructured.NestedString(obj.Object, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted")
	return policy == "Delete" && obj.GroupVersionKind().GroupKind() == StatefulSets.GroupKind
}
