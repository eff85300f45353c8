// Package yorctest is a black-box client of the Yorc API. It sends what Yorc's CLI sends, and reads the answers as strictly.
package yorctest

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/onaptest"
)

// The headers that the CLI sends, each alone.
const (
	Accept = "Accept: application/json"
	JSON   = "Content-Type: application/json"
	Zip    = "Content-Type: application/zip"
)

// An API is `davit serve --yorc` as a process. Its Topologies are in the Env's namespace.
type API struct {
	*harness.Operator
	Hub *harness.Env
	URL string
	// Token is sent with each request, if there is one.
	Token  string
	Client *http.Client

	t testing.TB
}

var serving = regexp.MustCompile(`serving the Yorc API.* address=(\S+)`)

// Start returns once the API answers.
func Start(t testing.TB, e *harness.Env, flags ...string) *API {
	t.Helper()
	addresses := func() [][]string { return serving.FindAllStringSubmatch(e.OperatorLog(), -1) }
	before := len(addresses())
	a := &API{t: t, Hub: e, Client: &http.Client{}, Operator: e.StartOperatorProcess(append(flags, "--yorc", "127.0.0.1:0")...)}
	e.Eventually("the Yorc API to be served", func() bool { return len(addresses()) > before })
	a.URL = "http://" + addresses()[before][1]
	return a
}

// With returns the same API for a subtest.
func (a *API) With(t testing.TB) *API {
	sub := *a
	sub.t, sub.Hub = t, a.Hub.With(t)
	return &sub
}

// An Answer is what came back.
type Answer struct {
	Code   int
	Header http.Header
	Text   string

	t    testing.TB
	what string
}

// Try sends a request such as "GET /deployments". It may be called from any goroutine.
func (a *API) Try(request, body string, headers ...string) (Answer, error) {
	ctx, cancel := context.WithTimeout(a.t.Context(), 2*time.Minute)
	defer cancel()
	method, target, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(ctx, method, a.URL+target, strings.NewReader(body))
	if err != nil {
		return Answer{}, err
	}
	if a.Token != "" {
		r.Header.Set("Authorization", "Bearer "+a.Token)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Add(name, value)
	}
	response, err := a.Client.Do(r)
	if err != nil {
		return Answer{}, err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	return Answer{Code: response.StatusCode, Header: response.Header, Text: string(text), t: a.t, what: request}, err
}

// Send needs an answer.
func (a *API) Send(request, body string, headers ...string) Answer {
	a.t.Helper()
	answer, err := a.Try(request, body, headers...)
	if err != nil {
		a.t.Fatal(err)
	}
	return answer
}

// Get needs a 200.
func (a *API) Get(target string) Answer {
	a.t.Helper()
	return a.Send("GET "+target, "", Accept).Need(http.StatusOK)
}

var errorIDs = map[int]string{
	400: "bad_request", 401: "unauthorized", 403: "forbidden", 404: "not_found", 405: "method_not_allowed",
	406: "not_acceptable", 409: "conflict", 415: "unsupported_media_type", 500: "internal_server_error",
}

// Need fails the test unless the answer has a status. That of an error must have Yorc's form, with some texts in its detail.
func (a Answer) Need(code int, texts ...string) Answer {
	a.t.Helper()
	if a.Code != code {
		a.t.Fatalf("%s: want %d, got %d: %.2000s", a.what, code, a.Code, a.Text)
	}
	if code < http.StatusBadRequest || strings.HasPrefix(a.what, http.MethodHead) {
		return a
	}
	a.Has("errors * id", `["`+errorIDs[code]+`"]`, "errors * status", "["+strconv.Itoa(code)+"]", "errors 0 title", http.StatusText(code))
	if detail := a.At("errors 0 detail"); slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(detail, text) }) {
		a.t.Errorf("%s: want %q in: %s", a.what, texts, detail)
	}
	return a
}

// At is [onaptest.At] of the body.
func (a Answer) At(path string) string {
	a.t.Helper()
	return onaptest.At(a.t, a.Text, path)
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

// Decode needs a body of JSON that fits.
func (a Answer) Decode(into any) {
	a.t.Helper()
	if err := json.Unmarshal([]byte(a.Text), into); err != nil || a.Header.Get("Content-Type") != "application/json" {
		a.t.Fatalf("%s: %v, in %s: %.2000s", a.what, err, a.Header.Get("Content-Type"), a.Text)
	}
}

var taskPath = regexp.MustCompile(`^/deployments/[-\w]+/tasks/[-0-9a-f]{36}$`)

// Task needs a status, no body and the path of a task, which it returns.
func (a Answer) Task(code int) string {
	a.t.Helper()
	location := a.Need(code).Header.Get("Location")
	if !taskPath.MatchString(location) || a.Text != "" {
		a.t.Fatalf("%s: the Location is %q, and the body %q", a.what, location, a.Text)
	}
	return location
}
