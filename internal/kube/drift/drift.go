// Package drift tells whether an object still is as a release has set it.
//
// The API server is the judge: an object has drifted if applying its manifest again would change it. So defaults,
// normalised values and the fields of other managers are no drift. The rest of the package saves asking.
package drift

import (
	"context"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/kube/diff"
	"github.com/davit-io/davit/internal/kube/manifest"
)

// maxFields bounds the paths that a status lists for one object.
const maxFields = 10

// Find compares an object with its manifest, and returns nil if it has not drifted. live may be nil.
func Find(ctx context.Context, applier *apply.Applier, obj manifest.Object, live *unstructured.Unstructured) (*v1alpha1.DriftedObject, error) {
	drifted := &v1alpha1.DriftedObject{ObjectRef: obj.ObjectRef, Message: "deleted"}
	switch {
	case live == nil && apply.HasTTL(obj.ObjectRef, obj.Content):
		return nil, nil
	case live == nil || live.GetDeletionTimestamp() != nil:
		return drifted, nil
	}
	desired := essence(applier.Desired(obj, live))
	// Only another manager can have added to a map or a list that an apply replaces whole.
	if lastEditor(live) == "" && contains(essence(live), desired) {
		return nil, nil
	}
	after, err := applier.DryRun(ctx, obj, live, func() (manifest.Object, bool) { return obj, true })
	switch {
	case kube.IsRefusal(err):
		drifted.Message = "it cannot be set back: " + apply.Explain(obj.ObjectRef, err)
		return drifted, nil
	case err != nil:
		return nil, err
	}
	fields := Paths(essence(live), essence(after))
	if len(fields) == 0 {
		return nil, nil
	}
	drifted.Fields = fields[:min(len(fields), maxFields)]
	drifted.Message = fields[0] + " was changed"
	if len(fields) > 1 {
		drifted.Message = fields[0] + " and " + strconv.Itoa(len(fields)-1) + " more were changed"
	}
	if editor := lastEditor(live); editor != "" {
		drifted.Message += "; the last edit was by " + editor
	}
	return drifted, nil
}

func essence(obj *unstructured.Unstructured) map[string]any {
	return diff.Essence(apply.Unstamped(obj))
}

var certificate = regexp.MustCompile(`caBundle"?:\W*[\w+/]{20}`)

// Injected lists the objects' CA bundles that the chart leaves for a controller or a hook to fill in.
func Injected(objects []manifest.Object) []v1alpha1.FieldRule {
	var rules []v1alpha1.FieldRule
	for _, obj := range objects {
		if strings.Contains(obj.Text, "caBundle") && !certificate.MatchString(obj.Text) {
			rules = append(rules, v1alpha1.FieldRule{Kind: obj.Kind, Name: obj.Name, Paths: []string{
				"/webhooks/*/clientConfig/caBundle", "/spec/caBundle", "/spec/conversion/webhook/clientConfig/caBundle",
			}})
		}
	}
	return rules
}

// lastEditor names the other manager that wrote the object last, its status aside.
func lastEditor(live metav1.Object) string {
	var last metav1.ManagedFieldsEntry
	for _, entry := range live.GetManagedFields() {
		if entry.Manager != kube.FieldManager && entry.Subresource != "status" && !entry.Time.Before(last.Time) {
			last = entry
		}
	}
	return last.Manager
}

// contains reports whether live has all that desired has.
func contains(live, desired any) bool {
	switch desired := desired.(type) {
	case nil:
		return true
	case map[string]any:
		fields, _ := live.(map[string]any)
		for key, value := range desired {
			if !contains(fields[key], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := live.([]any)
		return slices.EqualFunc(items, desired, contains)
	default:
		return live == desired
	}
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// Paths lists where two values differ, as JSON pointers. A list whose length differs counts as one path.
func Paths(a, b any) []string {
	if reflect.DeepEqual(a, b) {
		return nil
	}
	var paths []string
	descend := func(segment string, a, b any) {
		for _, path := range Paths(a, b) {
			paths = append(paths, "/"+pointerEscapes.Replace(segment)+path)
		}
	}
	fieldsA, mapA := a.(map[string]any)
	fieldsB, mapB := b.(map[string]any)
	itemsA, _ := a.([]any)
	itemsB, _ := b.([]any)
	switch {
	case (mapA || a == nil) && (mapB || b == nil):
		keys := slices.AppendSeq(slices.Collect(maps.Keys(fieldsA)), maps.Keys(fieldsB))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			descend(key, fieldsA[key], fieldsB[key])
		}
	case len(itemsA) > 0 && len(itemsA) == len(itemsB):
		for i := range itemsA {
			descend(strconv.Itoa(i), itemsA[i], itemsB[i])
		}
	default:
		return []string{""}
	}
	return paths
}
