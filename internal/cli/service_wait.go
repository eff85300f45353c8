package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/cli/view"
)

// A serviceWait is what the commands that change a broker or a service have in common.
type serviceWait struct {
	output  format
	wait    bool
	timeout time.Duration
}

func (s *serviceWait) add(cmd *cobra.Command, usage string) {
	s.output.addFlag(cmd)
	cmd.Flags().BoolVar(&s.wait, "wait", true, usage+"; --wait=false only submits the change")
	cmd.Flags().DurationVar(&s.timeout, "timeout", 15*time.Minute, "how long to wait, or 0 for no limit; the operator goes on after it")
}

// watch shows the progress of work, which it ends at the timeout. see is the command that shows how things stand then.
func (s *serviceWait) watch(cmd *cobra.Command, activity, see string, work func(context.Context, *view.Progress) error) error {
	if s.timeout < 0 {
		return fmt.Errorf("--timeout cannot be negative, and is %s", s.timeout)
	}
	ctx := cmd.Context()
	if s.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.timeout)
		defer cancel()
	}
	progress := view.NewProgress(cmd.ErrOrStderr(), activity)
	defer progress.Close()
	switch err := work(ctx, progress); {
	case err == nil || ctx.Err() == nil:
		return err
	case cmd.Context().Err() != nil:
		return fmt.Errorf("stopped watching, and what was submitted goes on: see `%s`", see)
	default:
		return fmt.Errorf("stopped watching after the --timeout of %s, and what was submitted goes on: see `%s`", s.timeout, see)
	}
}
