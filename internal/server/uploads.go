package server

import (
	"fmt"
	"net/http"
	"sync"
	"time"
)

const (
	// MaxUploads counts archives and not their bytes, since a small one may expand as far as a large one.
	MaxUploads = 4
	// uploadWait is long, as the APIs' clients do not repeat a request that is refused.
	uploadWait = time.Minute
)

var errCrowded = fmt.Errorf("the limit of %d uploads at once is reached: try again", MaxUploads)

// Uploads bounds the memory that an API's archives take.
type Uploads struct{ turns chan struct{} }

// NewUploads has every turn free.
func NewUploads() Uploads { return Uploads{make(chan struct{}, MaxUploads)} }

// Await comes before a body is read. done ends the turn, and may be called more than once.
// After an error, Retry-After is set and the caller answers 503.
func (u Uploads) Await(w http.ResponseWriter, r *http.Request) (done func(), err error) {
	select {
	case u.turns <- struct{}{}:
		return sync.OnceFunc(func() { <-u.turns }), nil
	case <-time.After(uploadWait):
	case <-r.Context().Done():
	}
	w.Header().Set("Retry-After", "10")
	return nil, errCrowded
}
