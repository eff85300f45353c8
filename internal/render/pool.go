package render

import (
	"context"
	"errors"
	"time"
)

// PoolOptions sets a Pool's limits. A zero field takes its default.
type PoolOptions struct {
	// Size is how many renders may run at once.
	Size int
	// Timeout bounds one render. The default is 30 seconds.
	Timeout time.Duration
	// MemoryLimit bounds a worker's memory, in bytes. The default is 1 GiB.
	MemoryLimit int64
}

// A Pool renders charts in worker processes.
type Pool struct{}

// NewPool returns a pool that starts workers as they are needed.
func NewPool(PoolOptions) *Pool { return &Pool{} }

// Render renders one request.
func (*Pool) Render(context.Context, Request, Lookup) (*Result, error) {
	return nil, errors.ErrUnsupported
}

// Warm starts a worker in the background.
func (*Pool) Warm() {}

// Close ends the workers.
func (*Pool) Close() {}

// ServeIfWorker serves renders and never returns if this process is a worker.
func ServeIfWorker() {}
