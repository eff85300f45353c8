package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/internal/sandbox/market"
)

const lateness = 3 * time.Second

// A lane has one fault at a time. Those of different lanes overlap.
type lane int

const (
	processes lane = iota
	requests
	serviceCalls
	cloudCalls
	lanes
)

// A fault's inflict returns once it has struck.
type fault struct {
	name    string
	lane    lane
	weight  int
	inflict func(context.Context, *rand.Rand) error
}

// mildFaults are those that the leader outlives.
func (w *world) mildFaults() []fault {
	answer := func(code int32, reason metav1.StatusReason, retryAfter int32) *metav1.Status {
		return &metav1.Status{Code: code, Reason: reason, Message: "injected by the soak", Details: &metav1.StatusDetails{RetryAfterSeconds: retryAfter}}
	}
	internal := answer(http.StatusInternalServerError, metav1.StatusReasonInternalError, 0)
	anyRequest := func(r cut.Request) bool { return !r.IsReport() }
	mishaps := []mishap{
		{"409 to a write", cut.Request.IsWrite, cut.Mishap{Answer: answer(http.StatusConflict, metav1.StatusReasonConflict, 0)}},
		{"429 to a request", anyRequest, cut.Mishap{Answer: answer(http.StatusTooManyRequests, metav1.StatusReasonTooManyRequests, 1)}},
		{"500 to a request", anyRequest, cut.Mishap{Answer: internal}},
		{"500 after a write has acted", cut.Request.IsWrite, cut.Mishap{Answer: internal, Acts: true}},
		{"lost request", anyRequest, cut.Mishap{}},
		{"lost reply after a write has acted", cut.Request.IsWrite, cut.Mishap{Acts: true}},
		{"write that arrives 3 s late", cut.Request.IsWrite, cut.Mishap{Acts: true, Late: lateness}},
	}
	var faults []fault
	for _, m := range mishaps {
		faults = append(faults, fault{m.name, requests, 7, w.disturb(m)})
	}
	return append(faults, []fault{
		{"hail of all such mishaps", requests, 20, w.hail(mishaps)},
		{"dropped connections", requests, 8, func(_ context.Context, dice *rand.Rand) error { pick(dice, w.sites).way.Drop(); return nil }},
		{"lost reply from a service's server", serviceCalls, 4, w.disturbServices(market.Fault{Hangup: true, Acts: true})},
		{"500 from a service's server", serviceCalls, 3, w.disturbServices(market.Fault{Status: http.StatusInternalServerError, Body: "{}"})},
		{"500 from the cloud after it has acted", cloudCalls, 3, w.disturbCloud(autoscaling.Fault{Status: http.StatusInternalServerError, Code: "InternalFailure", Acts: true})},
		{"throttling by the cloud", cloudCalls, 2, w.disturbCloud(autoscaling.Fault{Code: "Throttling"})},
		{"restart of an edge's API server", processes, 2, func(ctx context.Context, dice *rand.Rand) error { return pick(dice, w.sites[1:]).RestartAPIServer(ctx) }},
	}...)
}

// harshFaults may end the leader.
func (w *world) harshFaults() []fault {
	depose := func(signal syscall.Signal) func(context.Context, *rand.Rand) error {
		return func(ctx context.Context, dice *rand.Rand) error { return w.replicas.depose(ctx, dice, signal) }
	}
	return []fault{
		{"SIGKILL to the leader", processes, 3, depose(syscall.SIGKILL)},
		{"SIGSTOP to the leader, past its Lease", processes, 3, depose(syscall.SIGSTOP)},
		{"SIGTERM to the leader", processes, 2, depose(syscall.SIGTERM)},
		{"restart of the hub's API server", processes, 2, func(ctx context.Context, _ *rand.Rand) error { return w.hub.RestartAPIServer(ctx) }},
	}
}

// deal gives about n faults by their weights, no fewer, and each kind at least once.
func deal(dice *rand.Rand, kinds []fault, n int) (hand []fault) {
	sum := 0
	for _, kind := range kinds {
		sum += kind.weight
	}
	for _, kind := range kinds {
		for range max(1, (n*kind.weight+sum-1)/sum) {
			hand = append(hand, kind)
		}
	}
	dice.Shuffle(len(hand), func(i, j int) { hand[i], hand[j] = hand[j], hand[i] })
	return hand
}

func (w *world) inflict(ctx context.Context, dice *rand.Rand, hand []fault) error {
	group, ctx := errgroup.WithContext(ctx)
	var busy [lanes]sync.Mutex
	for _, f := range hand {
		pause(ctx, dice, 600*time.Millisecond)
		own := rand.New(rand.NewPCG(dice.Uint64(), 0))
		if busy[f.lane].Lock(); ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			defer busy[f.lane].Unlock()
			w.diary.Println("fault:", f.name)
			if err := f.inflict(ctx, own); err != nil {
				return fmt.Errorf("%s: %w", f.name, err)
			}
			w.faults.add(f.name)
			return nil
		})
	}
	err := group.Wait()
	if len(hand) > 0 {
		// The last late write is still on its way.
		<-time.After(lateness)
	}
	return err
}

func pick[T any](dice *rand.Rand, among []T) T { return among[dice.IntN(len(among))] }
