package cli

import (
	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
)

func newHistoryCommand(g *globals) *cobra.Command {
	var output format
	cmd := &cobra.Command{
		Use:   "history NAME",
		Short: "List a release's revisions",
		Long: `List the revisions that are kept, oldest first. The origin of each is davit, adopted
(the one that davit took over) or foreign (any other that another tool made).`,
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeNames),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			history, err := h.History(cmd.Context(), h.key(args[0]))
			if err != nil {
				return err
			}
			if history.Unread != nil {
				view.Warn(cmd.ErrOrStderr(), "Helm's records cannot be read, so revisions that other tools made are missing: "+client.Brief(history.Unread))
			}
			return output.write(cmd.OutOrStdout(), history.Revisions, func() { view.History(cmd.OutOrStdout(), history.Revisions) })
		}),
	}
	output.addFlag(cmd)
	g.guardPlace(cmd)
	return cmd
}
