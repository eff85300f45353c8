package yorc

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/topologies"
	"github.com/davit-io/davit/internal/server"
	"github.com/davit-io/davit/internal/textfile"
)

const (
	jsonType   = "application/json"
	maxJSON    = 1 << 20
	maxArrival = 5 * time.Minute
)

// A reply is an answer. One without a body has only headers.
type reply struct {
	code     int
	location string
	body     any
}

func show(body any) reply { return reply{code: http.StatusOK, body: body} }

func (a reply) write(w http.ResponseWriter, r *http.Request) {
	if a.location != "" {
		w.Header().Set("Location", a.location)
	}
	if a.body == nil {
		w.WriteHeader(a.code)
		return
	}
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(a.code)
	encoder := json.NewEncoder(w)
	if r.URL.Query().Has("pretty") {
		encoder.SetIndent("", "  ")
	}
	_ = encoder.Encode(a.body) // the caller has gone
}

func badRequest(format string, args ...any) error {
	return server.Refuse(http.StatusBadRequest, format, args...)
}

func notFound(format string, args ...any) error {
	return server.Refuse(http.StatusNotFound, format, args...)
}

func statusOf(err error) int {
	if code := server.StatusOf(err); code != 0 {
		return code
	}
	switch _, refused := errors.AsType[*topologies.RefusedError](err); {
	case refused:
		return http.StatusBadRequest
	case errors.Is(err, client.ErrNotFound):
		return http.StatusNotFound
	case apierrors.IsUnauthorized(err):
		return http.StatusUnauthorized
	case apierrors.IsForbidden(err):
		return http.StatusForbidden
	}
	return http.StatusInternalServerError
}

type fault struct {
	ID     string `json:"id"`
	Status int    `json:"status"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
}

type faults struct {
	Errors []fault `json:"errors"`
}

func writeError(w http.ResponseWriter, r *http.Request, err error) {
	code := statusOf(err)
	if code == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	title := http.StatusText(code)
	reply{code: code, body: faults{[]fault{{strings.ReplaceAll(strings.ToLower(title), " ", "_"), code, title, err.Error()}}}}.write(w, r)
}

type link struct {
	Rel  string `json:"rel"`
	Href string `json:"href"`
	Type string `json:"type"`
}

// An href is the path of a deployment, or of something in one.
type href string

func hrefOf(id string) href { return href("/deployments").to(id) }

func (h href) to(names ...string) href {
	for _, name := range names {
		h += href("/" + url.PathEscape(name))
	}
	return h
}

func (h href) as(rel string) link { return link{rel, string(h), jsonType} }

// each links to the members of a collection. The result is never nil.
func (h href) each(rel string, names []string) []link {
	links := make([]link, len(names))
	for i, name := range names {
		links[i] = h.to(name).as(rel)
	}
	return links
}

// flag reads a boolean parameter, which is true when it is bare.
func (c *call) flag(name string) (bool, error) {
	query := c.request.URL.Query()
	if query.Get(name) == "" {
		return query.Has(name), nil
	}
	value, err := strconv.ParseBool(query.Get(name))
	if err != nil {
		return false, badRequest("%s must be true or false, not %.40q", name, query.Get(name))
	}
	return value, nil
}

// body refuses one that says it is too large before it reads any of it.
func (c *call) body(limit int64) ([]byte, error) {
	tooLarge := badRequest("the body is over the limit of %d MiB", limit>>20)
	if c.request.ContentLength > limit {
		return nil, tooLarge
	}
	deadline := http.NewResponseController(c.writer).SetReadDeadline
	_ = deadline(time.Now().Add(maxArrival)) // a connection that cannot have one fails to be read
	data, err := io.ReadAll(http.MaxBytesReader(c.writer, c.request.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge
	}
	if err != nil {
		return nil, badRequest("reading the body: %w", err)
	}
	return data, deadline(time.Time{})
}

// decode takes an empty body for an empty object.
func (c *call) decode(into any) error {
	data, err := c.body(maxJSON)
	if data = bytes.TrimSpace(textfile.Decode(data)); err != nil || len(data) == 0 {
		return err
	}
	err = json.Unmarshal(data, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return badRequest("%s cannot be a JSON %s", strings.TrimSuffix("the body's "+wrong.Field, "'s "), wrong.Value)
	}
	if err != nil {
		return badRequest("the body is no JSON: %w", err)
	}
	return nil
}
