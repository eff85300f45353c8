package parameters

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/davit-io/davit/internal/kube/redact"
)

// A reporter words the validator's refusals by path and rule.
type reporter struct {
	set    Set
	schema []byte
	// cycle is set once the schema has led back to itself without going deeper into the value.
	cycle bool
}

// violations is sorted.
func (r *reporter) violations(schema *jsonschema.Schema) []string {
	refusal, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(r.set.values))
	if !ok {
		return nil
	}
	return r.flatten(refusal)
}

func (r *reporter) flatten(e *jsonschema.ValidationError) []string {
	var found []string
	each := func(keys []string, problem string) {
		for _, key := range keys {
			found = append(found, r.path(append(slices.Clone(e.InstanceLocation), key))+": "+problem)
		}
	}
	switch k := e.ErrorKind.(type) {
	case *kind.RefCycle:
		r.cycle = true
	case *kind.Required:
		each(k.Missing, "is required")
	case *kind.AdditionalProperties:
		each(k.Properties, "is not a known key")
	case *kind.PropertyNames:
		each([]string{k.Property}, "is not an allowed name")
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range e.Causes {
			found = append(found, r.flatten(cause)...)
		}
	case *kind.AnyOf, *kind.OneOf:
		var options []string
		for _, cause := range e.Causes[:min(len(e.Causes), maxViolations)] {
			options = append(options, r.flatten(cause)[0])
		}
		if len(options) > 0 {
			found = []string{fmt.Sprintf("%s: fits no alternative (%.400s)", r.path(e.InstanceLocation), strings.Join(options, " | "))}
		}
	}
	if len(found) == 0 {
		return []string{fmt.Sprintf("%s: %.400s", r.path(e.InstanceLocation), rule(e.ErrorKind))}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// path masks the keys inside a Secret's value, which are part of that value, unless the schema names them.
func (r *reporter) path(keys []string) string {
	if len(keys) == 0 {
		return "top level"
	}
	source, secret := r.set.sources[keys[0]]
	if !secret {
		return fmt.Sprintf("%.200s", strings.Join(keys, "."))
	}
	shown, value := slices.Clone(keys), r.set.values[keys[0]]
	for i, key := range keys[1:] {
		fields, _ := value.(map[string]any)
		items, _ := value.([]any)
		if n, err := strconv.Atoi(key); err == nil && n >= 0 && n < len(items) {
			value = items[n]
		} else if value = fields[key]; !bytes.Contains(r.schema, encode(key)) {
			shown[i+1] = redact.Mask
		}
	}
	return fmt.Sprintf("%.200s (from %s)", strings.Join(shown, "."), source)
}

// rule takes the library's wording only where that is known to tell nothing of the value.
func rule(k jsonschema.ErrorKind) string {
	switch k := k.(type) {
	case *kind.Type, *kind.Enum, *kind.Const, *kind.Dependency, *kind.DependentRequired, *kind.MinItems, *kind.MaxItems,
		*kind.MinProperties, *kind.MaxProperties, *kind.UniqueItems, *kind.AdditionalItems, *kind.Contains:
		return k.LocalizedString(message.NewPrinter(language.English))
	case *kind.Pattern:
		return "must match the pattern " + k.Want
	case *kind.Format:
		return "must have the format " + k.Want
	case *kind.MinLength:
		return fmt.Sprintf("must have at least %d characters", k.Want)
	case *kind.MaxLength:
		return fmt.Sprintf("must have at most %d characters", k.Want)
	case *kind.Minimum:
		return "must be at least " + decimal(k.Want)
	case *kind.Maximum:
		return "must be at most " + decimal(k.Want)
	case *kind.ExclusiveMinimum:
		return "must be more than " + decimal(k.Want)
	case *kind.ExclusiveMaximum:
		return "must be less than " + decimal(k.Want)
	case *kind.MultipleOf:
		return "must be a multiple of " + decimal(k.Want)
	case *kind.OneOf:
		return "fits more than one alternative"
	case *kind.FalseSchema, *kind.Not:
		return "is not allowed"
	default:
		return "breaks the rule " + strings.Join(k.KeywordPath(), "/")
	}
}

func decimal(number *big.Rat) string {
	digits, _ := number.FloatPrec()
	return number.FloatString(digits)
}
