package postrender

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/api/filters/labels"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/kio"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func checkLabels(field string, common map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(common)) {
		if len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(common[key])) > 0 {
			return fmt.Errorf("postRender.%s: %.100q is no valid label: a name and a value have at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end", field, key+"="+common[key])
		}
	}
	return nil
}

// addLabels leaves out selectors and claim templates, which cannot change. So that each selector
// goes on finding its pods, a pod also keeps a label that any of them looks at.
func addLabels(objects []*object, common map[string]string) error {
	if err := checkLabels("commonLabels", common); err != nil || len(common) == 0 {
		return err
	}
	objects = slices.DeleteFunc(slices.Clone(objects), func(o *object) bool { return o.Unstructured == nil })
	selected := sets.New[string]()
	for _, o := range objects {
		selected.Insert(selectorKeys(o)...)
	}
	for _, o := range objects {
		var filters chain
		for path, ofPod := range labelPaths(o) {
			wanted := maps.Clone(common)
			if ofPod {
				present, _, _ := unstructured.NestedMap(o.Object, strings.Split(path, "/")...)
				maps.DeleteFunc(wanted, func(key, _ string) bool {
					_, has := present[key]
					return has && selected.Has(key) || slices.Contains(selectorKeys(o), key)
				})
			}
			filters = append(filters, labels.Filter{Labels: wanted, FsSlice: types.FsSlice{{Path: path, CreateIfNotPresent: true}}})
		}
		if err := o.filter(filters); err != nil {
			return fmt.Errorf("postRender.commonLabels cannot be added to %s: %s", o, brief(err))
		}
	}
	return nil
}

// addTrackingLabel also labels the template of a custom resource that has no pod spec, such as a virtual machine's.
// That template must have metadata, or its schema may well refuse labels.
func addTrackingLabel(objects []*object, label v1alpha1.Label) error {
	if label.Key == "" {
		return nil
	}
	if err := checkLabels("trackingLabel", map[string]string{label.Key: label.Value}); err != nil {
		return err
	}
	for _, o := range objects {
		if o.Unstructured == nil {
			continue
		}
		paths := labelPaths(o)
		if metadata, _, _ := unstructured.NestedMap(o.Object, "spec", "template", "metadata"); len(metadata) > 0 {
			paths["spec/template/metadata/labels"] = true
		}
		for path := range paths {
			if !setLabel(o.Object, strings.Split(path, "/"), label) {
				return fmt.Errorf("postRender.trackingLabel cannot be added to %s: %s is no map", o, strings.ReplaceAll(path, "/", "."))
			}
		}
		o.changed = true
	}
	return nil
}

// setLabel takes a null for an empty map, as "labels:" with nothing after it is common in charts.
func setLabel(fields map[string]any, path []string, label v1alpha1.Label) bool {
	for _, key := range path {
		if fields[key] == nil {
			fields[key] = map[string]any{}
		}
		var isMap bool
		if fields, isMap = fields[key].(map[string]any); !isMap {
			return false
		}
	}
	fields[label.Key] = label.Value
	return true
}

// A chain runs filters that change their nodes in place.
type chain []kio.Filter

func (c chain) Filter(nodes []*kyaml.RNode) ([]*kyaml.RNode, error) {
	for _, f := range c {
		if _, err := f.Filter(nodes); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

// labelPaths gives the places of an object's labels, and for each whether they are a pod's.
func labelPaths(o *object) map[string]bool {
	has := func(path string) bool {
		value, _, _ := unstructured.NestedFieldNoCopy(o.Object, strings.Split(path, "/")...)
		return value != nil
	}
	paths := map[string]bool{"metadata/labels": o.GetKind() == "Pod"}
	builtIn := slices.Contains([]string{"", "apps", "batch"}, o.GroupVersionKind().Group)
	for _, template := range []string{"spec/template", "spec/jobTemplate/spec/template"} {
		// The schema of a custom resource need not allow labels there.
		if has(template+"/spec/containers") && (builtIn || has(template+"/metadata/labels")) {
			paths[template+"/metadata/labels"] = true
		}
	}
	if builtIn && has("spec/jobTemplate") {
		paths["spec/jobTemplate/metadata/labels"] = false
	}
	return paths
}

// selectorKeys lists the labels by which an object finds pods.
func selectorKeys(o *object) []string {
	var keys []string
	for _, field := range []string{"selector", "podSelector"} {
		selector, _, _ := unstructured.NestedMap(o.Object, "spec", field)
		matchLabels, _ := selector["matchLabels"].(map[string]any)
		expressions, _ := selector["matchExpressions"].([]any)
		// A Service's selector is a plain map.
		keys = slices.AppendSeq(slices.AppendSeq(keys, maps.Keys(selector)), maps.Keys(matchLabels))
		for _, expression := range expressions {
			fields, _ := expression.(map[string]any)
			if key, ok := fields["key"].(string); ok {
				keys = append(keys, key)
			}
		}
	}
	return keys
}
