package parameters

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	schemaURL     = "davit:///parameters.json"
	maxViolations = 5
)

// ErrSchema means that the check could not be made, so it says nothing about the parameters.
var ErrSchema = errors.New("the plan's schema cannot be used")

// Check holds the set against a JSON Schema, of draft 4 unless it names another. An absent schema allows all.
// Nothing is loaded from a file or the network, and a pattern that Go cannot compile refuses nothing.
func (s Set) Check(schema json.RawMessage) error {
	if absent(schema) {
		return nil
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(withoutMark(schema)))
	if err != nil {
		return fmt.Errorf("%w: %w", ErrSchema, err)
	}
	if hasVastNumber(document) || hasVastNumber(s.values) {
		return fmt.Errorf("%w: a number in it or in the parameters is too long to compare", ErrSchema)
	}
	var unknown guess
	compiled, err := compile(document, unknown.compile)
	if err != nil {
		return fmt.Errorf("%w: %s", ErrSchema, strings.Join(strings.Fields(fmt.Sprintf("%.300s", err)), " "))
	}
	report := reporter{set: s, schema: schema}
	found := report.violations(compiled)
	if unknown.used {
		// Under not, oneOf or patternProperties a match may be what refuses. Only what fails either way is certain.
		unknown.matches = true
		again := report.violations(compiled)
		found = slices.DeleteFunc(found, func(v string) bool {
			_, certain := slices.BinarySearch(again, v)
			return !certain
		})
	}
	switch {
	case report.cycle:
		return fmt.Errorf("%w: its references form a cycle", ErrSchema)
	case len(found) == 0:
		return nil
	case len(found) > maxViolations:
		found = append(found[:maxViolations], fmt.Sprintf("and %d more", len(found)-maxViolations))
	}
	return fmt.Errorf("the parameters do not fit the plan's schema: %s", strings.Join(found, "; "))
}

func compile(document any, engine jsonschema.RegexpEngine) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft4)
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // the default one reads files
	compiler.UseRegexpEngine(engine)
	if err := compiler.AddResource(schemaURL, document); err != nil {
		return nil, err
	}
	return compiler.Compile(schemaURL)
}

// A guess is the answer of every pattern that cannot be compiled, such as one with a lookahead.
type guess struct{ matches, used bool }

func (g *guess) compile(pattern string) (jsonschema.Regexp, error) {
	if compiled, err := regexp.Compile(pattern); err == nil {
		return compiled, nil
	}
	return unknownPattern{pattern, g}, nil
}

type unknownPattern struct {
	text  string
	guess *guess
}

func (p unknownPattern) String() string { return p.text }

func (p unknownPattern) MatchString(string) bool {
	p.guess.used = true
	return p.guess.matches
}

// hasVastNumber finds the likes of 1e9999999, which the validator would write out in full, or panic on.
func hasVastNumber(value any) bool {
	switch v := value.(type) {
	case json.Number:
		_, exponent, _ := strings.Cut(strings.ToLower(v.String()), "e")
		return len(v) > 1000 || len(strings.TrimLeft(exponent, "+-0")) > 3
	case []any:
		return slices.ContainsFunc(v, hasVastNumber)
	case map[string]any:
		for _, item := range v {
			if hasVastNumber(item) {
				return true
			}
		}
	}
	return false
}
