package values

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/internal/render/yamltext"
	"github.com/davit-io/davit/internal/textfile"
)

var errNotMap = errors.New("values must be a map of keys to values")

func loadJSON(text string) (map[string]any, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var own map[string]any
	err := json.Unmarshal([]byte(text), &own)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: invalid JSON", 1+strings.Count(text[:max(syntax.Offset-1, 0)], "\n"))
	}
	if err != nil {
		return nil, errNotMap
	}
	return own, nil
}

// loadYAML reads a file as Helm's LoadValues does, but a document at a time, to bound aliases and to place a fault.
func loadYAML(raw string, aliases *textfile.Aliases) (map[string]any, error) {
	text := textfile.Decode(raw)
	docs, err := documents(text)
	if err != nil {
		return nil, explain(yamltext.Document{Text: text}, documents)
	}
	merged := map[string]any{}
	for _, doc := range docs {
		if err := aliases.Count(doc.Text); err != nil {
			return nil, err
		}
		own, err := load(doc.Text)
		if err != nil {
			return nil, explain(doc, load)
		}
		mergeInto(merged, own)
	}
	return merged, nil
}

func documents(text string) ([]yamltext.Document, error) {
	var (
		docs  []yamltext.Document
		lines int
	)
	for doc, err := range textfile.Documents(text) {
		if err != nil {
			return nil, err
		}
		docs = append(docs, yamltext.Document{Text: doc, LinesBefore: lines})
		// The reader drops the separator that ends a document.
		lines += strings.Count(doc, "\n") + 1
	}
	return docs, nil
}

func load(doc string) (own map[string]any, err error) {
	err = yaml.Unmarshal([]byte(doc), &own)
	return own, err
}

func explain[T any](doc yamltext.Document, parse func(string) (T, error)) error {
	fault := yamltext.Explain(doc.Text, func(text string) error { _, err := parse(text); return err })
	return fmt.Errorf("line %d: %s", doc.LinesBefore+fault.Line, fault.Reason)
}
