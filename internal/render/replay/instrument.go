package replay

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	enterFunc = "davitEnter"
	itemFunc  = "davitItem"
	leaveFunc = "davitLeave"

	space = " \t\r\n"
)

// callers are the words through which a statement may come to a generator.
var callers = slices.Concat(generators, []string{"include", "tpl", "template", "block", "range"})

// An action is the text from {{ to }}.
type action struct {
	start, end          int
	trimLeft, trimRight bool
	// words are its keywords, functions, variables and fields, and commas. Strings are left out.
	words []string
}

func (a action) keyword() string {
	if len(a.words) == 0 {
		return ""
	}
	return a.words[0]
}

func (a action) mayGenerate() bool {
	return slices.ContainsFunc(a.words, func(word string) bool { return slices.Contains(callers, word) })
}

// An opening is a block whose end is yet to come.
type opening struct {
	// site is negative unless the block is instrumented.
	site int
	// owner is the file or the definition that it is in.
	owner string
}

// Instrument returns a template that prints the same, on the same lines, and tells the session where it is.
// A text that is no valid template stays invalid, but for other columns in the message.
func (s *Session) Instrument(path, text string) string {
	var out strings.Builder
	open, seen, copied := []opening{{site: -1, owner: path}}, map[string]int{}, 0
	for a, ok := nextAction(text, 0); ok; a, ok = nextAction(text, a.end) {
		inner, source := open[len(open)-1], strings.Trim(text[a.start:a.end], "{}-"+space)
		site, keyword := -1, a.keyword()
		if keyword != "else" && a.mayGenerate() {
			// Its text outlasts an edit elsewhere in the file, as a line number would not.
			name := inner.owner + "\n" + source
			seen[name]++
			site, s.sites = len(s.sites), append(s.sites, fmt.Sprint(name, "\n", seen[name]))
		}
		before, after := marker(enterFunc, site, ""), ""
		switch keyword {
		case "define":
			// Of several definitions with one name, the values decide which is used.
			open = append(open, opening{site: -1, owner: source})
		case "if", "with", "block":
			open = append(open, opening{site, inner.owner})
		case "range":
			open, after = append(open, opening{site, inner.owner}), marker(itemFunc, site, loopKey(a)+" .")
		case "end":
			open, after = open[:max(len(open)-1, 1)], marker(leaveFunc, inner.site, "")
		default:
			after = marker(leaveFunc, site, "")
		}
		if before != "" {
			out.WriteString(text[copied:a.start] + "{{" + dash(a.trimLeft) + " " + before + "}}")
			copied = a.start
		}
		if after != "" {
			out.WriteString(text[copied:a.end] + "{{" + after + " " + dash(a.trimRight) + "}}")
			copied = a.end
		}
	}
	out.WriteString(text[copied:])
	return out.String()
}

func marker(function string, site int, args string) string {
	if site < 0 {
		return ""
	}
	return fmt.Sprint(function, " ", site, " ", args)
}

func dash(trim bool) string {
	if trim {
		return "-"
	}
	return ""
}

// loopKey is the first variable of "range $key, $value :=".
func loopKey(a action) string {
	if len(a.words) > 2 && strings.HasPrefix(a.words[1], "$") && a.words[2] == "," {
		return a.words[1]
	}
	return "nil"
}

// nextAction finds the first whole action at or after from. The standard parser would not tell where one ends.
func nextAction(text string, from int) (action, bool) {
	offset := strings.Index(text[from:], "{{")
	if offset < 0 {
		return action{}, false
	}
	a := action{start: from + offset}
	rest := text[a.start+2:]
	if a.trimLeft = len(rest) > 1 && rest[0] == '-' && strings.ContainsRune(space, rune(rest[1])); a.trimLeft {
		rest = rest[2:]
	}
	if comment, ok := strings.CutPrefix(rest, "/*"); ok {
		_, rest, _ = strings.Cut(comment, "*/")
	}
	for rest != "" {
		length := 1
		switch c := rest[0]; {
		case strings.HasPrefix(rest, "}}"):
			at := len(text) - len(rest)
			a.end, a.trimRight = at+2, text[at-1] == '-' && strings.ContainsRune(space, rune(text[at-2]))
			return a, true
		case c == '"' || c == '`' || c == '\'':
			length = quotedLength(rest)
		case c == ',':
			a.words = append(a.words, ",")
		case c == '$' || c == '.' || !endsWord(rune(c)):
			if length += strings.IndexFunc(rest[1:], endsWord); length == 0 {
				return action{}, false
			}
			a.words = append(a.words, rest[:length])
		}
		rest = rest[length:]
	}
	return action{}, false
}

func endsWord(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// quotedLength measures the string or character that text starts with.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == text[0]:
			return i + 1
		case text[i] == '\\' && text[0] != '`':
			i++
		}
	}
	return len(text)
}
