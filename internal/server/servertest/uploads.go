// Package servertest checks what davit's HTTP APIs must have in common.
package servertest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"

	"github.com/davit-io/davit/internal/server"
)

// A sender is a body that ends in an error once it is told to.
type sender struct {
	read   chan struct{}
	hangUp chan struct{}
	answer chan *httptest.ResponseRecorder
}

func (s *sender) Read([]byte) (int, error) {
	close(s.read)
	<-s.hangUp
	return 0, io.ErrUnexpectedEOF
}

func (s *sender) isRead() bool {
	select {
	case <-s.read:
		return true
	default:
		return false
	}
}

// TakesTurns checks that a route reads no more bodies at once than there are turns. Time is simulated.
func TakesTurns(t *testing.T, route func(server.Uploads) http.HandlerFunc) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		handle := route(server.NewUploads())
		send := func() *sender {
			s := &sender{make(chan struct{}), make(chan struct{}, 1), make(chan *httptest.ResponseRecorder, 1)}
			t.Cleanup(func() { close(s.hangUp) })
			go func() {
				w := httptest.NewRecorder()
				handle(w, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", s))
				s.answer <- w
			}()
			synctest.Wait()
			return s
		}
		var last *sender
		for i := range server.MaxUploads {
			if last = send(); !last.isRead() {
				t.Fatalf("upload %d is not read", i+1)
			}
		}
		late := send()
		if late.isRead() {
			t.Fatal("an upload past the limit is read")
		}
		if w := <-late.answer; w.Code != http.StatusServiceUnavailable || w.Header().Get("Retry-After") == "" {
			t.Errorf("an upload that gets no turn is answered with %d, %v", w.Code, w.Header())
		}
		waiting := send()
		last.hangUp <- struct{}{}
		if synctest.Wait(); !waiting.isRead() {
			t.Error("an upload that has failed keeps its turn")
		}
		if send().isRead() {
			t.Error("one upload's end has let two others in")
		}
	})
}
