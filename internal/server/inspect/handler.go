package inspect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/server"
)

const (
	// parallelDiffs and parallelLogs keep callers from starving the controllers beside them.
	parallelDiffs = 4
	parallelLogs  = 64

	transferLimit = time.Minute
	diffLimit     = 10 * time.Minute
)

type handler struct {
	callers     *server.Callers
	diffs, logs chan struct{}
}

// New returns the handler to mount at [Prefix].
func New(callers *server.Callers) http.Handler {
	h := &handler{callers: callers, diffs: make(chan struct{}, parallelDiffs), logs: make(chan struct{}, parallelLogs)}
	mux := http.NewServeMux()
	for pattern, serve := range h.routes() {
		mux.Handle(pattern, h.admitted(serve))
	}
	return mux
}

// Routes lists the handler's, as the patterns of a mux.
func Routes() []string { return slices.Sorted(maps.Keys(new(handler).routes())) }

func (h *handler) routes() map[string]endpoint {
	return map[string]endpoint{
		"POST " + instancePath + "/diff": h.diffInstance,
		"POST " + manifestPath:           h.diffManifest,
		"GET " + instancePath + "/logs":  h.streamLogs,
	}
}

// An endpoint returns an error only if it has sent nothing.
type endpoint func(w http.ResponseWriter, r *http.Request, delegate client.Delegate) error

func (h *handler) admitted(serve endpoint) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		ctx, caller, err := h.callers.Admit(r)
		if err == nil {
			err = serve(w, r.WithContext(ctx), h.callers.Operator.For(caller))
		}
		if err != nil {
			answer(w, statusOf(err), failure{client.ProblemOf(err)})
		}
	})
}

var (
	errBadRequest = errors.New("the operator cannot read the request")
	errTooLarge   = fmt.Errorf("the request is larger than the limit of %d MiB: for a large chart, use a registry or a Bundle", maxRequest>>20)
	errBusy       = fmt.Errorf("the operator is sending %d logs already: try again later", parallelLogs)
)

func statusOf(err error) int {
	switch {
	case apierrors.IsUnauthorized(err):
		return http.StatusUnauthorized
	case errors.Is(err, client.ErrDenied), apierrors.IsForbidden(err):
		return http.StatusForbidden
	case errors.Is(err, client.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, errBadRequest):
		return http.StatusBadRequest
	case errors.Is(err, errTooLarge):
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, errBusy):
		return http.StatusTooManyRequests
	}
	return http.StatusUnprocessableEntity
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	_ = send(w, body) // the caller has gone
}

// send writes one line, and does not wait for ever for a caller who has stopped reading.
func send(w http.ResponseWriter, value any) error {
	control := http.NewResponseController(w)
	// These fail only for a writer that is no connection.
	_ = control.SetWriteDeadline(time.Now().Add(transferLimit))
	defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
	return errors.Join(json.NewEncoder(w).Encode(value), control.Flush())
}

func readBody(w http.ResponseWriter, r *http.Request, into any) error {
	control := http.NewResponseController(w)
	// As in send.
	_ = control.SetReadDeadline(time.Now().Add(transferLimit))
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return errTooLarge
	}
	if err != nil {
		return fmt.Errorf("%w, which may be from another version of davit: %.200s", errBadRequest, err.Error())
	}
	_ = control.SetReadDeadline(time.Time{})
	return nil
}

func keyOf(r *http.Request) client.Key {
	return client.Key{Namespace: r.PathValue("namespace"), Name: r.PathValue("name")}
}

// diff reads a body only when it has its turn, which bounds the memory that bodies take.
func (h *handler) diff(w http.ResponseWriter, r *http.Request, body any, preview func(context.Context) (any, error)) error {
	ctx, cancel := context.WithTimeout(r.Context(), diffLimit)
	defer cancel()
	select {
	case h.diffs <- struct{}{}:
		defer func() { <-h.diffs }()
	case <-ctx.Done():
		return fmt.Errorf("waiting for other previews: %w", ctx.Err())
	}
	if err := readBody(w, r, body); err != nil {
		return err
	}
	result, err := preview(ctx)
	if err == nil {
		answer(w, http.StatusOK, result)
	}
	return err
}

func (h *handler) diffInstance(w http.ResponseWriter, r *http.Request, delegate client.Delegate) error {
	var body diffRequest
	return h.diff(w, r, &body, func(ctx context.Context) (any, error) {
		request, err := body.decode(keyOf(r))
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errBadRequest, err)
		}
		return delegate.Diff(ctx, request)
	})
}

func (h *handler) diffManifest(w http.ResponseWriter, r *http.Request, delegate client.Delegate) error {
	var body manifestRequest
	return h.diff(w, r, &body, func(ctx context.Context) (any, error) {
		if slices.Contains(body.Objects, nil) {
			return nil, fmt.Errorf("%w: an object is null", errBadRequest)
		}
		return delegate.DiffManifest(ctx, body.Objects)
	})
}
