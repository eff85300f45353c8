package document

import (
	"fmt"
	"slices"
	"strings"
)

// An Error is a fault at a place in a file. Warnings have the same shape.
type Error struct {
	// File is the path in the archive. It is empty for a fault in what the caller gave.
	File string
	// Line counts from 1. It is 0 when unknown.
	Line int
	// Key is the path to the value, such as topology_template.node_templates.Web.type.
	Key     string
	Message string
}

func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place = fmt.Sprintf("%s:%d", e.File, e.Line)
	}
	return strings.Join(slices.DeleteFunc([]string{place, e.Key, e.Message}, func(s string) bool { return s == "" }), ": ")
}

// Errorf describes a fault of this value.
func (n *Node) Errorf(format string, args ...any) error {
	return n.fault(format, args...)
}

func (n *Node) fault(format string, args ...any) *Error {
	fault := &Error{Message: fmt.Sprintf(format, args...)}
	if n != nil {
		fault.File, fault.Line, fault.Key = n.file, n.line, n.Path()
	}
	return fault
}

// Path is the keys that lead to the value.
func (n *Node) Path() string {
	switch {
	case n.parent == nil:
		return n.key
	case n.parent.kind == List || (n.parent.parent == nil && n.parent.key == ""):
		return n.parent.Path() + n.key
	}
	return n.parent.Path() + "." + n.key
}

// Expect refuses a value that is set and has another shape.
func (n *Node) Expect(kind Kind) error {
	if n.IsNull() || n.kind == kind {
		return nil
	}
	shapes := [...]string{Scalar: "a single value", List: "a list", Map: "a map"}
	return n.Errorf("must be %s, not %s", shapes[kind], shapes[n.kind])
}

const maxWarnings = 200

// Warnings collects the first warnings, each once. A nil *Warnings drops them.
type Warnings struct{ list []Error }

// Add records a warning about a value.
func (w *Warnings) Add(at *Node, format string, args ...any) {
	if w != nil && len(w.list) < maxWarnings {
		w.Keep(*at.fault(format, args...))
	}
}

// Keep records a fault as a warning.
func (w *Warnings) Keep(fault Error) {
	if w != nil && len(w.list) < maxWarnings && !slices.Contains(w.list, fault) {
		w.list = append(w.list, fault)
	}
}

// List returns the warnings in the order that they came.
func (w *Warnings) List() []Error { return w.list }
