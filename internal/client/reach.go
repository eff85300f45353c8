package client

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"
)

const (
	// firstAnswerLimit is how long a server that has never answered may take.
	firstAnswerLimit = 8 * time.Second
	// answerLimit is just above the API server's own limit on a request.
	answerLimit = 70 * time.Second
)

// An UnreachableError means that the API server gave no answer.
type UnreachableError struct {
	Server string
	Err    error
}

func (e *UnreachableError) Error() string {
	return fmt.Sprintf("cannot reach the API server at %s: %v", e.Server, e.Err)
}

func (e *UnreachableError) Unwrap() error { return e.Err }

// A reach bounds the wait for the start of each answer. A timeout on the whole request would end watches and logs too.
type reach struct {
	server string
	limit  atomic.Int64
}

func newReach(server string, firstLimit time.Duration) *reach {
	r := &reach{server: server}
	r.limit.Store(int64(firstLimit))
	return r
}

func (r *reach) wrap(next http.RoundTripper) http.RoundTripper { return &reachTransport{r, next} }

type reachTransport struct {
	*reach
	next http.RoundTripper
}

func (t *reachTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	limit := time.Duration(t.limit.Load())
	ctx, cancel := context.WithCancel(request.Context())
	timer := time.AfterFunc(limit, cancel)
	response, err := t.next.RoundTrip(request.WithContext(ctx))
	inTime := timer.Stop()
	if err == nil {
		t.limit.Store(int64(answerLimit))
		response.Body = &cancelOnClose{response.Body, cancel}
		return response, nil
	}
	cancel()
	if request.Context().Err() != nil {
		return nil, err
	}
	if !inTime {
		err = fmt.Errorf("no answer in %s", limit)
	}
	return nil, &UnreachableError{Server: t.server, Err: err}
}

// WrappedRoundTripper lets client-go find the transport underneath.
func (t *reachTransport) WrappedRoundTripper() http.RoundTripper { return t.next }

type cancelOnClose struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (b *cancelOnClose) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}
