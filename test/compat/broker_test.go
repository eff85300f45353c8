package compat

import (
	"encoding/json"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/davit-io/davit/internal/sandbox/market"
)

// A brokerCall is a request that has changed the broker.
type brokerCall struct {
	Method string `json:"method"`
	Target string `json:"target"`
	Body   string `json:"body"`
	// Operation is the broker's name for one that still runs.
	Operation string `json:"operation,omitempty"`
}

func (w *world) brokerWrites() (calls []market.Call) {
	for _, call := range w.broker.Calls() {
		if call.Action.Writes() {
			calls = append(calls, call)
		}
	}
	return calls
}

func (w *world) saveBroker() (calls []brokerCall) {
	w.t.Helper()
	for _, call := range w.brokerWrites() {
		var reply struct{ Operation string }
		check(w.t, json.Unmarshal(call.Reply, &reply))
		calls = append(calls, brokerCall{call.Method, call.Path + "?" + call.Query.Encode(), string(call.Body), reply.Operation})
	}
	return calls
}

// loadBroker makes the calls again. It returns the old and the new id of each operation.
func (w *world) loadBroker(calls []brokerCall) (pairs []string) {
	w.t.Helper()
	for _, call := range calls {
		if call.Operation != "" {
			w.broker.SetDelay(time.Hour)
		}
		request, err := http.NewRequestWithContext(w.t.Context(), call.Method, w.broker.URL+call.Target, strings.NewReader(call.Body))
		check(w.t, err)
		request.Header = http.Header{"Content-Type": {"application/json"}, "X-Broker-Api-Version": {"2.17"}}
		request.SetBasicAuth(w.broker.Username, w.broker.Password)
		response, err := http.DefaultClient.Do(request)
		check(w.t, err)
		var reply struct{ Operation, Description string }
		check(w.t, json.NewDecoder(response.Body).Decode(&reply))
		check(w.t, response.Body.Close())
		if response.StatusCode >= http.StatusMultipleChoices {
			w.t.Fatalf("%s %s: %s: %s", call.Method, call.Target, response.Status, reply.Description)
		}
		if call.Operation != "" {
			pairs = append(pairs, path.Base(call.Operation), path.Base(reply.Operation))
		}
	}
	return pairs
}
