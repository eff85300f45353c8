package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	// placeholder also matches what only looks like one, so that a slip is refused and not deployed.
	placeholder      = regexp.MustCompile(`\$?\$\{cluster\.[^}]*\}?`)
	labelPlaceholder = regexp.MustCompile(`^\$\{cluster\.labels\.([-\w./]+)(:-([^}]*))?\}$`)
)

// A filler puts a cluster's name and labels into values. It changes only strings, after the values
// are parsed, so a label can neither change their structure nor turn into a number.
type filler struct {
	name  string
	label func(key string) (string, bool)
}

// changes returns the part of a map that has placeholders, filled in. A list is given whole.
// No error quotes a value.
func (f filler) changes(values map[string]any, path string) (map[string]any, error) {
	changed := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if inner, ok := values[key].(map[string]any); ok {
			part, err := f.changes(inner, path+key+".")
			if err != nil {
				return nil, err
			}
			if len(part) > 0 {
				changed[key] = part
			}
			continue
		}
		found := false
		filled, err := f.fill(values[key], &found)
		if err != nil {
			return nil, fmt.Errorf("the value %s%s %w", path, key, err)
		}
		if found {
			changed[key] = filled
		}
	}
	return changed, nil
}

// fill returns a filled copy of a value, and sets found if it has a placeholder.
func (f filler) fill(value any, found *bool) (_ any, err error) {
	inner := func(value any) any {
		filled, innerErr := f.fill(value, found)
		err = cmp.Or(err, innerErr)
		return filled
	}
	switch value := value.(type) {
	case string:
		filled := placeholder.ReplaceAllStringFunc(value, func(match string) string {
			text, matchErr := f.expand(match)
			*found, err = true, cmp.Or(err, matchErr)
			return text
		})
		return filled, err
	case []any:
		list := make([]any, len(value))
		for i := range value {
			list[i] = inner(value[i])
		}
		return list, err
	case map[string]any:
		object := make(map[string]any, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			object[key] = inner(value[key])
		}
		return object, err
	}
	return value, nil
}

func (f filler) expand(match string) (string, error) {
	if strings.HasPrefix(match, "$$") {
		return match[1:], nil
	}
	if match == "${cluster.name}" {
		return f.name, nil
	}
	parts := labelPlaceholder.FindStringSubmatch(match)
	if parts == nil {
		return "", errors.New("has a placeholder other than ${cluster.name}, ${cluster.labels.KEY} and ${cluster.labels.KEY:-DEFAULT}; to keep such text, begin it with $$")
	}
	switch text, ok := f.label(parts[1]); {
	case ok:
		return text, nil
	case parts[2] != "":
		return parts[3], nil
	}
	return "", fmt.Errorf("needs the label %s, which Cluster %s does not have", parts[1], f.name)
}
