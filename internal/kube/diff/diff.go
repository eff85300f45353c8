// Package diff shows what an operation would change, object by object.
//
// A diff is for reading, not for applying: it leaves out the server's
// bookkeeping, masks secret values and spells out control characters.
package diff

import (
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/redact"
)

// A Verb is what happens to an object.
type Verb string

// The things that can happen to an object.
const (
	Create Verb = "create"
	Update Verb = "update"
	// Recreate deletes the object and creates it again.
	Recreate Verb = "recreate"
	Delete   Verb = "delete"
	// Keep means that the object leaves the release but stays on the cluster.
	Keep      Verb = "keep"
	Unchanged Verb = "unchanged"
)

// A Change is what an operation would do to one object.
type Change struct {
	v1alpha1.ObjectRef `json:",inline"`

	Verb Verb `json:"verb"`
	// Diff is a unified diff of the object's YAML, without colour.
	Diff string `json:"diff,omitempty"`
	// Note is what else the user should know.
	Note string `json:"note,omitempty"`
	// Refusal says why the server would refuse the change.
	Refusal string `json:"refusal,omitempty"`
}

// Compare describes the step from before to after, and alters neither. A nil before
// is a Create and a nil after a Delete; Recreate and Keep are for the caller to set.
//
// A Secret's values are always masked, and its stringData is shown under data, where the
// server puts it. Elsewhere m masks the values that it knows, so it should have learnt
// the live Secrets as well as the new ones. A masked line that changes is marked "(old)" and "(new)".
func Compare(ref v1alpha1.ObjectRef, before, after *unstructured.Unstructured, m *redact.Masker) Change {
	change := Change{ObjectRef: ref, Verb: Update}
	old, next := Essence(before), Essence(after)
	switch {
	case reflect.DeepEqual(old, next):
		change.Verb = Unchanged
		return change
	case before == nil:
		change.Verb = Create
	case after == nil:
		change.Verb = Delete
	}
	// A Secret's annotations may repeat its values, whether or not m knows them.
	own := redact.New(before, after)
	mask := func(text string) string { return own.Text(m.Text(text)) }
	secret := redact.IsSecret(before) || redact.IsSecret(after)
	change.Diff = unified(
		toYAML(conceal(old, next, "old", secret, mask)),
		toYAML(conceal(next, old, "new", secret, mask)))
	if change.Diff == "" {
		change.Note = "only masked values change"
	}
	return change
}
