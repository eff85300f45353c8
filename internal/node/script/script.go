// Package script runs a user's shell text in the background, with a time limit and bounded output.
package script

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

const (
	// MaxOutput is how many bytes of a script's output are kept: the last ones.
	MaxOutput = 16 << 10
	// pipeGrace is how long a script's children may hold its output open after it has ended.
	pipeGrace = time.Second
)

// secretVariables are those of the operator whose values a script's output must not carry into a log or a status.
var secretVariables = []string{"AWS_SECRET_ACCESS_KEY", "AWS_SECRET_KEY", "AWS_SESSION_TOKEN", "AWS_CONTAINER_AUTHORIZATION_TOKEN"}

// A Run is a script that has been started.
type Run struct {
	// Stop kills the script and its children, and waits for its end.
	Stop func()

	ended  chan struct{}
	result Result
}

// A Result is how a script ended.
type Result struct {
	// Err is nil for exit code 0.
	Err    error
	Output string
}

// LastLine is where a script usually says why it failed.
func (r Result) LastLine() string {
	text := strings.TrimSpace(r.Output)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// Start runs text in /bin/sh, with the variables env beside the operator's own. It calls ended once there is a result.
// A run that is stopped, or whose ctx ends, never has one.
func Start(ctx context.Context, text string, env []string, limit time.Duration, ended func(Result)) *Run {
	ctx, cancel := context.WithCancel(ctx)
	gone := make(chan struct{})
	r := &Run{ended: make(chan struct{}), Stop: func() { cancel(); <-gone }}
	go func() {
		defer close(gone)
		defer cancel()
		if result := run(ctx, text, env, limit); ctx.Err() == nil {
			r.result = result
			close(r.ended)
			ended(result)
		}
	}()
	return r
}

// Result does not wait.
func (r *Run) Result() (result Result, ended bool) {
	select {
	case <-r.ended:
		return r.result, true
	default:
		return Result{}, false
	}
}

func run(ctx context.Context, text string, env []string, limit time.Duration) Result {
	// Linux ties a child's life to the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var output tail
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", text)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = append(os.Environ(), env...), &output, &output, pipeGrace
	killChildrenToo(cmd)
	err := cmd.Run()
	switch {
	case errors.Is(err, exec.ErrWaitDelay):
		err = nil
	case err != nil && ctx.Err() != nil:
		err = fmt.Errorf("it was killed at its time limit of %s", limit)
	}
	kept := string(output)
	for _, name := range secretVariables {
		if value := os.Getenv(name); value != "" {
			kept = mask(kept, value, len(output) == MaxOutput)
		}
	}
	return Result{Err: err, Output: strings.ToValidUTF8(kept, "\uFFFD")}
}

// mask hides a secret. Text whose beginning was cut off may begin in the middle of one.
func mask(text, secret string, cut bool) string {
	text = strings.ReplaceAll(text, secret, "***")
	for i := 1; cut && i < len(secret); i++ {
		if rest, found := strings.CutPrefix(text, secret[i:]); found {
			return rest
		}
	}
	return text
}

// A tail keeps the last MaxOutput bytes that are written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(len(*t)-MaxOutput, 0):]
	return len(p), nil
}
