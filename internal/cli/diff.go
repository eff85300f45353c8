package cli

import (
	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/client"
)

func newDiffCommand(g *globals) *cobra.Command {
	var (
		request  requestFlags
		output   format
		exitCode bool
	)
	cmd := &cobra.Command{
		Use:   "diff NAME [CHART]",
		Short: "Preview an install or an upgrade",
		Long: `Show what "davit upgrade --install" would do with the same arguments: the hooks
that would run, and each object's change as a dry run on the server gives it.
Secret values are masked. With nothing but NAME, show how the cluster has drifted.

It changes nothing and needs no operator.

` + chartHelp,
		Example: `  davit diff web ./web -f production.yaml
  davit diff web --exit-code`,
		Args:              takes(1, 2),
		ValidArgsFunction: positions(g.completeNames, completeFiles),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			preview, err := printPreview(cmd, output, request.planner(cmd, h, args, client.InstallOrUpgrade))
			if err == nil && exitCode && (client.ChangesObjects(preview) || len(preview.Hooks) > 0) {
				return errDifference
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&exitCode, "exit-code", false, "exit 2 if an object would change or a hook would run")
	output.addFlag(cmd)
	request.reuse.add(cmd.Flags())
	request.addWithPlace(cmd, g)
	return cmd
}
