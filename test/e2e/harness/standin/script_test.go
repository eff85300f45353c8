package standin

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// A container is the script in this machine's shell, with the test as its kubelet.
type container struct {
	t   *testing.T
	dir string
	cmd *exec.Cmd
	log strings.Builder
}

func start(t *testing.T, life string, annotations map[string]string) *container {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	c := &container{t: t, dir: t.TempDir()}
	for _, key := range []string{"start-after", "run-for", "fail", "log"} {
		c.steer(key, annotations[key])
	}
	c.cmd = exec.CommandContext(ctx, "sh", "-c", script, name, c.dir, filepath.Join(c.dir, "ready"), life)
	c.cmd.Stdout, c.cmd.Stderr = &c.log, &c.log
	if err := c.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return c
}

// steer replaces a file in one step, as a kubelet does.
func (c *container) steer(key, value string) {
	c.t.Helper()
	next := filepath.Join(c.dir, "next")
	if err := os.WriteFile(next, []byte(value), 0o600); err != nil {
		c.t.Fatal(err)
	}
	if err := os.Rename(next, filepath.Join(c.dir, key)); err != nil {
		c.t.Fatal(err)
	}
}

func (c *container) isReady(context.Context) (bool, error) {
	_, err := os.Stat(filepath.Join(c.dir, "ready"))
	return err == nil, nil
}

func (c *container) awaitReady() {
	c.t.Helper()
	if err := wait.PollUntilContextTimeout(c.t.Context(), 10*time.Millisecond, time.Minute, true, c.isReady); err != nil {
		c.t.Fatalf("it did not become ready: %v", err)
	}
}

func (c *container) endsWith(code int, log string) {
	c.t.Helper()
	if err := c.cmd.Wait(); c.cmd.ProcessState.ExitCode() != code || !strings.HasSuffix(c.log.String(), log) {
		c.t.Errorf("it ended with %v, and should with %d after %q:\n%s", err, code, log, &c.log)
	}
}

func TestAContainerEndsAsItIsTold(t *testing.T) {
	for what, tt := range map[string]struct {
		life        string
		annotations map[string]string
		code        int
		log         string
		least       time.Duration
	}{
		"a task succeeds":       {life: "ends", log: "container\n[sandbox] exit code 0\n"},
		"a task fails":          {life: "ends", annotations: map[string]string{"fail": "true", "log": `a "%s" \n $x`}, code: 1, log: `a "%s" \n $x` + "\n[sandbox] exit code 1\n"},
		"a server crashes":      {life: "serves", annotations: map[string]string{"fail": "true", "run-for": "100ms"}, code: 1},
		"a start takes time":    {life: "ends", annotations: map[string]string{"start-after": "1s", "fail": "false"}, least: time.Second},
		"a run takes time":      {life: "ends", annotations: map[string]string{"run-for": "1s"}, least: time.Second},
		"two units are refused": {life: "ends", annotations: map[string]string{"run-for": "1m5s"}, code: 2},
	} {
		t.Run(what, func(t *testing.T) {
			t.Parallel()
			began := time.Now()
			c := start(t, tt.life, tt.annotations)
			c.endsWith(tt.code, tt.log)
			if took := time.Since(began); took < tt.least {
				t.Errorf("it took only %s", took)
			}
			if ready, _ := c.isReady(t.Context()); ready != (tt.annotations["run-for"] == "1s") {
				t.Errorf("it was ready: %t", ready)
			}
		})
	}
}

func TestAHeldContainerIsSteered(t *testing.T) {
	c := start(t, "ends", map[string]string{"run-for": "1h"})
	c.awaitReady()
	c.steer("fail", "true")
	c.steer("run-for", "0s")
	c.endsWith(1, "")
}

func TestAServerRunsUntilItIsDeleted(t *testing.T) {
	c := start(t, "serves", map[string]string{"start-after": "1h"})
	c.steer("start-after", "0s")
	c.awaitReady()
	if err := c.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	c.endsWith(137, "exit code 137\n")
}
