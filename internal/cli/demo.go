package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/demo"
)

func newDemoCommand() *cobra.Command {
	var exit bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch an upgrade survive a kill -9 of the operator",
		Long: `Start a sandbox, install an example chart, preview an upgrade and run it.
While its migration hook runs, kill the operator. Its successor finishes the same upgrade,
and a watch on pods counts how often the migration started.

The demo touches no cluster but its own sandbox, which stays until Ctrl-C and is then removed.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts := demo.Options{Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr()}
			if !exit {
				opts.Stay = func(kubeconfig string) {
					fmt.Fprintf(opts.Stdout, "\nThe sandbox stays until Ctrl-C. To use it from another terminal:\n  export KUBECONFIG=%s\n", quoteForShell(kubeconfig))
				}
			}
			return demo.Run(cmd.Context(), opts)
		},
	}
	cmd.Flags().BoolVar(&exit, "exit", false, "remove the sandbox and exit once the upgrade is done")
	return cmd
}
