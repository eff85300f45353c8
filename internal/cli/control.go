package cli

import (
	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/client"
)

func newRetryCommand(g *globals) *cobra.Command {
	var (
		flags  settingFlags
		change submission
	)
	cmd := &cobra.Command{
		Use:   "retry NAME",
		Short: "Try a failed operation again",
		Long: `Try again the inputs that have failed, as a new revision whose hooks all run. It also
restores the spec after another tool changed the release, and goes on with an
uninstall that has stalled.`,
		Example:           `  davit retry web --timeout 15m`,
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeNames),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			settings, err := flags.settings()
			if err != nil {
				return err
			}
			return change.run(cmd, h, func() (*client.Plan, error) { return h.Retry(cmd.Context(), h.key(args[0]), settings) })
		}),
	}
	change.add(cmd)
	change.addHideNotes(cmd)
	flags.addForReplay(cmd)
	g.guardPlace(cmd)
	return cmd
}

func newSuspendCommand(g *globals) *cobra.Command {
	var change submission
	cmd := &cobra.Command{
		Use:               "suspend NAME",
		Short:             "Pause a release's operations",
		Long:              "Pause the running operation, and start no other but an uninstall. A hook's Job that has started runs on.",
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeNames),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			return change.run(cmd, h, func() (*client.Plan, error) { return h.Suspend(cmd.Context(), h.key(args[0])) })
		}),
	}
	change.add(cmd)
	g.guardPlace(cmd)
	return cmd
}

func newResumeCommand(g *globals) *cobra.Command {
	var change submission
	cmd := &cobra.Command{
		Use:   "resume NAME",
		Short: "Go on after a suspension",
		Long: `End a suspension, and follow what was paused or is due to its end. If another tool,
such as "helm rollback", has changed the release, restore the spec.`,
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeNames),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			return change.run(cmd, h, func() (*client.Plan, error) { return h.Resume(cmd.Context(), h.key(args[0])) })
		}),
	}
	change.add(cmd)
	change.addHideNotes(cmd)
	g.guardPlace(cmd)
	return cmd
}
