package apply

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
)

// Helm's ownership metadata.
const (
	managedByLabel      = "app.kubernetes.io/managed-by"
	nameAnnotation      = "meta.helm.sh/release-name"
	namespaceAnnotation = "meta.helm.sh/release-namespace"
	policyAnnotation    = "helm.sh/resource-policy"
)

// stampLabel proves that one Instance wrote one object. A renamed copy of the object does not match it.
const stampLabel = "davit.io/owner"

// fenceAnnotation holds Applier.Fence.
const fenceAnnotation = "davit.io/fence"

// Scope finds the objects of all releases.
var Scope = &kube.Scope{Selector: managedByLabel + "=Helm", Covered: true, Release: ReleaseOf}

// ReleaseOf names the release that an object says it belongs to. It is zero if there is none.
func ReleaseOf(obj metav1.Object) types.NamespacedName {
	annotations := obj.GetAnnotations()
	return types.NamespacedName{Namespace: annotations[namespaceAnnotation], Name: annotations[nameAnnotation]}
}

// Kept reports whether an object asks never to be deleted.
func Kept(obj metav1.Object) bool {
	return strings.EqualFold(strings.TrimSpace(obj.GetAnnotations()[policyAnnotation]), "keep")
}

// An Owner is a release, and the Instance that manages it.
type Owner struct {
	Release  types.NamespacedName
	Instance types.UID
	// Alias is what the chart takes the release to be, if its name is another. Releases may share one.
	Alias string
}

// leftAnnotation holds the Alias of the release that has let go of an object.
const leftAnnotation = "davit.io/left-by"

// Inherits reports whether an earlier release with this Alias has left the object, as Helm takes up what one of the same name has left.
func (o Owner) Inherits(obj metav1.Object) bool {
	return o.Alias != "" && obj.GetAnnotations()[leftAnnotation] == o.Alias && obj.GetLabels()[stampLabel] == ""
}

// Owns reports whether an object belongs to the release.
func (o Owner) Owns(obj metav1.Object) bool { return ReleaseOf(obj) == o.Release }

// Stamped reports whether this Instance wrote this very object.
func (o Owner) Stamped(ref v1alpha1.ObjectRef, obj metav1.Object) bool {
	return o.Owns(obj) && obj.GetLabels()[stampLabel] == o.stamp(ref)
}

func (o Owner) stamp(ref v1alpha1.ObjectRef) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s/%s/%s/%s/%s", o.Instance, ref.Group, ref.Kind, ref.Namespace, ref.Name))
	return hex.EncodeToString(sum[:10])
}

func (o Owner) mark(ref v1alpha1.ObjectRef, obj metav1.Object) {
	obj.SetLabels(With(obj.GetLabels(), map[string]string{managedByLabel: "Helm", stampLabel: o.stamp(ref)}))
	obj.SetAnnotations(With(obj.GetAnnotations(), map[string]string{nameAnnotation: o.Release.Name, namespaceAnnotation: o.Release.Namespace}))
}

// Unstamped returns a copy of an object without davit's own marks, which are of no interest in a diff. obj may be nil.
func Unstamped(obj *unstructured.Unstructured) *unstructured.Unstructured {
	if obj = obj.DeepCopy(); obj != nil {
		unstructured.RemoveNestedField(obj.Object, "metadata", "labels", stampLabel)
		unstructured.RemoveNestedField(obj.Object, "metadata", "annotations", fenceAnnotation)
	}
	return obj
}

// With returns base, which may be nil, with more laid over it.
func With(base, more map[string]string) map[string]string {
	merged := make(map[string]string, len(base)+len(more))
	maps.Copy(merged, base)
	maps.Copy(merged, more)
	return merged
}

// A NotOwnedError is an object that exists outside the release.
type NotOwnedError struct {
	Object v1alpha1.ObjectRef
	// Release is its owner, or zero.
	Release types.NamespacedName
}

func (e *NotOwnedError) Error() string {
	owner := "exists and belongs to no release"
	if e.Release.Name != "" {
		owner = "belongs to release " + e.Release.String()
	}
	return WithAdvice(fmt.Sprintf("%s %s", e.Object, owner), "use --take-ownership (spec.takeOwnership)")
}

const takeOverAdvice = "; to take it over, "

// WithAdvice adds to a refusal how an Instance takes something over, in the words that WithoutAdvice knows.
func WithAdvice(refusal, how string) string { return refusal + takeOverAdvice + how }

// WithoutAdvice drops from a refusal how an Instance takes something over, for a caller whose users cannot.
// It goes by the text, as a refusal reaches most callers through a status.
func WithoutAdvice(refusal string) string {
	text, _, _ := strings.Cut(refusal, takeOverAdvice)
	return text
}
