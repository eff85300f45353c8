package kube

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// upFor is how long a server is taken to stay up. No restart is that quick.
const upFor = time.Second

// ErrStarting takes the place of an answer that a server has given too early.
var ErrStarting = errors.New("the API server is still starting")

// unfinished finds, in the answer of /readyz, the checks that fail only at a start.
var unfinished = regexp.MustCompile(`\[-\](poststarthook/|informer-sync|autoregister-completion)`)

// A startGuard sets two answers aside. An API server takes requests before it has read its roles and its APIs, so it
// may forbid anything, and list no kinds. Believed, either would fail an operation, or lose track of its objects.
type startGuard struct {
	next   http.RoundTripper
	server *url.URL

	// served means that some request has been allowed.
	served atomic.Bool
	// asking lets many refused requests share one question.
	asking sync.Mutex
	// up is when the server was last seen to have started.
	up atomic.Pointer[time.Time]
}

// guarded marks a request that an outer guard sees to. A configuration may be tuned more than once.
type guarded struct{}

func (g *startGuard) WrappedRoundTripper() http.RoundTripper { return g.next }

func (g *startGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Context().Value(guarded{}) != nil {
		return g.next.RoundTrip(request)
	}
	request = request.WithContext(context.WithValue(request.Context(), guarded{}, true))
	wasUp, starting := g.isUp(), sync.OnceValue(func() bool { return g.starting(request) })
	discovers := strings.TrimPrefix(request.URL.Path, strings.TrimSuffix(g.server.Path, "/")) == "/apis"
	if discovers {
		go starting()
	}
	response, err := g.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusMultipleChoices {
		g.served.Store(true)
	}
	forbidden := response.StatusCode == http.StatusForbidden
	switch {
	case wasUp || !forbidden && !discovers:
		return response, nil
	case starting():
		return nil, errors.Join(ErrStarting, response.Body.Close())
	case forbidden:
		// The start may have ended in between. A request that was forbidden has done nothing.
		return g.repeat(request, response)
	}
	return response, nil
}

func (g *startGuard) isUp() bool {
	up := g.up.Load()
	return up != nil && time.Since(*up) < upFor
}

func (g *startGuard) repeat(request *http.Request, refusal *http.Response) (_ *http.Response, err error) {
	again := request.Clone(request.Context())
	if request.Body != nil && request.Body != http.NoBody {
		if request.GetBody == nil {
			return refusal, nil
		}
		if again.Body, err = request.GetBody(); err != nil {
			return refusal, nil //nolint:nilerr // the first answer stands
		}
	}
	_ = refusal.Body.Close() // nothing more is wanted of it
	return g.next.RoundTrip(again)
}

// starting asks the server, with a request's credentials.
func (g *startGuard) starting(like *http.Request) (starting bool) {
	g.asking.Lock()
	defer g.asking.Unlock()
	if g.isUp() {
		return false
	}
	switch status, body := g.get(like, "readyz"); status {
	case 0:
		return true
	case http.StatusInternalServerError:
		starting = unfinished.Match(body)
	case http.StatusForbidden:
		// Everyone may read the version, once the roles are known.
		status, _ = g.get(like, "version")
		starting = g.served.Load() && status == http.StatusForbidden
	}
	if !starting {
		g.up.Store(new(time.Now()))
	}
	return starting
}

// get gives the status 0 for no answer.
func (g *startGuard) get(like *http.Request, path string) (status int, body []byte) {
	const maxBody = 64 << 10
	request, err := http.NewRequestWithContext(like.Context(), http.MethodGet, g.server.JoinPath(path).String(), http.NoBody)
	if err != nil {
		return 0, nil
	}
	request.Header = like.Header.Clone()
	request.Header.Set("Accept", "*/*")
	response, err := g.next.RoundTrip(request)
	if err != nil {
		return 0, nil
	}
	defer func() { _ = response.Body.Close() }()
	body, _ = io.ReadAll(io.LimitReader(response.Body, maxBody)) // the status alone says much
	return response.StatusCode, body
}
