package crash

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
)

// unrest names an object that is about to go. It is empty if there is none.
func unrest(objects []unstructured.Unstructured, scheme *runtime.Scheme) string {
	present, used := sets.New[types.UID](), sets.New[v1alpha1.ContentDigest]()
	for _, obj := range objects {
		present.Insert(obj.GetUID())
		typed, _ := scheme.New(obj.GroupVersionKind()) // a kind that it lacks uses no content
		user, ok := typed.(interface {
			ContentInUse() []v1alpha1.ContentDigest
		})
		if ok && runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, user) == nil {
			used.Insert(user.ContentInUse()...)
		}
	}
	for _, obj := range objects {
		owners := obj.GetOwnerReferences()
		digest, isContent := content.DigestOf(&obj)
		ttl, hasTTL, _ := unstructured.NestedInt64(obj.Object, "spec", "ttlSecondsAfterFinished")
		var why string
		switch {
		case obj.GetDeletionTimestamp() != nil:
			why = "is being deleted"
		case len(owners) > 0 && !present.Has(owners[0].UID):
			why = "has lost its owner"
		case hasTTL && ttl == 0:
			why = "has a TTL of 0"
		case isContent && !used.Has(digest):
			why = "is content with no user"
		default:
			continue
		}
		return fmt.Sprintf("%s %s %s, and is still there", obj.GetKind(), obj.GetName(), why)
	}
	return ""
}
