package lifecycle

import (
	"cmp"
	"context"
	"sync"
	"time"

	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/davit-io/davit/internal/service/access"
	"github.com/davit-io/davit/internal/service/provider"
)

// Timing is how often things are tried. A zero field has its default.
type Timing struct {
	// Poll is the longest time between two polls, unless the server asks for more.
	Poll time.Duration
	// The wait after failure n is RetryBase times 2^n, and at most RetryMax.
	RetryBase, RetryMax time.Duration
	// Check is the time between two looks at whether a settled resource still exists.
	Check time.Duration
	// PollLimit ends a broker's operation as failed, unless its plan has a limit of its own.
	PollLimit time.Duration
}

// DefaultTiming has the times of SAP's operator.
var DefaultTiming = Timing{Poll: 10 * time.Second, RetryBase: 10 * time.Second, RetryMax: 3 * time.Hour, Check: 10 * time.Hour, PollLimit: 7 * 24 * time.Hour}

func (t Timing) withDefaults() Timing {
	d := DefaultTiming
	return Timing{cmp.Or(t.Poll, d.Poll), cmp.Or(t.RetryBase, d.RetryBase), cmp.Or(t.RetryMax, d.RetryMax), cmp.Or(t.Check, d.Check), cmp.Or(t.PollLimit, d.PollLimit)}
}

// Backoff is the wait after so many failures.
func (t Timing) Backoff(failures int) time.Duration {
	wait := t.RetryBase
	for ; failures > 0 && wait < t.RetryMax; failures-- {
		wait *= 2
	}
	return min(wait, t.RetryMax)
}

// pollAfter is short while an operation is young, as many take only seconds.
func (t Timing) pollAfter(age time.Duration) time.Duration { return min(max(age, time.Second), t.Poll) }

// An Engine is what the controllers of services share.
type Engine struct {
	// Hub reads from the server, and Cache has the objects of both kinds.
	Hub   client.Client
	Cache cache.Cache
	// Secrets has the names and versions of all Secrets.
	Secrets cache.Cache
	Access  *access.Finder
	Key     Key
	Events  events.EventRecorder
	Timing
}

var registerMetrics = sync.OnceFunc(func() { metrics.Registry.MustRegister(provider.Requests) })

// NewEngine reads or makes what the operator keeps on the hub.
func NewEngine(ctx context.Context, mgr ctrl.Manager, hub client.Client, secrets cache.Cache, settings access.Settings, timing Timing) (*Engine, error) {
	registerMetrics()
	settings, err := settings.Establish(ctx, hub)
	if err != nil {
		return nil, err
	}
	key, err := loadKey(ctx, hub)
	return &Engine{
		Hub: hub, Cache: mgr.GetCache(), Secrets: secrets, Access: access.NewFinder(hub, settings), Key: key, Events: mgr.GetEventRecorder("davit"), Timing: timing.withDefaults(),
	}, err
}
