package main

import (
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/genall"
	"sigs.k8s.io/controller-tools/pkg/loader"
)

// apiPage describes the kinds in the packages that match pattern, from the schemas that their CRDs are made of.
func apiPage(pattern string) (*page, error) {
	var generator genall.Generator = crd.Generator{}
	loaded, err := genall.Generators{&generator}.ForRoots(pattern)
	if err != nil {
		return nil, err
	}
	parser := &crd.Parser{Collector: loaded.Collector, Checker: loaded.Checker}
	crd.AddKnownTypes(parser)
	for _, pkg := range loaded.Roots {
		parser.NeedPackage(pkg)
	}
	metav1 := crd.FindMetav1(loaded.Roots)
	if metav1 == nil {
		return nil, fmt.Errorf("%s defines no kind", pattern)
	}
	kinds := crd.FindKubeKinds(parser, metav1)

	p := newPage("API reference")
	for _, pkg := range loaded.Roots {
		g := &group{parser: parser, pkg: pkg}
		for _, kind := range kinds {
			if kind.Group == parser.GroupVersions[pkg].Group {
				g.reach(kind.Kind)
			}
		}
		g.addTo(p)
	}
	return p, nil
}

// A group is the package of one API group and version.
type group struct {
	parser *crd.Parser
	pkg    *loader.Package
	// reached are the types that get a section, in the order in which they were first linked to.
	reached []string
}

func (g *group) addTo(p *page) {
	var kinds []string
	for _, kind := range g.reached {
		kinds = append(kinds, link(kind))
	}
	p.add("## " + g.parser.GroupVersions[g.pkg].String())
	p.add("Kinds: " + strings.Join(kinds, ", ") + ".")
	for next := 0; next < len(g.reached); next++ { //nolint:intrange // Describing a type reaches more of them.
		g.addType(p, g.reached[next])
	}
}

func (g *group) addType(p *page, name string) {
	schema := g.schema(name)
	p.add("### " + name)
	p.add(prose(schema.Description))
	if schema.Type != "object" {
		p.add("A " + schema.Type + ".")
	}
	p.addTable([]string{"Field", "Type", "Meaning", "Rules"}, g.fields(name))
	if all := rules(schema); len(all) > 0 {
		p.add("Rules: " + strings.Join(all, "; ") + ".")
	}
}

// fields gives a row for each field of a struct, in the order of the source.
func (g *group) fields(name string) [][]string {
	schema := g.schema(name)
	var rows [][]string
	for _, embedded := range schema.AllOf {
		if name, local := referent(embedded); local {
			rows = append(rows, g.fields(name)...)
		}
	}
	for _, field := range g.parser.LookupType(g.pkg, name).Fields {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		property, found := schema.Properties[key]
		if !found {
			continue
		}
		limits := rules(property)
		if slices.Contains(schema.Required, key) {
			limits = slices.Insert(limits, 0, "required")
		}
		rows = append(rows, []string{code(key), g.typeOf(property), prose(property.Description), strings.Join(limits, "; ")})
	}
	return rows
}

func (g *group) typeOf(schema apiextensionsv1.JSONSchemaProps) string {
	switch name, local := referent(schema); {
	case local:
		g.reach(name)
		return link(name)
	case name != "":
		return name
	case schema.Items != nil:
		return "list of " + g.typeOf(*schema.Items.Schema)
	case schema.AdditionalProperties != nil:
		return "map of " + g.typeOf(*schema.AdditionalProperties.Schema)
	default:
		return schema.Type
	}
}

func (g *group) reach(name string) {
	if !slices.Contains(g.reached, name) {
		g.reached = append(g.reached, name)
	}
}

func (g *group) schema(name string) apiextensionsv1.JSONSchemaProps {
	ident := crd.TypeIdent{Package: g.pkg, Name: name}
	g.parser.NeedSchemaFor(ident)
	return g.parser.Schemata[ident]
}

// referent names the type that schema refers to, if any, and says whether the same package defines it.
func referent(schema apiextensionsv1.JSONSchemaProps) (name string, local bool) {
	if schema.Ref == nil {
		return "", false
	}
	name, pkg, err := crd.RefParts(*schema.Ref)
	return name, err == nil && pkg == ""
}

// rules says in words what the API server checks.
func rules(schema apiextensionsv1.JSONSchemaProps) []string {
	var all []string
	if len(schema.Enum) > 0 {
		var values []string
		for _, value := range schema.Enum {
			values = append(values, code(strings.Trim(string(value.Raw), `"`)))
		}
		all = append(all, "one of "+strings.Join(values, ", "))
	}
	all = appendBound(all, "at least %v", schema.Minimum)
	all = appendBound(all, "at most %v", schema.Maximum)
	all = appendBound(all, "at least %v characters", schema.MinLength)
	all = appendBound(all, "at most %v characters", schema.MaxLength)
	all = appendBound(all, "%v or more items", schema.MinItems)
	all = appendBound(all, "at most %v items", schema.MaxItems)
	if schema.Pattern != "" {
		all = append(all, "matches "+code(schema.Pattern))
	}
	for _, validation := range schema.XValidations {
		all = append(all, prose(validation.Message))
	}
	if schema.Items != nil {
		for _, rule := range rules(*schema.Items.Schema) {
			all = append(all, "each item: "+rule)
		}
	}
	return all
}

func appendBound[N int64 | float64](rules []string, format string, bound *N) []string {
	if bound == nil {
		return rules
	}
	return append(rules, fmt.Sprintf(format, *bound))
}
