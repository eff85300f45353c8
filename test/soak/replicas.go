package soak

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/test/e2e/harness"
)

const (
	// restartDelay is for a replica that cannot start while the hub is down.
	restartDelay = 500 * time.Millisecond
	// scrapeTimeout ends the wait for one that is frozen.
	scrapeTimeout = 2 * time.Second
)

var (
	listening = regexp.MustCompile(`serving.*(127\.0\.0\.1:\d+)`)
	// crashed also matches a panic that a controller has recovered from, and the race detector.
	crashed = regexp.MustCompile(`^panic: |^fatal error: |Observed a panic|WARNING: DATA RACE`)
)

// replicas keeps two operators running, as a Deployment would.
type replicas struct {
	slots [2]atomic.Pointer[replica]
	// faults counts those so far.
	faults func() int
}

// A replica is one process that has begun to listen.
type replica struct {
	process *os.Process
	address string
	// born is the number of faults before its start.
	born  int
	ended chan struct{}
}

func startReplicas(ctx context.Context, t *testing.T, w *world, violate func(error)) *replicas {
	t.Helper()
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	must(t, w.hub.way.WriteKubeconfig(kubeconfig))
	davit, r := harness.Binary(t), &replicas{faults: w.faults.total}
	var keepers sync.WaitGroup
	t.Cleanup(keepers.Wait)
	for i := range r.slots {
		log := artifact(t, fmt.Sprintf("replica-%d.log", i+1))
		keepers.Go(func() {
			for ctx.Err() == nil {
				cmd := exec.CommandContext(ctx, davit, "serve", "--kubeconfig", kubeconfig, "--listen", "127.0.0.1:0", "--enable", "nodes,services,tosca",
					"--service-poll-interval", "300ms", "--service-retry-base", "250ms", "--service-retry-max", "4s")
				// Without GOGC, the operator's ballast would be most of its heap.
				cmd.Env = append(autoscaling.Env(w.machines.Cloud.URL), "GOGC=100")
				if err := r.run(cmd, &r.slots[i], log); err != nil && ctx.Err() == nil {
					violate(err)
				}
				<-time.After(restartDelay)
			}
		})
	}
	must(t, r.awaitBoth(ctx))
	return r
}

// run fails if the process crashes. It may well be killed, or end because it has lost the hub or the Lease.
func (r *replicas) run(cmd *exec.Cmd, slot *atomic.Pointer[replica], log io.Writer) (crash error) {
	output, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	ended := make(chan struct{})
	defer close(ended)
	defer slot.Store(nil)
	lines := bufio.NewScanner(io.TeeReader(output, log))
	for lines.Buffer(nil, 1<<20); lines.Scan(); {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil && slot.Load() == nil {
			slot.Store(&replica{process: cmd.Process, address: match[1], born: r.faults(), ended: ended})
		}
		if crashed.MatchString(lines.Text()) && crash == nil {
			crash = fmt.Errorf("an operator has logged %q", lines.Text())
			// What follows says where.
			time.AfterFunc(restartDelay, func() { _ = cmd.Process.Kill() })
		}
	}
	fmt.Fprintln(log, "the process has ended:", cmd.Wait())
	return errors.Join(crash, lines.Err())
}

func (p *replica) get(ctx context.Context, path string) (string, error) {
	if p == nil {
		return "", errors.New("a replica is starting")
	}
	ctx, cancel := context.WithTimeout(ctx, scrapeTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+p.address+path, http.NoBody)
	if err != nil {
		return "", err
	}
	// A connection that stays open would count among its goroutines.
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	return string(body), errors.Join(err, expect("the status of "+path, response.StatusCode, http.StatusOK))
}

type metrics map[string]*dto.MetricFamily

func (m metrics) gauge(name string) (sum float64) {
	for _, metric := range m[name].GetMetric() {
		sum += metric.GetGauge().GetValue()
	}
	return sum
}

// leader waits for one other than except.
func (r *replicas) leader(ctx context.Context, except *replica) (leader *replica, scraped metrics, err error) {
	err = await(ctx, "a leader", func() error {
		for i := range r.slots {
			if leader = r.slots[i].Load(); leader == except {
				continue
			}
			text, _ := leader.get(ctx, "/metrics") // one that does not answer does not lead
			parser := expfmt.NewTextParser(model.UTF8Validation)
			if scraped, _ = parser.TextToMetricFamilies(strings.NewReader(text)); scraped.gauge("leader_election_master_status") > 0 {
				return nil
			}
		}
		return errors.New("no replica says that it leads")
	})
	return leader, scraped, err
}

func (r *replicas) awaitBoth(ctx context.Context) error {
	return await(ctx, "two replicas", func() error {
		_, first := r.slots[0].Load().get(ctx, "/readyz")
		_, second := r.slots[1].Load().get(ctx, "/readyz")
		return errors.Join(first, second)
	})
}

// depose signals the leader, and returns once it has ended and another leads. A frozen one wakes some time after that other has begun.
func (r *replicas) depose(ctx context.Context, dice *rand.Rand, signal syscall.Signal) error {
	if err := r.awaitBoth(ctx); err != nil {
		return err
	}
	old, _, err := r.leader(ctx, nil)
	if err != nil {
		return err
	}
	if err := old.process.Signal(signal); errors.Is(err, os.ErrProcessDone) {
		return r.depose(ctx, dice, signal)
	} else if err != nil {
		return err
	}
	if _, _, err := r.leader(ctx, old); err != nil {
		return err
	}
	if signal == syscall.SIGSTOP {
		pause(ctx, dice, 6*time.Second)
		if err := old.process.Signal(syscall.SIGCONT); err != nil {
			return err
		}
	}
	select {
	case <-old.ended:
		return nil
	case <-time.After(patience):
		return errors.New("a deposed leader does not end")
	}
}

// A footprint is the size of the leader.
type footprint struct {
	goroutines, heapMiB, faults int
}

func (r *replicas) footprint(ctx context.Context) (footprint, error) {
	var (
		goroutines []int
		size       footprint
	)
	// Probes and renewals come and go.
	for range 5 {
		leader, m, err := r.leader(ctx, nil)
		if err != nil {
			return size, err
		}
		goroutines = append(goroutines, int(m.gauge("go_goroutines")))
		size = footprint{slices.Min(goroutines), int(m.gauge("go_gc_heap_live_bytes")) >> 20, r.faults() - leader.born}
	}
	if size.goroutines == 0 || size.heapMiB == 0 {
		return size, finalf("the leader's metrics do not show its size")
	}
	return size, nil
}

// These allow for a few watches that a rarer step begins, and for a heap that was last measured under load.
const spareGoroutines, spareMiB = 30, 12

func (f footprint) exceeds(rest footprint) bool {
	return f.goroutines > rest.goroutines+spareGoroutines || f.heapMiB > rest.heapMiB+spareMiB
}

func (f footprint) String() string {
	return fmt.Sprintf("%d goroutines and a live heap of %d MiB, in a process that has lived through %d faults", f.goroutines, f.heapMiB, f.faults)
}
