// Package cli is davit's command line. It reads flags and prints; package client does the work.
//
// Results go to stdout and progress to stderr. A command that fails prints one message and exits 1.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// Main runs one command and returns its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends a command that is slow to stop.
	context.AfterFunc(ctx, stop)

	root := NewRootCommand()
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	if err := root.ExecuteContext(ctx); err != nil {
		_, _ = fmt.Fprintln(stderr, "Error:", err)
		return 1
	}
	return 0
}

// NewRootCommand returns the whole tree of commands.
func NewRootCommand() *cobra.Command {
	g := &globals{}
	root := &cobra.Command{
		Use:           "davit",
		Short:         "Run Helm releases through their whole life, and survive being killed at any step",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	g.addFlags(root.PersistentFlags())
	root.AddCommand(newSandboxCommand())
	return root
}
