package main

import (
	"cmp"
	"go/ast"
	"go/types"
	"reflect"
	"strings"
)

const (
	cliPackage = module + "internal/cli"
	// printer is where every result for -o json and -o yaml goes, as the second argument.
	printer = "(*" + cliPackage + ".format).write"
)

// outputFacts describes the JSON of each type that the commands print.
func outputFacts(files []*ast.File, info *types.Info) []string {
	o := output{seen: map[string]bool{}}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
				if callee, ok := info.Uses[selector.Sel].(*types.Func); ok && callee.FullName() == printer {
					o.add(info.TypeOf(call.Args[1]), info)
				}
			}
		}
	}
	return o.facts
}

type output struct {
	facts []string
	seen  map[string]bool
}

// add takes a list of a type parameter for each list that it stands for.
func (o *output) add(printed types.Type, info *types.Info) {
	if list, ok := printed.(*types.Slice); ok {
		if parameter, ok := list.Elem().(*types.TypeParam); ok {
			generic := ownerOf(parameter, info)
			for name, instance := range info.Instances {
				if info.Uses[name] == generic && instance.TypeArgs.At(parameter.Index()) != parameter {
					o.add(types.NewSlice(instance.TypeArgs.At(parameter.Index())), info)
				}
			}
			return
		}
	}
	o.facts = append(o.facts, fact("output is", o.shape(printed)))
}

// ownerOf is the function that has a type parameter or, for a method's, the type.
func ownerOf(parameter *types.TypeParam, info *types.Info) types.Object {
	for _, object := range info.Defs {
		function, ok := object.(*types.Func)
		if !ok || function.Scope() != parameter.Obj().Parent() {
			continue
		}
		receiver := function.Signature().Recv()
		if receiver == nil {
			return function
		}
		of := receiver.Type()
		if pointer, ok := of.(*types.Pointer); ok {
			of = pointer.Elem()
		}
		return of.(*types.Named).Obj()
	}
	panic("no function has the type parameter " + parameter.String())
}

// shape words a type as JSON has it, and describes each struct that it reaches.
func (o *output) shape(t types.Type) string {
	t = types.Unalias(t)
	name := types.TypeString(t, (*types.Package).Name)
	if named, ok := t.(*types.Named); ok && encodesItself(named) {
		return name
	}
	switch shape := t.Underlying().(type) {
	case *types.Pointer:
		return o.shape(shape.Elem())
	case *types.Slice:
		return "[]" + o.shape(shape.Elem())
	case *types.Map:
		return "map of " + o.shape(shape.Elem())
	case *types.Interface:
		return "any"
	case *types.Struct:
		if _, named := t.(*types.Named); !named {
			name = "struct"
		}
		// The structs of api/ have lines of their own, and Kubernetes keeps its own.
		if full := types.TypeString(t, nil); !o.seen[full] && (name == "struct" || strings.HasPrefix(full, module+"internal/")) {
			o.seen[full] = true
			o.addFields(name, shape)
		}
		return name
	default:
		return shape.String()
	}
}

func (o *output) addFields(owner string, fields *types.Struct) {
	for i := range fields.NumFields() {
		field := fields.Field(i)
		key, options, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ",")
		inner := field.Type()
		if pointer, ok := inner.(*types.Pointer); ok {
			inner = pointer.Elem()
		}
		switch embedded, isStruct := inner.Underlying().(*types.Struct); {
		case field.Embedded() && isStruct && key == "":
			o.addFields(owner, embedded)
		case field.Exported() && key != "-":
			o.facts = append(o.facts, fact("output", owner, "."+cmp.Or(key, field.Name()), o.shape(field.Type()), options))
		}
	}
}

func encodesItself(t *types.Named) bool {
	methods := types.NewMethodSet(types.NewPointer(t))
	return methods.Lookup(nil, "MarshalJSON") != nil || methods.Lookup(nil, "MarshalText") != nil
}
