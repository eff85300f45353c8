package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client/rotations"
)

func newNodeCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "node",
		Aliases: []string{"nodes"},
		Short:   "Replace the stale nodes of an Auto Scaling group",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newNodeRotateCommand(g), newNodeStatusCommand(g), newNodePauseCommand(g), newNodeResumeCommand(g))
	return cmd
}

// A rotationSubmission is what the commands that follow a rotation have in common.
type rotationSubmission struct {
	output format
	wait   bool
}

func (s *rotationSubmission) add(cmd *cobra.Command) {
	s.output.addFlag(cmd)
	cmd.Flags().BoolVar(&s.wait, "wait", true, "follow the rotation to its end; --wait=false only submits it")
}

// run makes a change, follows it, and prints how it ended.
func (s *rotationSubmission) run(cmd *cobra.Command, h hub, submit func() (*upgrademgr.RollingUpgrade, error)) error {
	out := cmd.OutOrStdout()
	written, err := submit()
	if err != nil {
		return err
	}
	if !s.wait {
		return s.output.write(out, rotations.Summarize(written), func() {
			view.Say(out, "Submitted RollingUpgrade %s: see %s.", h.key(written.Name), rotations.Command("status", written))
		})
	}
	progress := view.NewProgress(cmd.ErrOrStderr(), "Waiting for the operator")
	ru, err := h.rotations().Follow(cmd.Context(), written, progress)
	if progress.Close(); err != nil && cmd.Context().Err() != nil {
		return errors.New("stopped watching, and the rotation goes on: see " + rotations.Command("status", written))
	} else if err != nil {
		return err
	}
	summary, failure := rotations.Summarize(ru), rotations.Failure(ru)
	return errors.Join(failure, s.output.write(out, summary, func() {
		if view.RotationNodes(out, summary); failure == nil {
			view.Say(out, "RollingUpgrade %s is %s.", h.key(ru.Name), view.RotationState(summary))
		}
	}))
}

func (g *globals) completeRotations(cmd *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return g.complete(cmd, prefix, func(ctx context.Context, h hub) (words []string, err error) {
		all, err := h.rotations().List(ctx, h.namespace)
		for i := range all {
			words = append(words, described(all[i].Name, all[i].Spec.AsgName, string(all[i].Status.CurrentStatus)))
		}
		return words, err
	})
}

func newNodeStatusCommand(g *globals) *cobra.Command {
	var (
		follow        rotationSubmission
		allNamespaces bool
	)
	cmd := &cobra.Command{
		Use:               "status [NAME|GROUP]",
		Aliases:           []string{"list"},
		Short:             "Show a rotation's nodes and steps, or list the rotations",
		Args:              takes(0, 1),
		ValidArgsFunction: positions(g.completeRotations),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			switch {
			case len(args) == 0 && follow.wait:
				return errors.New("--watch follows one rotation: name it, or its group")
			case len(args) == 0:
				return listRotations(cmd, h, follow.output, allNamespaces)
			case allNamespaces:
				return errors.New("--all-namespaces is for the list: leave the name out, or give its namespace with -n")
			}
			ru, err := h.rotations().Find(cmd.Context(), h.key(args[0]))
			if err != nil || follow.wait {
				return follow.run(cmd, h, func() (*upgrademgr.RollingUpgrade, error) { return ru, err })
			}
			defer h.warnIfNoOperator(cmd.Context(), cmd.ErrOrStderr(), h.ShardOfCluster(cmd.Context(), ru.Spec.Cluster))
			summary := rotations.Summarize(ru)
			return follow.output.write(cmd.OutOrStdout(), summary, func() { view.RotationStatus(cmd.OutOrStdout(), summary) })
		}),
	}
	follow.output.addFlag(cmd)
	cmd.Flags().BoolVarP(&follow.wait, "watch", "w", false, "follow the rotation to its end, and fail if it does")
	cmd.Flags().BoolVarP(&allNamespaces, "all-namespaces", "A", false, "list every namespace")
	return cmd
}

var listRotations = listerOf("RollingUpgrades", asOfNow(view.Rotations), hub.rotationRows)

func (h hub) rotationRows(ctx context.Context, namespace string) ([]rotations.Summary, error) {
	all, err := h.rotations().List(ctx, namespace)
	return rowsOf(all, rotations.Summarize), err
}

func newNodePauseCommand(g *globals) *cobra.Command {
	var output format
	cmd := &cobra.Command{
		Use:               "pause NAME|GROUP",
		Short:             "Drain no further batch",
		Long:              "Pause a rotation. A batch that has reached its preDrain script or its drain goes on to its end.",
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeRotations),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			ru, err := h.rotations().Pause(cmd.Context(), h.key(args[0]))
			if err != nil {
				return err
			}
			return output.write(cmd.OutOrStdout(), rotations.Summarize(ru), func() {
				view.Say(cmd.OutOrStdout(), "Paused RollingUpgrade %s. To go on, run %s.", h.key(ru.Name), rotations.Command("resume", ru))
			})
		}),
	}
	output.addFlag(cmd)
	return cmd
}

func newNodeResumeCommand(g *globals) *cobra.Command {
	var change rotationSubmission
	cmd := &cobra.Command{
		Use:               "resume NAME|GROUP",
		Short:             "Go on after a pause or a failure",
		Long:              "End a rotation's pause. One that has failed starts anew, and takes over what it left in Standby.",
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeRotations),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			return change.run(cmd, h, func() (*upgrademgr.RollingUpgrade, error) { return h.rotations().Resume(cmd.Context(), h.key(args[0])) })
		}),
	}
	change.add(cmd)
	return cmd
}
