// Package remotetest serves charts on loopback for tests: an OCI registry and a
// chart repository, filled by the real helm program, which must be in PATH.
package remotetest

import (
	"bytes"
	"crypto/tls"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/davit-io/davit/internal/content/remote"
)

// Options say what a server asks of its clients. The zero value is plain HTTP for everyone.
type Options struct {
	// TLS serves HTTPS with a certificate that no system trusts.
	TLS bool
	// ClientCertificate implies TLS and demands a client certificate.
	ClientCertificate bool
	// Password turns on basic authentication for [Username].
	Password string
}

// Username is the only user that a server knows.
const Username = "reader"

// A Server is what a Registry and a Repository have in common. It stops when the test ends.
type Server struct {
	// Credentials open the server.
	Credentials remote.Credentials

	http     *httptest.Server
	requests atomic.Int64
	failure  atomic.Int64
}

// Serve starts a server around any handler.
func Serve(t testing.TB, options Options, handler http.Handler) *Server {
	t.Helper()
	s := &Server{}
	s.http = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		username, password, _ := r.BasicAuth()
		switch status := int(s.failure.Load()); {
		case status != 0:
			w.WriteHeader(status)
		case options.Password != "" && (username != Username || password != options.Password):
			w.Header().Set("WWW-Authenticate", `Basic realm="charts"`)
			// Careless servers do echo what they were sent.
			http.Error(w, fmt.Sprintf(`{"errors":[{"code":"UNAUTHORIZED","message":"%s:%s"}]}`, username, password), http.StatusUnauthorized)
		default:
			handler.ServeHTTP(w, r)
		}
	}))
	s.http.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(s.http.Close)
	if options.Password != "" {
		s.Credentials.Username, s.Credentials.Password = Username, options.Password
	}
	if options.ClientCertificate {
		s.http.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert, MinVersion: tls.VersionTLS12}
		s.Credentials.Cert, s.Credentials.Key = selfSigned(t)
	}
	if options.TLS || options.ClientCertificate {
		s.http.StartTLS()
		s.Credentials.CA = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.http.Certificate().Raw})
	} else {
		s.http.Start()
	}
	return s
}

// URL is the server's http:// or https:// address, with no path.
func (s *Server) URL() string { return s.http.URL }

// Host is the server's host and port.
func (s *Server) Host() string { return s.http.Listener.Addr().String() }

// Requests counts the requests so far.
func (s *Server) Requests() int { return int(s.requests.Load()) }

// Fail answers every request with an HTTP status, until it is called with 0.
func (s *Server) Fail(status int) { s.failure.Store(int64(status)) }

// Close makes the server unreachable.
func (s *Server) Close() { s.http.Close() }

// Helm runs helm with none of the user's configuration, and returns all that it printed.
func Helm(t testing.TB, args ...string) string {
	t.Helper()
	home := t.TempDir()
	command := exec.CommandContext(t.Context(), "helm", args...)
	command.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	var output bytes.Buffer
	command.Stdout, command.Stderr = &output, &output
	if err := command.Run(); err != nil {
		t.Fatalf("helm %v: %v\n%s", args, err, &output)
	}
	return output.String()
}

// Package runs helm package on a chart's folder, with a version of choice, and returns the archive's path.
func Package(t testing.TB, folder, version string) string {
	t.Helper()
	out := t.TempDir()
	Helm(t, "package", folder, "--version", version, "--destination", out)
	made, err := os.ReadDir(out)
	if err != nil || len(made) != 1 {
		t.Fatalf("helm package made %v: %v", made, err)
	}
	return filepath.Join(out, made[0].Name())
}

// Chart packages a chart of one ConfigMap, and returns the archive's path.
func Chart(t testing.TB, name, version string) string {
	t.Helper()
	folder := t.TempDir()
	write(t, filepath.Join(folder, "Chart.yaml"), fmt.Appendf(nil, "apiVersion: v2\nname: %s\nversion: 0.0.0\n", name))
	write(t, filepath.Join(folder, "templates", "configmap.yaml"),
		[]byte("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\ndata:\n  version: {{ quote .Chart.Version }}\n"))
	return Package(t, folder, version)
}

func write(t testing.TB, path string, data []byte) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
