package main

import (
	"fmt"
	"os"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// compare gives the facts that a listing lacks. It fails if the listing has a line that is no fact.
func compare(path string, facts []string) (added []string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	listed, now := sets.New(strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })...), sets.New(facts...)
	added = sets.List(now.Difference(listed))
	if broken := sets.List(listed.Difference(now)); len(broken) > 0 {
		return nil, fmt.Errorf("programs may rely on these lines of %s, which are no longer true; see docs/compatibility.md:\n%s%s", path, marked("- ", broken), marked("+ ", added))
	}
	return added, nil
}

// extend adds to a listing, and leaves it as it is if that would lose a line.
func extend(path string, facts []string) error {
	if _, err := compare(path, facts); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(marked("", sets.List(sets.New(facts...)))), 0o644)
}

func marked(mark string, lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(mark + line + "\n")
	}
	return text.String()
}

// fact joins the words that are not empty.
func fact(words ...string) string { return strings.Join(strings.Fields(strings.Join(words, " ")), " ") }

func when(condition bool, word string) string {
	if condition {
		return word
	}
	return ""
}
