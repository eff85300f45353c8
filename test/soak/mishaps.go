package soak

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/internal/sandbox/market"
)

// A burst lets some calls pass, and then strikes one to three in a row.
type burst struct {
	// left counts down to the end of the burst.
	left    atomic.Int64
	strikes int64
}

func newBurst(dice *rand.Rand, passes int) *burst {
	b := &burst{strikes: 1 + max(0, dice.Int64N(5)-2)}
	b.left.Store(b.strikes + dice.Int64N(int64(passes)+1))
	return b
}

func (b *burst) hits() bool {
	left := b.left.Add(-1)
	return left >= 0 && left < b.strikes
}

func (b *burst) await(ctx context.Context) error {
	return await(ctx, "the operator to send more", func() error {
		if b.left.Load() > 0 {
			return errors.New("it has stopped")
		}
		return nil
	})
}

// A mishap is what may befall some of the operators' requests to an API server.
type mishap struct {
	name  string
	match func(cut.Request) bool
	cut.Mishap
}

// intercept has the operators' requests, to any cluster, meet what choose returns.
func (w *world) intercept(choose func(cut.Request) *mishap) {
	for _, s := range w.sites {
		// Nobody reads its record of requests.
		s.way.Reset()
		s.way.Disturb(func(r cut.Request) *cut.Mishap {
			m := choose(r)
			if m == nil {
				return nil
			}
			w.struck.Add(1)
			w.diary.Printf("  %s on %s: %s", r, s.name, m.name)
			return &m.Mishap
		})
	}
}

func (w *world) disturb(m mishap) func(context.Context, *rand.Rand) error {
	return func(ctx context.Context, dice *rand.Rand) error {
		b := newBurst(dice, 8)
		w.intercept(func(r cut.Request) *mishap {
			if !m.match(r) || !b.hits() {
				return nil
			}
			return &m
		})
		return b.await(ctx)
	}
}

// hail strikes many requests, and so also the rare ones, and those that make up for an earlier mishap. It spares the Lease.
func (w *world) hail(mishaps []mishap) func(context.Context, *rand.Rand) error {
	const length, oneIn = 120, 4
	return func(ctx context.Context, dice *rand.Rand) error {
		var turn sync.Mutex
		b := &burst{strikes: length}
		b.left.Store(length)
		w.intercept(func(r cut.Request) *mishap {
			turn.Lock()
			defer turn.Unlock()
			m := pick(dice, mishaps)
			if r.Resource == "leases" || !b.hits() || !m.match(r) || dice.IntN(oneIn) > 0 {
				return nil
			}
			return &m
		})
		return b.await(ctx)
	}
}

func (w *world) disturbServices(answer market.Fault) func(context.Context, *rand.Rand) error {
	return func(ctx context.Context, dice *rand.Rand) error {
		b := newBurst(dice, 0)
		for _, m := range w.markets {
			m.disturb(func(call market.Call) *market.Fault {
				if !call.Action.Writes() || !b.hits() {
					return nil
				}
				w.diary.Println("  it strikes", call.Action, "on", m.name)
				return &answer
			})
		}
		return b.await(ctx)
	}
}

func (w *world) disturbCloud(answer autoscaling.Fault) func(context.Context, *rand.Rand) error {
	return func(ctx context.Context, dice *rand.Rand) error {
		b := newBurst(dice, 1)
		w.machines.Cloud.Intercept(func(call autoscaling.Call) *autoscaling.Fault {
			if !call.IsWrite() || !b.hits() {
				return nil
			}
			w.diary.Println("  it strikes", call.Action, call.IDs)
			return &answer
		})
		return b.await(ctx)
	}
}
