package remotetest

import (
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	"k8s.io/client-go/util/cert"
)

var printedDigest = regexp.MustCompile(`sha256:[0-9a-f]{64}`)

// A Registry is an OCI registry in memory.
type Registry struct{ *Server }

// NewRegistry starts an empty registry.
func NewRegistry(t testing.TB, options Options) *Registry {
	t.Helper()
	return &Registry{Serve(t, options, RegistryHandler())}
}

// RegistryHandler is the registry's protocol alone, for tests that put something in front of it.
func RegistryHandler() http.Handler {
	return registry.New(registry.Logger(log.New(io.Discard, "", 0)))
}

// ChartURL is the oci:// address of the chart with that name.
func (r *Registry) ChartURL(name string) string { return "oci://" + r.Host() + "/charts/" + name }

// Push runs helm push on an archive, and returns the digest that Helm reports.
func (r *Registry) Push(t testing.TB, tgz string) string {
	t.Helper()
	args := []string{"push", tgz, "oci://" + r.Host() + "/charts"}
	if r.Credentials.Password != "" {
		args = append(args, "--username", r.Credentials.Username, "--password", r.Credentials.Password)
	}
	if r.Credentials.CA == nil {
		args = append(args, "--plain-http")
	}
	for flag, data := range map[string][]byte{"--ca-file": r.Credentials.CA, "--cert-file": r.Credentials.Cert, "--key-file": r.Credentials.Key} {
		if data != nil {
			args = append(args, flag, write(t, filepath.Join(t.TempDir(), "file.pem"), data))
		}
	}
	return printedDigest.FindString(Helm(t, args...))
}

// A Repository is a chart repository at the root of its server's URL.
type Repository struct {
	*Server
	// Dir holds index.yaml and the archives.
	Dir string
}

// NewRepository starts a repository, which has no index until the first Add.
func NewRepository(t testing.TB, options Options) *Repository {
	t.Helper()
	dir := t.TempDir()
	return &Repository{Server: Serve(t, options, http.FileServer(http.Dir(dir))), Dir: dir}
}

// Add copies archives in and runs helm repo index.
func (r *Repository) Add(t testing.TB, tgzs ...string) {
	t.Helper()
	for _, tgz := range tgzs {
		data, err := os.ReadFile(tgz)
		if err != nil {
			t.Fatal(err)
		}
		write(t, filepath.Join(r.Dir, filepath.Base(tgz)), data)
	}
	Helm(t, "repo", "index", r.Dir)
}

func selfSigned(t testing.TB) (certificate, key []byte) {
	t.Helper()
	certificate, key, err := cert.GenerateSelfSignedCertKey(Username, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return certificate, key
}
