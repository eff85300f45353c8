package render

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/davit-io/davit/internal/content/archive"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

const (
	endless = `{{ range 1000000000000 }}{{ end }}`
	// signalled tells its Lookup that it has begun, and then loops.
	signalled = `{{ lookup "v1" "Pod" "a" "b" }}` + endless
)

func newPool(t *testing.T, options PoolOptions) *Pool {
	pool := NewPool(options)
	t.Cleanup(pool.Close)
	return pool
}

// onLookup is a Lookup that finds nothing.
func onLookup(do func()) Lookup {
	return func(context.Context, string, string, string, string) (map[string]any, error) {
		do()
		return nil, nil
	}
}

func idleWorker(t *testing.T, pool *Pool) *process {
	t.Helper()
	pool.Warm()
	if len(pool.idle) != 1 {
		t.Fatalf("%d idle workers, want 1", len(pool.idle))
	}
	return pool.idle[0]
}

func wantWorking(t *testing.T, pool *Pool) {
	t.Helper()
	if got := printed(t, pool, templateRequest(t, "kind: A"), nil); got != "kind: A" {
		t.Errorf("the next render gave %q", got)
	}
}

func TestRunawayTemplateFailsAlone(t *testing.T) {
	small := PoolOptions{MemoryLimit: 128 << 20}
	tests := map[string]struct {
		options  PoolOptions
		template string
		want     string
	}{
		"a loop":                  {PoolOptions{Timeout: time.Second}, endless, "time limit of 1s"},
		"text that doubles":       {small, `{{ $s := "x" }}{{ range 64 }}{{ $s = cat $s $s }}{{ end }}`, "memory limit of 128MiB"},
		"output without end":      {small, `{{ range 1000000000000 }}{{ repeat 100000 "x" }}{{ end }}`, "memory limit of 128MiB"},
		"one huge allocation":     {small, `{{ repeat 2000000000 "x" | len }}`, "memory limit of 128MiB"},
		"a map that holds itself": {small, `{{ $m := dict }}{{ $_ := set $m "m" $m }}{{ $m }}`, "stack limit of 32MiB"},
		"tpl that calls itself":   {small, `{{ tpl "{{ tpl .t . }}" (dict "t" "{{ tpl .t . }}") }}`, "limit of"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			pool := newPool(t, tt.options)
			worker := idleWorker(t, pool)
			_, err := pool.Render(t.Context(), templateRequest(t, tt.template), nil)
			wantError(t, err, LimitExceeded, tt.want)
			if worker.alive() {
				t.Error("the worker still runs")
			}
			wantWorking(t, pool)
		})
	}
}

func TestGarbageDoesNotCountAsMemory(t *testing.T) {
	pool := newPool(t, PoolOptions{MemoryLimit: 128 << 20})
	mustRender(t, pool, templateRequest(t, `{{ $kept := repeat 30000000 "x" }}{{ range 500 }}{{ $_ := repeat 1000000 "x" }}{{ end }}v: {{ len $kept }}`), nil)
}

func TestLoopHoldsUpNoOtherRender(t *testing.T) {
	pool := newPool(t, PoolOptions{})
	ctx, cancel := context.WithCancel(t.Context())
	began, ended := make(chan struct{}), make(chan error)
	req, worker := templateRequest(t, signalled), idleWorker(t, pool)
	go func() {
		_, err := pool.Render(ctx, req, onLookup(func() { close(began) }))
		ended <- err
	}()
	<-began
	wantWorking(t, pool)
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) || worker.alive() {
		t.Errorf("after cancel: error %v, worker alive %v", err, worker.alive())
	}
}

func TestSlowLookupIsAPassingError(t *testing.T) {
	_, err := newPool(t, PoolOptions{Timeout: time.Second}).Render(t.Context(), templateRequest(t, signalled),
		func(ctx context.Context, _, _, _, _ string) (map[string]any, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		})
	wantPassing(t, err)
}

func TestWorkerKilledFromOutside(t *testing.T) {
	pool := newPool(t, PoolOptions{})
	worker := idleWorker(t, pool)
	_, err := pool.Render(t.Context(), templateRequest(t, signalled), onLookup(func() { _ = worker.cmd.Process.Kill() }))
	wantPassing(t, err)

	worker = idleWorker(t, pool)
	_ = worker.cmd.Process.Kill()
	<-worker.exited
	wantWorking(t, pool)
}

func TestWorkerIsReusedAndKeepsItsChart(t *testing.T) {
	pool := newPool(t, PoolOptions{})
	worker := idleWorker(t, pool)
	a := requestFor(t, files{"values.yaml": "a: {}", "templates/t.yaml": `v: {{ len .Values.a }}{{ $_ := set .Values.a "b" 1 }}`}.chart().write(t))
	b := templateRequest(t, "v: other")
	a.ChartDigest, b.ChartDigest = "a", "b"
	_, err := pool.Render(t.Context(), templateRequest(t, "{{"), nil)
	wantError(t, err, TemplateFailed, "t.yaml:1")
	var got []string
	for _, req := range []Request{a, a, b, a} {
		got = append(got, printed(t, pool, req, nil))
	}
	if want := "v: 0,v: 0,v: other,v: 0"; strings.Join(got, ",") != want {
		t.Errorf("got %q, want %s", got, want)
	}
	if idleWorker(t, pool) != worker {
		t.Error("the worker was replaced")
	}
}

func TestWorkerHasNoSecretsAndPrintsNothing(t *testing.T) {
	t.Setenv("SOME_TOKEN", "hunter2")
	pool := newPool(t, PoolOptions{})
	worker := idleWorker(t, pool)
	mustRender(t, pool, requestFor(t, files{"values.yaml": "a: {b: {c: 1}}"}.chart().write(t), set("a.b=1")), nil)
	pool.Close()
	if env := strings.Join(worker.cmd.Environ(), " "); strings.Contains(env, "hunter2") || len(worker.stderr) > 0 {
		t.Errorf("environment %q, stderr %q", env, worker.stderr)
	}
}

func TestConcurrentRendersShareTheWorkers(t *testing.T) {
	pool := newPool(t, PoolOptions{Size: 2})
	req := templateRequest(t, "v: {{ .Release.Revision }}")
	var renders sync.WaitGroup
	for revision := 1; revision <= 20; revision++ {
		req.Release.Revision = revision
		own := req
		renders.Go(func() {
			result, err := pool.Render(t.Context(), own, nil)
			if err != nil || !strings.HasSuffix(result.Manifest, fmt.Sprintf("v: %d\n", revision)) {
				t.Errorf("revision %d: %v, %v", revision, result, err)
			}
		})
	}
	renders.Wait()
	if len(pool.idle) > 2 {
		t.Errorf("%d workers, want at most 2", len(pool.idle))
	}
}

func TestClose(t *testing.T) {
	pool := newPool(t, PoolOptions{})
	worker := idleWorker(t, pool)
	req := templateRequest(t, signalled)
	if _, err := pool.Render(t.Context(), req, onLookup(pool.Close)); !errors.Is(err, ErrClosed) || worker.alive() {
		t.Errorf("a render in progress: error %v, worker alive %v", err, worker.alive())
	}
	if _, err := pool.Render(t.Context(), req, nil); !errors.Is(err, ErrClosed) {
		t.Errorf("a later render: %v", err)
	}
}

// parentMarker names a chart that the test binary renders instead of testing.
const parentMarker = "DAVIT_TEST_RENDER_PARENT"

// actAsParent prints the ID of a worker that is in the middle of a template.
func actAsParent(dir string) {
	chart, err := archive.Read(dir)
	if err == nil {
		pool := NewPool(PoolOptions{})
		pool.Warm()
		worker := pool.idle[0].cmd.Process.Pid
		_, err = pool.Render(context.Background(), Request{Chart: chart.Data, Release: Release{Name: "rel"}}, onLookup(func() { fmt.Fprintln(os.Stdout, worker) }))
	}
	fmt.Fprintln(os.Stdout, err)
	os.Exit(1)
}

func TestWorkerEndsWithItsParent(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the test reads /proc")
	}
	parent := exec.CommandContext(t.Context(), os.Args[0])
	parent.Env = []string{parentMarker + "=" + files{"templates/t.yaml": signalled}.chart().write(t)}
	out, err := parent.StdoutPipe()
	if err = errors.Join(err, parent.Start()); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(out).ReadString('\n')
	pid, err := strconv.Atoi(strings.TrimSpace(line))
	if err != nil {
		t.Fatalf("the parent printed %q", line)
	}
	// stat has the state first and the clock ticks in user mode twelfth.
	stat := func() []string {
		data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		_, fields, _ := strings.Cut(string(data), ") ")
		return strings.Fields(fields)
	}
	ticks := func() int { n, _ := strconv.Atoi(stat()[11]); return n }
	before := ticks()
	sandboxtest.Eventually(t, "the worker to loop", func() (bool, error) { return ticks() > before+5, nil })
	_ = parent.Process.Kill()
	_ = parent.Wait()
	sandboxtest.Eventually(t, "the worker to end", func() (bool, error) {
		fields := stat()
		return len(fields) == 0 || fields[0] == "Z", nil
	})
}
