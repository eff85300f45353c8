package redact

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// FromJSON learns each string and number in the documents, at any depth. Their keys are no secret.
// A document that is no JSON is learnt as one text.
func FromJSON(documents ...json.RawMessage) *Masker {
	var values []string
	for _, document := range documents {
		decoder := json.NewDecoder(bytes.NewReader(document))
		decoder.UseNumber()
		var value any
		if decoder.Decode(&value) != nil {
			value = string(document)
		}
		values = appendScalars(values, value)
	}
	return &Masker{matcher: sync.OnceValue(func() *matcher {
		known := knowledge{plain: values}
		forms := known.forms()
		for _, value := range values {
			if len(value) >= minLength {
				forms = append(forms, escapes(value)...)
			}
		}
		return &matcher{secrets: newIndex(forms)}
	})}
}

func appendScalars(texts []string, value any) []string {
	switch v := value.(type) {
	case string:
		if v != "true" && v != "false" && v != "null" {
			texts = append(texts, v)
		}
	case json.Number:
		texts = append(texts, v.String())
		// Whoever echoes a number may have read it as a float.
		if f, err := v.Float64(); err == nil {
			texts = appendLeaves(texts, f)
		}
	case map[string]any:
		for _, item := range v {
			texts = appendScalars(texts, item)
		}
	case []any:
		for _, item := range v {
			texts = appendScalars(texts, item)
		}
	}
	return texts
}

// escapes gives text as the JSON encoders of other languages write it.
func escapes(text string) []string {
	var plain, lower, upper strings.Builder
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string cannot fail
	escaped := inner(strings.TrimSpace(plain.String()))
	for _, unit := range utf16.Encode([]rune(escaped)) {
		if unit < utf8.RuneSelf {
			lower.WriteByte(byte(unit))
			upper.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&lower, `\u%04x`, unit)
			fmt.Fprintf(&upper, `\u%04X`, unit)
		}
	}
	var forms []string
	for _, form := range []string{escaped, lower.String(), upper.String()} {
		forms = append(forms, form, strings.ReplaceAll(form, "/", `\/`))
	}
	return forms
}
