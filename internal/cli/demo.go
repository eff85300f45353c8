package cli

import (
	"fmt"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/davit-io/davit/internal/demo"
)

func newDemoCommand() *cobra.Command {
	var exit bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch an upgrade survive a kill -9, a config change roll back, and a bad rollout halt",
		Long: `Start a sandbox, install an example chart, preview an upgrade and run it.
While its migration hook runs, kill the operator. Its successor finishes the same upgrade,
and a watch on pods counts how often the migration started. Then change the release's
configuration and take the change back. Last, roll the chart out over two more clusters,
and see a bad version stop at the first.

The demo touches no cluster but its own sandbox, which stays until Ctrl-C and is then removed.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// Without a logger, controller-runtime prints a stack trace when a client is made after 30 seconds.
			ctrllog.SetLogger(logr.Discard())
			opts := demo.Options{Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr()}
			if !exit {
				opts.Stay = func(kubeconfig string) {
					fmt.Fprintf(opts.Stdout, "\nThe sandbox stays until Ctrl-C. To use it from another terminal:\n  export KUBECONFIG=%s\n", quoteForShell(kubeconfig))
				}
			}
			return demo.Run(cmd.Context(), opts)
		},
	}
	cmd.Flags().BoolVar(&exit, "exit", false, "remove the sandbox and exit at the end")
	return cmd
}
