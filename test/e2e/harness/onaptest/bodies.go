package onaptest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/davit-io/davit/test/e2e/harness"
)

// Pack makes a tar.gz of files, each name after a prefix such as "app/". Writes to memory do not fail.
func Pack(prefix string, files map[string]string) []byte {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	entries := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_ = entries.WriteHeader(&tar.Header{Name: prefix + name, Mode: 0o644, Size: int64(len(files[name]))})
		_, _ = io.WriteString(entries, files[name])
	}
	_, _ = entries.Close(), zipped.Close()
	return packed.Bytes()
}

// PackFolder is Pack for the files below a folder.
func PackFolder(prefix, folder string) ([]byte, error) {
	files, root := map[string]string{}, os.DirFS(folder)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(root, name)
		files[name] = string(data)
		return err
	})
	return Pack(prefix, files), err
}

// Connection is the form that adds a region. It leaves out a part that is empty.
func Connection(metadata string, file []byte) Form {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	if metadata != "" {
		_ = form.WriteField("metadata", metadata)
	}
	if len(file) > 0 {
		part, _ := form.CreateFormFile("file", "kubeconfig")
		_, _ = part.Write(file)
	}
	_ = form.Close()
	return Form{ContentType: form.FormDataContentType(), Data: body.Bytes()}
}

// Region is Connection with the least metadata.
func Region(name string, file []byte) Form {
	return Connection(fmt.Sprintf(`{"cloud-region": %q, "cloud-owner": "owner"}`, name), file)
}

// A Receiver is a subscriber on loopback.
type Receiver struct {
	URL string
	// Code is what it answers. With zero, it hangs until the caller gives up.
	Code atomic.Int32

	mu    sync.Mutex
	calls []Call
}

// A Call is one that a Receiver has had.
type Call struct {
	Time   time.Time
	Header http.Header
	Body   string
	Code   int
}

// NewReceiver answers 202 until the test ends.
func NewReceiver(t testing.TB) *Receiver {
	r := &Receiver{}
	r.Code.Store(http.StatusAccepted)
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body) // a short one fails the test that reads it
		call := Call{time.Now(), request.Header, string(body), int(r.Code.Load())}
		r.mu.Lock()
		r.calls = append(r.calls, call)
		r.mu.Unlock()
		if call.Code == 0 {
			<-request.Context().Done()
			return
		}
		w.WriteHeader(call.Code)
	}))
	t.Cleanup(func() { listening.CloseClientConnections(); listening.Close() })
	r.URL = listening.URL
	return r
}

// Calls lists all so far.
func (r *Receiver) Calls() []Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.calls)
}

// Await returns the first call that was answered with a status and whose body has a text.
func (r *Receiver) Await(e *harness.Env, code int, text string) (found Call) {
	e.Eventually(fmt.Sprintf("a call with %s, answered %d", text, code), func() bool {
		i := slices.IndexFunc(r.Calls(), func(call Call) bool { return call.Code == code && strings.Contains(call.Body, text) })
		if i >= 0 {
			found = r.Calls()[i]
		}
		return i >= 0
	})
	return found
}
