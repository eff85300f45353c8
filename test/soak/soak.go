// Package soak has users of every kind work on three clusters, while faults befall two operator replicas, the API servers and the
// network between them. An [observer] judges what happens. docs/reliability.md says what is checked.
//
// A seed fixes each user's choices and the order of the faults. It cannot fix how they interleave.
package soak

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
)

// Options say how hard a soak is.
type Options struct {
	Seed uint64
	// Faults is the least number of them. Each kind comes at least once.
	Faults int
	// AwaitCollector also waits for unused content and logs to go, which takes over a minute.
	AwaitCollector bool
	// BreakJournal erases finished hooks from the journals of running operations, which the soak must notice.
	BreakJournal bool
}

// Run returns the first violation, or a report. It fails the test only if it cannot set the stage.
func Run(t *testing.T, options Options) (report string, violation error) {
	t.Helper()
	ctx, violate := context.WithCancelCause(t.Context())
	defer violate(nil)
	w := newWorld(ctx, t, violate)
	r := &run{world: w, users: w.users(options.Seed), dice: rand.New(rand.NewPCG(options.Seed, 0))}
	if options.BreakJournal {
		go w.breakJournals(ctx)
	}
	if err := r.rounds(ctx, options); err != nil {
		violate(err)
		return "", fmt.Errorf("seed %d, after %d faults: %w", options.Seed, w.faults.total(), context.Cause(ctx))
	}
	fmt.Fprintf(&r.report, "seed %d, no violation\nfaults: %s\nrequests that they struck: %d\nchanges: %s\nhooks and Jobs started: %d",
		options.Seed, &w.faults, w.struck.Load(), &w.changes, w.ledger.Starts())
	return r.report.String(), context.Cause(ctx)
}

type run struct {
	*world
	users  []user
	dice   *rand.Rand
	report strings.Builder
}

// rounds begins with one that has no faults, after which the operator is as it should be after any other.
// The second spares the leader, since a process that is killed now and then can hide a leak.
func (r *run) rounds(ctx context.Context, options Options) error {
	if err := r.round(ctx, nil); err != nil {
		return fmt.Errorf("before any fault: %w", err)
	}
	rest, err := r.replicas.footprint(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintln(&r.report, "the leader before any fault:", rest)
	mild := deal(r.dice, r.mildFaults(), options.Faults*2/5)
	for i, hand := range [][]fault{mild, deal(r.dice, append(r.mildFaults(), r.harshFaults()...), options.Faults-len(mild))} {
		if err := r.round(ctx, hand); err != nil {
			return err
		}
		var now footprint
		err := await(ctx, "the leader to be as small as before", func() (err error) {
			if now, err = r.replicas.footprint(ctx); err == nil && now.exceeds(rest) {
				err = fmt.Errorf("it has %s, and had %s", now, rest)
			}
			return err
		})
		if err != nil {
			return err
		}
		if i == 0 && now.faults != r.faults.total() {
			return errors.New("the leader has not outlived the mild faults")
		}
		fmt.Fprintf(&r.report, "the leader after %d faults: %s\n", r.faults.total(), now)
	}
	if options.AwaitCollector {
		return await(ctx, "unused content to go", func() error { return r.orphans(true) })
	}
	return nil
}

// round has the users work until the last fault is over, and then remove all that they have made.
func (r *run) round(ctx context.Context, hand []fault) error {
	group, working := errgroup.WithContext(ctx)
	storm, calm := context.WithCancel(working)
	defer calm()
	for _, u := range r.users {
		group.Go(func() error {
			for first := true; first || storm.Err() == nil; first = false {
				if err := u.live(working, func() bool { return storm.Err() == nil }); err != nil {
					return err
				}
			}
			return nil
		})
	}
	group.Go(func() error {
		defer calm()
		return r.inflict(working, r.dice, hand)
	})
	if err := group.Wait(); err != nil {
		return err
	}
	return await(ctx, "all that the users have made to be gone", func() error { return r.orphans(false) })
}
