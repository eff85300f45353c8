package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/davit-io/davit/internal/operator"
	"github.com/davit-io/davit/internal/server/inspect"
	"github.com/davit-io/davit/internal/server/web"
	"github.com/davit-io/davit/internal/server/yorc"
)

var wildcardName = regexp.MustCompile(`\{[\w-]+`)

// route leaves out the names of wildcards, which no client sees.
func route(server, pattern string) string {
	return fact("route", server, wildcardName.ReplaceAllString(pattern, "{"))
}

func routeFacts() (facts []string) {
	for server, patterns := range map[string][]string{"dashboard": web.Routes(), "inspect": inspect.Routes(), "operator": operator.Routes(), "yorc": yorc.Routes()} {
		for _, pattern := range patterns {
			facts = append(facts, route(server, pattern))
		}
	}
	return facts
}

// openAPIFacts has each route's query, codes and bodies too.
func openAPIFacts(server string, document []byte) (facts []string, err error) {
	api, err := openapi3.NewLoader().LoadFromData(document)
	if err != nil {
		return nil, err
	}
	for path, item := range api.Paths.Map() {
		for method, operation := range item.Operations() {
			facts = append(facts, operationFacts(route(server, method+" "+path), operation)...)
		}
	}
	for name, schema := range api.Components.Schemas {
		facts = append(facts, bodyFacts(fact("body", server, name)+" ", schema)...)
	}
	return facts, nil
}

func operationFacts(at string, operation *openapi3.Operation) (facts []string) {
	var required []string
	for _, parameter := range operation.Parameters {
		if p := parameter.Value; p.In == openapi3.ParameterInQuery {
			facts = append(facts, fact(at, "takes ?"+p.Name))
			required = append(required, when(p.Required, "requires ?"+p.Name))
		}
	}
	slices.Sort(required)
	facts = append(facts, fact(at, fact(required...)))
	if body := operation.RequestBody; body != nil {
		facts = append(facts, contentFacts(at+" takes", body.Value.Content)...)
	}
	for code, response := range operation.Responses.Map() {
		if code != "default" {
			facts = append(facts, contentFacts(at+" gives "+code, response.Value.Content)...)
		}
	}
	return facts
}

func contentFacts(at string, content openapi3.Content) (facts []string) {
	if len(content) == 0 {
		return []string{at}
	}
	for mediaType, body := range content {
		facts = append(facts, bodyFacts(fact(at, mediaType)+" ", body.Schema)...)
	}
	return facts
}

// bodyFacts stops at a named schema, which has lines of its own.
func bodyFacts(at string, schema *openapi3.SchemaRef) []string {
	switch {
	case schema == nil:
		return []string{fact(at)}
	case schema.Ref != "":
		return []string{fact(at, strings.TrimPrefix(schema.Ref, "#/components/schemas/"))}
	}
	s := schema.Value
	facts := []string{fact(at, strings.Join(s.Type.Slice(), "|"))}
	for name, property := range s.Properties {
		facts = append(facts, bodyFacts(at+"."+name, property)...)
	}
	for _, name := range s.Required {
		facts = append(facts, fact(at+"."+name, "is always there"))
	}
	if s.Items != nil {
		facts = append(facts, bodyFacts(at+"[]", s.Items)...)
	}
	if values := s.AdditionalProperties.Schema; values != nil {
		facts = append(facts, bodyFacts(at+".*", values)...)
	}
	for _, alternative := range slices.Concat(s.AnyOf, s.OneOf) {
		facts = append(facts, bodyFacts(at, alternative)...)
	}
	return facts
}
