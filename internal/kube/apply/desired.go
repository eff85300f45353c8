package apply

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/manifest"
)

// Desired is what is sent for an object: the manifest's content, Helm's ownership
// metadata, and the live values of the fields that are left to others. live may be nil.
//
// Those fields are copied, not left out, because the server removes a field that its only manager stops sending.
func (a *Applier) Desired(obj manifest.Object, live *unstructured.Unstructured) *unstructured.Unstructured {
	desired := Clean(obj)
	if live != nil {
		clearServiceAccountAlias(obj, desired, live)
		for _, path := range a.leftToOthers(obj, live) {
			keepLive(desired.Object, live.Object, splitPointer(path))
		}
	}
	a.Owner.mark(obj.ObjectRef, desired)
	if a.Fence != "" {
		desired.SetAnnotations(With(desired.GetAnnotations(), map[string]string{fenceAnnotation: a.Fence}))
	}
	if a.WithholdTTL && HasTTL(obj.ObjectRef, desired) {
		unstructured.RemoveNestedField(desired.Object, "spec", "ttlSecondsAfterFinished")
		desired.SetAnnotations(With(desired.GetAnnotations(), map[string]string{withheldAnnotation: "true"}))
	}
	return desired
}

// HasTTL reports whether an object is a Job that goes by itself once it has finished.
func HasTTL(ref v1alpha1.ObjectRef, obj *unstructured.Unstructured) bool {
	_, set, _ := unstructured.NestedInt64(obj.Object, "spec", "ttlSecondsAfterFinished")
	return set && kube.Jobs.Has(ref)
}

// withheldAnnotation marks a Job that was applied without its time to live.
const withheldAnnotation = "davit.io/ttl-withheld"

// AwaitsTTL reports whether a Job's time to live has yet to be restored.
func AwaitsTTL(live *unstructured.Unstructured) bool {
	return live.GetAnnotations()[withheldAnnotation] != ""
}

// Clean returns a copy of an object's content that is fit to be applied.
func Clean(obj manifest.Object) *unstructured.Unstructured {
	content := obj.Content.DeepCopy()
	for _, field := range []string{"resourceVersion", "uid", "managedFields", "creationTimestamp", "generation", "selfLink"} {
		unstructured.RemoveNestedField(content.Object, "metadata", field)
	}
	if kube.Secrets.Has(obj.ObjectRef) {
		foldStringData(content.Object)
	}
	return content
}

// foldStringData moves stringData into data. The server never stores stringData,
// so a key that a chart drops from it would otherwise stay in the Secret for ever.
func foldStringData(secret map[string]any) {
	plain, ok := secret["stringData"].(map[string]any)
	data, isMap := secret["data"].(map[string]any)
	if !ok || !isMap && secret["data"] != nil {
		return
	}
	if data == nil {
		data = map[string]any{}
	}
	for key, value := range plain {
		// Anything but text stays, for the server to refuse.
		if text, ok := value.(string); ok || value == nil {
			data[key] = base64.StdEncoding.EncodeToString([]byte(text))
			delete(plain, key)
		}
	}
	secret["data"] = data
	if len(plain) == 0 {
		delete(secret, "stringData")
	}
}

func (a *Applier) leftToOthers(obj manifest.Object, live *unstructured.Unstructured) []string {
	var paths []string
	for _, rule := range a.Ignore {
		if (rule.Kind == "" || rule.Kind == obj.Kind) && (rule.Name == "" || rule.Name == obj.Name) {
			paths = append(paths, rule.Paths...)
		}
	}
	if a.Autoscaled[obj.ObjectRef] || scaledByOtherAutoscaler(live) {
		paths = append(paths, "/spec/replicas")
	}
	if a.KeepIrreversible && kube.Claims.Has(obj.ObjectRef) && outgrown(obj.Content, live) {
		paths = append(paths, "/spec/resources/requests/storage")
	}
	if a.KeepIrreversible && kube.CRDs.Has(obj.ObjectRef) && dropsStoredVersion(obj.Content, live) {
		paths = append(paths, "/spec/versions", "/spec/conversion")
	}
	// The control plane owns the rules of an aggregated role; emptying them would revoke them for a moment.
	if _, hasRules := obj.Content.Object["rules"]; hasRules && obj.Kind == "ClusterRole" && obj.Content.Object["aggregationRule"] != nil {
		paths = append(paths, "/rules")
	}
	return paths
}

// outgrown reports whether a claim's volume is as large as the manifest asks, or larger.
func outgrown(claim, live *unstructured.Unstructured) bool {
	size := func(obj *unstructured.Unstructured, path ...string) (resource.Quantity, error) {
		value, _, _ := unstructured.NestedFieldNoCopy(obj.Object, path...)
		return resource.ParseQuantity(fmt.Sprint(value))
	}
	wanted, wantedErr := size(claim, "spec", "resources", "requests", "storage")
	capacity, capacityErr := size(live, "status", "capacity", "storage")
	return wantedErr == nil && capacityErr == nil && capacity.Cmp(wanted) >= 0
}

func dropsStoredVersion(crd, live *unstructured.Unstructured) bool {
	stored, _, _ := unstructured.NestedStringSlice(live.Object, "status", "storedVersions")
	field, _, _ := unstructured.NestedFieldNoCopy(crd.Object, "spec", "versions")
	versions, _ := field.([]any)
	return slices.ContainsFunc(stored, func(name string) bool { return counterpart(map[string]any{"name": name}, 0, versions) == nil })
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

func splitPointer(pointer string) []string {
	segments := strings.Split(strings.TrimPrefix(pointer, "/"), "/")
	for i, segment := range segments {
		segments[i] = pointerEscapes.Replace(segment)
	}
	return segments
}

// keepLive returns desired with the values that live has at path, and whether it has any.
func keepLive(desired, live any, path []string) (any, bool) {
	if live == nil || live == "" {
		return desired, false
	}
	if len(path) == 0 {
		return runtime.DeepCopyJSONValue(live), true
	}
	switch live := live.(type) {
	case map[string]any:
		return keepLiveInMap(desired, live, path)
	case []any:
		items, _ := desired.([]any)
		found := false
		for i, item := range items {
			if path[0] == "*" || path[0] == strconv.Itoa(i) {
				var has bool
				items[i], has = keepLive(item, counterpart(item, i, live), path[1:])
				found = found || has
			}
		}
		return desired, found
	default:
		return desired, false
	}
}

func keepLiveInMap(desired any, live map[string]any, path []string) (any, bool) {
	fields, _ := desired.(map[string]any)
	keys := path[:1]
	if path[0] == "*" {
		keys = slices.Collect(maps.Keys(fields))
	}
	found := false
	for _, key := range keys {
		if value, has := keepLive(fields[key], live[key], path[1:]); has {
			if fields == nil {
				fields = map[string]any{}
			}
			fields[key], desired, found = value, fields, true
		}
	}
	return desired, found
}

// counterpart finds a list item's live form: by name if it has one, since others may reorder the list.
func counterpart(item any, index int, live []any) any {
	if fields, _ := item.(map[string]any); fields != nil {
		if name, named := fields["name"].(string); named {
			for _, candidate := range live {
				if other, _ := candidate.(map[string]any); other["name"] == name {
					return candidate
				}
			}
			return nil
		}
	}
	if index < len(live) {
		return live[index]
	}
	return nil
}
