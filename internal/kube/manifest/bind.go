package manifest

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
)

// movedKinds left the group "extensions", and are the same objects in their new one.
var movedKinds = map[string]string{
	"DaemonSet": "apps", "Deployment": "apps", "ReplicaSet": "apps",
	"Ingress": "networking.k8s.io", "NetworkPolicy": "networking.k8s.io",
}

// An Object is a document with its place on a cluster.
type Object struct {
	kube.Address
	// Content has the address's API version and namespace.
	Content *unstructured.Unstructured
	Source  string
	Text    string
}

// Describe names the object and its template.
func (o Object) Describe() string { return fmt.Sprintf("%s (%s)", o.ObjectRef, o.Source) }

// A Binder places documents on a cluster.
type Binder struct {
	API *kube.API
	// Namespace is for documents that name none.
	Namespace string
	// AnyVersion accepts a served version in place of a removed one, for manifests that were stored long ago.
	AnyVersion bool
}

// Bind places every document, taking the kinds that they define as served. Of two documents
// with one identity, the later wins. It also returns warnings.
func (b Binder) Bind(docs []Document) ([]Object, []string, error) {
	b.API = b.API.With(Definitions(docs)...)
	var (
		objects  []Object
		warnings []string
		index    = map[v1alpha1.ObjectRef]int{}
	)
	for _, doc := range docs {
		obj, err := b.One(doc)
		if err != nil {
			return nil, nil, err
		}
		if obj.Content.GetAPIVersion() != doc.GetAPIVersion() {
			warnings = append(warnings, fmt.Sprintf("%s: %s is no longer served; using %s", obj.Describe(), doc.GetAPIVersion(), obj.Content.GetAPIVersion()))
		}
		if i, repeated := index[obj.ObjectRef]; repeated {
			warnings = append(warnings, fmt.Sprintf("%s is defined in %s and again in %s; the later one wins", obj.ObjectRef, objects[i].Source, obj.Source))
			objects[i] = obj
			continue
		}
		index[obj.ObjectRef] = len(objects)
		objects = append(objects, obj)
	}
	return objects, warnings, nil
}

// One places one document.
func (b Binder) One(doc Document) (Object, error) {
	if doc.GetName() == "" {
		return Object{}, &Error{doc.Source, fmt.Errorf("%s %s has generateName, which only a hook may use: give it a name", doc.GetKind(), doc.GetGenerateName())}
	}
	gvk := doc.GroupVersionKind()
	kind, err := b.API.Exact(gvk)
	if err != nil && b.AnyVersion {
		kind, err = b.API.Kind(doc.GroupKind())
	}
	if err != nil {
		return Object{}, fmt.Errorf("%s: %s %s: %w", doc.Source, doc.GetKind(), doc.GetName(), err)
	}
	address := kind.Address(gvk.Version, cmp.Or(doc.GetNamespace(), b.Namespace), doc.GetName())
	content := doc.DeepCopy()
	content.SetAPIVersion(address.Resource.GroupVersion().String())
	content.SetNamespace(address.Namespace)
	return Object{Address: address, Content: content, Source: doc.Source, Text: doc.Text}, nil
}

// GroupKind is the document's kind, under the group that serves it today.
func (d Document) GroupKind() schema.GroupKind {
	gk := d.GroupVersionKind().GroupKind()
	if group, moved := movedKinds[gk.Kind]; moved && gk.Group == "extensions" {
		gk.Group = group
	}
	return gk
}

// Definitions lists the kinds that the CRDs among docs define.
func Definitions(docs []Document) []kube.Kind {
	var kinds []kube.Kind
	for _, doc := range docs {
		if doc.GroupKind() == kube.CRDs.GroupKind {
			kinds = append(kinds, Defines(doc.Unstructured))
		}
	}
	return kinds
}

// Defines reads the kind that a CRD defines.
func Defines(crd *unstructured.Unstructured) kube.Kind {
	text := func(path ...string) string {
		value, _, _ := unstructured.NestedString(crd.Object, path...)
		return value
	}
	kind := kube.Kind{
		GroupKind:  schema.GroupKind{Group: text("spec", "group"), Kind: text("spec", "names", "kind")},
		Plural:     text("spec", "names", "plural"),
		Namespaced: text("spec", "scope") != "Cluster",
	}
	field, _, _ := unstructured.NestedFieldNoCopy(crd.Object, "spec", "versions")
	versions, _ := field.([]any)
	for _, item := range versions {
		version, _ := item.(map[string]any)
		if name, ok := version["name"].(string); ok && version["served"] == true {
			kind.Versions = append(kind.Versions, name)
		}
	}
	return kind
}
