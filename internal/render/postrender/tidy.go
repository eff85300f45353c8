package postrender

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/scheme"
)

// A tidier takes out of built-in objects what a plain create would pass over, and a server-side apply refuses.
type tidier struct {
	// keepUnknown is for a cluster that may have fields which this davit has not heard of.
	keepUnknown bool
	// dropped are the paths of what it has taken out of one object.
	dropped []string
}

func tidy(objects []*object, keepUnknown bool) (warnings []string) {
	for _, o := range objects {
		if o.Unstructured == nil {
			continue
		}
		if kind, builtIn := scheme.Scheme.AllKnownTypes()[o.GroupVersionKind()]; builtIn {
			t := tidier{keepUnknown: keepUnknown}
			if t.value("", o.Object, kind); len(t.dropped) > 0 {
				o.changed = true
				warnings = append(warnings, fmt.Sprintf("%s: left out as unknown or repeated: %.200s", o, strings.Join(t.dropped, ", ")))
			}
		}
	}
	return warnings
}

// value returns a value as it is to be. What has the wrong type stays, for the server to refuse.
func (t *tidier) value(path string, value any, as reflect.Type) any {
	for as.Kind() == reflect.Pointer {
		as = as.Elem()
	}
	switch value := value.(type) {
	case map[string]any:
		if as.Kind() == reflect.Struct && !reflect.PointerTo(as).Implements(reflect.TypeFor[json.Unmarshaler]()) {
			t.fields(path, value, fieldsOf(as))
		}
	case []any:
		if as.Kind() == reflect.Slice {
			for i, item := range value {
				value[i] = t.value(fmt.Sprintf("%s[%d]", path, i), item, as.Elem())
			}
			return t.distinct(path, value, as.Elem())
		}
	}
	return value
}

func (t *tidier) fields(path string, fields map[string]any, known map[string]reflect.Type) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if as := known[name]; as != nil {
			fields[name] = t.value(path+"."+name, fields[name], as)
		} else if !t.keepUnknown {
			delete(fields, name)
			t.dropped = append(t.dropped, path+"."+name)
		}
	}
}

func fieldsOf(structure reflect.Type) map[string]reflect.Type {
	known := map[string]reflect.Type{}
	for field := range structure.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == "" && field.Anonymous {
			maps.Copy(known, fieldsOf(field.Type))
		} else {
			known[name] = field.Type
		}
	}
	return known
}

// distinct drops an item that a later one makes pointless.
func (t *tidier) distinct(path string, items []any, as reflect.Type) []any {
	kept := make([]any, 0, len(items))
	for i, item := range items {
		if slices.ContainsFunc(items[i+1:], func(later any) bool { return overrides(later, item, items, as) }) {
			t.dropped = append(t.dropped, fmt.Sprintf("%s[%d]", path, i))
		} else {
			kept = append(kept, item)
		}
	}
	return kept
}

func overrides(later, item any, all []any, as reflect.Type) bool {
	get := func(of any, field string) string {
		if fields, _ := of.(map[string]any); fields[field] != nil {
			return fmt.Sprint(fields[field])
		}
		return ""
	}
	same := func(field, otherwise string) bool {
		return cmp.Or(get(later, field), otherwise) == cmp.Or(get(item, field), otherwise)
	}
	switch as {
	case reflect.TypeFor[corev1.EnvVar]():
		// Another variable may be made from the earlier value.
		return same("name", "") && !slices.ContainsFunc(all, func(other any) bool { return strings.Contains(get(other, "value"), "$("+get(item, "name")+")") })
	case reflect.TypeFor[corev1.ContainerPort]():
		// A Service or a probe may use the earlier name.
		return same("containerPort", "") && same("protocol", "TCP") && same("hostPort", "") && (get(item, "name") == "" || same("name", ""))
	case reflect.TypeFor[corev1.LocalObjectReference]():
		return same("name", "")
	default:
		return false
	}
}
