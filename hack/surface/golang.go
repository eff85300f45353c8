package main

import (
	"errors"
	"go/types"
	"reflect"
	"strings"

	"golang.org/x/tools/go/packages"
)

// load type-checks packages. Their imports come from the build cache.
func load(patterns ...string) ([]*packages.Package, error) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes | packages.NeedSyntax | packages.NeedTypesInfo}, patterns...)
	for _, pkg := range loaded {
		for _, problem := range pkg.Errors {
			err = errors.Join(err, problem)
		}
	}
	return loaded, err
}

// goFacts describes what a package exports.
func goFacts(pkg *types.Package) (facts []string) {
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		at := fact("go", strings.TrimPrefix(pkg.Path(), module), name)
		switch object := object.(type) {
		case *types.Const:
			facts = append(facts, fact(at, "const", spell(pkg, object.Type()), "=", object.Val().ExactString()))
		case *types.Var:
			facts = append(facts, fact(at, "var", spell(pkg, object.Type())))
		case *types.TypeName:
			facts = append(facts, typeFacts(at, object)...)
		default:
			facts = append(facts, fact(at, spell(pkg, object.Type())))
		}
	}
	return facts
}

func typeFacts(at string, name *types.TypeName) (facts []string) {
	pkg := name.Pkg()
	switch shape := name.Type().Underlying().(type) {
	case *types.Interface:
		// One more method breaks whoever implements it, so all are on one line.
		words := []string{at, "interface"}
		for method := range shape.Methods() {
			words = append(words, method.Name(), spell(pkg, method.Type())+";")
		}
		return []string{fact(words...)}
	case *types.Struct:
		facts = append(facts, fact(at, "struct"))
		for i := range shape.NumFields() {
			if field := shape.Field(i); field.Exported() {
				key := reflect.StructTag(shape.Tag(i)).Get("json")
				facts = append(facts, fact(at+"."+field.Name(), when(field.Embedded(), "embedded"), spell(pkg, field.Type()), when(key != "", "json:"+key)))
			}
		}
	default:
		facts = append(facts, fact(at, "type", spell(pkg, shape)))
	}
	ofValue := types.NewMethodSet(name.Type())
	for method := range types.NewMethodSet(types.NewPointer(name.Type())).Methods() {
		// What Kubernetes' own types bring along is not davit's to keep.
		if m := method.Obj(); m.Exported() && m.Pkg() == pkg {
			facts = append(facts, fact(at+"."+m.Name(), spell(pkg, m.Type()), when(ofValue.Lookup(pkg, m.Name()) == nil, "on a pointer")))
		}
	}
	return facts
}

// spell leaves out the names of parameters, which no caller sees.
func spell(pkg *types.Package, t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		t = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	return strings.ReplaceAll(types.TypeString(t, types.RelativeTo(pkg)), module, "")
}

func unnamed(tuple *types.Tuple) *types.Tuple {
	var all []*types.Var
	for v := range tuple.Variables() {
		all = append(all, types.NewParam(v.Pos(), v.Pkg(), "", v.Type()))
	}
	return types.NewTuple(all...)
}
