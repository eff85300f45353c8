package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/manifest"
)

// An output is the text of each template, by path.
type output struct {
	files map[string]string
	// plain has the paths of manifests that are no templates.
	plain map[string]bool
}

func (o output) split(source string) []*document {
	if o.plain[source] {
		return splitPlain(source, o.files[source])
	}
	return splitOutput(source, o.files[source])
}

// overlay adds the objects of a Config's template, but for its hooks, and takes out those that they replace.
func (o output) overlay(config Config, own output, namespace string) *Error {
	var added []v1alpha1.ObjectRef
	kept := map[string][]*document{}
	for _, source := range slices.Sorted(maps.Keys(own.files)) {
		docs := own.split(source)
		parseHeads(docs)
		for _, doc := range docs {
			if doc.invalid {
				return doc.failure(!own.plain[source])
			}
			if _, isHook := doc.hookEvents(); isHook {
				continue
			}
			objects, err := manifest.Parse(source, doc.text)
			if err != nil {
				return errorf(InvalidYAML, "%v", err)
			}
			for _, object := range objects {
				added = append(added, identity(object, namespace))
			}
			kept[source] = append(kept[source], doc)
		}
	}
	for source := range o.files {
		o.remove(source, added, namespace)
	}
	for source, docs := range kept {
		path := configSource + config.ID + "/" + source
		o.files[path], o.plain[path] = join(docs), own.plain[source]
	}
	return nil
}

// yieldTo takes out the objects that the release's own chart has in another output.
func (o output) yieldTo(release output, namespace string) {
	var taken []v1alpha1.ObjectRef
	for source := range release.files {
		if FromConfig(source) {
			continue
		}
		for _, doc := range release.split(source) {
			objects, _ := manifest.Parse(source, doc.text) // assemble reports what is invalid
			for _, object := range objects {
				if _, isHook := object.GetAnnotations()[releasev1.HookAnnotation]; !isHook {
					taken = append(taken, identity(object, namespace))
				}
			}
		}
	}
	for source := range o.files {
		o.remove(source, taken, namespace)
	}
}

// identity gives a cluster-scoped object a namespace too, which does no harm as long as neither document names another.
func identity(doc manifest.Document, namespace string) v1alpha1.ObjectRef {
	kind := doc.GroupKind()
	return v1alpha1.ObjectRef{Group: kind.Group, Kind: kind.Kind, Namespace: cmp.Or(doc.GetNamespace(), namespace), Name: doc.GetName()}
}

// remove takes objects out of one file. Its hooks stay, and so does what is invalid, for assemble to report.
func (o output) remove(source string, gone []v1alpha1.ObjectRef, namespace string) {
	// Most of a large chart need not be parsed.
	mayHave := func(text string) bool {
		return slices.ContainsFunc(gone, func(ref v1alpha1.ObjectRef) bool { return strings.Contains(text, ref.Name) })
	}
	var kept []*document
	changed := false
	for _, doc := range o.split(source) {
		var objects []manifest.Document
		if mayHave(doc.text) {
			objects, _ = manifest.Parse(source, doc.text)
		}
		rest := slices.DeleteFunc(slices.Clone(objects), func(object manifest.Document) bool {
			_, isHook := object.GetAnnotations()[releasev1.HookAnnotation]
			return !isHook && slices.Contains(gone, identity(object, namespace))
		})
		if len(rest) == len(objects) {
			kept = append(kept, doc)
			continue
		}
		changed = true
		for _, item := range rest {
			text, _ := yaml.Marshal(item.Object) // It was YAML.
			kept = append(kept, &document{text: string(text)})
		}
	}
	if changed {
		o.files[source] = join(kept)
	}
}

func join(docs []*document) string {
	var text strings.Builder
	for _, doc := range docs {
		text.WriteString("---\n" + doc.text + "\n")
	}
	return text.String()
}
