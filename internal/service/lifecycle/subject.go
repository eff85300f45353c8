package lifecycle

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/provider"
)

// A Subject is the object of one [Pass], with what its kind adds to the lifecycle. Its methods may end the pass with a [Rest].
type Subject interface {
	// TakeOver is called once for an object that another operator has worked on. It says in the journal what is in force.
	TakeOver()
	// Begin opens each pass.
	Begin(context.Context) error
	// Instance is the ServiceInstance whose server has the resource. It is nil if there is none.
	Instance() *services.ServiceInstance
	// Name is the remote name that the spec wants.
	Name() string
	// Digest covers the fields that a create or an update is made from.
	Digest() string
	// Delivered is what the object has handed out, which no message may quote.
	Delivered(context.Context) []json.RawMessage

	// MayCreate is asked before anything is created or adopted.
	MayCreate(context.Context) error
	// Draft works out a create or an update. It is called once the object has its finalizer.
	Draft(context.Context, services.OperationType) (Draft, error)
	// Made takes in a resource that has been created or adopted.
	Made(context.Context, *provider.Resource) error
	// Tend keeps a resource that is made as the spec wants it.
	Tend(context.Context) error
	// Usable reports whether a resource that is made and not missing counts as ready.
	Usable() bool

	// MayDelete is asked before the resource of a deleted object is.
	MayDelete(context.Context) error
	// Release comes before the finalizer goes. kept means that the resource stays.
	Release(ctx context.Context, kept bool) error
}

// A Rest ends a pass before the object is settled, and is what its condition Succeeded then says.
type Rest struct { //nolint:errname // most are no failure
	// Reason is empty to leave the conditions as they are.
	Reason, Message string
	// Stalled means that only other inputs can help.
	Stalled bool
	// Until is when to look again, if no watch will tell.
	Until time.Time
	// Generation is the one that it is about. Default: the present one.
	Generation int64
}

func (r *Rest) Error() string { return r.Message }

// Blocked is the Rest of an object that waits for another.
func Blocked(message string) error { return &Rest{Reason: services.ReasonBlocked, Message: message} }

// ErrAgain says that the journal has changed so that the pass must begin anew.
var ErrAgain = errors.New("the pass begins anew")

// Final marks a failure that trying again would only repeat.
func Final(err error) error {
	if err == nil {
		return nil
	}
	return finalError{err}
}

type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

func isFinal(err error) bool {
	_, final := errors.AsType[finalError](err)
	return final
}
