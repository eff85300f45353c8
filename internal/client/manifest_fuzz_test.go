package client

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/davit-io/davit/internal/textfile/textfiletest"
)

// A manifest reads the same however it was saved, and no error quotes a password in it.
func FuzzParseManifest(f *testing.F) {
	const (
		password = "hunter2"
		secret   = "apiVersion: v1\nkind: Secret\nmetadata: {name: größe}\nstringData:\n  password: "
	)
	for _, around := range [][2]string{
		{secret, "\n---\n" + secret + "b\n"}, {secret + "*", ""}, {secret + "!!int ", ""}, {secret + `"`, "\n"}, {secret + "{{ ", " }}"},
		{"--- {kind: Secret, stringData: {password: ", "}}\n"},
		{`{"apiVersion": "v1", "kind": "SecretList", "items": [{"metadata": {"name": "a"}, "data": {"password": "`, `"}}]}`},
	} {
		f.Add(around[0], around[1])
	}
	// An object's kind and metadata are no secret, wherever the password has landed.
	ofIdentity := regexp.MustCompile(`metadata\.|has no valid apiVersion|has a name or namespace|the items of a`)
	f.Fuzz(func(t *testing.T, before, after string) {
		text := before + password + after
		want, wantErr := ParseManifest("a.yaml", []byte(text))
		if said := fmt.Sprint(wantErr); strings.Contains(said, password) && !ofIdentity.MatchString(said) {
			t.Errorf("%q is refused with %q", text, said)
		}
		for way, saved := range textfiletest.Saved(text) {
			if got, err := ParseManifest("a.yaml", []byte(saved)); !reflect.DeepEqual(got, want) || (err == nil) != (wantErr == nil) {
				t.Errorf("%q with %s gives %v, %v; want %v, %v", text, way, got, err, want, wantErr)
			}
		}
	})
}
