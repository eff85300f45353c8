package render

import (
	"encoding/base64"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/util/json"
)

// An askFunc returns the JSON that answers a question, or nil for no object.
type askFunc func(question) ([]byte, error)

// lookups is the lookup function of one render.
type lookups struct {
	ask askFunc
	// unserved holds each group/version/Kind that crds/ has yet to add.
	unserved  []string
	answers   map[question][]byte
	exhausted bool
	// failed is the error that has ended the render.
	failed error
}

func newLookups(ask askFunc, caps Capabilities, crds []CRD) *lookups {
	l := &lookups{ask: ask, answers: map[question][]byte{}}
	if caps.APIVersions != nil {
		l.unserved = slices.DeleteFunc(definedAPIs(crds), func(name string) bool { return slices.Contains(caps.APIVersions, name) })
	}
	return l
}

func (l *lookups) lookup(apiVersion, kind, namespace, name string) (map[string]any, error) {
	// Each call gets a map of its own, since a template may change it.
	object := map[string]any{}
	if slices.Contains(l.unserved, apiVersion+"/"+kind) {
		return object, nil
	}
	q := question{APIVersion: apiVersion, Kind: kind, Namespace: namespace, Name: name}
	answer, known := l.answers[q]
	if !known {
		if l.exhausted = len(l.answers) >= MaxLookups; l.exhausted {
			return nil, errors.New("too many lookups")
		}
		if answer, l.failed = l.ask(q); l.failed != nil {
			return nil, l.failed
		}
		l.answers[q] = answer
	}
	if len(answer) == 0 {
		return object, nil
	}
	err := json.Unmarshal(answer, &object)
	return object, err
}

// secrets returns the content of the Secrets that templates have read.
func (l *lookups) secrets() []any {
	type secret struct {
		Data  map[string]string `json:"data"`
		Items []secret          `json:"items"`
	}
	var found []any
	for q, answer := range l.answers {
		var read secret
		if q.Kind != "Secret" || json.Unmarshal(answer, &read) != nil {
			continue
		}
		for _, s := range append(read.Items, read) {
			for _, encoded := range s.Data {
				if plain, err := base64.StdEncoding.DecodeString(encoded); err == nil {
					found = append(found, string(plain))
				}
			}
		}
	}
	return found
}
