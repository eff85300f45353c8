package standin

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The functions of this file write JSON patches in CEL.
type (
	object = map[string]any
	list   = []any
	// An expression stands for its value.
	expression string
)

// each makes a patch for each container of a kind that meets a condition. Both may read it as c.
func each(kind, condition, patch string) string {
	return fmt.Sprintf(`object.spec.?%s.orValue([]).transformList(i, c, %s, %s)`, kind, condition, patch)
}

// pathOf is that of a field of the container that each is at.
func pathOf(kind, field string) string {
	return fmt.Sprintf(`"/spec/%s/" + string(i) + "/%s"`, kind, field)
}

// set gives each container of a kind a value.
func set(kind, field string, value any) string {
	return each(kind, "true", add(pathOf(kind, field), value))
}

// unset takes a field from each container of a kind.
func unset(kind, field string) string {
	return each(kind, "has(c."+field+")", fmt.Sprintf(`JSONPatch{op: "remove", path: %s}`, pathOf(kind, field)))
}

func add(path string, value any) string {
	return fmt.Sprintf(`JSONPatch{op: "add", path: %s, value: %s}`, path, literal(value))
}

// attach adds an item to a list that may be absent. The condition holds while the list has none of that name.
func attach(optional, path string, item object) (condition, patch string) {
	return fmt.Sprintf(`!%s.orValue([]).exists(item, item.name == %q)`, optional, item["name"]),
		fmt.Sprintf(`%s.hasValue() ? %s : %s`, optional, add(path+` + "/-"`, item), add(path, list{item}))
}

// literal makes each value dynamic, as the items of a list or a map must have one type.
func literal(value any) string {
	var items []string
	switch value := value.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			items = append(items, strconv.Quote(key)+": "+literal(value[key]))
		}
		return "dyn({" + strings.Join(items, ", ") + "})"
	case list:
		for _, item := range value {
			items = append(items, literal(item))
		}
		return "dyn([" + strings.Join(items, ", ") + "])"
	case string:
		return "dyn(" + strconv.Quote(value) + ")"
	default:
		return fmt.Sprintf("dyn(%v)", value)
	}
}
