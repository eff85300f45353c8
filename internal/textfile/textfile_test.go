package textfile

import (
	"errors"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/internal/textfile/textfiletest"
)

func TestDecode(t *testing.T) {
	const text = "größe: 🚀\n"
	for way, saved := range textfiletest.Saved(text) {
		if got := Decode(saved); strings.ReplaceAll(got, "\r", "") != text {
			t.Errorf("%s gives %q", way, got)
		}
	}
	if got := Decode([]byte("gr\xf6\xdfe")); string(got) != "gr\xf6\xdfe" {
		t.Errorf("a file without a mark became %q", got)
	}
}

func TestAliasesOfAllDocumentsAddUp(t *testing.T) {
	for way, doc := range textfiletest.Saved(textfiletest.Aliased(5)) {
		var aliases Aliases
		if first, second := aliases.Count(doc), aliases.Count(doc); first != nil || !errors.Is(second, ErrAliases) {
			t.Errorf("%s: got %v and then %v", way, first, second)
		}
	}
}

func TestADocumentWithoutAliasesIsNotParsed(t *testing.T) {
	if MayHaveAlias("run: a && b 2>&1\nverbs: ['*']\nurl: ?a=1&b=*.c\n") {
		t.Error("it is taken to have an alias")
	}
}

// Whatever the parser makes of a document, it is no larger than what was counted allows.
func FuzzAliases(f *testing.F) {
	long := strings.Repeat("x", 500)
	for _, seed := range []string{
		"a: &a-1 " + long + "\nb: [" + strings.Repeat("*a-1,", 50) + "]",
		"a: &a {k: " + long + "}\nb: &b [*a, *a, *a, *a, *a]\nc: [*b, *b, *b, *b, {<<: *a}]\n---\nd: 1",
		"a: &a [*a]", "*a", "a: b && c *",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, doc string) {
		var aliases Aliases
		if aliases.Count(doc) != nil {
			return
		}
		// JSON needs up to six bytes for one, and spells out a null or a float.
		if data, err := yaml.YAMLToJSON([]byte(doc)); err == nil && len(data) > 10*(len(doc)+aliases.added+3) {
			t.Errorf("%q gives %d bytes, and its aliases count as %d", doc, len(data), aliases.added)
		}
	})
}
