package manifest

import (
	"errors"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Kubernetes' parser computes every digit of a quantity such as 1e-999999999.
var (
	extreme    = regexp.MustCompile(`^\s*[+-]?([0-9.]*[eE][+-]?[0-9]{3,}\s*$|[0-9.]{64})`)
	errExtreme = errors.New("a quantity is out of range")
)

// Quantity reads an amount of CPU or memory.
func Quantity(text string) (resource.Quantity, error) {
	if extreme.MatchString(text) {
		return resource.Quantity{}, errExtreme
	}
	return resource.ParseQuantity(text)
}

func hasExtremeQuantity(value any, amounts bool) bool {
	switch value := value.(type) {
	case string:
		return amounts && extreme.MatchString(value)
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return hasExtremeQuantity(item, amounts) })
	case Object:
		for key, field := range value {
			if hasExtremeQuantity(field, amounts || slices.Contains([]string{"resources", "overhead", "sizeLimit", "divisor", "metrics", "status"}, key)) {
				return true
			}
		}
	}
	return false
}
