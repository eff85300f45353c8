// Package cloud is all that a rotation needs of a provider of machines.
package cloud

import (
	"context"
	"errors"
	"time"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
)

// A Cloud has groups of instances. Each of its errors is an [*Error], or [ErrNoGroup].
type Cloud interface {
	// Group reads a group afresh, with its templates' versions resolved.
	Group(ctx context.Context, name string) (*Group, error)
	// Details reads what a group does not say of its instances, by their ids. It leaves out one that is too new or too long gone.
	Details(ctx context.Context, ids []string) (map[string]Details, error)
	// Tag sets the state of instances.
	Tag(ctx context.Context, ids []string, state v1alpha1.InstanceState) error
	// Standby takes instances that are in service out of it, so that the group launches others.
	Standby(ctx context.Context, group string, ids []string) error
	// Terminate ends instances, and leaves the desired capacity as it is. One that is gone is no error.
	Terminate(ctx context.Context, group string, ids []string) error
	// LaunchFailure says why the group's latest launch failed. It is empty if that did not.
	LaunchFailure(ctx context.Context, group string) (string, error)
}

// ErrNoGroup means that there is no group of a name.
var ErrNoGroup = errors.New("there is no such Auto Scaling group")

// An Error is a call that failed.
type Error struct {
	Err error
	// Lasting means that the same call would fail again.
	Lasting bool
	// Throttled means that the account makes too many calls.
	Throttled bool
	// Anonymous means that there were no settings or credentials to make the call with, which may or may not last.
	Anonymous bool
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// IsLasting reports whether err is a refusal that no retry mends.
func IsLasting(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Lasting
}

// Details are further facts about an instance.
type Details struct {
	Launched time.Time
	State    v1alpha1.InstanceState
}
