package render

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
)

// startTimeout is how long a new worker may take to greet.
const startTimeout = time.Minute

// Why the pool killed a worker.
var (
	errOverdue  = errors.New("it did not answer in time")
	errTooLarge = errors.New("it passed the memory limit")
)

// A process is the pool's handle on one worker. One render uses it at a time.
type process struct {
	options PoolOptions
	cmd     *exec.Cmd
	kill    context.CancelFunc
	orders  io.Writer
	reports *os.File
	stderr  firstBytes
	exited  chan struct{}

	greeted bool
	// ready says that the last render ended in good order.
	ready bool
	// chartDigest is that of the chart which the worker holds.
	chartDigest string
}

// startProcess starts a worker that lives at most as long as ctx. The caller
// must run wait.
func startProcess(ctx context.Context, options PoolOptions) (*process, error) {
	if os.Getenv(workerMarker) != "" {
		// Without this, each copy of the program would start another.
		return nil, errors.New("this program must call render.ServeIfWorker first")
	}
	program, err := ownProgram()
	if err != nil {
		return nil, err
	}
	// Wait would close a StdoutPipe while the last report is still being read.
	reports, reporter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = reporter.Close() }()

	w := &process{options: options, reports: reports, exited: make(chan struct{})}
	ctx, w.kill = context.WithCancel(ctx)
	w.cmd = exec.CommandContext(ctx, program)
	w.cmd.Args = []string{"davit-render-worker"}
	w.cmd.Env = workerEnvironment(options.MemoryLimit)
	w.cmd.Stdout, w.cmd.Stderr = reporter, &w.stderr
	if w.orders, err = w.cmd.StdinPipe(); err == nil {
		err = w.cmd.Start()
	}
	if err != nil {
		w.kill()
		return nil, errors.Join(err, reports.Close())
	}
	return w, nil
}

func ownProgram() (string, error) {
	if runtime.GOOS == "linux" {
		// This is the running version even after its file has been replaced.
		return "/proc/self/exe", nil
	}
	return os.Executable()
}

func workerEnvironment(memoryLimit int64) []string {
	env := []string{workerMarker + "=" + strconv.FormatInt(memoryLimit, 10), "GOGC=" + strconv.Itoa(workerGCPercent)}
	for _, name := range []string{"TZ", "ZONEINFO", "GOMAXPROCS", "GOCOVERDIR"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func (w *process) wait() {
	_ = w.cmd.Wait() // diagnose reads the outcome from ProcessState.
	close(w.exited)
}

func (w *process) alive() bool {
	select {
	case <-w.exited:
		return false
	default:
		return true
	}
}

// stop kills the worker and waits until it is gone.
func (w *process) stop() {
	w.kill()
	<-w.exited
	_ = w.reports.Close()
}

func (w *process) render(ctx context.Context, req Request, lookup Lookup) (*Result, error) {
	w.ready = false
	spare := context.AfterFunc(ctx, w.kill)
	defer func() { w.ready = spare() && w.ready }()

	if err := w.greet(); err != nil {
		if ctx.Err() != nil {
			return nil, interrupted(ctx)
		}
		return nil, fmt.Errorf("start a render worker: %w", err)
	}
	next := order{Request: &req, SameChart: req.ChartDigest != "" && req.ChartDigest == w.chartDigest}
	if next.SameChart {
		req.Chart = nil
	}
	w.chartDigest = req.ChartDigest

	var lookupErr error
	for left := w.options.Timeout; ; {
		began := time.Now()
		got, err := w.exchange(next, left)
		if err != nil {
			return nil, w.diagnose(ctx, err)
		}
		left -= time.Since(began)
		if got.Question == nil {
			w.ready = true
			return got.outcome(lookupErr)
		}
		next = order{}
		next.Answer, lookupErr = w.answer(ctx, lookup, *got.Question)
		next.LookupFailed = lookupErr != nil
		if lookupErr != nil && ctx.Err() != nil {
			return nil, interrupted(ctx)
		}
	}
}

func (r report) outcome(lookupErr error) (*Result, error) {
	switch {
	case lookupErr != nil:
		return nil, lookupErr
	case r.Error != nil:
		return nil, r.Error
	default:
		return r.Result, nil
	}
}

func (w *process) greet() error {
	if w.greeted {
		return nil
	}
	got := make([]byte, len(greeting))
	err := w.within(startTimeout, func() error {
		_, err := io.ReadFull(w.reports, got)
		return err
	})
	if err != nil {
		w.stop()
		return fmt.Errorf("it ended (%s): %w", w.cmd.ProcessState, err)
	}
	if string(got) != greeting {
		return errors.New("this program must call render.ServeIfWorker before it prints anything")
	}
	w.greeted = true
	return nil
}

func (w *process) exchange(next order, limit time.Duration) (report, error) {
	var got report
	stop := watchMemory(func() int64 { return residentMemory(w.cmd.Process.Pid) }, w.options.MemoryLimit, w.kill)
	err := w.within(limit, func() error {
		if err := writeFrame(w.orders, next); err != nil {
			return err
		}
		return readFrame(w.reports, &got)
	})
	if exceeded := stop(); exceeded {
		return got, errTooLarge
	}
	return got, err
}

// within kills the worker if talk takes longer than limit, which unblocks talk.
func (w *process) within(limit time.Duration, talk func() error) error {
	timer := time.AfterFunc(limit, w.kill)
	err := talk()
	if !timer.Stop() {
		return errOverdue
	}
	return err
}

func (w *process) answer(ctx context.Context, lookup Lookup, q question) ([]byte, error) {
	if lookup == nil {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, w.options.Timeout)
	defer cancel()
	object, err := lookup(ctx, q.APIVersion, q.Kind, q.Namespace, q.Name)
	if err != nil {
		return nil, fmt.Errorf("lookup %q %q %q %q: %w", q.APIVersion, q.Kind, q.Namespace, q.Name, err)
	}
	if len(object) == 0 {
		return nil, nil
	}
	return json.Marshal(object)
}

// diagnose says why the exchange with a worker broke off.
func (w *process) diagnose(ctx context.Context, err error) error {
	w.stop()
	said := func(text string) bool { return strings.Contains(string(w.stderr), text) }
	switch {
	case ctx.Err() != nil:
		return interrupted(ctx)
	case errors.Is(err, errOverdue):
		return errorf(LimitExceeded, "rendering passed the time limit of %s; look for a template that loops without end", w.options.Timeout)
	case said("stack overflow"):
		return errorf(LimitExceeded, "rendering passed the stack limit of %sB; look for a template or a value that includes itself", binarySize(stackLimit(w.options.MemoryLimit)))
	case errors.Is(err, errTooLarge), said(outOfMemory), said("cannot allocate memory"):
		return errorf(LimitExceeded, "rendering passed the memory limit of %sB; look for a template that builds text or lists without end", binarySize(w.options.MemoryLimit))
	default:
		return fmt.Errorf("the render worker ended unexpectedly (%s): %w", w.cmd.ProcessState, err)
	}
}

func binarySize(bytes int64) string {
	return resource.NewQuantity(bytes, resource.BinarySI).String()
}

// firstBytes keeps the start of what is written to it, where the Go runtime
// says why it gave up.
type firstBytes []byte

func (b *firstBytes) Write(p []byte) (int, error) {
	*b = append(*b, p[:min(len(p), 4096-len(*b))]...)
	return len(p), nil
}
