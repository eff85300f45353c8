// Package document is YAML as a tree in which every value knows its file, line and key.
//
// Scalars keep their source text, and null is the same as absent: the methods
// of a nil *Node answer as for an empty value.
package document

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
)

// Kind is the shape of a value.
type Kind uint8

// The shapes.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// A Node is an immutable value.
type Node struct {
	kind     Kind
	tag      string
	text     string
	key      string // in the parent; "[i]" in a list
	children []*Node
	parent   *Node
	file     string
	line     int
}

// String makes a scalar that has no place in a file.
func String(text string) *Node { return &Node{kind: Scalar, text: text} }

// Kind tells the shape.
func (n *Node) Kind() Kind {
	if n == nil {
		return Null
	}
	return n.kind
}

// IsNull reports whether the value is unset.
func (n *Node) IsNull() bool { return n.Kind() == Null }

// Key is the value's key in its map.
func (n *Node) Key() string { return n.key }

// Text is a scalar's source text, and empty for other shapes.
func (n *Node) Text() string {
	if n.Kind() != Scalar {
		return ""
	}
	return n.text
}

// Items are a list's values.
func (n *Node) Items() []*Node {
	if n.Kind() != List {
		return nil
	}
	return n.children
}

// Entries are a map's values as written, the null ones included.
func (n *Node) Entries() []*Node {
	if n.Kind() != Map {
		return nil
	}
	return n.children
}

// Get returns a map's value under the first of the keys that is set, or nil.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		for _, entry := range n.Entries() {
			if entry.key == key && entry.kind != Null {
				return entry
			}
		}
	}
	return nil
}

// AsList gives a list's values, and any other value as a list of one.
func (n *Node) AsList() []*Node {
	if n.IsNull() || n.kind == List {
		return n.Items()
	}
	return []*Node{n}
}

// Transform copies a list or a map with each value replaced.
func (n *Node) Transform(replace func(*Node) (*Node, error)) (*Node, error) {
	out := *n
	out.children = make([]*Node, len(n.children))
	for i, child := range n.children {
		value, err := replace(child)
		if err != nil {
			return nil, err
		}
		if value != child {
			value = value.At(child)
		}
		out.children[i] = value
	}
	return &out, nil
}

// At copies a value to the place of another.
func (n *Node) At(place *Node) *Node {
	var out Node
	if n != nil {
		out = *n
	}
	out.key, out.parent, out.file, out.line = place.key, place.parent, place.file, place.line
	return &out
}

// String gives a scalar's text, and a list or a map as JSON whose scalars are strings.
func (n *Node) String() string {
	if n.Kind() < List {
		return n.Text()
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(n.Strings()) // strings, lists and maps always encode
	return strings.TrimSuffix(out.String(), "\n")
}

// Strings gives the value as lists and maps of strings.
func (n *Node) Strings() any { return n.plain(func(n *Node) any { return n.text }) }

// Typed gives the value as JSON would have it, with booleans and numbers.
func (n *Node) Typed() any {
	return n.plain(func(n *Node) any {
		switch n.tag {
		case "!!bool":
			return strings.EqualFold(n.text, "true")
		case "!!int":
			if i, err := strconv.ParseInt(n.text, 0, 64); err == nil {
				return i
			}
		case "!!float":
			if f, err := strconv.ParseFloat(n.text, 64); err == nil {
				return f
			}
		}
		return n.text
	})
}

func (n *Node) plain(scalar func(*Node) any) any {
	switch n.Kind() {
	case Scalar:
		return scalar(n)
	case List:
		list := make([]any, len(n.children))
		for i, item := range n.children {
			list[i] = item.plain(scalar)
		}
		return list
	case Map:
		entries := make(map[string]any, len(n.children))
		for _, entry := range n.children {
			entries[entry.key] = entry.plain(scalar)
		}
		return entries
	}
	return nil
}

// Bool reads YAML's spellings of a boolean. Unset is false.
func (n *Node) Bool() (value, ok bool) {
	switch strings.ToLower(n.String()) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off", "":
		return false, true
	}
	return false, false
}
