package apply

import (
	"slices"
	"strings"
	"testing"
)

// Any two keys come back from the pointer that RFC 6901 spells for them.
func FuzzSplitPointer(f *testing.F) {
	for _, seed := range [][2]string{{"spec", "replicas"}, {"a/b", "~"}, {"~1", "~0"}, {"~01", "/"}, {"", ""}} {
		f.Add(seed[0], seed[1])
	}
	escape := func(key string) string { return strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1") }
	f.Fuzz(func(t *testing.T, outer, inner string) {
		pointer := "/" + escape(outer) + "/" + escape(inner)
		if got := splitPointer(pointer); !slices.Equal(got, []string{outer, inner}) {
			t.Errorf("%q gives %q", pointer, got)
		}
	})
}
