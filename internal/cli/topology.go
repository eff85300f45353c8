package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client/topologies"
)

func newTopologyCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "topology",
		Aliases: []string{"topologies"},
		Short:   "Deploy TOSCA topologies, and run their workflows",
		Long:    "Deploy TOSCA topologies, and run their workflows. All but render need an operator with --enable tosca.",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newTopologyDeployCommand(g), newTopologyRenderCommand(g), newTopologyStatusCommand(g), newTopologyListCommand(g), newTopologyLogsCommand(g),
		newTopologyScaleCommand(g), newTopologyRunCommand(g), newTopologyCancelCommand(g), newTopologyResumeCommand(g), newTopologyUndeployCommand(g))
	return cmd
}

// onTopology makes the body of a command whose first argument names a Topology. It gets the other arguments.
func (g *globals) onTopology(run func(*cobra.Command, hub, *v1alpha1.Topology, []string) error) func(*cobra.Command, []string) error {
	return g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
		if err := topologies.CheckKey(h.key(args[0])); err != nil {
			return err
		}
		t, err := h.topologies().Get(cmd.Context(), h.key(args[0]))
		if err != nil {
			return err
		}
		return run(cmd, h, t, args[1:])
	})
}

// completeInTopology offers what the Topology has that the first argument names.
func (g *globals) completeInTopology(words func(*v1alpha1.Topology) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return g.complete(cmd, prefix, func(ctx context.Context, h hub) ([]string, error) {
			t, err := h.topologies().Get(ctx, h.key(args[0]))
			if err != nil {
				return nil, err
			}
			return words(t), nil
		})
	}
}

func nodeNames(t *v1alpha1.Topology) (names []string) {
	for i := range t.Status.Nodes {
		names = append(names, t.Status.Nodes[i].Name)
	}
	return names
}

func newTopologyStatusCommand(g *globals) *cobra.Command {
	var (
		task          taskSubmission
		allNamespaces bool
	)
	list := g.onHub(func(cmd *cobra.Command, h hub, _ []string) error {
		return listTopologies(cmd, h, task.output, allNamespaces)
	})
	show := g.onTopology(func(cmd *cobra.Command, h hub, t *v1alpha1.Topology, _ []string) error {
		if task.wait {
			return task.run(cmd, h, func(*view.TaskProgress) (*topologies.TaskTicket, error) {
				return h.topologies().JoinTask(cmd.Context(), t)
			})
		}
		defer h.warnIfNoOperator(cmd.Context(), cmd.ErrOrStderr(), h.ShardOfCluster(cmd.Context(), t.Spec.Cluster))
		details := topologies.DetailsOf(t)
		return task.output.write(cmd.OutOrStdout(), details, func() { view.TopologyStatus(cmd.OutOrStdout(), details, time.Now()) })
	})
	cmd := &cobra.Command{
		Use:               "status [NAME]",
		Short:             "Show a Topology's nodes, attributes, outputs and tasks, or list the Topologies",
		Args:              takes(0, 1),
		ValidArgsFunction: positions(g.completeKind("Topology")),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 0 && task.wait:
				return errors.New("--watch needs the name of a Topology")
			case len(args) == 0:
				return list(cmd, args)
			case allNamespaces:
				return errors.New("--all-namespaces is for the list: leave out the name, or give its namespace with -n")
			}
			return show(cmd, args)
		},
	}
	task.output.addFlag(cmd)
	cmd.Flags().BoolVarP(&task.wait, "watch", "w", false, "follow the last task to its end, and fail if it does")
	cmd.Flags().BoolVarP(&allNamespaces, "all-namespaces", "A", false, "list every namespace")
	return cmd
}

func newTopologyListCommand(g *globals) *cobra.Command {
	return listTopologies.command(g, "List Topologies")
}

var listTopologies = listerOf("Topologies", asOfNow(view.Topologies), hub.topologyRows)

func (h hub) topologyRows(ctx context.Context, namespace string) ([]topologies.Summary, error) {
	return h.topologies().List(ctx, namespace)
}

func newTopologyLogsCommand(g *globals) *cobra.Command {
	var (
		node          string
		follow, debug bool
	)
	cmd := &cobra.Command{
		Use:               "logs NAME",
		Short:             "Print a Topology's log: its events, its pods' troubles and its Jobs' output",
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeKind("Topology")),
		RunE: g.onTopology(func(cmd *cobra.Command, h hub, t *v1alpha1.Topology, _ []string) error {
			silent := true
			err := h.topologies().ReadLog(cmd.Context(), t, follow, func(entry v1alpha1.LogEntry) {
				detail := entry.Level == v1alpha1.LevelDebug || entry.Kind == v1alpha1.EventStep || entry.Kind == v1alpha1.EventAttribute
				if (debug || !detail) && (node == "" || entry.Node == node) {
					silent = false
					view.TopologyLogLine(cmd.OutOrStdout(), &entry)
				}
			})
			switch {
			case err != nil || !silent:
				return err
			// The log may well have a node that an update has removed.
			case node != "" && t.Status.Node(node) == nil:
				return fmt.Errorf("there is no node %.80q; the nodes are: %s", node, strings.Join(nodeNames(t), ", "))
			}
			view.Say(cmd.ErrOrStderr(), "No log lines found for %s.", h.key(t.Name))
			return nil
		}),
	}
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on until Ctrl-C, or until the Topology is gone")
	cmd.Flags().StringVar(&node, "node", "", "only the lines about the node of this `name`")
	cmd.Flags().BoolVar(&debug, "debug", false, "also print DEBUG lines, and the events of steps and attributes")
	_ = cmd.RegisterFlagCompletionFunc("node", g.completeInTopology(nodeNames)) // the flag exists
	return cmd
}
