// Package onaptest is a black-box client of the ONAP API. It holds every answer against the published OpenAPI document.
package onaptest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/onapwire"
)

// An API is `davit serve --onap` as a process.
type API struct {
	*harness.Operator
	URL string
	// Header is sent with each request.
	Header http.Header
	Client *http.Client

	t    testing.TB
	used *sync.Map
}

var serving = regexp.MustCompile(`serving the ONAP API.* address=(\S+)`)

// Start returns once the API answers.
func Start(t testing.TB, e *harness.Env, flags ...string) *API {
	t.Helper()
	addresses := func() [][]string { return serving.FindAllStringSubmatch(e.OperatorLog(), -1) }
	before := len(addresses())
	a := &API{t: t, used: &sync.Map{}, Header: http.Header{}, Operator: e.StartOperatorProcess(append(flags, "--onap", "127.0.0.1:0")...)}
	e.Eventually("the ONAP API to be served", func() bool { return len(addresses()) > before })
	a.URL = "http://" + addresses()[before][1]
	a.Client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	t.Cleanup(func() {
		var clusters v1alpha1.ClusterList
		_ = e.Client.List(context.Background(), &clusters) // what is left goes with the sandbox
		for _, cluster := range clusters.Items {
			if cluster.Spec.Kubeconfig.Namespace == e.Namespace {
				_ = e.Client.Delete(context.Background(), &cluster)
			}
		}
	})
	return a
}

// With returns the same API for a subtest.
func (a *API) With(t testing.TB) *API {
	sub := *a
	sub.t, sub.Header = t, a.Header.Clone()
	return &sub
}

// An Object is JSON.
type Object = map[string]any

// An Answer is what came back.
type Answer struct {
	Code   int
	Header http.Header
	Text   string

	t    testing.TB
	what string
}

// Try sends bytes or a string as they are, and anything else as JSON. Only a Form gets a Content-Type.
func (a *API) Try(ctx context.Context, method, target string, body any) (Answer, error) {
	header := a.Header.Clone()
	var data []byte
	switch body := body.(type) {
	case nil:
	case []byte:
		data = body
	case string:
		data = []byte(body)
	case onapwire.Form:
		header.Set("Content-Type", body.ContentType)
		data = body.Data
	default:
		data, _ = json.Marshal(body) // the answer shows it if this fails
	}
	request, err := http.NewRequestWithContext(ctx, method, a.URL+target, bytes.NewReader(data))
	if err != nil {
		return Answer{}, err
	}
	request.Header = header
	response, err := a.Client.Do(request)
	if err != nil {
		return Answer{}, err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	answer := Answer{Code: response.StatusCode, Header: response.Header, Text: string(text), t: a.t, what: method + " " + target}
	if operation, fault := published().check(method, request.URL, answer); fault != nil {
		a.t.Errorf("%s does not answer as published: %v\n%.2000s", answer.what, fault, answer.Text)
	} else if answer.Code/100 == 2 {
		a.used.Store(operation, true)
	}
	return answer, err
}

// Do needs an answer with a status, and with some texts in it.
func (a *API) Do(code int, method, target string, body any, texts ...string) Answer {
	a.t.Helper()
	ctx, cancel := context.WithTimeout(a.t.Context(), 3*time.Minute)
	defer cancel()
	answer, err := a.Try(ctx, method, target, body)
	if err != nil {
		a.t.Fatal(err)
	}
	return answer.Need(code, texts...)
}

// Get needs a 200.
func (a *API) Get(target string) Answer {
	a.t.Helper()
	return a.Do(http.StatusOK, http.MethodGet, target, nil)
}

// Go sends a request in the background. The function waits for the answer, which has no status if there was none.
func (a *API) Go(ctx context.Context, method, target string, body any) func() Answer {
	answered := make(chan Answer, 1)
	go func() {
		answer, err := a.Try(ctx, method, target, body)
		if err != nil {
			answer = Answer{Text: err.Error(), t: a.t, what: method + " " + target}
		}
		answered <- answer
	}()
	return func() Answer { return <-answered }
}

// Unused lists the published operations that have not succeeded yet.
func (a *API) Unused() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(published().operations)), func(operation string) bool {
		_, used := a.used.Load(operation)
		return used
	})
}

// Need fails the test unless the answer has a status, and some texts in it.
func (a Answer) Need(code int, texts ...string) Answer {
	a.t.Helper()
	if a.Code != code || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(a.Text, text) }) {
		a.t.Fatalf("%s: want %d with %q, got %d: %.2000s", a.what, code, texts, a.Code, a.Text)
	}
	return a
}

// At gives what a path leads to, as text if it is a string and as JSON otherwise. Its parts are keys,
// indexes, or * for each item, and are separated by spaces.
func (a Answer) At(path string) string {
	a.t.Helper()
	return At(a.t, a.Text, path)
}

// At is [Answer.At] for any JSON.
func At(t testing.TB, text, path string) string {
	t.Helper()
	var root any
	if err := json.Unmarshal([]byte(text), &root); err != nil {
		t.Fatalf("%v: %.2000s", err, text)
	}
	found := walk(root, strings.Fields(path))
	if text, isString := found.(string); isString {
		return text
	}
	data, _ := json.Marshal(found) // it was JSON
	return string(data)
}

func walk(value any, path []string) any {
	if len(path) == 0 {
		return value
	}
	items, _ := value.([]any)
	if path[0] == "*" {
		all := []any{}
		for _, item := range items {
			all = append(all, walk(item, path[1:]))
		}
		return all
	}
	if i, err := strconv.Atoi(path[0]); err == nil && i < len(items) {
		return walk(items[i], path[1:])
	}
	object, _ := value.(Object)
	return walk(object[path[0]], path[1:])
}

// Has checks pairs of a path and what it must lead to.
func (a Answer) Has(pairs ...string) Answer {
	a.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got := a.At(pair[0]); got != pair[1] {
			a.t.Errorf("%s: %q is %.1000s, want %s", a.what, pair[0], got, pair[1])
		}
	}
	return a
}
