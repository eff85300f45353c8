package diff

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/davit-io/davit/internal/kube/redact"
)

// minMaskedKey spares field names such as "password", which may well be some Secret's value too.
const minMaskedKey = 12

// A concealer masks one side of a diff.
type concealer struct {
	mask func(string) string
	// mark is added to a masked line that the other side lacks, or the diff would not show it.
	mark       string
	otherLines map[string]bool
}

// conceal returns a masked copy of fields. other is the opposite side of the diff.
func conceal(fields, other map[string]any, side string, secret bool, mask func(string) string) map[string]any {
	if fields == nil {
		return nil
	}
	c := concealer{mask: mask, otherLines: map[string]bool{}}
	if other != nil {
		c.mark = " (" + side + ")"
		collectLines(other, c.otherLines)
	}
	masked := map[string]any{}
	for key, value := range fields {
		switch {
		case secret && (key == "data" || key == "stringData"):
			masked[key] = c.secretData(value, other[key])
		case key == "apiVersion" || key == "kind":
			masked[key] = value
		default:
			masked[key] = c.value(value)
		}
	}
	return masked
}

func (c concealer) secretData(data, other any) any {
	entries, ok := data.(map[string]any)
	if !ok {
		return c.secretValue(data, other)
	}
	others, _ := other.(map[string]any)
	masked := map[string]any{}
	for key, value := range entries {
		masked[key] = c.secretValue(value, others[key])
	}
	return masked
}

func (c concealer) secretValue(value, other any) string {
	if reflect.DeepEqual(value, other) {
		return redact.Mask
	}
	return redact.Mask + c.mark
}

func (c concealer) value(value any) any {
	switch v := value.(type) {
	case map[string]any:
		masked := make(map[string]any, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			masked[c.key(key, len(masked))] = c.value(v[key])
		}
		return masked
	case []any:
		masked := make([]any, len(v))
		for i, item := range v {
			masked[i] = c.value(item)
		}
		return masked
	case string:
		return c.text(v)
	case json.Number:
		if masked := c.text(v.String()); masked != v.String() {
			return masked
		}
	}
	return value
}

// key numbers a masked key by its position, to keep it apart from others.
func (c concealer) key(key string, position int) string {
	if len(key) < minMaskedKey {
		return key
	}
	if masked := c.mask(key); masked != key {
		return fmt.Sprintf("%s (key %d)", masked, position+1)
	}
	return key
}

func (c concealer) text(text string) string {
	masked := c.mask(text)
	if masked == text {
		return text
	}
	lines := strings.Split(masked, "\n")
	for i, line := range strings.Split(text, "\n") {
		if lines[i] != line && !c.otherLines[line] {
			lines[i] += c.mark
		}
	}
	return strings.Join(lines, "\n")
}

func collectLines(value any, lines map[string]bool) {
	switch v := value.(type) {
	case map[string]any:
		for _, item := range v {
			collectLines(item, lines)
		}
	case []any:
		for _, item := range v {
			collectLines(item, lines)
		}
	case string:
		for line := range strings.SplitSeq(v, "\n") {
			lines[line] = true
		}
	case json.Number:
		lines[v.String()] = true
	}
}
