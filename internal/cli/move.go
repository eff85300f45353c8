package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
)

type moveCommand struct {
	flags                      settingFlags
	change                     submission
	withoutData, abandonFormer bool
}

func newMoveCommand(g *globals) *cobra.Command {
	var m moveCommand
	cmd := &cobra.Command{
		Use:   "move NAME",
		Short: "Take a release to another cluster or namespace",
		Long: `Install a release at another place, wait until it is ready there, and only then
uninstall it at the old one. The Instance stays; its revisions start again at 1.

If the install fails, the old release is untouched: run the command again, or move
back. The data in a release's claims does not move, so one that has claims needs
--without-data. If the old cluster is gone for good, finish with --abandon-former.`,
		Example: `  davit move web --cluster edge-2 --dry-run
  davit move web --cluster edge-2
  davit move web --hub --target-namespace shop`,
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeNames),
		RunE:              g.onHub(m.run),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	g.addClusterFlags(cmd, "`name` of the Cluster to move to", "move to the hub")
	flags.StringVar(&m.flags.targetNamespace, "target-namespace", "", "`name` of the namespace to move to")
	flags.BoolVar(&m.withoutData, "without-data", false, "move although the release has claims, which stay at the old place with their data")
	flags.BoolVar(&m.abandonFormer, "abandon-former", false, "give up what an earlier move has yet to uninstall, and leave it where it is")
	m.change.add(cmd)
	m.change.addDryRun(cmd)
	m.change.addHideNotes(cmd)
	m.flags.addForReplay(cmd)
	return cmd
}

func (m *moveCommand) run(cmd *cobra.Command, h hub, args []string) error {
	if m.abandonFormer {
		return m.abandon(cmd, h, h.key(args[0]))
	}
	settings, err := m.flags.settings()
	if err != nil {
		return err
	}
	if settings.Cluster = h.cluster; h.cluster == nil && settings.TargetNamespace == "" {
		return errors.New("say where to move it, with --cluster, --hub or --target-namespace")
	}
	return m.change.run(cmd, h, func() (*client.Plan, error) {
		h.Warm(cmd.Context())
		return h.Move(cmd.Context(), h.key(args[0]), client.Move{Settings: settings, WithoutData: m.withoutData})
	})
}

func (m *moveCommand) abandon(cmd *cobra.Command, h hub, key client.Key) error {
	if flag := firstGiven(cmd.Flags(), "cluster", "hub", "target-namespace", "without-data", "dry-run"); flag != "" {
		return fmt.Errorf("--abandon-former and %s exclude each other: move first, then abandon what cannot be uninstalled", flag)
	}
	ticket, result, err := m.change.submit(cmd, h, func() (*client.Plan, error) { return h.AbandonFormer(cmd.Context(), key) })
	switch {
	case err != nil:
		return err
	case result == nil:
		return m.change.printSubmitted(cmd, ticket)
	}
	return m.change.output.write(cmd.OutOrStdout(), printable(result.Instance), func() {
		view.Say(cmd.OutOrStdout(), "Abandoned %s: whatever is left there stays.", client.FormerPlaces(ticket.Instance))
	})
}
