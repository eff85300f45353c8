// Package demo shows an upgrade that survives the death of its operator, a change of
// configuration with its rollback, and a rollout that halts.
//
// Nothing is staged. The commands shown are run, the operator is killed with
// SIGKILL, and each fact is read from the cluster. If the facts are not what
// davit promises, the demo fails.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/davit-io/davit/examples"
	"github.com/davit-io/davit/internal/sandbox"
)

// patience is far above what the tour takes, to allow for a busy machine.
const patience = 5 * time.Minute

// Options says where the demo prints, and how it ends.
type Options struct {
	Stdout, Stderr io.Writer
	// Stay, if set, is called after the tour, and the sandbox is then kept until the context ends.
	Stay func(kubeconfig string)
}

// Run gives the tour in a sandbox of its own, which it removes however the tour ends.
// It runs davit's commands as new processes of this program.
func Run(ctx context.Context, opts Options) (err error) {
	// The sandbox is detached, so a closed terminal or pipe must not end this process before it is removed.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	brokenPipes := make(chan os.Signal, 1)
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	defer signal.Stop(brokenPipes)

	dir, err := os.MkdirTemp("", "davit-demo-")
	if err != nil {
		return fmt.Errorf("create a folder for the demo: %w", err)
	}
	defer func() { err = errors.Join(err, remove(context.WithoutCancel(ctx), dir)) }()

	kubeconfig, err := giveTour(ctx, dir, opts)
	switch {
	case ctx.Err() != nil:
		return errors.New("the demo was interrupted")
	case err == nil && opts.Stay != nil:
		opts.Stay(kubeconfig)
		<-ctx.Done()
	}
	return err
}

func giveTour(ctx context.Context, dir string, opts Options) (kubeconfig string, err error) {
	if err := os.CopyFS(dir, examples.Charts); err != nil {
		return "", fmt.Errorf("write the example chart: %w", err)
	}
	t := &tour{dir: dir, stdout: opts.Stdout, stderr: opts.Stderr}
	t.heading("Start three local clusters, and the operator on the first")
	if t.kubeconfig, err = sandbox.Up(ctx, sandbox.UpOptions{Dir: dir, Clusters: edges, Operator: true, Progress: opts.Stderr}); err != nil {
		return "", err
	}
	if t.cluster, err = connect(t.kubeconfig); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("gave up after %s", patience))
	defer cancel()
	return t.kubeconfig, t.run(ctx)
}

func remove(ctx context.Context, dir string) error {
	if err := sandbox.Down(ctx, dir); err != nil {
		return fmt.Errorf("%w; `davit sandbox down --dir %s` tries again", err, dir)
	}
	return os.RemoveAll(dir)
}
