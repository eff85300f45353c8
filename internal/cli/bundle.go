package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
)

func newBundleCommand(g *globals) *cobra.Command {
	return parentOf(&cobra.Command{Use: "bundle", Short: "Keep charts on the hub, for Instances to share"},
		newBundleAddCommand(g), newSharedListCommand(g, "Bundle", hub.Bundles, view.Bundles), newSharedDeleteCommand(g, "Bundle", &v1alpha1.Bundle{}))
}

func newBundleAddCommand(g *globals) *cobra.Command {
	var (
		source  chartFlags
		replace bool
	)
	change := sharedChange{kind: "Bundle"}
	cmd := &cobra.Command{
		Use:   "add NAME CHART",
		Short: "Store one version of a chart under a name",
		Long: `Store a chart on the hub, for "davit install --bundle NAME". A remote one is pinned to
its exact version and digest.

` + chartHelp,
		Example: `  davit bundle add web-1.4 oci://registry.example/charts/web --version 1.4.0
  davit bundle add web ./web --replace --dry-run`,
		Args:              takes(2, 2),
		ValidArgsFunction: positions(g.completeKind("Bundle"), completeFiles),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			key := h.key(args[0])
			change.stored = func(ctx context.Context) error { return h.AwaitBundle(ctx, key) }
			return change.run(cmd, func() (*client.SharedPlan, error) {
				arg, err := chartArgument(args[1:])
				if err != nil {
					return nil, err
				}
				chart, err := source.chart(arg, &input{stdin: cmd.InOrStdin()})
				if err != nil {
					return nil, err
				}
				return h.AddBundle(cmd.Context(), key, chart, replace)
			})
		}),
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&replace, "replace", false, "give an existing Bundle this chart, which upgrades its Instances")
	change.add(cmd)
	source.add(cmd)
	cmd.Flags().StringVar(&source.secret, "credentials-secret", "", "`name` of a Secret that has the credentials and CA for a remote chart")
	return cmd
}
