package render

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	hidden = "[hidden]"
	// A shorter value cannot be told from the words and numbers around it.
	minHiddenLength  = 4
	maxMessageLength = 4000

	quoted = `"(?:[^"\\]|\\.)*"`
)

var (
	typeMismatch = regexp.MustCompile(`^type mismatch on ([^:]+):`)

	includeLoop  = regexp.MustCompile(`nested reference name: (.*?): unable to execute template`)
	templateLoop = regexp.MustCompile(`exceeded maximum template depth \((\d+)\)`)

	tplText      = regexp.MustCompile(`(tpl function execution) for ` + quoted)
	tplSyntax    = regexp.MustCompile(`cannot parse template ` + quoted + `: .*`)
	quotedText   = regexp.MustCompile(quoted + `|U\+[0-9A-F]{4,}(?: '.')?`)
	printedValue = regexp.MustCompile(`(?s)(range can't iterate over|can't use|can't print|if/with can't use) .*`)
	traceBreak   = regexp.MustCompile(`\n\s*`)
)

// coalesceFailure words an error of merging values with the chart's.
func coalesceFailure(err error) *Error {
	if m := typeMismatch.FindStringSubmatch(err.Error()); m != nil {
		return errorf(InvalidValues, "value %s must be a map, because it holds the values of the subchart of that name", m[1])
	}
	return errorf(InvalidValues, "merge the values with the chart's: %v", err)
}

// templateFailure words an error of Helm's engine, without any of the strings
// and numbers in private: a chart's own fail message may print one.
func templateFailure(err error, chartName string, private []any) *Error {
	text := err.Error()
	location := regexp.QuoteMeta(chartName) + `/\S+?:\d+(?::\d+)?`
	first := regexp.MustCompile(location).FindString(text)
	if m := includeLoop.FindStringSubmatch(text); m != nil {
		return errorf(LimitExceeded, "%s: template %q includes itself past the limit of 1000 levels", first, m[1])
	}
	if m := templateLoop.FindStringSubmatch(text); m != nil {
		return errorf(LimitExceeded, "%s: templates call each other past the limit of %s levels", first, m[1])
	}

	// What tpl was given is nearly always a value.
	text = tplText.ReplaceAllString(text, "$1")
	text = tplSyntax.ReplaceAllStringFunc(text, func(s string) string { return quotedText.ReplaceAllString(s, hidden) })
	text = printedValue.ReplaceAllString(text, "$1 "+hidden)
	if !strings.HasPrefix(text, "execution error at") {
		text = traceBreak.ReplaceAllString(text, " ")
	}
	// A value often equals a part of a path or of a template's name.
	code := regexp.MustCompile(location + `|executing ` + quoted + ` at <[^\n]*?>:`)
	text = hideOutside(code, text, printedForms(private))
	if len(text) > maxMessageLength {
		text = strings.ToValidUTF8(text[:maxMessageLength/2]+" ... "+text[len(text)-maxMessageLength/2:], "")
	}
	return &Error{Reason: TemplateFailed, Message: strings.TrimSpace(text)}
}

// hideOutside replaces each secret in text, except where keep matches.
func hideOutside(keep *regexp.Regexp, text string, secrets []string) string {
	// A replacer prefers its earlier pairs, and one secret may start another.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range secrets {
		pairs = append(pairs, secret, hidden)
	}
	replacer := strings.NewReplacer(pairs...)
	var out strings.Builder
	from := 0
	for _, span := range keep.FindAllStringIndex(text, -1) {
		out.WriteString(replacer.Replace(text[from:span[0]]))
		out.WriteString(text[span[0]:span[1]])
		from = span[1]
	}
	return out.String() + replacer.Replace(text[from:])
}

// printedForms lists the usual ways in which a template prints the leaves of value.
func printedForms(value any) []string {
	var forms []string
	switch v := value.(type) {
	case map[string]any:
		for _, child := range v {
			forms = append(forms, printedForms(child)...)
		}
	case []any:
		for _, child := range v {
			forms = append(forms, printedForms(child)...)
		}
	case string:
		if text := strings.TrimSpace(v); len(text) >= minHiddenLength {
			escaped := strconv.Quote(text)
			forms = []string{text, escaped[1 : len(escaped)-1], traceBreak.ReplaceAllString(text, " "), base64.StdEncoding.EncodeToString([]byte(v))}
		}
	case int64:
		return printedForms(strconv.FormatInt(v, 10))
	case float64:
		return printedForms([]any{fmt.Sprint(v), strconv.FormatFloat(v, 'f', -1, 64)})
	}
	return forms
}
