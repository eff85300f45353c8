package secret

import (
	"reflect"
	"slices"
	"text/template"
	"text/template/parse"
)

const (
	stepFunc  = "davitStep"
	valueFunc = "davitValue"
)

// instrument makes a parsed template pay for each block that it enters and each value that it prints or walks.
// The functions for that are added after parsing, so a template cannot call them itself.
func (b *budget) instrument(t *template.Template) error {
	for _, defined := range t.Templates() {
		var w weaver
		if w.list(defined.Root, 0, 1); w.tooDeep {
			return errNested
		}
		defined.Root.Nodes = append(defined.Root.Nodes, step(defined.Root.Pos, 0, -1))
	}
	t.Funcs(template.FuncMap{
		stepFunc: func(steps, calls int) (string, error) {
			if b.calls += calls; b.calls > maxDepth {
				return "", errCalls
			}
			return "", b.spend(steps, 0)
		},
		valueFunc: func(value any) (any, error) { return value, b.admit(reflect.ValueOf(value)) },
	})
	return nil
}

// A weaver rewrites a parse tree. Its methods return the steps that their node takes, without those of inner blocks.
type weaver struct{ tooDeep bool }

func (w *weaver) list(list *parse.ListNode, depth, calls int) {
	if w.tooDeep = w.tooDeep || depth > maxDepth; w.tooDeep || list == nil {
		return
	}
	steps := 1
	for _, node := range list.Nodes {
		steps += w.node(node, depth)
	}
	list.Nodes = slices.Insert(list.Nodes, 0, step(list.Pos, steps, calls))
}

func (w *weaver) node(node parse.Node, depth int) int {
	switch n := node.(type) {
	case *parse.ActionNode:
		return w.pipe(n.Pipe, depth, len(n.Pipe.Decl) == 0)
	case *parse.IfNode:
		return w.branch(&n.BranchNode, depth)
	case *parse.WithNode:
		return w.branch(&n.BranchNode, depth)
	case *parse.RangeNode:
		return w.branch(&n.BranchNode, depth)
	case *parse.TemplateNode:
		return w.pipe(n.Pipe, depth, false)
	case *parse.PipeNode:
		return w.pipe(n, depth+1, false)
	case *parse.ChainNode:
		return w.node(n.Node, depth)
	}
	return 1
}

func (w *weaver) branch(n *parse.BranchNode, depth int) int {
	w.list(n.List, depth+1, 0)
	w.list(n.ElseList, depth+1, 0)
	return w.pipe(n.Pipe, depth, n.NodeType == parse.NodeRange)
}

func (w *weaver) pipe(pipe *parse.PipeNode, depth int, walked bool) int {
	if w.tooDeep = w.tooDeep || depth > maxDepth; w.tooDeep || pipe == nil {
		return 1
	}
	steps := 0
	var commands []*parse.CommandNode
	for i, c := range pipe.Cmds {
		for _, arg := range c.Args {
			steps += w.node(arg, depth)
		}
		commands = append(commands, c)
		// Functions pay for themselves, but a method such as a time's Format does not.
		method := c.Args[0].Type() != parse.NodeIdentifier && (i > 0 || len(c.Args) > 1)
		if method || walked && i == len(pipe.Cmds)-1 {
			commands = append(commands, command(c.Pos, valueFunc))
		}
	}
	pipe.Cmds = commands
	return steps
}

func step(pos parse.Pos, steps, calls int) parse.Node {
	pipe := &parse.PipeNode{NodeType: parse.NodePipe, Pos: pos, Cmds: []*parse.CommandNode{command(pos, stepFunc, steps, calls)}}
	return &parse.ActionNode{NodeType: parse.NodeAction, Pos: pos, Pipe: pipe}
}

func command(pos parse.Pos, function string, numbers ...int) *parse.CommandNode {
	args := []parse.Node{parse.NewIdentifier(function).SetPos(pos)}
	for _, n := range numbers {
		args = append(args, &parse.NumberNode{NodeType: parse.NodeNumber, Pos: pos, IsInt: true, Int64: int64(n)})
	}
	return &parse.CommandNode{NodeType: parse.NodeCommand, Pos: pos, Args: args}
}
