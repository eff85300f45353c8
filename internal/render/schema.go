package render

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/davit-io/davit/internal/render/values"
)

const (
	// schemaURL is the address that Helm gives a schema, and so the base of its references.
	schemaURL        = "file:///values.schema.json"
	maxCachedSchemas = 32
	maxViolations    = 10
)

// A violation is one value that a schema refuses.
type violation struct {
	schema string
	// path starts at the top chart's values.
	path    []string
	problem string
}

// validate checks each enabled chart's coalesced values against its schema.
func (r *renderer) validate(chart *chartv2.Chart, coalesced map[string]any, stack values.Stack) *Error {
	found, failure := r.violations(chart, coalesced, nil)
	if failure != nil || len(found) == 0 {
		return failure
	}
	slices.SortStableFunc(found, func(a, b violation) int { return slices.Compare(a.path, b.path) })
	var schemas, parts []string
	for _, v := range found[:min(len(found), maxViolations)] {
		if !slices.Contains(schemas, v.schema) {
			schemas = append(schemas, v.schema)
		}
		where := strings.Join(v.path, ".")
		if where == "" {
			where = "top level"
		}
		if origin := stack.Origin(v.path); origin != "" {
			where += " (" + origin + ")"
		}
		parts = append(parts, where+": "+v.problem)
	}
	if more := len(found) - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return errorf(SchemaViolation, "the values do not fit %s: %s", strings.Join(schemas, " and "), strings.Join(parts, "; "))
}

func (r *renderer) violations(chart *chartv2.Chart, coalesced map[string]any, prefix []string) ([]violation, *Error) {
	var found []violation
	if chart.Schema != nil {
		file := chart.ChartFullPath() + "/values.schema.json"
		schema, err := r.schemas.compile(chart.Schema)
		if err != nil {
			return nil, errorf(InvalidChart, "%s: %v", file, err)
		}
		for _, urn := range schema.unresolved {
			r.warnings.add("%s refers to %s, which is taken to allow any value", file, urn)
		}
		if refusal, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(coalesced)); ok {
			for _, v := range flatten(refusal) {
				found = append(found, violation{schema: file, path: slices.Concat(prefix, v.path), problem: v.problem})
			}
		}
	}
	for _, sub := range chart.Dependencies() {
		// Coalescing has refused any other type.
		if own, ok := coalesced[sub.Name()].(map[string]any); ok {
			more, failure := r.violations(sub, own, append(slices.Clone(prefix), sub.Name()))
			if failure != nil {
				return nil, failure
			}
			found = append(found, more...)
		}
	}
	return found, nil
}

// flatten lists the innermost causes of a refusal.
func flatten(e *jsonschema.ValidationError) []violation {
	var found []violation
	each := func(keys []string, problem string) []violation {
		for _, key := range keys {
			found = append(found, violation{path: append(slices.Clone(e.InstanceLocation), key), problem: problem})
		}
		return found
	}
	switch k := e.ErrorKind.(type) {
	case *kind.Required:
		return each(k.Missing, "is required")
	case *kind.AdditionalProperties:
		return each(k.Properties, "is not a known key")
	case *kind.AnyOf, *kind.OneOf:
		if len(e.Causes) > 0 {
			return []violation{{path: e.InstanceLocation, problem: alternatives(e)}}
		}
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range e.Causes {
			found = append(found, flatten(cause)...)
		}
	}
	if len(found) > 0 {
		return found
	}
	return []violation{{path: e.InstanceLocation, problem: problem(e.ErrorKind)}}
}

func alternatives(e *jsonschema.ValidationError) string {
	var options []string
	for _, cause := range e.Causes[:min(len(e.Causes), maxViolations)] {
		first := flatten(cause)[0]
		below := first.path[min(len(e.InstanceLocation), len(first.path)):]
		options = append(options, strings.TrimSpace(strings.Join(below, ".")+" "+first.problem))
	}
	return "fits no alternative (" + strings.Join(options, " | ") + ")"
}

// problem is the library's wording, unless that would quote the value.
func problem(k jsonschema.ErrorKind) string {
	switch k := k.(type) {
	case *kind.Pattern:
		return "must match the pattern " + k.Want
	case *kind.Format:
		return "must have the format " + k.Want
	case *kind.ContentEncoding:
		return "must be encoded as " + k.Want
	case *kind.ContentMediaType:
		return "must have the media type " + k.Want
	case *kind.Minimum:
		return "must be at least " + decimal(k.Want.Float64())
	case *kind.Maximum:
		return "must be at most " + decimal(k.Want.Float64())
	case *kind.ExclusiveMinimum:
		return "must be more than " + decimal(k.Want.Float64())
	case *kind.ExclusiveMaximum:
		return "must be less than " + decimal(k.Want.Float64())
	case *kind.MultipleOf:
		return "must be a multiple of " + decimal(k.Want.Float64())
	case *kind.FalseSchema:
		return "is not allowed"
	default:
		return k.LocalizedString(message.NewPrinter(language.English))
	}
}

func decimal(number float64, _ bool) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// A schemaCache holds compiled schemas by the digest of their text.
type schemaCache map[[sha256.Size]byte]*compiledSchema

type compiledSchema struct {
	*jsonschema.Schema
	unresolved []string
}

func (c schemaCache) compile(text []byte) (*compiledSchema, error) {
	digest := sha256.Sum256(text)
	if schema, ok := c[digest]; ok {
		return schema, nil
	}
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(text[:min(max(int(syntax.Offset)-1, 0), len(text))], []byte("\n")), err)
	}
	if err != nil {
		return nil, fmt.Errorf("invalid JSON: %w", err)
	}
	schema := &compiledSchema{}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(schema)
	if err := compiler.AddResource(schemaURL, doc); err != nil {
		return nil, err
	}
	schema.Schema, err = compiler.Compile(schemaURL)
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, fmt.Errorf("it refers to %s, and davit reads no schema from the network or from a file; copy that schema into this one", outside.URL)
	}
	if err != nil {
		return nil, err
	}
	if len(c) >= maxCachedSchemas {
		clear(c)
	}
	c[digest] = schema
	return schema, nil
}

// Load reads nothing. As in Helm, a URN stands for a schema that allows all.
func (s *compiledSchema) Load(url string) (any, error) {
	if strings.HasPrefix(url, "urn:") {
		s.unresolved = append(s.unresolved, url)
		return true, nil
	}
	return nil, errors.ErrUnsupported
}
