package drift

import (
	"encoding/json"
	"fmt"
	"hash/fnv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/internal/kube"
)

// A Mark remembers enough of an object to tell that comparing it again would give the same answer. The zero Mark fits nothing.
type Mark struct {
	// ownership is set only from davit's own write, after which it owns every field of the manifest.
	// Whoever changes or removes one of them takes it out of that set.
	ownership uint64
	content   uint64
}

// Written is the mark of an object as davit has just applied it.
func Written(obj metav1.Object) Mark { return Mark{ownership: ownership(obj)} }

// Compared is the mark of an object that has just been compared. live may be nil.
func Compared(live *unstructured.Unstructured) Mark {
	hash := fnv.New64a()
	_ = json.NewEncoder(hash).Encode(essence(live)) // it came as JSON
	_, _ = fmt.Fprint(hash, live != nil && live.GetDeletionTimestamp() != nil)
	return Mark{content: hash.Sum64()}
}

// Fits reports whether nothing that a comparison looks at has changed. live may be nil.
func (m Mark) Fits(live *unstructured.Unstructured) bool {
	if m.ownership != 0 {
		return live != nil && live.GetDeletionTimestamp() == nil && m.ownership == ownership(live)
	}
	return m == Compared(live)
}

func ownership(obj metav1.Object) uint64 {
	for _, entry := range obj.GetManagedFields() {
		if entry.Manager == kube.FieldManager && entry.Operation == metav1.ManagedFieldsOperationApply && entry.FieldsV1 != nil && entry.Time != nil {
			// Decoders differ in the order of the keys, and this one sorts them.
			var fields any
			_ = json.Unmarshal(entry.FieldsV1.GetRawBytes(), &fields) // it came as JSON
			hash := fnv.New64a()
			_, _ = fmt.Fprint(hash, obj.GetUID(), entry.Time.Unix(), fields)
			return hash.Sum64()
		}
	}
	return 0
}
