package programs

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// A machine has an empty PATH and cache, and a release server on loopback.
type machine struct {
	finder
	bin, cache string
	downloads  atomic.Int32
}

func newMachine(t *testing.T, serve func(name string) (string, bool)) *machine {
	t.Helper()
	m := &machine{bin: t.TempDir(), cache: t.TempDir()}
	t.Setenv("PATH", m.bin)
	t.Setenv("XDG_CACHE_HOME", m.cache)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.downloads.Add(1)
		body, ok := serve(path.Base(r.URL.Path))
		if !ok || !strings.HasPrefix(r.URL.Path, "/v"+Version+"/bin/linux/") {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	m.finder = finder{goos: "linux", releaseURL: server.URL, progress: io.Discard}
	return m
}

func release(name string) (string, bool) {
	if program, ok := strings.CutSuffix(name, ".sha256"); ok {
		return fmt.Sprintf("%x\n", sha256.Sum256([]byte("released "+program))), true
	}
	return "released " + name, true
}

func (m *machine) install(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(m.bin, name), []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
}

func (m *machine) wantScheduler(t *testing.T, want string) {
	t.Helper()
	servers, err := m.find(t.Context())
	if err != nil {
		t.Error(err)
		return
	}
	if got, err := os.ReadFile(servers.Scheduler); err != nil || string(got) != want {
		t.Errorf("the scheduler holds %q, %v; want %q", got, err, want)
	}
}

func TestPATHComesFirst(t *testing.T) {
	m := newMachine(t, release)
	for _, name := range names {
		m.install(t, name, "installed")
	}
	m.wantScheduler(t, "installed")
}

func TestProgramsOfTwoOriginsAreNotMixed(t *testing.T) {
	m := newMachine(t, release)
	m.install(t, "kube-scheduler", "installed")
	m.wantScheduler(t, "released kube-scheduler")
}

func TestTheReleaseIsFetchedOnceForManyCallers(t *testing.T) {
	m := newMachine(t, release)
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() { m.wantScheduler(t, "released kube-scheduler") })
	}
	callers.Wait()
	m.wantScheduler(t, "released kube-scheduler")
	if got, want := int(m.downloads.Load()), 2*len(names); got != want {
		t.Errorf("%d downloads, want %d: each program and its checksum", got, want)
	}
}

func TestCondaComesBeforeTheRelease(t *testing.T) {
	m := newMachine(t, release)
	m.install(t, "mamba", `#!/bin/sh
while [ "$1" != --prefix ]; do shift; done
env=$2; shift 2
/bin/mkdir -p "$env/bin"
for name in kube-apiserver kube-controller-manager kube-scheduler; do
	printf %s "$*" >"$env/bin/$name" && /bin/chmod +x "$env/bin/$name"
done
`)
	m.wantScheduler(t, "--override-channels --channel conda-forge kubernetes-server="+Version)
}

func TestAFailingCondaIsReportedAndPassedOver(t *testing.T) {
	m := newMachine(t, release)
	m.install(t, "conda", "#!/bin/sh\necho no such package; exit 1\n")
	var said strings.Builder
	m.progress = &said
	m.wantScheduler(t, "released kube-scheduler")
	for _, want := range []string{"conda-forge", "no such package", m.releaseURL} {
		if !strings.Contains(said.String(), want) {
			t.Errorf("progress %q does not mention %q", &said, want)
		}
	}
}

func TestAFailedFetchLeavesNoProgram(t *testing.T) {
	tests := map[string]struct {
		file, body string
		want       string
	}{
		"a program that does not match its checksum": {"kube-scheduler", "damaged", "SHA-256"},
		"a checksum that is missing":                 {"kube-scheduler.sha256", "", "404"},
		"a checksum that is a web page":              {"kube-scheduler.sha256", strings.Repeat("<p>", 1000), "too large"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, func(name string) (string, bool) {
				if name == tt.file {
					return tt.body, tt.body != ""
				}
				return release(name)
			})
			if _, err := m.find(t.Context()); err == nil || !strings.Contains(err.Error(), tt.want) {
				t.Errorf("error = %v, want one with %q", err, tt.want)
			}
			if left, _ := filepath.Glob(filepath.Join(m.cache, "davit", "*", "*")); len(left) > 0 {
				t.Errorf("the cache holds %v", left)
			}
		})
	}
}

func TestASystemWithoutServerProgramsIsToldWhatToDo(t *testing.T) {
	m := newMachine(t, release)
	m.goos = "darwin"
	if _, err := m.find(t.Context()); err == nil || !strings.Contains(err.Error(), "Linux only") || m.downloads.Load() > 0 {
		t.Errorf("error = %v after %d downloads, want an explanation and none", err, m.downloads.Load())
	}
}
