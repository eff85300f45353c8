package view

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// These end the walk of a schema that refers to itself.
const (
	maxParameterDepth = 5
	maxParameterRows  = 300
)

// A schemaNode is a JSON Schema, in which any keyword may be of the wrong type.
type schemaNode map[string]any

func nodeOf(value any) schemaNode {
	node, _ := value.(map[string]any)
	return node
}

// parameterRows gives the name, type, rules and description of each property. A nested one is named as --set would.
func parameterRows(schema []byte) (rows [][]string) {
	var root schemaNode
	decoder := json.NewDecoder(bytes.NewReader(schema))
	decoder.UseNumber()
	_ = decoder.Decode(&root) // one that is no object has no properties
	var walk func(prefix string, node schemaNode, depth int)
	walk = func(prefix string, node schemaNode, depth int) {
		properties := nodeOf(node["properties"])
		required, _ := node["required"].([]any)
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			if depth == maxParameterDepth || len(rows) == maxParameterRows {
				return
			}
			property := root.resolve(properties[name])
			description, _ := property["description"].(string)
			rows = append(rows, []string{cell(prefix + name), cell(wordsOf(property["type"])), cell(property.rules(slices.Contains(required, any(name)))), oneLine(description)})
			walk(prefix+name+".", property, depth+1)
			walk(prefix+name+"[].", root.resolve(property["items"]), depth+1)
		}
	}
	walk("", root.resolve(map[string]any(root)), 0)
	if len(rows) == maxParameterRows {
		rows = append(rows, []string{"… and perhaps more: see -o yaml"})
	}
	return rows
}

// resolve follows a reference into n, which is the whole schema.
func (n schemaNode) resolve(value any) schemaNode {
	ref, _ := nodeOf(value)["$ref"].(string)
	path, local := strings.CutPrefix(ref, "#/")
	if !local {
		return nodeOf(value)
	}
	for part := range strings.SplitSeq(path, "/") {
		n = nodeOf(n[part])
	}
	return n
}

func (n schemaNode) rules(required bool) string {
	var rules []string
	if required {
		rules = append(rules, "required")
	}
	for _, keyword := range []string{"enum", "minimum", "maximum", "minLength", "maxLength", "pattern", "default"} {
		if value, has := n[keyword]; has {
			rules = append(rules, keyword+" "+shortened(wordsOf(value)))
		}
	}
	return strings.Join(rules, ", ")
}

// wordsOf writes a string bare, and a list with bars between its items.
func wordsOf(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case []any:
		words := make([]string, len(v))
		for i := range v {
			words[i] = wordsOf(v[i])
		}
		return strings.Join(words, "|")
	}
	text, _ := json.Marshal(value) // it was decoded from JSON
	return string(text)
}
