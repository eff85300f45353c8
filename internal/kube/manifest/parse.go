// Package manifest turns the text of a Helm manifest into objects with an identity and an order.
package manifest

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/textfile"
)

const (
	sourceComment = "# Source: "
	// MaxDocumentSize bounds what is parsed at once. An API server takes 3 MiB of JSON, but YAML is indented, and a List holds many.
	MaxDocumentSize = 16 << 20
)

// A Document is one object of a manifest, as it was written.
type Document struct {
	*unstructured.Unstructured
	// Source is the template that it came from.
	Source string
	// Text is its YAML document, which the items of a List share.
	Text string
}

// An Error is a fault in the manifest itself.
type Error struct {
	Source string
	Err    error
}

func (e *Error) Error() string { return e.Source + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Parse reads every object of a manifest, and flattens Lists.
// Documents are attributed to source until a "# Source:" comment names another.
func Parse(source, text string) ([]Document, error) {
	raw, err := Split(source, text)
	if err != nil {
		return nil, err
	}
	if err := checkSize(raw); err != nil {
		return nil, err
	}
	parsed := make([][]Document, len(raw))
	err = kube.Each(raw, func(i int, doc Document) (err error) {
		if parsed[i], err = decode(doc); err != nil {
			return &Error{Source: doc.Source, Err: err}
		}
		return nil
	})
	var docs []Document
	for _, items := range parsed {
		docs = append(docs, items...)
	}
	return docs, err
}

func checkSize(docs []Document) error {
	var aliases textfile.Aliases
	for _, doc := range docs {
		if len(doc.Text) > MaxDocumentSize {
			return &Error{Source: doc.Source, Err: fmt.Errorf("a document is larger than the limit of %d MiB", MaxDocumentSize>>20)}
		}
		if err := aliases.Count(doc.Text); err != nil {
			return &Error{Source: doc.Source, Err: err}
		}
	}
	return nil
}

// Split cuts a manifest into documents that have only their source and text.
func Split(source, text string) ([]Document, error) {
	var docs []Document
	for chunk, err := range textfile.Documents(text) {
		if err != nil {
			return nil, &Error{Source: source, Err: err}
		}
		body := strings.TrimPrefix(chunk, "---\n")
		if rest, ok := strings.CutPrefix(body, sourceComment); ok {
			source, _, _ = strings.Cut(rest, "\n")
		}
		docs = append(docs, Document{Source: source, Text: body})
	}
	return docs, nil
}

func decode(doc Document) ([]Document, error) {
	data, err := yaml.YAMLToJSON([]byte(doc.Text))
	if err != nil {
		return nil, err
	}
	var content any
	if err := json.Unmarshal(data, &content); err != nil || content == nil {
		return nil, err
	}
	return flatten(doc, content)
}

func flatten(doc Document, content any) ([]Document, error) {
	fields, ok := content.(map[string]any)
	if !ok {
		return nil, errors.New("a document is not a Kubernetes object")
	}
	doc.Unstructured = &unstructured.Unstructured{Object: fields}
	items, hasItems := fields["items"]
	if !hasItems || !strings.HasSuffix(doc.GetKind(), "List") || doc.GetKind() != "List" && doc.GetName() != "" {
		return []Document{doc}, validate(doc.Unstructured)
	}
	var docs []Document
	list, ok := items.([]any)
	if !ok && items != nil {
		return nil, fmt.Errorf("the items of a %s are not a list", doc.GetKind())
	}
	for _, item := range list {
		inheritType(item, doc.Unstructured)
		flat, err := flatten(doc, item)
		if err != nil {
			return nil, err
		}
		docs = append(docs, flat...)
	}
	return docs, nil
}

// inheritType lets the items of a typed list, such as a ConfigMapList, leave out their kind.
func inheritType(item any, list *unstructured.Unstructured) {
	if fields, ok := item.(map[string]any); ok && fields["kind"] == nil && fields["apiVersion"] == nil {
		fields["kind"] = strings.TrimSuffix(list.GetKind(), "List")
		fields["apiVersion"] = list.GetAPIVersion()
	}
}

func validate(obj *unstructured.Unstructured) error {
	switch {
	case obj.GetKind() == "":
		return errors.New("a document has no kind")
	case obj.GroupVersionKind().Version == "":
		return fmt.Errorf("a %s has no valid apiVersion", obj.GetKind())
	}
	metadata, _ := obj.Object["metadata"].(map[string]any)
	for _, field := range []string{"name", "namespace"} {
		if _, ok := metadata[field].(string); !ok && metadata[field] != nil {
			return fmt.Errorf("metadata.%s of a %s is %v, which is no string: quote it", field, obj.GetKind(), metadata[field])
		}
	}
	if obj.GetName() == "" && obj.GetGenerateName() == "" {
		return fmt.Errorf("a %s has no metadata.name", obj.GetKind())
	}
	if strings.ContainsAny(obj.GetName()+obj.GetNamespace(), "/%") || obj.GetName() == "." || obj.GetName() == ".." {
		return fmt.Errorf("%s %q has a name or namespace that Kubernetes does not allow", obj.GetKind(), obj.GetName())
	}
	for _, field := range []string{"labels", "annotations"} {
		if err := normalizeStrings(metadata, field); err != nil {
			return fmt.Errorf("%s %s: %w", obj.GetKind(), obj.GetName(), err)
		}
	}
	return nil
}

// normalizeStrings makes sure that labels or annotations are all strings, since the
// accessors of Unstructured would otherwise drop the whole map without a word.
func normalizeStrings(metadata map[string]any, field string) error {
	entries, ok := metadata[field].(map[string]any)
	if !ok && metadata[field] != nil {
		return fmt.Errorf("metadata.%s is not a map", field)
	}
	for key, value := range entries {
		switch value.(type) {
		case string:
		case nil:
			entries[key] = ""
		default:
			return fmt.Errorf("the value of %q in metadata.%s is no string: quote it", key, field)
		}
	}
	return nil
}
