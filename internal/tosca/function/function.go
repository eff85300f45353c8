// Package function evaluates TOSCA's functions.
//
// What only a cluster knows comes from a Runtime, which answers with a
// placeholder until it does know. So one evaluation serves validation, offline
// rendering and deployment.
package function

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/graph"
	"github.com/davit-io/davit/internal/tosca/model"
)

const (
	// MaxWork is the most bytes that the evaluations of one Budget may handle, each value counting at least valueCost.
	MaxWork   = 64 << 20
	valueCost = 128
	// MaxDepth is the most functions that may lead to one another.
	MaxDepth = 1000
)

// A Budget stops functions that multiply each other's results. The zero value is unspent.
type Budget struct{ spent int }

// A Value is the result of an evaluation.
type Value struct {
	*document.Node
	// Secret is true when get_secret went into the value.
	Secret bool
	// Pending is true when a placeholder stands for a part of it.
	Pending bool
}

// A Runtime supplies what is not in the files.
type Runtime interface {
	// Attribute returns an attribute that is set at run time. The capability is nil for the node's own.
	Attribute(node *model.Node, capability *model.Capability, name string) (value Value, found bool, err error)
	// Secret returns the text that stands for a key of a Secret.
	Secret(name, key string) string
}

// A Scope holds a workflow's or an activity's inputs. Their values are evaluated in the outer scope.
type Scope struct {
	Inputs model.Values
	Outer  *Scope
}

// An Evaluator is not safe for concurrent use.
type Evaluator struct {
	Topology *model.Topology
	Runtime  Runtime
	Budget   *Budget
	Warnings *document.Warnings

	stack           []frame
	secret, pending bool
}

// A frame is an expression with what it is evaluated against.
type frame struct {
	expr  *document.Node
	self  *model.Node
	scope *Scope
}

// Eval replaces the functions in a value. SELF and the scope may be nil.
func (e *Evaluator) Eval(expr *document.Node, self *model.Node, scope *Scope) (Value, error) {
	return e.track(func() (*document.Node, error) { return e.eval(frame{expr, self, scope}) })
}

// Text is Eval where a string is needed.
func (e *Evaluator) Text(expr *document.Node, self *model.Node, scope *Scope) (Value, error) {
	value, err := e.Eval(expr, self, scope)
	if err != nil {
		return Value{}, err
	}
	return value, supported(value.Node)
}

// Attribute evaluates a node's attribute. It is null when there is none.
func (e *Evaluator) Attribute(node *model.Node, name string) (Value, error) {
	return e.track(func() (*document.Node, error) {
		value, _, err := e.attribute(node, nil, name)
		return value, err
	})
}

// track notes what goes into one value. A Runtime may call back, so it nests.
func (e *Evaluator) track(evaluate func() (*document.Node, error)) (Value, error) {
	secret, pending := e.secret, e.pending
	e.secret, e.pending = false, false
	result, err := evaluate()
	value := Value{Node: result, Secret: e.secret, Pending: e.pending}
	e.secret, e.pending = secret || e.secret, pending || e.pending
	return value, err
}

// IsCall reports whether a value is a call of a function that davit evaluates.
func IsCall(n *document.Node) bool {
	entries := n.Entries()
	return len(entries) == 1 && slices.Contains([]string{
		"get_input", "get_input_nf", "get_property", "get_attribute", "concat", "get_operation_output", "get_secret", "get_vault_secret",
	}, entries[0].Key())
}

// supported refuses a call of one of TOSCA's other functions, which is a plain map until a string is needed.
func supported(n *document.Node) error {
	if entries := n.Entries(); len(entries) == 1 {
		switch name := entries[0].Key(); name {
		case "token", "join", "get_artifact", "get_nodes_of_type":
			return entries[0].Errorf("the function %s is not supported", name)
		}
	}
	return nil
}

func (e *Evaluator) spend(at *document.Node, size int) error {
	if e.Budget.spent += valueCost + size; e.Budget.spent <= MaxWork {
		return nil
	}
	if len(e.stack) > 0 {
		at = e.stack[0].expr
	}
	return at.Errorf("functions expand the topology's values over the limit of %d MiB", MaxWork>>20)
}

func (e *Evaluator) eval(f frame) (*document.Node, error) {
	if f.expr.IsNull() {
		return nil, nil
	}
	if err := e.spend(f.expr, len(f.expr.Key())+len(f.expr.Text())); err != nil {
		return nil, err
	}
	if f.expr.Kind() == document.Scalar {
		return f.expr, nil
	}
	if !IsCall(f.expr) {
		return f.expr.Transform(func(child *document.Node) (*document.Node, error) { return e.eval(frame{child, f.self, f.scope}) })
	}
	if first := slices.Index(e.stack, f); first >= 0 {
		var cycle graph.Cycle
		for _, caller := range append(e.stack[first:], f) {
			cycle = append(cycle, strings.TrimPrefix(caller.expr.Path(), "topology_template.node_templates."))
		}
		return nil, f.expr.Errorf("functions refer to each other in a cycle: %s", cycle)
	}
	if len(e.stack) >= MaxDepth {
		return nil, e.stack[0].expr.Errorf("over %d functions lead to one another", MaxDepth)
	}
	e.stack = append(e.stack, f)
	defer func() { e.stack = e.stack[:len(e.stack)-1] }()
	return e.call(f)
}

func (e *Evaluator) call(f frame) (*document.Node, error) {
	call := f.expr.Entries()[0]
	args, err := e.arguments(f, call)
	if err != nil {
		return nil, err
	}
	switch call.Key() {
	case "concat":
		text := strings.Join(args, "")
		return document.String(text).At(f.expr), e.spend(call, len(text))
	case "get_input", "get_input_nf":
		return e.input(call, f.scope, args)
	case "get_secret", "get_vault_secret":
		return e.getSecret(call, args)
	case "get_operation_output":
		return e.operationOutput(call, f.self, args)
	}
	return e.get(call, f.self, args)
}

func (e *Evaluator) arguments(f frame, call *document.Node) ([]string, error) {
	var args []string
	for _, arg := range call.AsList() {
		value, err := e.Text(arg, f.self, f.scope)
		if err != nil {
			return nil, err
		}
		args = append(args, value.String())
	}
	return args, nil
}

func (e *Evaluator) input(call *document.Node, scope *Scope, args []string) (*document.Node, error) {
	if len(args) == 0 {
		return nil, call.Errorf("needs the name of an input")
	}
	name, declared := args[0], false
	for s := scope; s != nil; s = s.Outer {
		expr, here := s.Inputs[name]
		if declared = declared || here; expr != nil {
			return e.descendInto(call, frame{expr: expr, scope: s.Outer}, args[1:])
		}
	}
	expr, here := e.Topology.Inputs[name]
	switch {
	case expr != nil:
		return e.descendInto(call, frame{expr: expr}, args[1:])
	case declared:
		// A workflow's required inputs are checked when it starts, so this one is optional.
		return nil, nil
	case here:
		return nil, call.Errorf("the input %s has no value: give it one, or a default", name)
	}
	return nil, call.Errorf("the input %s is not declared", name)
}

func (e *Evaluator) descendInto(call *document.Node, f frame, keys []string) (*document.Node, error) {
	value, err := e.eval(f)
	if err != nil {
		return nil, err
	}
	value, found := descend(value, keys)
	if !found {
		return nil, call.Errorf("the input has nothing under %s", strings.Join(keys, "."))
	}
	return value, nil
}

func (e *Evaluator) getSecret(call *document.Node, args []string) (*document.Node, error) {
	if len(args) == 0 {
		return nil, call.Errorf("needs the name of a Secret")
	}
	if len(validation.IsDNS1123Subdomain(args[0])) > 0 {
		return nil, call.Errorf("%q cannot be the name of a Secret: davit reads Kubernetes Secrets, not a vault", args[0])
	}
	key := ""
	for _, option := range args[1:] {
		if value, is := strings.CutPrefix(option, "data="); is {
			key = cmp.Or(key, value)
		}
	}
	e.secret = true
	return document.String(e.Runtime.Secret(args[0], key)).At(call), nil
}
