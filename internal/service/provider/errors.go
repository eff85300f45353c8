package provider

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

var (
	// ErrGone means that the server itself has said that it has no such thing.
	ErrGone = errors.New("the server does not have it")
	// ErrUnsupported means that the server cannot be asked this.
	ErrUnsupported = errors.New("the server does not support it")
)

// An Error is a request that has failed. Its text may quote the server, which may quote the request.
type Error struct {
	// Status is zero if there was no answer.
	Status  int
	Message string
	// Doubtful means that the server may have acted.
	Doubtful bool
	// Orphan means that what a create may have made must be deleted.
	Orphan bool
	// Busy means that the server only asks for patience. Until is for how long, if it says.
	Busy  bool
	Until time.Time
	// Denied means that the credentials got no further than the door.
	Denied bool
	Consequences
}

func (e *Error) Error() string { return e.Message }

// ErrorOf returns the zero Error for a failure that came before any request.
func ErrorOf(err error) Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return *e
	}
	return Error{}
}

// Answered words an answer that is a failure. details are the server's own words, of which any may be empty.
func Answered(server string, status int, details ...string) *Error {
	message := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", server, status, http.StatusText(status)))
	for _, detail := range details {
		if detail != "" {
			message += ": " + detail
		}
	}
	return &Error{Status: status, Message: message, Doubtful: status/100 != 4, Denied: status == http.StatusUnauthorized}
}
