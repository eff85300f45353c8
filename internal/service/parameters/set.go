// Package parameters merges the parameters of a service instance or binding, and checks them against a plan's schema.
//
// Numbers keep their digits. No error holds a value, whether it came from a Secret or not.
package parameters

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/davit-io/davit/internal/kube/redact"
)

const inlineName = "spec.parameters"

// A Source is one entry of parametersFrom: the text under a key of a Secret.
type Source struct {
	Secret, Key string
	Text        []byte
}

// String names the source and leaves out its text.
func (s Source) String() string { return fmt.Sprintf("key %q of Secret %q", s.Key, s.Secret) }

// A Set holds merged parameters. The zero value is empty.
type Set struct {
	values map[string]any
	// sources names where each top-level key came from, unless it is inline.
	sources map[string]string
}

// Merge joins the top-level keys of the sources and of inline, which may be empty or null.
// A key may be given only once.
func Merge(sources []Source, inline []byte) (Set, error) {
	s := Set{values: map[string]any{}, sources: map[string]string{}}
	for _, source := range sources {
		values, err := decode(source.Text)
		if err != nil {
			return Set{}, fmt.Errorf("%s must hold a JSON object: %w", source, err)
		}
		// Sharing is for spec.shared to decide.
		delete(values, "shared")
		if err := s.add(values, source.String()); err != nil {
			return Set{}, err
		}
		for key := range values {
			s.sources[key] = source.String()
		}
	}
	if absent(inline) {
		return s, nil
	}
	values, err := decode(inline)
	if err != nil {
		return Set{}, fmt.Errorf("%s must be a JSON object: %w", inlineName, err)
	}
	if err := s.add(values, inlineName); err != nil {
		return Set{}, err
	}
	return s, nil
}

func (s Set) add(values map[string]any, from string) error {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if earlier, ok := s.sources[key]; ok {
			return fmt.Errorf("parameter %.80q is in both %s and %s; remove it from one", key, earlier, from)
		}
		s.values[key] = values[key]
	}
	return nil
}

// JSON is the set as compact JSON with keys sorted at each depth, or nil if it is empty.
func (s Set) JSON() json.RawMessage {
	if len(s.values) == 0 {
		return nil
	}
	return encode(s.values)
}

// Shown is [Set.JSON] with a mask for each top-level value that came from a Secret.
func (s Set) Shown() json.RawMessage {
	shown := Set{values: maps.Clone(s.values)}
	for key := range s.sources {
		shown.values[key] = redact.Mask
	}
	return shown.JSON()
}

// String makes a set safe to log.
func (s Set) String() string { return string(s.Shown()) }

// Secrets lists the values that came from Secrets, in the order of their keys, for [Masker].
func (s Set) Secrets() []json.RawMessage {
	var secrets []json.RawMessage
	for _, key := range slices.Sorted(maps.Keys(s.sources)) {
		secrets = append(secrets, encode(s.values[key]))
	}
	return secrets
}

// Masker masks each string and number at any depth of the documents, also as JSON escapes it.
// Package redact has the rules on short values.
func Masker(documents ...json.RawMessage) *redact.Masker { return redact.FromJSON(documents...) }

func withoutMark(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\ufeff")) }

func absent(text []byte) bool {
	text = bytes.TrimSpace(withoutMark(text))
	return len(text) == 0 || string(text) == "null"
}

// decode words its own errors, because those of encoding/json quote the text.
func decode(text []byte) (map[string]any, error) {
	text = withoutMark(text)
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("it is empty")
	}
	if !utf8.Valid(text) {
		return nil, errors.New("it is not UTF-8")
	}
	// Unlike a Decoder, Unmarshal also sees what follows the value.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		before := text[:min(max(int(syntax.Offset)-1, 0), len(text))]
		return nil, fmt.Errorf("line %d is not valid JSON (YAML is not accepted)", 1+bytes.Count(before, []byte("\n")))
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var values map[string]any
	if decoder.Decode(&values) != nil || values == nil {
		return nil, errors.New("it is JSON of another type")
	}
	return values, nil
}

func encode(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // what was decoded can be encoded
	return bytes.TrimSpace(out.Bytes())
}
