package onap

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/davit-io/davit/internal/content/archive"
	"github.com/davit-io/davit/internal/server"
	"github.com/davit-io/davit/internal/textfile"
)

// The most bytes that a request may have, and how long it may take to arrive.
const (
	maxJSON    = 1 << 20
	maxForm    = 512 << 10
	maxUpload  = archive.MaxArchiveSize
	maxArrival = 5 * time.Minute
)

// Clients match on these two texts.
var (
	errNoDocument = failf("Error finding master table: mongo: no documents in result")
	errNoKey      = failf("Key doesn't exist")
)

func badRequest(format string, args ...any) error {
	return server.Refuse(http.StatusBadRequest, format, args...)
}

// failf words a 500. Unlike other errors, k8splugin's begin with a capital.
func failf(format string, args ...any) error { return fmt.Errorf(format, args...) }

// as404 is for the few routes on which an absent object is no 500.
func as404(err error) error {
	if errors.Is(err, errNoDocument) {
		return server.WithStatus(http.StatusNotFound, err)
	}
	return err
}

// remote words a target cluster's answer, whose status says nothing of the caller's rights.
func remote(doing string, err error) error {
	if err == nil {
		return nil
	}
	return server.WithStatus(http.StatusInternalServerError, fmt.Errorf("%s: %w", doing, err))
}

func writeError(w http.ResponseWriter, err error) {
	code := server.StatusOf(err)
	switch {
	case code != 0:
	case apierrors.IsUnauthorized(err):
		code = http.StatusUnauthorized
		w.Header().Set("WWW-Authenticate", "Bearer")
	case apierrors.IsForbidden(err):
		code = http.StatusForbidden
	default:
		code = http.StatusInternalServerError
	}
	http.Error(w, strings.Join(strings.Fields(err.Error()), " "), code)
}

// none is the body of a request or an answer that has none.
type none struct{}

func writeAnswer(w http.ResponseWriter, code int, answer any) {
	if _, empty := answer.(none); empty {
		w.WriteHeader(code)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(answer) // the caller has gone
}

// readBody refuses a body that says it is too large before it reads any of it.
func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	tooLarge := server.Refuse(http.StatusRequestEntityTooLarge, "The body is larger than the limit of %s", resource.NewQuantity(limit, resource.BinarySI).String()+"B")
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	// The deadline is lifted again, or it would end the request's context during a long answer.
	deadline := http.NewResponseController(w).SetReadDeadline
	_ = deadline(time.Now().Add(maxArrival))
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge
	}
	if err != nil {
		return nil, badRequest("Reading the body: %w", err)
	}
	return body, deadline(time.Time{})
}

// The answers to an empty body differ by route.
var (
	errEmptyBody = badRequest("Empty body")
	errBodyEmpty = badRequest("Body empty")
	errEOF       = server.Refuse(http.StatusUnprocessableEntity, "EOF")
)

// A request is a body of JSON.
type request interface{ ifEmpty() error }

func decode(body []byte, into request) error {
	decoder := json.NewDecoder(bytes.NewReader(textfile.Decode(body)))
	decoder.UseNumber()
	switch err := decoder.Decode(into); {
	case errors.Is(err, io.EOF):
		return into.ifEmpty()
	case err != nil:
		return server.WithStatus(http.StatusUnprocessableEntity, err)
	default:
		return nil
	}
}

// An upload is a body that is a tar.gz, whatever its Content-Type says.
type upload struct{ *archive.Packed }

// read fills in what a route takes.
func read(w http.ResponseWriter, r *http.Request, into any) error {
	limit := int64(maxJSON)
	switch into.(type) {
	case *upload:
		limit = maxUpload
	case *connectionForm:
		limit = maxForm
	}
	body, err := readBody(w, r, limit)
	if err != nil {
		return err
	}
	switch into := into.(type) {
	case *upload:
		return into.read(body)
	case *connectionForm:
		return into.read(r.Header.Get("Content-Type"), body)
	case request:
		return decode(body, into)
	default:
		return nil
	}
}

func (u *upload) read(body []byte) (err error) {
	if len(body) == 0 {
		return errEmptyBody
	}
	if u.Packed, err = archive.Unpack(bytes.NewReader(body)); err != nil {
		return failf("Error in file format: %w", err)
	}
	if u.Empty() {
		return failf("Error in file format: Empty archive")
	}
	return nil
}

// agree lets the path fill a field that the body leaves empty, and refuses one that differs.
func agree(field string, given *string, path string) error {
	if *given = cmp.Or(*given, path); *given != path {
		return badRequest("%s %.100q differs from the path's %.100q", field, *given, path)
	}
	return nil
}

// A field is a name in a request, and its value.
type field struct{ name, value string }

// require names the first field that is empty.
func require(code int, fields ...field) error {
	for _, f := range fields {
		if f.value == "" {
			return server.Refuse(code, "Missing %s in the request", f.name)
		}
	}
	return nil
}
