package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client/topologies"
	"github.com/davit-io/davit/internal/tosca"
)

func newTopologyScaleCommand(g *globals) *cobra.Command {
	var (
		task taskSubmission
		by   int32
	)
	cmd := &cobra.Command{
		Use:   "scale NAME NODE [COUNT]",
		Short: "Change the number of a node's replicas",
		Long: `Give a node's Deployment or StatefulSet COUNT replicas, or change their number --by some, which stops
at the node's min_instances and max_instances. The number holds through updates, until the topology is undeployed.`,
		Example: `  davit topology scale shop Web 4
  davit topology scale shop Web --by -1`,
		Args:              takes(2, 3),
		ValidArgsFunction: positions(g.completeKind("Topology"), g.completeInTopology(nodeNames)),
		RunE: g.onTopology(func(cmd *cobra.Command, h hub, t *v1alpha1.Topology, args []string) error {
			request, err := scaleRequest(args, given(cmd.Flags(), "by", by))
			if err != nil {
				return err
			}
			if task.dryRun {
				return task.preview(cmd, "scale "+h.key(t.Name).String(), func() (*topologies.Preview, error) { return h.topologies().PreviewScale(cmd.Context(), t, request) })
			}
			return task.ask(cmd, h, t, request)
		}),
	}
	cmd.Flags().Int32Var(&by, "by", 0, "`number` of replicas to add, or to remove if it is negative")
	task.addWithDryRun(cmd, "what the number would be")
	return cmd
}

// scaleRequest takes a COUNT with a sign for a change, as nobody who writes +2 wants two.
func scaleRequest(args []string, by *int32) (v1alpha1.TopologyRequest, error) {
	request := v1alpha1.TopologyRequest{Action: v1alpha1.AskScale, Node: args[0]}
	if (len(args) > 1) == (by != nil) {
		return request, errors.New("give either COUNT or --by")
	}
	if by == nil {
		count, err := strconv.ParseInt(args[1], 10, 32)
		if err != nil {
			return request, fmt.Errorf("%.40q is no number of replicas", args[1])
		}
		if by = new(int32(count)); !strings.ContainsAny(args[1], "+-") {
			request.Replicas = by
			return request, nil
		}
	}
	if request.Delta = *by; *by == 0 {
		return request, errors.New("a change by 0 changes nothing")
	}
	return request, nil
}

func newTopologyRunCommand(g *globals) *cobra.Command {
	var (
		task    taskSubmission
		inputs  inputFlags
		request = v1alpha1.TopologyRequest{Action: v1alpha1.AskRun, Workflow: tosca.Run}
	)
	cmd := &cobra.Command{
		Use:   "run NAME [WORKFLOW]",
		Short: "Run a topology's Jobs, or another of its workflows",
		Long: `Run a workflow, by default "run", which runs the Jobs. Print what they write, and then the workflow's outputs.
Ctrl-C only stops watching. The inputs are the workflow's, and anyone who can read the Topology sees them.`,
		Example: `  davit topology run shop
  davit topology run shop resize --input count=4`,
		Args:              takes(1, 2),
		ValidArgsFunction: positions(g.completeKind("Topology"), g.completeWorkflows),
		RunE: g.onTopology(func(cmd *cobra.Command, h hub, t *v1alpha1.Topology, args []string) (err error) {
			if len(args) > 0 {
				request.Workflow = args[0]
			}
			if request.Inputs, err = inputs.read(cmd); err != nil {
				return err
			}
			if task.dryRun {
				what := fmt.Sprintf("run the workflow %s of %s", request.Workflow, h.key(t.Name))
				return task.preview(cmd, what, func() (*topologies.Preview, error) { return h.topologies().PreviewRun(cmd.Context(), t, request) })
			}
			return task.ask(cmd, h, t, request)
		}),
	}
	inputs.add(cmd.Flags())
	cmd.Flags().BoolVar(&request.ContinueOnError, "continue-on-error", false, "go on after a step has failed, and only warn of it")
	task.addWithDryRun(cmd, "the steps")
	return cmd
}

func (g *globals) completeWorkflows(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return g.complete(cmd, prefix, func(ctx context.Context, h hub) ([]string, error) {
		return h.topologies().Workflows(ctx, h.key(args[0]))
	})
}

func newTopologyCancelCommand(g *globals) *cobra.Command {
	return steerCommand(g, v1alpha1.AskCancel, v1alpha1.TaskRunning, &cobra.Command{
		Use:   "cancel NAME [TASK]",
		Short: "End a running task",
		Long:  "End the running task, or the one whose id begins with TASK. Its Jobs are deleted and its on_cancel steps run. Nothing is rolled back.",
	})
}

func newTopologyResumeCommand(g *globals) *cobra.Command {
	return steerCommand(g, v1alpha1.AskResume, v1alpha1.TaskFailed, &cobra.Command{
		Use:   "resume NAME [TASK]",
		Short: "Try a failed task again",
		Long:  "Go on with the last failed task, or the one whose id begins with TASK. The steps that are done are not repeated.",
	})
}

// steerCommand completes a command that acts on a task in a state.
func steerCommand(g *globals, action v1alpha1.TopologyAction, state v1alpha1.TaskState, cmd *cobra.Command) *cobra.Command {
	task := taskSubmission{cancels: action == v1alpha1.AskCancel}
	cmd.Args = takes(1, 2)
	cmd.ValidArgsFunction = positions(g.completeKind("Topology"), g.completeInTopology(func(t *v1alpha1.Topology) (ids []string) {
		for i := range t.Status.Tasks {
			if task := &t.Status.Tasks[i]; task.State == state {
				ids = append(ids, described(task.ID, topologies.TaskName(task)))
			}
		}
		return ids
	}))
	cmd.RunE = g.onTopology(func(cmd *cobra.Command, h hub, t *v1alpha1.Topology, args []string) error {
		id, err := topologies.ChooseTask(t, strings.Join(args, ""), state)
		if err != nil {
			return err
		}
		return task.ask(cmd, h, t, v1alpha1.TopologyRequest{Action: action, Task: id})
	})
	task.add(cmd)
	return cmd
}
