package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

func TestSurface(t *testing.T) {
	facts, err := surface()
	check(t, err)
	added, err := compare(filepath.Join("..", "..", listingPath), facts)
	check(t, err)
	if len(added) > 0 {
		t.Errorf("%s lacks these lines: run make generate\n%s", listingPath, marked("+ ", added))
	}
}

// A sample is the text of something public, and the way to its facts.
type sample struct {
	text  string
	facts func(*testing.T, string) []string
}

var (
	sampleCRD = sample{`{metadata: {name: boxes.example}, spec: {scope: Namespaced, names: {kind: Box}, versions: [{name: v1, served: true, schema: {openAPIV3Schema:
		{type: object, required: [size], properties: {size: {type: integer}, tags: {type: array, items: {type: string}}, lid: {type: string, enum: [Open, Shut]}}}}}]}}`,
		func(t *testing.T, text string) []string {
			var crd apiextensionsv1.CustomResourceDefinition
			check(t, yaml.UnmarshalStrict([]byte(fact(text)), &crd))
			return crdFacts(&crd)
		}}

	sampleCommand = sample{"open size s int", func(_ *testing.T, text string) []string {
		words := strings.Fields(text)
		root, child := &cobra.Command{Use: "box"}, &cobra.Command{Use: words[0]}
		if words[3] == "int" {
			child.Flags().IntP(words[1], words[2], 0, "")
		} else {
			child.Flags().StringP(words[1], words[2], "", "")
		}
		root.AddCommand(child)
		return commandFacts(root)
	}}

	sampleAPI = sample{`{openapi: 3.0.0, components: {schemas: {Box: {type: object, properties: {size: {type: integer}}}}},
		paths: {"/boxes/{id}": {get: {parameters: [{in: query, name: lid, required: false}], responses: {"200": {description: OK}}}}}}`,
		func(t *testing.T, text string) []string {
			facts, err := openAPIFacts("shop", []byte(fact(text)))
			check(t, err)
			return facts
		}}

	sampleGo = sample{`package box; const Open = "open"; type Box struct{ Size int }; func (Box) Fill(litres int) {}; type Lid interface{ Lift() }`,
		func(t *testing.T, text string) []string {
			pkg, _, _ := compile(t, "box", text)
			return goFacts(pkg)
		}}

	sampleOutput = sample{`package cli
		type format string; func (*format) write(_, _ any) {}
		type lid struct{ Shut bool "json:\"shut\"" }; type label struct{ Text string }; type box struct{ lid; Labels []label }
		func list[T any](f *format, all []T) { f.write(nil, all) }; func run() { list(nil, []box{}) }`,
		func(t *testing.T, text string) []string {
			_, files, info := compile(t, cliPackage, text)
			return outputFacts(files, info)
		}}
)

func TestChanges(t *testing.T) {
	tests := map[string]struct {
		sample
		from, to string
		// breaks is the line that the change makes untrue, if any.
		breaks string
	}{
		"a field is added":          {sampleCRD, "size: {", "age: {type: string}, size: {", ""},
		"a field is removed":        {sampleCRD, "tags:", "labels:", "crd Box v1 .tags array"},
		"an item is retyped":        {sampleCRD, "items: {type: string}", "items: {type: integer}", "crd Box v1 .tags[] string"},
		"a field becomes required":  {sampleCRD, "[size]", "[size, lid]", "crd Box v1 . object requires size"},
		"a new field is required":   {sampleCRD, "[size], properties: {", "[size, age], properties: {age: {type: string}, ", "crd Box v1 . object requires size"},
		"a field gets a limit":      {sampleCRD, "type: integer", "type: integer, maximum: 3", "crd Box v1 .size integer"},
		"a field becomes an enum":   {sampleCRD, "type: integer", "type: integer, enum: [1]", "crd Box v1 .size integer"},
		"an enum gains a value":     {sampleCRD, "Shut", "Shut, Ajar", ""},
		"an enum loses a value":     {sampleCRD, ", Shut", "", `crd Box v1 .lid may be "Shut"`},
		"a version is not served":   {sampleCRD, "served: true", "served: false", "crd Box v1 .size integer"},
		"a command is renamed":      {sampleCommand, "open", "lift", "command box open"},
		"a flag is removed":         {sampleCommand, "size", "width", "command box open --size takes int"},
		"a flag is retyped":         {sampleCommand, "int", "string", "command box open --size takes int"},
		"a shorthand changes":       {sampleCommand, " s ", " z ", "command box open --size is also -s"},
		"a route is removed":        {sampleAPI, "get:", "put:", "route shop GET /boxes/{}"},
		"a wildcard is renamed":     {sampleAPI, "{id}", "{box-id}", ""},
		"a query becomes required":  {sampleAPI, "required: false", "required: true", "route shop GET /boxes/{}"},
		"a status code changes":     {sampleAPI, "200", "201", "route shop GET /boxes/{} gives 200"},
		"a body's field is retyped": {sampleAPI, "integer", "string", "body shop Box .size integer"},
		"a constant changes":        {sampleGo, `"open"`, `"ajar"`, `go box Open const untyped string = "open"`},
		"a Go field is retyped":     {sampleGo, "Size int", "Size int32", "go box Box.Size int"},
		"a parameter is renamed":    {sampleGo, "litres", "n", ""},
		"a method needs a pointer":  {sampleGo, "(Box)", "(*Box)", "go box Box.Fill func(int)"},
		"an interface grows":        {sampleGo, "Lift()", "Lift(); Drop()", "go box Lid interface Lift func();"},
		"an output gains a field":   {sampleOutput, "Text string", "Text, Ink string", ""},
		"an output's key changes":   {sampleOutput, `\"shut\"`, `\"closed\"`, "output cli.box .shut bool"},
		"a nested key is retyped":   {sampleOutput, "Text string", "Text int", "output cli.label .Text string"},
		"another type is printed":   {sampleOutput, "[]box{}", "[]lid{}", "output is []cli.box"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if !strings.Contains(tt.text, tt.from) {
				t.Fatalf("the sample has no %q", tt.from)
			}
			path := filepath.Join(t.TempDir(), "surface.txt")
			check(t, os.WriteFile(path, nil, 0o644))
			before, after := tt.facts(t, tt.text), tt.facts(t, strings.Replace(tt.text, tt.from, tt.to, 1))
			check(t, extend(path, before))

			err, want := extend(path, after), after
			if tt.breaks == "" {
				check(t, err)
			} else if want = before; err == nil || !strings.Contains(err.Error(), "\n- "+tt.breaks+"\n") {
				t.Errorf("got %v, want an error that names %q", err, tt.breaks)
			}
			if lacking, err := compare(path, want); err != nil || len(lacking) > 0 {
				t.Errorf("afterwards the listing lacks %q: %v", lacking, err)
			}
		})
	}
}

func compile(t *testing.T, path, source string) (*types.Package, []*ast.File, *types.Info) {
	t.Helper()
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "sample.go", source, 0)
	check(t, err)
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Instances: map[*ast.Ident]types.Instance{}}
	pkg, err := new(types.Config).Check(path, positions, []*ast.File{file}, info)
	check(t, err)
	return pkg, []*ast.File{file}, info
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
