package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/cli/view"
)

func newStatusCommand(g *globals) *cobra.Command {
	var (
		output    format
		showNotes bool
	)
	cmd := &cobra.Command{
		Use:   "status NAME",
		Short: "Show a release's state, and why it failed if it did",
		Long: `Show what is deployed, the latest operation with its hooks and what it waits for,
and the cause of a failure. With -o json or yaml, print the Instance.`,
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeNames),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			inst, err := h.Get(cmd.Context(), h.key(args[0]))
			if err != nil {
				return err
			}
			var notes string
			if showNotes && inst.Status.Revision != 0 {
				if notes, err = h.Notes(cmd.Context(), inst, inst.Status.Revision); err != nil {
					return err
				}
			}
			defer h.warnIfNoOperator(cmd.Context(), cmd.ErrOrStderr())
			return output.write(cmd.OutOrStdout(), printable(inst), func() {
				view.Status(cmd.OutOrStdout(), inst, h.Troubles(cmd.Context(), inst), time.Now())
				view.Notes(cmd.OutOrStdout(), notes)
			})
		}),
	}
	output.addFlag(cmd)
	cmd.Flags().BoolVar(&showNotes, "notes", false, "also print the chart's notes")
	return cmd
}
