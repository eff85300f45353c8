package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"
)

const (
	// The delay before a restart doubles while the operator keeps dying young.
	minRestartDelay = 100 * time.Millisecond
	maxRestartDelay = 10 * time.Second
)

// An operator is `davit serve`, kept running as a Deployment would keep it.
type operator struct {
	workspace    *workspace
	binary       string
	port         int
	modules, env []string
}

// startOperator returns the operator's address once it is ready. It runs until the hub stops.
func (s *Sandbox) startOperator(ctx context.Context, modules, env []string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	o := &operator{workspace: s.workspace, binary: self, modules: modules, env: env}
	// The link outlives a binary that `go run` deletes or a build replaces. It cannot cross file systems.
	if link := s.workspace.state(binaryFile); os.Link(self, link) == nil {
		o.binary = link
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	var proc *process
	err = onFreePort(ctx, func(port int) (err error) {
		o.port = port
		if proc, err = o.spawn(); err != nil {
			return err
		}
		if err = proc.await(ctx, o.ready); err != nil {
			proc.kill()
		}
		return err
	})
	if err != nil {
		return "", fmt.Errorf("start the operator: %w", err)
	}
	address := loopback(o.port)
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := o.keepRunning(s.hub.alive, proc); err != nil {
			s.hub.fail(fmt.Errorf("restart the operator: %w", err))
		}
	}()
	s.hub.onStop(func() { <-done })
	return address, nil
}

func (o *operator) spawn() (*process, error) {
	w := o.workspace
	proc, err := startProcess(command{
		name: "the operator", path: o.binary, dir: w.dir, env: o.env,
		args: []string{
			"serve", "--kubeconfig", w.path(kubeconfigFile), "--listen", loopback(o.port), "--enable=" + strings.Join(o.modules, ","),
			"--leader-elect=false", // it is the only one, so its successor need not wait
		},
		log:     w.path(operatorLogFile),
		inherit: w.children,
	})
	if err != nil {
		return nil, err
	}
	if err := w.writeNumber(w.path(operatorPIDFile), proc.os.Pid); err != nil {
		proc.kill()
		return nil, err
	}
	return proc, nil
}

func (o *operator) ready(ctx context.Context) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+loopback(o.port)+"/readyz", http.NoBody)
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	_ = resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return errors.New("/readyz answers " + resp.Status)
	}
	return nil
}

// keepRunning replaces proc whenever it ends, and kills the last one when ctx ends.
func (o *operator) keepRunning(ctx context.Context, proc *process) (err error) {
	for delay := minRestartDelay; ; delay = min(2*delay, maxRestartDelay) {
		began := time.Now()
		select {
		case <-ctx.Done():
			proc.kill()
			return nil
		case <-proc.running.Done():
		}
		if time.Since(began) > maxRestartDelay {
			delay = minRestartDelay
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(delay):
		}
		if portTaken(context.Cause(proc.running)) {
			if o.port, err = freePort(ctx); err != nil {
				return err
			}
		}
		if proc, err = o.spawn(); err != nil {
			return err
		}
	}
}
