package soak

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// A receiver takes the calls of all Subscriptions.
type receiver struct {
	*httptest.Server
	revisions sync.Map
}

func newReceiver(t *testing.T) *receiver {
	t.Helper()
	r := &receiver{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var call struct {
			Instance struct {
				Name     string
				Revision int
			}
		}
		if err := json.NewDecoder(request.Body).Decode(&call); err != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		r.revisions.Store(call.Instance.Name, call.Instance.Revision)
	}))
	t.Cleanup(r.Close)
	return r
}

// revision is the one in the last call about an Instance.
func (r *receiver) revision(instance string) int {
	value, _ := r.revisions.Load(instance)
	revision, _ := value.(int)
	return revision
}
