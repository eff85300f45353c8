package kube

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	// upFor is how long a server is taken to stay up. No restart is that quick.
	upFor      = time.Second
	askTimeout = 5 * time.Second
	// maxAnswer leaves room for a policy's long denial.
	maxAnswer = 4 << 20
)

// ErrStarting takes the place of an answer that a server would give too early.
var ErrStarting = errors.New("the API server is still starting")

var (
	// unfinished finds, in the answer of /readyz, the checks that fail only at a start.
	unfinished = regexp.MustCompile(`\[-\](poststarthook/|informer-sync|autoregister-completion)`)
	// unauthorized tells an authorizer's refusal from admission's, in JSON and in protobuf.
	unauthorized = regexp.MustCompile(`User \\?".*" cannot `)
)

// A startGuard doubts two answers. An API server takes requests before it has read its roles and its APIs, so it
// may forbid anything, or list too few kinds. Believed, either would fail an operation, or lose track of its objects.
type startGuard struct {
	next   http.RoundTripper
	server *url.URL

	// served means that some request has been allowed.
	served atomic.Bool
	asking singleflight.Group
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
	switch strings.TrimPrefix(request.URL.Path, strings.TrimSuffix(g.server.Path, "/")) {
	case "/api":
		// Discovery asks for /apis next, and so need not wait for a further round trip.
		g.ask(request)
	case "/apis":
		if err := g.check(request); err != nil {
			return nil, err
		}
	}
	wasUp := g.isUp()
	response, err := g.next.RoundTrip(request)
	if err == nil && response.StatusCode < http.StatusMultipleChoices {
		g.served.Store(true)
	}
	if err != nil || wasUp || response.StatusCode != http.StatusForbidden {
		return response, err
	}
	body := drain(response)
	if response.Body = io.NopCloser(bytes.NewReader(body)); !unauthorized.Match(body) {
		return response, nil
	}
	if err := g.check(request); err != nil {
		return nil, err
	}
	// The start may have ended in between. A request that was forbidden has done nothing.
	if again, ok := rewound(request); ok {
		return g.next.RoundTrip(again)
	}
	return response, nil
}

func (g *startGuard) isUp() bool {
	up := g.up.Load()
	return up != nil && time.Since(*up) < upFor
}

func (g *startGuard) check(like *http.Request) error {
	select {
	case result := <-g.ask(like):
		return result.Err
	case <-like.Context().Done():
		return like.Context().Err()
	}
}

// ask gives ErrStarting or nothing. It uses a request's credentials, but not the user that it may be unable to impersonate.
func (g *startGuard) ask(like *http.Request) <-chan singleflight.Result {
	header := like.Header.Clone()
	maps.DeleteFunc(header, func(name string, _ []string) bool { return strings.HasPrefix(name, "Impersonate-") || name == "Accept" })
	return g.asking.DoChan("", func() (any, error) {
		if g.isUp() {
			return nil, nil
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(like.Context()), askTimeout)
		defer cancel()
		status, body := g.get(ctx, "readyz", header)
		starting := status == http.StatusInternalServerError && unfinished.Match(body)
		if status == http.StatusForbidden && g.served.Load() {
			// Everyone may read the version, once the roles are known.
			status, _ = g.get(ctx, "version", header)
			starting = status == http.StatusForbidden
		}
		if starting {
			return nil, ErrStarting
		}
		if status != 0 {
			g.up.Store(new(time.Now()))
		}
		return nil, nil
	})
}

// get gives the status 0 for no answer.
func (g *startGuard) get(ctx context.Context, path string, header http.Header) (status int, body []byte) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, g.server.JoinPath(path).String(), http.NoBody)
	if err != nil {
		return 0, nil
	}
	request.Header = header
	response, err := g.next.RoundTrip(request) //nolint:bodyclose // drain does
	if err != nil {
		return 0, nil
	}
	return response.StatusCode, drain(response)
}

func drain(response *http.Response) []byte {
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswer)) // the status alone says much
	return body
}

// rewound is a copy that can be sent, unless the body cannot be read again.
func rewound(request *http.Request) (again *http.Request, ok bool) {
	again = request.Clone(request.Context())
	if request.GetBody == nil {
		return again, request.Body == nil || request.Body == http.NoBody
	}
	var err error
	again.Body, err = request.GetBody()
	return again, err == nil
}
