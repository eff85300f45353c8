package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/content/remote"
)

const templateKind = "ConfigTemplate"

func newConfigTemplateCommand(g *globals) *cobra.Command {
	return parentOf(&cobra.Command{Use: "template", Short: "Keep charts on the hub, for Configs to render"},
		newConfigTemplateAddCommand(g), newSharedListCommand(g, templateKind, hub.ConfigTemplates, view.ConfigTemplates),
		newSharedDeleteCommand(g, templateKind, &v1alpha1.ConfigTemplate{}))
}

func newConfigTemplateAddCommand(g *globals) *cobra.Command {
	var (
		source      chartFlags
		request     client.ConfigTemplateRequest
		description string
	)
	change := sharedChange{kind: templateKind}
	cmd := &cobra.Command{
		Use:   "add NAME [CHART]",
		Short: "Store a chart for Configs to render",
		Long: `Store a chart on the hub, for "davit config set --template NAME". Without CHART, the template
stands for the Instance's own chart. A Config takes up a replaced chart with its next version.

` + chartHelp,
		Example:           `  davit config template add routes ./routes`,
		Args:              takes(1, 2),
		ValidArgsFunction: positions(g.completeKind(templateKind), completeFiles),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			request.Key, request.Description = h.key(args[0]), given(cmd.Flags(), "description", description)
			change.stored = func(ctx context.Context) error { return h.AwaitConfigTemplate(ctx, request.Key) }
			return change.run(cmd, func() (*client.SharedPlan, error) {
				arg, err := chartArgument(args[1:])
				if flag := firstGiven(cmd.Flags(), remoteFlags...); err == nil && arg == "" && flag != "" {
					err = errors.New(flag + " needs a CHART")
				}
				if err != nil {
					return nil, err
				}
				if request.Chart, err = source.chart(arg, &input{stdin: cmd.InOrStdin()}); err != nil {
					return nil, err
				}
				return h.AddConfigTemplate(cmd.Context(), request)
			})
		}),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&request.Replace, "replace", false, "give an existing ConfigTemplate this chart")
	flags.StringVar(&description, "description", "", "`text` that the list shows")
	// No Instance is checked or waited for, and the wait for a download has a limit of its own.
	change.wait, change.timeout = true, 2*remote.Timeout
	change.output.addFlag(cmd)
	change.addDryRun(cmd)
	source.add(cmd)
	flags.StringVar(&source.secret, "credentials-secret", "", "`name` of a Secret that has the credentials and CA for a remote chart")
	return cmd
}
