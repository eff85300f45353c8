package diff

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// toYAML lays out an object itself, because YAML encoders put a whole file on one quoted
// line as soon as it holds a trailing space, a carriage return or an emoji.
func toYAML(fields map[string]any) string {
	var out strings.Builder
	writeFields(&out, fields, "", "")
	return out.String()
}

// writeFields starts its first line with lead, and the others with indent.
func writeFields(out *strings.Builder, fields map[string]any, lead, indent string) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		out.WriteString(lead + scalar(key) + ":")
		writeValue(out, fields[key], indent+"  ")
		lead = indent
	}
}

// writeValue goes on after a key or a dash.
func writeValue(out *strings.Builder, value any, indent string) {
	switch v := value.(type) {
	case map[string]any:
		if len(v) == 0 {
			out.WriteString(" {}")
		}
		out.WriteString("\n")
		writeFields(out, v, indent, indent)
	case []any:
		if len(v) == 0 {
			out.WriteString(" []")
		}
		out.WriteString("\n")
		for _, item := range v {
			if fields, _ := item.(map[string]any); len(fields) > 0 {
				writeFields(out, fields, indent+"- ", indent+"  ")
				continue
			}
			out.WriteString(indent + "-")
			writeValue(out, item, indent+"  ")
		}
	case string:
		writeText(out, v, indent)
	case nil:
		out.WriteString(" null\n")
	default:
		fmt.Fprintf(out, " %v\n", v)
	}
}

func writeText(out *strings.Builder, text, indent string) {
	if !strings.Contains(text, "\n") {
		out.WriteString(" " + scalar(text) + "\n")
		return
	}
	header := " |"
	body, ended := strings.CutSuffix(text, "\n")
	switch {
	case !ended:
		header = " |-"
	case body == "" || strings.HasSuffix(body, "\n"):
		header = " |+"
	}
	out.WriteString(header + "\n")
	for line := range strings.SplitSeq(body, "\n") {
		out.WriteString(indent + visible(line) + "\n")
	}
}

// ordinary matches text that needs no quotes, unless it is as short as a boolean.
var ordinary = regexp.MustCompile(`^[A-Za-z][\w ./,()'-]*[\w.)]$`)

// scalar gives text on one line, quoted where YAML would otherwise read it as something else.
func scalar(text string) string {
	// The encoder is slow to start, and a CRD has tens of thousands of scalars.
	if len(text) > len("false") && ordinary.MatchString(text) {
		return text
	}
	if !strings.ContainsFunc(text, invisible) {
		if encoded, err := yaml.Marshal(text); err == nil {
			return strings.TrimSuffix(string(encoded), "\n")
		}
	}
	return strconv.Quote(text)
}

// invisible reports whether r could steer a terminal or disguise the text around it.
func invisible(r rune) bool {
	return r != '\t' && (unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == '\uFEFF')
}

// visible spells out the invisible characters of a line, as in \x1b.
func visible(line string) string {
	var out strings.Builder
	for _, r := range line {
		if invisible(r) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
