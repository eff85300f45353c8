package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
)

func rolloutCommands(g *globals) []*cobra.Command {
	cmd := &cobra.Command{
		Use:     "rollout",
		Aliases: []string{"rollouts"},
		Short:   "Put a chart on many clusters, in waves",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newRolloutApplyCommand(g), newRolloutStatusCommand(g), newRolloutListCommand(g),
		newRolloutPauseCommand(g), newRolloutResumeCommand(g), newRolloutUndoCommand(g), newRolloutDeleteCommand(g))
	return []*cobra.Command{cmd}
}

// A rolloutSubmission is what the commands that change a Rollout have in common.
type rolloutSubmission struct {
	// needsClusters makes it a failure if none is selected.
	needsClusters bool
	output        format
	wait          bool
}

func (s *rolloutSubmission) add(cmd *cobra.Command) {
	s.output.addFlag(cmd)
	cmd.Flags().BoolVar(&s.wait, "wait", true, "follow the Rollout to its end; --wait=false only submits the change")
}

// follow makes a change and follows it. The report is nil with --wait=false, and for a Rollout that is gone.
func (s *rolloutSubmission) follow(cmd *cobra.Command, h hub, submit func() (*v1alpha1.Rollout, error)) (*v1alpha1.Rollout, *client.RolloutReport, error) {
	progress := view.NewProgress(cmd.ErrOrStderr(), "Checking")
	defer progress.Close()
	written, err := submit()
	if err != nil || !s.wait {
		return written, nil, err
	}
	report, err := h.FollowRollout(cmd.Context(), written, progress)
	if err != nil && cmd.Context().Err() != nil {
		err = errors.New("stopped watching, and the Rollout goes on: see " + client.RolloutCommand("status", written))
	}
	return written, report, err
}

// run is follow, and then prints how it ended.
func (s *rolloutSubmission) run(cmd *cobra.Command, h hub, submit func() (*v1alpha1.Rollout, error)) error {
	written, report, err := s.follow(cmd, h, submit)
	if err != nil {
		return err
	}
	out, key := cmd.OutOrStdout(), h.key(written.Name)
	if report == nil {
		return s.output.write(out, client.SummarizeRollout(written), func() {
			view.Say(out, "Submitted the change of Rollout %s: see %s.", key, client.RolloutCommand("status", written))
		})
	}
	failure := report.Err()
	// Someone who may not list Clusters learns this only from the operator.
	if s.needsClusters && report.State == v1alpha1.ReasonNoClusters {
		failure = fmt.Errorf("%s. The Rollout stays, and starts when one does: %s removes it", report.Message, client.RolloutCommand("delete", written))
	}
	return errors.Join(failure, s.output.write(out, report, func() {
		if view.RolloutClusters(out, report); failure == nil {
			view.Say(out, "%s", strings.TrimSpace(fmt.Sprintf("Rollout %s: %s. %s", key, report.Message, report.Advice())))
		}
	}))
}

func newRolloutStatusCommand(g *globals) *cobra.Command {
	var change rolloutSubmission
	cmd := &cobra.Command{
		Use:               "status NAME",
		Short:             "Show how a Rollout stands on each cluster",
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeKind("Rollout")),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			if change.wait {
				return change.run(cmd, h, func() (*v1alpha1.Rollout, error) { return h.GetRollout(cmd.Context(), h.key(args[0])) })
			}
			report, err := h.ReportRollout(cmd.Context(), h.key(args[0]))
			if err != nil {
				return err
			}
			defer h.warnIfNoOperator(cmd.Context(), cmd.ErrOrStderr(), report.Shards...)
			return change.output.write(cmd.OutOrStdout(), report, func() { view.RolloutStatus(cmd.OutOrStdout(), report, time.Now()) })
		}),
	}
	change.output.addFlag(cmd)
	cmd.Flags().BoolVarP(&change.wait, "watch", "w", false, "follow the Rollout to its end, and fail if it does")
	return cmd
}

func newRolloutListCommand(g *globals) *cobra.Command {
	return listerOf("Rollouts", view.Rollouts, hub.rolloutRows).command(g, "List Rollouts")
}

func (h hub) rolloutRows(ctx context.Context, namespace string) ([]client.RolloutSummary, error) {
	all, err := h.ListRollouts(ctx, namespace)
	return rowsOf(all, client.SummarizeRollout), err
}

func newRolloutPauseCommand(g *globals) *cobra.Command {
	var output format
	cmd := &cobra.Command{
		Use:               "pause NAME",
		Short:             "Give a new version to no further cluster",
		Long:              "Pause a Rollout. Updates that have begun go on, a cluster that fails is put back, and one that joins gets the good version.",
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeKind("Rollout")),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			r, err := h.PauseRollout(cmd.Context(), h.key(args[0]))
			if err != nil {
				return err
			}
			return output.write(cmd.OutOrStdout(), client.SummarizeRollout(r), func() {
				view.Say(cmd.OutOrStdout(), "Paused Rollout %s. To go on, run %s.", h.key(r.Name), client.RolloutCommand("resume", r))
			})
		}),
	}
	output.addFlag(cmd)
	return cmd
}

func newRolloutResumeCommand(g *globals) *cobra.Command {
	var change rolloutSubmission
	cmd := &cobra.Command{
		Use:               "resume NAME",
		Short:             "Go on after a pause or a halt",
		Long:              "End a pause. If there is none, or the Rollout has halted, try the failed clusters again, with a whole failure budget.",
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeKind("Rollout")),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			return change.run(cmd, h, func() (*v1alpha1.Rollout, error) { return h.ResumeRollout(cmd.Context(), h.key(args[0])) })
		}),
	}
	change.add(cmd)
	return cmd
}

func newRolloutUndoCommand(g *globals) *cobra.Command {
	var (
		change rolloutSubmission
		dryRun bool
	)
	cmd := &cobra.Command{
		Use:   "undo NAME [VERSION]",
		Short: "Go back to an earlier version",
		Long: `While a version is under way or has halted, put its clusters back on the good one at once, even in a freeze.
Otherwise take the good version before the present one, or VERSION, through the waves.
The Rollout stays at that version until "davit rollout apply" changes its chart, values or settings.`,
		Args:              takes(1, 2),
		ValidArgsFunction: positions(g.completeKind("Rollout")),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) (err error) {
			var version int
			if len(args) > 1 {
				if version, err = strconv.Atoi(args[1]); err != nil || version < 1 {
					return fmt.Errorf("%.40q is no version: `davit rollout status` lists their numbers", args[1])
				}
			}
			key := h.key(args[0])
			if dryRun {
				return printRolloutPreview(cmd, change.output, key, func() (*client.RolloutPlan, error) { return h.PlanUndo(cmd.Context(), key, version) })
			}
			return change.run(cmd, h, func() (*v1alpha1.Rollout, error) { return h.UndoRollout(cmd.Context(), key, version) })
		}),
	}
	change.add(cmd)
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show which clusters would change and how, and change nothing")
	return cmd
}

func newRolloutDeleteCommand(g *globals) *cobra.Command {
	var (
		change            rolloutSubmission
		uninstall, orphan bool
	)
	cmd := &cobra.Command{
		Use:               "delete NAME",
		Aliases:           []string{"rm"},
		Short:             "Delete a Rollout, and leave or uninstall its releases",
		Long:              "Delete a Rollout and its Instances. Each cluster keeps a plain Helm release, unless --uninstall or the Rollout's deletionPolicy says otherwise.",
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeKind("Rollout")),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			if err := atMostOne(cmd.Flags(), "uninstall", "orphan"); err != nil {
				return err
			}
			var policy v1alpha1.DeletionPolicy
			if uninstall {
				policy = v1alpha1.DeletionDelete
			} else if orphan {
				policy = v1alpha1.DeletionOrphan
			}
			r, _, err := change.follow(cmd, h, func() (*v1alpha1.Rollout, error) { return h.DeleteRollout(cmd.Context(), h.key(args[0]), policy) })
			if err != nil {
				return err
			}
			return change.output.write(cmd.OutOrStdout(), removal{Name: r.Name, Namespace: r.Namespace}, func() {
				view.Say(cmd.OutOrStdout(), deletionText(r, change.wait), h.key(r.Name))
			})
		}),
	}
	change.add(cmd)
	cmd.Flags().BoolVar(&uninstall, "uninstall", false, "uninstall the release on every cluster, all at once")
	cmd.Flags().BoolVar(&orphan, "orphan", false, "leave the releases whatever the deletionPolicy, and give up uninstalls that cannot finish")
	return cmd
}

func deletionText(r *v1alpha1.Rollout, gone bool) string {
	switch {
	case !gone:
		return "Submitted the deletion of Rollout %s."
	case r.Spec.DeletionPolicy == v1alpha1.DeletionDelete:
		return "Deleted Rollout %s, and uninstalled its releases."
	}
	return "Deleted Rollout %s. Its clusters keep plain Helm releases, which `davit rollout apply --adopt` takes over again."
}
