package cli

import (
	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/client"
)

func newTestCommand(g *globals) *cobra.Command {
	var (
		flags  settingFlags
		change submission
	)
	cmd := &cobra.Command{
		Use:               "test NAME",
		Short:             "Run a release's tests",
		Long:              "Run the test hooks of the deployed revision, each once. It makes no revision, and exits 1 if a test fails.",
		Example:           `  davit test web && davit logs web --hook test`,
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeNames),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			settings, err := flags.settings()
			if err != nil {
				return err
			}
			return change.run(cmd, h, func() (*client.Plan, error) { return h.Test(cmd.Context(), h.key(args[0]), settings) })
		}),
	}
	change.add(cmd)
	flags.addTimeouts(cmd, phaseHook)
	g.guardPlace(cmd)
	return cmd
}
