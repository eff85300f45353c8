package remote

import (
	"strings"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// A source that is accepted loses no pin, and goes to the repository that its URL spells, with nothing more in it.
func FuzzParseOCI(f *testing.F) {
	digest := "sha256:" + strings.Repeat("a", 64)
	for _, address := range []string{"r.test/charts/web", "r.test:5000/web:1.0.0_b/", "r.test/web:latest@" + digest, "[::1]:5000/web", "r.test/web:1:2", "r.test/web:", "r.test/web@"} {
		f.Add(address, "", "")
		f.Add(address, "^1", digest)
	}
	f.Fuzz(func(t *testing.T, address, version, digest string) {
		source := v1alpha1.ChartSource{URL: "oci://" + address, Version: version, Digest: digest}
		if CheckURL(source.URL) != nil {
			return
		}
		got, err := parseOCI(source)
		if err != nil {
			if !IsPermanent(err) {
				t.Errorf("%+v would be tried again after %v", source, err)
			}
			return
		}
		rest, spelt := strings.CutPrefix(strings.TrimRight(address, "/"), got.repository.Registry+"/"+got.repository.Repository)
		tag, pinned, _ := strings.Cut(rest, "@")
		tag = strings.TrimPrefix(tag, ":")
		switch {
		case !spelt, got.repository.Reference != "":
			t.Errorf("%+v goes to %+v", source, got.repository)
		case digest != "" && got.digest != digest, pinned != "" && got.digest != pinned:
			t.Errorf("%+v has the digest %q", source, got.digest)
		case tag != "" && (!got.exact || tagOf(got.version) != tagOf(tag)):
			t.Errorf("%+v has the version %q, exactly: %t", source, got.version, got.exact)
		}
	})
}
