// Package workflow reads written workflows, derives the missing ones, and reduces both to plans of a few actions.
package workflow

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/function"
	"github.com/davit-io/davit/internal/tosca/lower"
	"github.com/davit-io/davit/internal/tosca/model"
)

// The standard workflows. Run and Cancel exist where there are jobs, or where they are written.
const (
	Install   = "install"
	Uninstall = "uninstall"
	Start     = "start"
	Stop      = "stop"
	Run       = "run"
	Cancel    = "cancel"
)

// A Workflow is as it was written or derived, to be shown. A Plan is what runs.
type Workflow struct {
	Name    string
	Derived bool
	// Steps, Inputs and Outputs are sorted by name.
	Steps           []Step
	Inputs, Outputs []Parameter

	source *document.Node
}

// A Step is a workflow's, in the newer spelling.
type Step struct {
	Name, Target                      string
	TargetRelationship, OperationHost string
	Activities                        []Activity
	OnSuccess, OnFailure, OnCancel    []string

	source *document.Node
}

// ActivityKind is an activity's key.
type ActivityKind string

// The kinds of activity.
const (
	SetStateActivity ActivityKind = "set_state"
	CallActivity     ActivityKind = "call_operation"
	InlineActivity   ActivityKind = "inline"
	DelegateActivity ActivityKind = "delegate"
)

// An Activity names a state, an operation or a workflow.
type Activity struct {
	Kind ActivityKind
	Name string

	source *document.Node
}

// A Parameter is a workflow's input or output.
type Parameter struct {
	Name, Type, Description string
	Required                bool
	// Default and Value are nil when they are not written.
	Default, Value *Expression
}

// An Expression is a value as written, in the shape that Yorc's API gives it.
type Expression struct {
	// Type is 0 for a literal, 1 for a function as text, 2 for a list and 3 for a map.
	Type  int `json:"type"`
	Value any `json:"value"`
}

// A Set is a topology's workflows. It is immutable once Complete has returned.
type Set struct {
	source  *model.Topology
	lowered *lower.Topology
	byName  map[string]*Workflow
	// targets holds the nodes that written steps name, and inlined the workflows.
	targets, inlined map[string]bool
}

// List returns the workflows by name.
func (s *Set) List() []*Workflow {
	return slices.SortedFunc(maps.Values(s.byName), func(a, b *Workflow) int { return cmp.Compare(a.Name, b.Name) })
}

// Get finds a workflow, or returns nil.
func (s *Set) Get(name string) *Workflow { return s.byName[name] }

func parameters(section *document.Node) []Parameter {
	var list []Parameter
	for _, entry := range section.Entries() {
		required, _ := cmp.Or(entry.Get("required"), document.String("true")).Bool()
		p := Parameter{
			Name: entry.Key(), Type: entry.Get("type").Text(), Description: entry.Get("description").Text(), Required: required,
			Default: expression(entry.Get("default")), Value: expression(entry.Get("value")),
		}
		if entry.Kind() != document.Map || function.IsCall(entry) {
			p.Value = expression(entry)
		}
		list = append(list, p)
	}
	slices.SortFunc(list, func(a, b Parameter) int { return cmp.Compare(a.Name, b.Name) })
	return list
}

func expression(value *document.Node) *Expression {
	switch {
	case value.IsNull():
		return nil
	case function.IsCall(value):
		return &Expression{Type: 1, Value: callText(value)}
	case value.Kind() == document.List:
		return &Expression{Type: 2, Value: value.Strings()}
	case value.Kind() == document.Map:
		return &Expression{Type: 3, Value: value.Strings()}
	}
	return &Expression{Value: value.Text()}
}

func callText(value *document.Node) string {
	if !function.IsCall(value) {
		if text := value.Text(); value.Kind() == document.Scalar && (text == "" || strings.ContainsAny(text, ":,[]{}#\"'&*!|>%@ \n")) {
			return strconv.Quote(text)
		}
		return value.String()
	}
	call := value.Entries()[0]
	var args []string
	for _, arg := range call.AsList() {
		args = append(args, callText(arg))
	}
	if len(args) == 1 && call.Kind() == document.Scalar {
		return call.Key() + ": " + args[0]
	}
	return call.Key() + ": [" + strings.Join(args, ", ") + "]"
}
