package market

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
)

const jsonType = "application/json"

// A request is a Call on its way through a server.
type request struct {
	Call
	raw      *http.Request
	queryErr error
	handle   func(*request) *reply
	// ids are all those in the path, and binding says which kind of resource the path leads to.
	ids     []string
	binding bool
	// account is the caller's subaccount in Service Manager.
	account string
}

func hasType(header http.Header, want string) bool {
	got, _, err := mime.ParseMediaType(header.Get("Content-Type"))
	return err == nil && got == want
}

// fields is nil unless the body is a JSON object.
func (r *request) fields() (fields map[string]json.RawMessage) {
	if json.Unmarshal(r.Body, &fields) != nil {
		return nil
	}
	return fields
}

// decode returns nil if the body fits into.
func (r *request) decode(into any) *reply {
	fields := r.fields()
	switch parameters := fields["parameters"]; {
	case !hasType(r.Header, jsonType):
		return violation("Content-Type is not %s", jsonType)
	case fields == nil:
		return violation("the body is not a JSON object")
	case parameters != nil && parameters[0] != '{':
		return violation("parameters is not a JSON object")
	}
	if err := json.Unmarshal(r.Body, into); err != nil {
		return violation("the body is malformed: %v", err)
	}
	return nil
}

// decodeStrictly also refuses unknown fields, which a broker may not.
func (r *request) decodeStrictly(into any) *reply {
	if refused := r.decode(into); refused != nil {
		return refused
	}
	if err := decodeKnown(bytes.NewReader(r.Body), into); err != nil {
		return violation("the body is malformed: %v", err)
	}
	return nil
}

// decodeKnown refuses the fields that into lacks.
func decodeKnown(from io.Reader, into any) error {
	decoder := json.NewDecoder(from)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("there is more after the JSON object")
	}
	return nil
}

// fingerprint is equal for bodies that differ only in spacing and the order of keys.
func (r *request) fingerprint() string {
	decoder := json.NewDecoder(bytes.NewReader(r.Body))
	decoder.UseNumber()
	var value any
	_ = decoder.Decode(&value) // an empty body is null, and decode has refused a malformed one
	canonical, _ := json.Marshal(value)
	return digest(string(canonical))
}
