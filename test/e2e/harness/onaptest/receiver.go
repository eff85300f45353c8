package onaptest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/davit-io/davit/test/e2e/harness"
)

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
