package health

import (
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Limits on the text that goes into a status.
const (
	maxLines     = 20
	maxLineBytes = 300
	maxEvents    = 8
)

// clean makes one bounded line that is safe to store and to print.
func clean(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, ansi.Strip(strings.ToValidUTF8(text, "\uFFFD")))
	text = strings.TrimRight(text, " ")
	if len(text) <= maxLineBytes {
		return text
	}
	// Package redact knows a secret that was cut short by this mark.
	const ellipsis = "…"
	return strings.ToValidUTF8(text[:maxLineBytes-len(ellipsis)], "") + ellipsis
}

// lastLines gives the end of a log, without blank lines. Each redraw of a progress bar is a line.
func lastLines(log string) []string {
	var lines []string
	for _, line := range slices.Backward(strings.FieldsFunc(log, func(r rune) bool { return r == '\n' || r == '\r' })) {
		if line = clean(line); line != "" {
			lines = append(lines, line)
		}
		if len(lines) == maxLines {
			break
		}
	}
	slices.Reverse(lines)
	return lines
}

// join puts colons between the parts that are not empty.
func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}
