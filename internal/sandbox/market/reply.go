package market

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
)

type object = map[string]any

// A reply is the server's own answer.
type reply struct {
	status int
	header http.Header
	body   any
	// violation says how the request broke the protocol, if it did.
	violation string
}

func jsonHeader() http.Header { return http.Header{"Content-Type": {jsonType}} }

func respond(status int, body any) *reply {
	return &reply{status: status, header: jsonHeader(), body: body}
}

// refusal is an error that a correct client can meet. Both protocols give it the same shape.
func refusal(status int, code, format string, args ...any) *reply {
	return respond(status, object{"error": code, "description": fmt.Sprintf(format, args...)})
}

// violation is an error that only a faulty client meets.
func violation(format string, args ...any) *reply {
	r := declined(format, args...)
	r.violation = fmt.Sprintf(format, args...)
	return r
}

// declined is a refusal of a request that is well formed.
func declined(format string, args ...any) *reply {
	return refusal(http.StatusBadRequest, "BadRequest", format, args...)
}

func notFound(what, id string) *reply {
	return refusal(http.StatusNotFound, "NotFound", "there is no %s %s", what, id)
}

func (r *reply) withStatus(status int) *reply {
	r.status = status
	return r
}

func (r *reply) withHeader(name, value string) *reply {
	r.header.Set(name, value)
	return r
}

func (r *reply) render() (status int, header http.Header, body []byte) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // credentials go out as they were set
	if err := encoder.Encode(r.body); err != nil {
		return refusal(http.StatusInternalServerError, "InternalError", "the simulation was given JSON that is not valid: %v", err).render()
	}
	return r.status, r.header, out.Bytes()
}

func (r *reply) write(w http.ResponseWriter) {
	status, header, body := r.render()
	send(w, status, header, body)
}

func send(w http.ResponseWriter, status int, header http.Header, body []byte) {
	maps.Copy(w.Header(), header)
	w.WriteHeader(status)
	_, _ = w.Write(body) // it fails only if the client has gone
}
