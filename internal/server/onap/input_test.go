package onap

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/davit-io/davit/internal/server"
	"github.com/davit-io/davit/internal/textfile/textfiletest"
)

func TestABodyPastItsLimitIsRefused(t *testing.T) {
	for _, declared := range []int64{-1, maxJSON + 1} {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(strings.Repeat(" ", maxJSON+1)))
		r.ContentLength = declared
		err := read(httptest.NewRecorder(), r, &connection{})
		if server.StatusOf(err) != http.StatusRequestEntityTooLarge || !strings.Contains(err.Error(), "limit of 1MiB") {
			t.Errorf("with the length %d: got %v", declared, err)
		}
	}
}

func TestAProfilesManifest(t *testing.T) {
	for way, saved := range textfiletest.Saved("---\nname: &a größe.yaml\nvalues: *a\n---\n") {
		var got struct{ Values string }
		if err := decodeManifest([]byte(saved), &got); err != nil || got.Values != "größe.yaml" {
			t.Errorf("%s gives %v, %v", way, got, err)
		}
	}
	for want, text := range map[string]string{"limit of 1 MiB": strings.Repeat("#", maxManifestSize+1), "aliases expand": textfiletest.Aliased(9)} {
		if err := decodeManifest([]byte(text), new(any)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// An override sets its own key and no other, whatever its value.
func FuzzOverrideValue(f *testing.F) {
	for _, seed := range []string{"1", "a,b=c", "{a,b}", "{a},b=c", `a\,b`, `a\\,b=c`, "{", `{a\}`, "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		got, err := overrideStack("id", map[string]string{"key": value}).Merge()
		if _, set := got["key"]; err != nil || !set || len(got) != 2 || got[idValue] != "id" {
			t.Errorf("%q gives %v, %v", value, got, err)
		}
	})
}
