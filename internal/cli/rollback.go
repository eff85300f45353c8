package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/client"
)

func newRollbackCommand(g *globals) *cobra.Command {
	var (
		flags  settingFlags
		change submission
	)
	cmd := &cobra.Command{
		Use:   "rollback NAME [REVISION]",
		Short: "Go back to an earlier revision",
		Long: `Apply the stored manifest of an earlier revision again, as a new revision, and pin
the release to it until the next upgrade. Nothing is rendered or downloaded.

Without REVISION it goes to the last one that succeeded before the newest.`,
		Example: `  davit rollback web
  davit rollback web 3 --dry-run`,
		Args:              takes(1, 2),
		ValidArgsFunction: positions(g.completeNames, g.completeRevisions),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			revision, err := parseRevision(args[1:])
			if err != nil {
				return err
			}
			settings, err := flags.settings()
			if err != nil {
				return err
			}
			return change.run(cmd, h, func() (*client.Plan, error) { return h.Rollback(cmd.Context(), h.key(args[0]), revision, settings) })
		}),
	}
	change.add(cmd)
	change.addDryRun(cmd)
	flags.addForReplay(cmd)
	g.guardPlace(cmd)
	return cmd
}

// parseRevision gives 0, as Helm does, for the default.
func parseRevision(args []string) (int, error) {
	if len(args) == 0 {
		return 0, nil
	}
	revision, err := strconv.Atoi(args[0])
	if err != nil || revision < 0 {
		return 0, fmt.Errorf("%.80q is no revision: give a number that `davit history` lists", args[0])
	}
	return revision, nil
}
