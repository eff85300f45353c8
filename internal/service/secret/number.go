package secret

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

const errCompare plainError = "values of these types cannot be compared"

// templateValue copies decoded JSON. A number becomes an int or a float64 if that prints with the same digits.
func templateValue(value any) any {
	switch v := value.(type) {
	case json.Number:
		if n, err := strconv.Atoi(v.String()); err == nil && strconv.Itoa(n) == v.String() {
			return n
		}
		if f, err := v.Float64(); err == nil && fmt.Sprint(f) == v.String() && string(encodeJSON(f)) == v.String() {
			return f
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = templateValue(item)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key, item := range v {
			fields[key] = templateValue(item)
		}
		return fields
	}
	return value
}

// approximate lets arithmetic take a number such as 1.50 or 1e3, which is kept as text.
func approximate(value any) any {
	if number, ok := value.(json.Number); ok {
		f, _ := number.Float64() // out of range is infinite
		return f
	}
	return value
}

// exact gives a number's value, or nil for anything else.
func exact(value any) *big.Rat {
	v := reflect.ValueOf(value)
	if v.CanInt() {
		return big.NewRat(v.Int(), 1)
	}
	if _, text := value.(json.Number); !text && !v.CanFloat() && !v.CanUint() {
		return nil
	}
	digits := fmt.Sprint(value)
	// Writing out 1e999999 would take long.
	if f, _ := strconv.ParseFloat(digits, 64); f == 0 || math.IsInf(f, 0) || len(digits) > 400 {
		return new(big.Rat).SetFloat64(f)
	}
	number, _ := new(big.Rat).SetString(digits)
	return number
}

// compare orders two texts, or two numbers of any types: a template cannot know which type a credential has.
func compare(a, b any) (int, error) {
	x, y := exact(a), exact(b)
	if x != nil && y != nil {
		return x.Cmp(y), nil
	}
	if v, w := reflect.ValueOf(a), reflect.ValueOf(b); v.Kind() == reflect.String && w.Kind() == reflect.String {
		return strings.Compare(v.String(), w.String()), nil
	}
	return 0, errCompare
}

func ordered(signs ...int) func(a, b any) (bool, error) {
	return func(a, b any) (bool, error) {
		sign, err := compare(a, b)
		return slices.Contains(signs, sign), err
	}
}

func equal(a, b any, more ...any) (bool, error) {
	for _, other := range append([]any{b}, more...) {
		sign, err := compare(a, other)
		same := sign == 0
		if err != nil {
			if v := reflect.ValueOf(a); a != nil && other != nil && (v.Type() != reflect.TypeOf(other) || !v.Comparable()) {
				return false, err
			}
			same = a == other
		}
		if same {
			return true, nil
		}
	}
	return false, nil
}

// printf lets %f take a whole number. Templates written for floats print a port with %.0f.
func printf(format string, args ...any) string {
	// A width given as * must stay an int.
	starred := slices.ContainsFunc(verbOptions.FindAllString(format, -1), func(o string) bool { return strings.Contains(o, "*") })
	for i, arg := range args {
		switch arg.(type) {
		case int, json.Number:
			if !starred {
				args[i] = printedNumber{arg}
			}
		}
	}
	return fmt.Sprintf(format, args...)
}

type printedNumber struct{ value any }

func (p printedNumber) Format(state fmt.State, verb rune) {
	value := p.value
	_, text := value.(json.Number)
	switch number := exact(value); {
	case number == nil:
	case strings.ContainsRune("eEfFgG", verb):
		value = new(big.Float).SetRat(number)
	case text && verb == 'd' && number.IsInt():
		value = number.Num()
	case !text && (verb == 's' || verb == 'q'):
		value = fmt.Sprint(value)
	}
	fmt.Fprintf(state, fmt.FormatString(state, verb), value)
}
