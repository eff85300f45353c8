package model

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/davit-io/davit/internal/tosca/document"
)

// Parameters reads a section of inputs or outputs.
func Parameters(section *document.Node) Values {
	return Values{}.with(section.Entries(), defaultOf)
}

// Inputs lays given text over a section of inputs. Errors leave the text out, since it may be a password.
func Inputs(section *document.Node, given map[string]string) (Values, error) {
	values := Parameters(section)
	definitions := Values{}.with(section.Entries(), asWritten)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, declared := values[name]; !declared {
			return nil, section.Errorf("there is no input %s; the inputs are: %s", name, cmp.Or(strings.Join(values.Names(), ", "), "none"))
		}
		value, err := parseInput(definitions[name], given[name])
		if err != nil {
			return nil, err
		}
		for _, constraint := range named(definitions[name].Get("constraints")) {
			if !satisfies(value, constraint) {
				return nil, constraint.Errorf("the value given for the input %s breaks the constraint %s: %s", name, constraint.Key(), constraint)
			}
		}
		values[name] = value
	}
	return values, nil
}

func parseInput(definition *document.Node, text string) (*document.Node, error) {
	value := document.String(text)
	parsed, err := new(document.Parser).Parse("", []byte(text))
	typeName, valid := definition.Get("type").Text(), true
	switch typeName {
	case "integer":
		_, err := strconv.ParseInt(text, 10, 64)
		value, valid = parsed, err == nil
	case "float":
		_, err := strconv.ParseFloat(text, 64)
		value, valid = parsed, err == nil
	case "boolean":
		truth, ok := value.Bool()
		value, err = new(document.Parser).Parse("", []byte(strconv.FormatBool(truth)))
		valid = err == nil && ok && text != ""
	case "list", "range":
		value, valid = parsed, parsed.Kind() == document.List
	case "map":
		value, valid = parsed, parsed.Kind() == document.Map
	case "", "string", "version", "timestamp":
	default:
		// A data type is a map, unless it derives from a scalar.
		if err == nil && parsed.Kind() == document.Map {
			value = parsed
		}
	}
	if !valid {
		return nil, definition.Errorf("the value given is not of the type %s", typeName)
	}
	if definition == nil {
		return value, nil
	}
	return value.At(definition), nil
}

// satisfies passes a constraint that it cannot judge, such as a bound on a version.
func satisfies(value, constraint *document.Node) bool {
	length := document.String(strconv.Itoa(utf8.RuneCountInString(value.Text()) + len(value.Items()) + len(value.Entries())))
	equal := func(other *document.Node) bool { return other.String() == value.String() }
	switch constraint.Key() {
	case "equal":
		return equal(constraint)
	case "valid_values":
		return slices.ContainsFunc(constraint.AsList(), equal)
	case "pattern":
		pattern, err := regexp.Compile("^(?:" + constraint.Text() + ")$")
		return err != nil || pattern.MatchString(value.Text())
	case "greater_than":
		return compares(value, constraint, 1)
	case "greater_or_equal":
		return compares(value, constraint, 0, 1)
	case "less_than":
		return compares(value, constraint, -1)
	case "less_or_equal":
		return compares(value, constraint, -1, 0)
	case "in_range":
		bounds := constraint.Items()
		return len(bounds) != 2 || (compares(value, bounds[0], 0, 1) && compares(value, bounds[1], -1, 0))
	case "length":
		return compares(length, constraint, 0)
	case "min_length":
		return compares(length, constraint, 0, 1)
	case "max_length":
		return compares(length, constraint, -1, 0)
	}
	return true
}

func compares(value, bound *document.Node, allowed ...int) bool {
	a, errA := strconv.ParseFloat(value.Text(), 64)
	b, errB := strconv.ParseFloat(bound.Text(), 64)
	return errA != nil || errB != nil || slices.Contains(allowed, cmp.Compare(a, b))
}
