package secret

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
)

// arithmetic and allowed are the functions taken from Sprig, each with its must... twin.
const (
	arithmetic = `int int64 float64 add add1 sub div mod mul addf add1f subf divf mulf max min maxf minf biggest ceil floor round`
	allowed    = `
		abbrev abbrevboth trunc trim trimAll trimPrefix trimSuffix upper lower title untitle substr repeat nospace
		initials swapcase shuffle snakecase camelcase kebabcase wrap wrapWith contains hasPrefix hasSuffix quote squote
		cat indent nindent replace plural split splitList splitn join sortAlpha hello
		toString toStrings atoi toDecimal b64enc b64dec b32enc b32dec fromJson toJson toPrettyJson toRawJson
		sha1sum sha256sum adler32sum seq until untilStep
		default empty coalesce all any ternary fail deepCopy deepEqual semver semverCompare
		list tuple append push prepend first rest last initial reverse uniq without has slice concat chunk compact
		dict get set unset hasKey pluck keys values pick omit merge mergeOverwrite dig
		regexMatch regexFind regexFindAll regexReplaceAll regexReplaceAllLiteral regexSplit regexQuoteMeta
		urlParse urlJoin base dir clean ext isAbs
		now ago date dateInZone date_in_zone dateModify date_modify must_date_modify duration durationRound
		htmlDate htmlDateInZone toDate unixEpoch
		randAlpha randAlphaNum randAscii randNumeric randInt uuidv4`
)

// A function is one that templates may call.
type function struct {
	// family is its name, or for a must... twin the other's.
	family string
	body   reflect.Value
	// prepare, if set, replaces each argument.
	prepare func(position int, arg any) any
}

var library = sync.OnceValue(func() map[string]function {
	all, functions := sprig.TxtFuncMap(), map[string]function{}
	maps.Copy(all, replacements)
	for _, family := range slices.AppendSeq(strings.Fields(arithmetic+allowed), maps.Keys(replacements)) {
		f := function{family: family}
		if slices.Contains(strings.Fields(arithmetic), family) {
			f.prepare = func(_ int, arg any) any { return approximate(arg) }
		} else if strings.HasPrefix(family, "merge") {
			f.prepare = detachSource
		}
		for _, name := range []string{family, "must" + strings.ToUpper(family[:1]) + family[1:]} {
			if body, ok := all[name]; ok {
				f.body = reflect.ValueOf(body)
				functions[name] = f
			}
		}
	}
	return functions
})

var replacements = template.FuncMap{
	// Go's own, named here so that they pay like the rest.
	"print": fmt.Sprint, "println": fmt.Sprintln,
	"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,

	// These know of exact numbers.
	"printf": printf, "eq": equal,
	"ne": func(a, b any) (bool, error) { same, err := equal(a, b); return !same, err },
	"lt": ordered(-1), "le": ordered(-1, 0), "gt": ordered(1), "ge": ordered(0, 1),
	"fromJson":     func(text string) any { value, _ := fromJSON(text); return value },
	"mustFromJson": fromJSON,

	// Sprig's order is random, which would change the Secret each time that it is shaped.
	"keys": sortedKeys,
	"values": func(dict map[string]any) []any {
		values := []any{}
		for _, key := range sortedKeys(dict) {
			values = append(values, dict[key])
		}
		return values
	},

	"fail": func(text string) (string, error) { return "", failError(text) },
}

func sortedKeys(dicts ...map[string]any) []string {
	keys := []string{}
	for _, dict := range dicts {
		keys = slices.AppendSeq(keys, maps.Keys(dict))
	}
	slices.Sort(keys)
	return keys
}

// detachSource copies the dicts to merge from. One that holds the target would send the merge round in circles.
func detachSource(position int, arg any) any {
	dict, ok := arg.(map[string]any)
	if !ok || position == 0 {
		return arg
	}
	detached := make(map[string]any, len(dict))
	for key, value := range dict {
		detached[key] = detachSource(position, value)
	}
	return detached
}

// functions gives the library, with the same parameters, paid from b.
func (b *budget) functions() template.FuncMap {
	functions := template.FuncMap{}
	for name, f := range library() {
		t := f.body.Type()
		paid := reflect.FuncOf(slices.Collect(t.Ins()), []reflect.Type{t.Out(0), reflect.TypeFor[error]()}, t.IsVariadic())
		functions[name] = reflect.MakeFunc(paid, func(args []reflect.Value) []reflect.Value {
			result, err := b.call(f, args)
			if err != nil {
				result = reflect.Zero(t.Out(0))
			}
			return []reflect.Value{result, reflect.ValueOf(&err).Elem()}
		}).Interface()
	}
	return functions
}

// call may panic, as Sprig does on bad arguments. Package template makes an error of that.
func (b *budget) call(f function, args []reflect.Value) (reflect.Value, error) {
	if last := len(args) - 1; f.body.Type().IsVariadic() {
		rest := args[last]
		args = args[:last:last]
		for _, arg := range rest.Seq2() {
			args = append(args, arg)
		}
	}
	if err := b.admit(args...); err != nil {
		return reflect.Value{}, err
	}
	if err := b.foresee(f.family, args); err != nil {
		return reflect.Value{}, err
	}
	for i, arg := range args {
		if f.prepare != nil && arg.Interface() != nil {
			args[i] = reflect.ValueOf(f.prepare(i, arg.Interface()))
		}
	}
	results := f.body.Call(args)
	if len(results) > 1 && !results[1].IsNil() {
		return reflect.Value{}, results[1].Interface().(error)
	}
	return results[0], b.admit(results[0])
}

func fromJSON(text string) (any, error) {
	value, err := decodeJSON([]byte(text))
	if err != nil {
		return nil, plainError("mustFromJson was given no valid JSON")
	}
	return templateValue(value), nil
}
