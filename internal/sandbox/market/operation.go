package market

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// The states of an operation, as both protocols spell them. Only Service Manager has pending.
const (
	pending    = "pending"
	inProgress = "in progress"
	succeeded  = "succeeded"
	failed     = "failed"
)

// An operation is one change to a record.
type operation struct {
	id      string
	action  Action
	target  *record
	async   bool
	state   string
	failure string
	// change is what an update does when it succeeds.
	change         func()
	began, updated time.Time
	forgotten      bool

	// fingerprint lets a broker know a request that is sent again.
	fingerprint string
	// newPlan is set for a plan change until a poll has reported its end.
	newPlan string
}

type plannedFailure struct {
	quota
	description string
}

func (o *operation) runs() bool { return o != nil && (o.state == pending || o.state == inProgress) }

// last is nil for a record that was seeded without an operation.
func (r *record) last() *operation {
	if len(r.operations) == 0 {
		return nil
	}
	return r.operations[len(r.operations)-1]
}

func (r *record) busy() bool { return r.last().runs() }

func (r *record) operation(id string) *operation {
	if i := slices.IndexFunc(r.operations, func(op *operation) bool { return op.id == id }); i >= 0 {
		return r.operations[i]
	}
	return nil
}

// begin also ends an operation that is not asynchronous.
func (s *store) begin(rec *record, op *operation) *operation {
	now := time.Now()
	op.target, op.state, op.began, op.updated = rec, cmp.Or(op.state, inProgress), now, now
	rec.operations = append(rec.operations, op)
	switch {
	case !op.runs():
	case op.async:
		s.running = append(s.running, op)
	default:
		s.succeed(op)
	}
	return op
}

func (s *store) succeed(op *operation) {
	op.state = succeeded
	switch {
	case op.action.creates():
		op.target.Ready = true
	case op.action.deletes():
		s.drop(op.target)
	case op.change != nil:
		op.change()
	}
}

// settle ends the operations that are due. All take the same time, so they end in the order in which they began.
func (s *store) settle(now time.Time) {
	for len(s.running) > 0 && now.Sub(s.running[0].began) >= s.delay {
		op := s.running[0]
		s.running, op.updated = s.running[1:], now
		if planned := s.failures[op.action]; planned != nil && planned.take() {
			op.state, op.failure = failed, planned.description
		} else {
			s.succeed(op)
		}
		op.change = nil
	}
}

func (s *store) describe(op *operation) string {
	if op.runs() {
		return cmp.Or(s.progress, fmt.Sprintf("the %s is in progress", op.action))
	}
	return op.failure
}

// SetDelay makes answers 202 and operations take that long, or with zero makes them synchronous.
// It holds for running operations too: an hour keeps one running, and a millisecond then frees it.
func (s *Server) SetDelay(delay time.Duration) { s.locked(func() { s.delay = delay }) }

// FailOperations fails the next n asynchronous operations of an action to end, or all if n is negative.
// A failed create leaves remains that are not ready.
func (s *Server) FailOperations(action Action, n int, description string) {
	s.locked(func() { s.failures[action] = &plannedFailure{quota(n), description} })
}

// SetProgress is the description of running operations.
func (s *Server) SetProgress(description string) { s.locked(func() { s.progress = description }) }

// ForgetOperations answers 404 to polls of the operations that have begun. They still end.
func (s *Server) ForgetOperations() {
	s.locked(func() {
		for _, rec := range s.byID {
			for _, op := range rec.operations {
				op.forgotten = true
			}
		}
	})
}
