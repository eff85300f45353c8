package redact

import (
	"regexp"
	"strings"
)

const doubleQuoted = `"(?:[^"\\]|\\.)*"`

var (
	// Server-side apply lists its type errors one to a line, but a value may span lines too.
	nextTypeError = regexp.MustCompile(`\n +\.\S*: (?:expected [a-z]|field not declared in schema)`)
	typeError     = regexp.MustCompile(`(?s)(expected [^,\n]+, got ).*`)

	fieldError = regexp.MustCompile(`(\S*: )?((?:Invalid|Unsupported|Duplicate) value: )(?:` + doubleQuoted + `|[^"])*?(: |$)`)
	jsonError  = regexp.MustCompile(`(invalid character |cannot unmarshal number )(?:'(?:\\.[^']*|[^\\])'|[-\d]\S*)`)
	// This part of a JSON error spells out how far a value looks like true, false or null.
	jsonLiteral = regexp.MustCompile(` in literal \w+ \(expecting '.'\)`)

	denial = regexp.MustCompile(`(?s)denied (?:the )?request: .*`)
	quoted = regexp.MustCompile(doubleQuoted + `|\B'[^']*'\B`)
)

// SecretError removes the values from the server's refusal of a Secret. It goes by the
// shape of the message, so it needs no Masker and hides values of any length. Field paths
// and reasons stay. errors.Is and errors.As still reach the original.
//
// An admission webhook may word its refusal freely, and only what it puts in quotes
// is removed: pass the result through [Masker.Error] as well.
func SecretError(err error) error {
	if err == nil {
		return nil
	}
	return reword(err, func(text string) string {
		text = maskTypeErrors(text)
		text = fieldError.ReplaceAllStringFunc(text, maskFieldError)
		text = jsonError.ReplaceAllString(text, "${1}"+Mask)
		text = jsonLiteral.ReplaceAllString(text, "")
		return denial.ReplaceAllStringFunc(text, func(reason string) string {
			return quoted.ReplaceAllString(reason, Mask)
		})
	})
}

func maskTypeErrors(text string) string {
	var out strings.Builder
	start := 0
	for _, next := range append(nextTypeError.FindAllStringIndex(text, -1), []int{len(text)}) {
		out.WriteString(typeError.ReplaceAllString(text[start:next[0]], "${1}"+Mask))
		start = next[0]
	}
	return out.String()
}

func maskFieldError(text string) string {
	match := fieldError.FindStringSubmatch(text)
	path := strings.TrimPrefix(match[1], "[")
	if path == "type: " || strings.HasPrefix(path, "metadata.") {
		return text
	}
	return match[1] + match[2] + Mask + match[3]
}
