package onap

import (
	"cmp"
	"encoding/json"
	"net/http"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"sigs.k8s.io/yaml"
)

// A node is a part of the OpenAPI document.
type node = map[string]any

// OpenAPI describes every route, from the types that its handler takes and gives.
func OpenAPI() ([]byte, error) {
	d := document{schemas: node{}}
	paths := map[string]node{}
	for _, r := range routes {
		if paths[r.path] == nil {
			paths[r.path] = node{}
		}
		paths[r.path][strings.ToLower(r.method)] = d.operation(r)
	}
	return yaml.Marshal(node{
		"openapi": "3.1.0",
		"info": node{
			"title": "davit's ONAP k8splugin API", "version": "v1",
			"description": "What `davit serve --onap` answers. `make generate` writes this file; docs/onap.md explains the API.",
		},
		"servers":  []node{{"url": "http://127.0.0.1:9015"}},
		"security": []node{{}, {"token": []string{}}},
		"paths":    paths,
		"webhooks": node{"subscription": node{"post": node{
			"summary": "Tell a subscriber of changes", "requestBody": d.body(reflect.TypeFor[notification](), true),
			"responses": node{"2XX": node{"description": "Accepted. After any other answer the call is repeated."}},
		}}},
		"components": node{
			"schemas":         d.schemas,
			"securitySchemes": node{"token": node{"type": "http", "scheme": "bearer", "description": "A token of the hub, needed on any address but loopback."}},
			"responses": node{"Error": node{
				"description": "One line of text. Most failures are a 500, those for an absent or existing object included.",
				"content":     node{"text/plain": node{"schema": node{"type": "string"}}},
			}},
		},
	})
}

// A document collects the schemas that its operations refer to.
type document struct{ schemas node }

var pathParameter = regexp.MustCompile(`\{([^}]+)\}`)

func (d document) operation(r route) node {
	parameters := []node{}
	add := func(name, in string, required bool) {
		parameters = append(parameters, node{"name": name, "in": in, "required": required, "schema": node{"type": "string"}})
	}
	for _, match := range pathParameter.FindAllStringSubmatch(r.path, -1) {
		add(match[1], "path", true)
	}
	for _, name := range r.query {
		name, required := strings.CutPrefix(name, "*")
		add(name, "query", required)
	}
	success := d.body(r.out, true)
	success["description"] = http.StatusText(r.code)
	operation := node{
		"summary": r.summary, "parameters": parameters,
		"responses": node{strconv.Itoa(r.code): success, "default": node{"$ref": "#/components/responses/Error"}},
	}
	if body := d.body(r.in, false); len(body) > 0 {
		body["required"], operation["requestBody"] = true, body
	}
	return operation
}

// body describes a request or, if it is exact, an answer: one that has each field and no other.
func (d document) body(t reflect.Type, exact bool) node {
	binary := node{"type": "string", "contentMediaType": "application/octet-stream"}
	as := func(mediaType string, schema node) node {
		return node{"content": node{mediaType: node{"schema": schema}}}
	}
	switch t {
	case reflect.TypeFor[none]():
		return node{}
	case reflect.TypeFor[upload]():
		return as("application/gzip", binary)
	case reflect.TypeFor[connectionForm]():
		return as("multipart/form-data", node{
			"type": "object", "required": []string{"metadata", "file"},
			"properties": node{"metadata": d.schema(reflect.TypeFor[connection](), false), "file": binary},
		})
	}
	schema := d.schema(t, exact)
	if t.Kind() == reflect.Slice {
		schema["type"] = "array"
	}
	return as("application/json", schema)
}

func (d document) schema(t reflect.Type, exact bool) node {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		return node{"type": "string", "format": "date-time"}
	case t == reflect.TypeFor[json.RawMessage]():
		return node{"type": "object"}
	case kind == reflect.String:
		return node{"type": "string"}
	case kind == reflect.Bool:
		return node{"type": "boolean"}
	case kind == reflect.Interface:
		return node{}
	case kind == reflect.Pointer:
		return node{"oneOf": []node{d.schema(t.Elem(), exact), {"type": "null"}}}
	case kind == reflect.Slice:
		return node{"type": []string{"array", "null"}, "items": d.schema(t.Elem(), exact)}
	case kind == reflect.Map:
		return node{"type": []string{"object", "null"}, "additionalProperties": d.schema(t.Elem(), exact)}
	case kind == reflect.Struct:
		return d.object(t, exact)
	default:
		return node{"type": "integer"}
	}
}

// addFields describes a struct's fields, and returns the names of those that are always there.
func (d document) addFields(properties node, t reflect.Type, exact bool) (always []string) {
	for f := range t.Fields() {
		switch {
		case f.Anonymous && f.Type.Kind() == reflect.Pointer:
			d.addFields(properties, f.Type.Elem(), exact)
		case f.Anonymous:
			always = append(always, d.addFields(properties, f.Type, exact)...)
		default:
			name, schema := cmp.Or(f.Tag.Get("json"), f.Name), d.schema(f.Type, exact)
			if f.Tag.Get("openapi") == "notNull" {
				schema["type"] = "array"
			}
			properties[name], always = schema, append(always, name)
		}
	}
	return always
}

func (d document) object(t reflect.Type, exact bool) node {
	properties := node{}
	required := d.addFields(properties, t, exact)
	schema, suffix := node{"type": "object", "properties": properties}, "Input"
	if exact {
		schema["required"], schema["additionalProperties"], suffix = required, false, ""
	}
	if t.Name() == "" {
		return schema
	}
	name := strings.ToUpper(t.Name()[:1]) + t.Name()[1:] + suffix
	d.schemas[name] = schema
	return node{"$ref": "#/components/schemas/" + name}
}
