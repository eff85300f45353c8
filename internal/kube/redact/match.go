package redact

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

const (
	minLength      = 4   // shorter values are never masked
	anywhereLength = 8   // shorter values are masked only as whole words
	pieceLength    = 256 // longer values are matched in pieces, which bounds the work at each position
	ellipsis       = "…"
)

// An index holds strings, sorted, by their first minLength bytes.
type index map[string][]string

func newIndex(texts []string) index {
	idx := index{}
	var all []string
	for _, text := range texts {
		all = appendPieces(all, text)
	}
	slices.Sort(all)
	for _, text := range slices.Compact(all) {
		if len(text) >= minLength {
			idx[text[:minLength]] = append(idx[text[:minLength]], text)
		}
	}
	return idx
}

// appendPieces adds text in pieces that overlap, so that they are masked as one.
func appendPieces(pieces []string, text string) []string {
	for len(text) > pieceLength {
		pieces = append(pieces, text[:runeStart(text, pieceLength)])
		text = text[runeStart(text, pieceLength-32):]
	}
	return append(pieces, text)
}

func runeStart(s string, i int) int {
	for limit := i - utf8.UTFMax; i > limit && !utf8.RuneStart(s[i]); {
		i--
	}
	return i
}

type matcher struct {
	secrets, names index
}

// mask tries every position, so that values which overlap leave nothing of each other.
func (m *matcher) mask(s string) string {
	var out strings.Builder
	done, nameEnd := 0, 0
	for i := 0; i+minLength <= len(s); i++ {
		for _, name := range m.names[s[i:i+minLength]] {
			if strings.HasPrefix(s[i:], name) {
				nameEnd = max(nameEnd, i+len(name))
			}
		}
		end := m.secretEnd(s, i)
		if end <= max(done, nameEnd) {
			continue
		}
		if i >= done {
			out.WriteString(s[done:i] + Mask)
		}
		out.WriteString(strings.Repeat("\n"+Mask, strings.Count(s[max(i, done):end], "\n")))
		done = end
	}
	if done == 0 {
		return s
	}
	return out.String() + s[done:]
}

// secretEnd gives the end of the longest value that starts at s[i], or 0.
// It narrows the sorted candidates as one would walk down a trie.
func (m *matcher) secretEnd(s string, i int) int {
	end, rest := 0, s[i:]
	candidates := m.secrets[rest[:minLength]]
	for n := minLength; len(candidates) > 0; n++ {
		first, last := candidates[0], candidates[len(candidates)-1]
		shared := commonPrefix(rest[n:], first[n:])
		if len(candidates) > 1 {
			shared = commonPrefix(first[n:n+shared], last[n:])
		}
		n += shared
		whole := n == len(first)
		if whole && (n >= anywhereLength || isWord(s, i, i+n)) || strings.HasPrefix(rest[n:], ellipsis) {
			end = i + n
		}
		if n == len(rest) {
			break
		}
		if whole {
			candidates = candidates[1:]
		}
		from := sort.Search(len(candidates), func(j int) bool { return candidates[j][n] >= rest[n] })
		to := sort.Search(len(candidates), func(j int) bool { return candidates[j][n] > rest[n] })
		candidates = candidates[from:to]
	}
	return end
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// isWord reports whether s[start:end] is not part of a longer word or name.
func isWord(s string, start, end int) bool {
	escaped := start >= 2 && s[start-2] == '\\' // the n of \n is no letter
	return (escaped || !continues(s, start-1, -1)) && !continues(s, end, 1)
}

// continues reports whether a word goes on at s[i], read in the direction of step.
func continues(s string, i, step int) bool {
	if i >= 0 && i < len(s) && strings.IndexByte("-_.", s[i]) >= 0 {
		i += step
	}
	if i < 0 || i >= len(s) {
		return false
	}
	c := s[i]
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
