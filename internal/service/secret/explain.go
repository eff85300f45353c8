package secret

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/davit-io/davit/internal/kube/redact"
)

// A plainError holds nothing that a template has computed.
type plainError string

func (e plainError) Error() string { return string(e) }

// A failError is the text given to fail.
type failError string

func (e failError) Error() string { return "fail was called" }

// A syntaxError comes from the parser, which sees no credentials.
type syntaxError struct{ error }

var (
	location = regexp.MustCompile(`^template: ` + templateName + `:(\d+)(?::\d+)?: `)
	// harmless matches as much of package template's messages as holds only names and types.
	harmless = regexp.MustCompile(`>: (map has no entry for key "[\pL\pN_]+"|template "[^"]*" not defined|error calling \w+|` +
		`range can't iterate over|can't use|can't give argument to non-function|expected \w+|\w+ is not a method|` +
		`(?:wrong number of args|wrong type for value|invalid value|can't evaluate field|nil pointer evaluating)[\pL\pN_ .:;*\[\]{}]*)`)
	escape = regexp.MustCompile(`\\[nrt]|%[a-z]`)
)

// A censor words what went wrong in a template.
//
// Masking the credentials is not enough: some are too short for that, and a template can cut or recode the others.
// So of a computed text only those words are shown that the template, the instance or a credential's name has too.
type censor struct {
	masker *redact.Masker
	known  func() map[string]bool
}

func newCensor(source string, about map[string]any, raw json.RawMessage, credentials any) *censor {
	fields, _ := credentials.(map[string]any)
	// These are read now, before the template can set anything in them.
	names := fmt.Sprintln(about, sortedKeys(fields))
	return &censor{masker: redact.FromJSON(raw), known: sync.OnceValue(func() map[string]bool {
		public := fmt.Sprintln(source, escape.ReplaceAllString(source, " "), names)
		known := map[string]bool{redact.Mask: true}
		for _, word := range slices.Concat(words(public), strings.Fields(public)) {
			known[word] = true
		}
		return known
	})}
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func (c *censor) text(computed string) string {
	known, fields := c.known(), strings.Fields(c.masker.Text(fmt.Sprintf("%.4096s", computed)))
	for i, field := range fields {
		parts := words(field)
		if !known[field] && (len(parts) == 0 || slices.ContainsFunc(parts, func(word string) bool { return !known[word] })) {
			fields[i] = redact.Mask
		}
	}
	fields = slices.CompactFunc(fields, func(a, b string) bool { return a == redact.Mask && b == redact.Mask })
	return fmt.Sprintf("%.300s", strings.Join(fields, " "))
}

// explain does not wrap err, whose text may quote any value.
func (c *censor) explain(err error) error {
	text, line := err.Error(), ""
	if match := location.FindStringSubmatch(text); match != nil {
		text, line = text[len(match[0]):], "line "+match[1]+": "
	}
	cause := "this action cannot be evaluated"
	if plain, ok := errors.AsType[plainError](err); ok {
		cause = string(plain)
	} else if failure, ok := errors.AsType[failError](err); ok {
		cause = "fail: " + c.text(string(failure))
	} else if errors.As(err, new(syntaxError)) {
		cause = fmt.Sprintf("%.300s", c.masker.Text(text))
	} else if match := harmless.FindStringSubmatch(text); match != nil {
		cause = match[1]
		if name, ok := strings.CutPrefix(cause, "error calling "); ok {
			cause = name + " cannot work with its arguments"
		} else if cause == "range can't iterate over" || cause == "can't use" {
			cause = "range can't iterate over this value"
		}
	}
	return errors.New(line + cause)
}
