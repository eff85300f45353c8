package main

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

func crdFacts(crd *apiextensionsv1.CustomResourceDefinition) []string {
	names := crd.Spec.Names
	kind := "crd " + names.Kind
	facts := []string{fact(kind, "is", crd.Name, string(crd.Spec.Scope))}
	for _, name := range slices.Concat(names.ShortNames, names.Categories) {
		facts = append(facts, fact(kind, "answers to", name))
	}
	for _, version := range crd.Spec.Versions {
		if !version.Served {
			continue
		}
		at := kind + " " + version.Name
		if version.Subresources != nil && version.Subresources.Status != nil {
			facts = append(facts, fact(at, "has /status"))
		}
		for _, field := range version.SelectableFields {
			facts = append(facts, fact(at, "selects by", field.JSONPath))
		}
		facts = append(facts, schemaFacts(at, "", version.Schema.OpenAPIV3Schema)...)
	}
	return facts
}

// schemaFacts puts what restricts a field on the field's own line, so that a new restriction changes a line. Each allowed value adds one.
func schemaFacts(at, path string, s *apiextensionsv1.JSONSchemaProps) []string {
	field := fact(at, cmp.Or(path, "."))
	facts := []string{fact(
		field, s.Type, when(s.XIntOrString, "int-or-string"), when(s.XPreserveUnknownFields != nil && *s.XPreserveUnknownFields, "free-form"),
		when(s.Nullable, "nullable"), when(len(s.Enum) > 0, "enum"),
		when(len(s.Required) > 0, "requires "+strings.Join(slices.Sorted(slices.Values(s.Required)), ",")), limits(s),
	)}
	for _, value := range s.Enum {
		facts = append(facts, fact(field, "may be", string(value.Raw)))
	}
	for name, property := range s.Properties {
		facts = append(facts, schemaFacts(at, path+"."+name, &property)...)
	}
	if s.Items != nil && s.Items.Schema != nil {
		facts = append(facts, schemaFacts(at, path+"[]", s.Items.Schema)...)
	}
	if s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil {
		facts = append(facts, schemaFacts(at, path+".*", s.AdditionalProperties.Schema)...)
	}
	return facts
}

func limits(s *apiextensionsv1.JSONSchemaProps) string {
	text, _ := json.Marshal(apiextensionsv1.JSONSchemaProps{ // it was decoded from JSON
		Format: s.Format, Default: s.Default, Pattern: s.Pattern, Minimum: s.Minimum, Maximum: s.Maximum,
		MinLength: s.MinLength, MaxLength: s.MaxLength, MinItems: s.MinItems, MaxItems: s.MaxItems,
		MinProperties: s.MinProperties, MaxProperties: s.MaxProperties, XListType: s.XListType, XListMapKeys: s.XListMapKeys,
	})
	return when(string(text) != "{}", string(text))
}
