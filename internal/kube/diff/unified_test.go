package diff

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"
)

func TestEditsTurnBeforeIntoAfter(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	lines := rapid.SliceOfN(rapid.Map(rapid.IntRange(0, 150), func(n int) string { return fmt.Sprintln(n) }), 60, 300)
	rapid.Check(t, func(t *rapid.T) {
		before := lines.Draw(t, "before")
		after := slices.Concat(lines.Draw(t, "new"), before[rapid.IntRange(0, len(before)).Draw(t, "dropped"):])
		got, err := udiff.Apply(strings.Join(before, ""), appendEdits(nil, before, after, 0))
		if want := strings.Join(after, ""); err != nil || got != want {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}
