package topologies

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

// Inputs read back as themselves once they are quoted, and a null beside them is not given. A refusal names the file.
func FuzzParseInputs(f *testing.F) {
	for _, seed := range []string{
		"port: 0x10\nversion: 1.10\ngröße: ''\nnone: ~\n", "a: &a {b: [1, null]}\n<<: *a\n", "key: |\n  two\n  lines\n", "'<<': 'null'", "[a]", "a: 1\n---\nb: 2\n", "",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		inputs, err := ParseInputs("in.yaml", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "in.yaml") {
				t.Errorf("%q is refused with %q", text, err)
			}
			return
		}
		var quoted strings.Builder
		unused := "unused"
		for name, value := range inputs {
			// YAML has all of Go's escapes, and takes a key of any length after a question mark.
			fmt.Fprintf(&quoted, "? %+q\n: %+q\n", name, value)
			unused += name
		}
		fmt.Fprintf(&quoted, "? %+q\n: null\n", unused)
		if again, err := ParseInputs("in.yaml", []byte(quoted.String())); err != nil || !maps.Equal(again, inputs) {
			t.Errorf("%q gives %q, which comes back as %q, %v", text, inputs, again, err)
		}
	})
}
