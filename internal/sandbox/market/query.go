package market

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A query is a fieldQuery or a labelQuery of Service Manager. All its terms must hold.
type query []term

type term struct {
	key, operator string
	values        []string
}

var (
	termStart = regexp.MustCompile(`^([A-Za-z0-9_/-]+) (eq|ne|gt|lt|ge|le|en|contains|in|notin) `)
	// A backslash takes the next character with it, so one before the closing quote leaves the string open.
	quoted = regexp.MustCompile(`(?s)^'(?:\\.|''|[^'\\])*'`)
	bare   = regexp.MustCompile(`^(?:true|false|\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)|-?\d+(?:\.\d+)?)`)
)

func parseQuery(text string) (q query, err error) {
	for more := text != ""; more; {
		start := termStart.FindStringSubmatch(text)
		if start == nil {
			return nil, fmt.Errorf("no key and operator at %q", text)
		}
		t := term{key: start[1], operator: start[2]}
		if t.values, text, err = scanOperand(t.operator, text[len(start[0]):]); err != nil {
			return nil, err
		}
		q = append(q, t)
		if text, more = strings.CutPrefix(text, " and "); !more && text != "" {
			return nil, fmt.Errorf("no \" and \" at %q", text)
		}
	}
	return q, nil
}

func scanOperand(operator, text string) (values []string, rest string, err error) {
	if operator != "in" && operator != "notin" {
		value, rest, err := scanValue(text)
		return []string{value}, rest, err
	}
	rest, more := strings.CutPrefix(text, "(")
	for more {
		var value string
		if value, rest, err = scanValue(rest); err != nil {
			return nil, "", err
		}
		values = append(values, value)
		if rest, more = strings.CutPrefix(rest, ","); more {
			rest = strings.TrimPrefix(rest, " ")
		}
	}
	rest, closed := strings.CutPrefix(rest, ")")
	if values == nil || !closed {
		return nil, "", errors.New(operator + " needs a list in brackets")
	}
	return values, rest, nil
}

func scanValue(text string) (value, rest string, err error) {
	if token := quoted.FindString(text); token != "" {
		// Service Manager strips every quote at either end, and not only the outermost.
		return strings.ReplaceAll(strings.Trim(token, "'"), "''", "'"), text[len(token):], nil
	}
	if token := bare.FindString(text); token != "" {
		return token, text[len(token):], nil
	}
	return "", "", fmt.Errorf("no value at %q", text)
}

// matches asks valuesOf for the values of a key: one of a field, and any number of a label.
func (q query) matches(valuesOf func(key string) []string) bool {
	for _, t := range q {
		values := valuesOf(t.key)
		if null := len(values) == 0 && t.operator == "en"; !null && !slices.ContainsFunc(values, t.holds) {
			return false
		}
	}
	return true
}

func (t term) holds(value string) bool {
	switch operand := t.values[0]; t.operator {
	case "eq", "in":
		return slices.Contains(t.values, value)
	case "ne", "notin":
		return !slices.Contains(t.values, value)
	case "en":
		return value == operand || value == ""
	case "contains":
		return strings.Contains(value, operand)
	case "gt":
		return order(value, operand) > 0
	case "ge":
		return order(value, operand) >= 0
	case "lt":
		return order(value, operand) < 0
	default:
		return order(value, operand) <= 0
	}
}

func order(a, b string) int {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	if errX != nil || errY != nil {
		return strings.Compare(a, b)
	}
	return cmp.Compare(x, y)
}
