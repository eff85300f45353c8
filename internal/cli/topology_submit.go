package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/topologies"
)

// A taskSubmission is what the commands have in common that start a Topology's task or act on one.
type taskSubmission struct {
	output       format
	wait, dryRun bool
	// cancels makes a canceled task a success.
	cancels bool
}

func (s *taskSubmission) add(cmd *cobra.Command) {
	s.output.addFlag(cmd)
	cmd.Flags().BoolVar(&s.wait, "wait", true, "follow the task to its end; --wait=false only submits it")
}

func (s *taskSubmission) addWithDryRun(cmd *cobra.Command, shows string) {
	cmd.Flags().BoolVar(&s.dryRun, "dry-run", false, "show "+shows+", and change nothing")
	s.add(cmd)
}

// ask is run for one request.
func (s *taskSubmission) ask(cmd *cobra.Command, h hub, t *v1alpha1.Topology, request v1alpha1.TopologyRequest) error {
	return s.run(cmd, h, func(*view.TaskProgress) (*topologies.TaskTicket, error) {
		return h.topologies().SubmitRequest(cmd.Context(), t, request)
	})
}

// run submits a task, follows it, and prints how it ended.
func (s *taskSubmission) run(cmd *cobra.Command, h hub, submit func(*view.TaskProgress) (*topologies.TaskTicket, error)) error {
	report, err := s.follow(cmd, h, submit)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	if !s.wait {
		return s.output.write(out, report, func() {
			view.Say(out, "Submitted to Topology %s: see %s.", report.Key(), topologies.Command("status", report.Key()))
		})
	}
	failure := report.Err()
	if s.cancels && report.Task.State == v1alpha1.TaskCanceled {
		failure = nil
	}
	return errors.Join(failure, s.output.write(out, report, func() {
		if failure == nil {
			printTaskResult(out, cmd.ErrOrStderr(), report)
		}
	}))
}

func (s *taskSubmission) follow(cmd *cobra.Command, h hub, submit func(*view.TaskProgress) (*topologies.TaskTicket, error)) (*topologies.TaskReport, error) {
	jobs := cmd.OutOrStdout()
	if s.output != formatText {
		jobs = cmd.ErrOrStderr()
	}
	progress := view.NewTaskProgress(cmd.ErrOrStderr(), jobs)
	defer progress.Close()
	ticket, err := submit(progress)
	if err != nil {
		return nil, err
	}
	if !s.wait {
		return ticket.Report(), nil
	}
	progress.Begin(ticket)
	report, err := h.topologies().FollowTask(cmd.Context(), ticket, progress)
	if err != nil && cmd.Context().Err() != nil {
		err = errors.New("stopped watching, and the task goes on: see " + topologies.Command("status", h.key(ticket.Topology.Name), "--watch"))
	}
	return report, err
}

func printTaskResult(out, stderr io.Writer, r *topologies.TaskReport) {
	switch key, task := r.Key(), r.Task; {
	case r.Deleted && r.TaskID == "":
		view.Say(out, "Deleted Topology %s. Its objects stay, as plain Helm releases.", key)
	case r.Deleted:
		view.Say(out, "Undeployed and deleted Topology %s.", key)
	case task.State == v1alpha1.TaskCanceled:
		view.Say(out, "Canceled the task %s (%s) of %s.", task.ID, topologies.TaskName(task), key)
	case task.Type.Undeploys():
		view.Say(out, "Undeployed %s. Its record stays: %s deletes it.", key, topologies.Command("undeploy", key))
	case task.Type == v1alpha1.TaskDeploy:
		view.Say(out, "Deployed %s as revision %d, in namespace %s on %s.", key, task.Revision, r.TargetNamespace, client.ClusterName(r.Cluster))
		view.Outputs(out, r.Outputs)
	case task.Order.Action == v1alpha1.AskScale:
		view.Say(out, "Scaled %s of %s to %d.", task.Order.Node, key, *task.Order.Replicas)
	default:
		if task.Error != "" {
			view.Warn(stderr, "it went on after a failure: "+task.Error)
		}
		view.Say(out, "Finished the %s of %s.", topologies.TaskName(task), key)
		view.Outputs(out, task.Outputs)
	}
}

// preview prints what a task would do. what is the rest of a sentence that begins with "Would".
func (s *taskSubmission) preview(cmd *cobra.Command, what string, work func() (*topologies.Preview, error)) error {
	progress := view.NewProgress(cmd.ErrOrStderr(), "Comparing with the cluster")
	preview, err := work()
	if progress.Close(); err != nil {
		return err
	}
	for _, warning := range preview.Warnings {
		view.Warn(cmd.ErrOrStderr(), warning)
	}
	return s.output.write(cmd.OutOrStdout(), preview, func() { view.TopologyPreview(cmd.OutOrStdout(), fmt.Sprintf("Would %s.", what), preview) })
}
