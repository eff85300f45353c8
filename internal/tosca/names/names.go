// Package names turns TOSCA's free names into ones that Kubernetes accepts, the same way every time.
package names

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

const (
	maxLabel   = 63
	maxPort    = 15
	hashLength = 8
)

// Namespace is a deployment's id in lower case, or Hashed when that is not a valid name.
func Namespace(id string) string {
	if name := strings.ToLower(id); len(validation.IsDNS1123Label(name)) == 0 {
		return name
	}
	return Hashed(id)
}

// Hashed is a DNS label that differs for any two names.
func Hashed(name string) string { return hashed(name, maxLabel) }

// Object is the name in lower case with "_" as "-", or Hashed when a Service could not have that name.
func Object(name string) string {
	if plain := dashed(name); len(validation.IsDNS1035Label(plain)) == 0 {
		return plain
	}
	return Hashed(name)
}

// LabelValue is the text itself, or Hashed when a label cannot hold it.
func LabelValue(text string) string {
	if len(validation.IsValidLabelValue(text)) == 0 {
		return text
	}
	return Hashed(text)
}

// A Set hands out names that differ from each other. Of two that would collide, the first to ask gets the plain one.
type Set map[string]bool

// Object is the package's Object, made unique.
func (s Set) Object(name string) string { return s.unique(Object(name), name, maxLabel) }

// Port is a unique name of at most 15 characters.
func (s Set) Port(name string) string {
	plain := dashed(name)
	if len(validation.IsValidPortName(plain)) > 0 {
		plain = hashed(name, maxPort)
	}
	return s.unique(plain, name, maxPort)
}

func (s Set) unique(candidate, name string, limit int) string {
	for ; s[candidate]; name += "-" {
		candidate = hashed(name, limit)
	}
	s[candidate] = true
	return candidate
}

func dashed(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

func hashed(name string, limit int) string {
	stem := strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
	if stem == "" || stem[0] < 'a' {
		stem = "n" + stem
	}
	sum := sha256.Sum256([]byte(name))
	stem = strings.TrimRight(stem[:min(len(stem), limit-hashLength-1)], "-")
	return stem + "-" + hex.EncodeToString(sum[:])[:hashLength]
}
