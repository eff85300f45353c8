package soak

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// A receiver takes the calls of all Subscriptions.
type receiver struct {
	*httptest.Server
	// revisions are by Instance, and deliveries has each body by its id.
	revisions, deliveries sync.Map
}

func newReceiver(t *testing.T, violate func(error)) *receiver {
	t.Helper()
	r := &receiver{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var call struct {
			Instance struct {
				Name     string
				Revision int
			}
		}
		body, err := io.ReadAll(request.Body)
		if err != nil || json.Unmarshal(body, &call) != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		switch first, repeated := r.deliveries.LoadOrStore(request.Header.Get("Davit-Delivery"), string(body)); {
		case !repeated:
			r.revisions.Store(call.Instance.Name, call.Instance.Revision)
		case first != string(body):
			violate(fmt.Errorf("a call about %s was repeated with another body", call.Instance.Name))
		}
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
