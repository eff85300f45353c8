package content

import (
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"
)

// Whoever edits a Secret's list of chunks can make a reader neither allocate without bound nor ask for what is no name.
func FuzzParseChunkSet(f *testing.F) {
	for _, seed := range []string{"0123456789abcdef/3", "0123456789abcdef/007", "0123456789abcdef/99999999999999999999", "0123456789abcdef/9999999", "../1", "0123456789abcdef/-1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		set, ok := parseChunkSet(text)
		if !ok {
			return
		}
		again, _ := parseChunkSet(set.String())
		if again != set || set.count < 0 || set.count > maxChunks || len(validation.IsDNS1123Subdomain(set.name("head", set.count))) > 0 {
			t.Errorf("%q gives %v", text, set)
		}
	})
}
