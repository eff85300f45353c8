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
)

func checkLabels(common map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(common)) {
		if len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(common[key])) > 0 {
			return fmt.Errorf("postRender.commonLabels: %.100q is no valid label: a name and a value have at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end", key+"="+common[key])
		}
	}
	return nil
}

// addLabels leaves out selectors and claim templates, which cannot change. So that each selector
// goes on finding its pods, a pod also keeps a label that any of them looks at.
func addLabels(objects []*object, common map[string]string) error {
	if err := checkLabels(common); err != nil || len(common) == 0 {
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
