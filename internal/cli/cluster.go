package cli

import (
	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
)

func clusterCommands(g *globals) []*cobra.Command {
	cmd := &cobra.Command{
		Use:     "cluster",
		Aliases: []string{"clusters"},
		Short:   "Add, list and remove the clusters that releases can be on",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newClusterAddCommand(g), newClusterListCommand(g), newClusterRemoveCommand(g))
	return []*cobra.Command{cmd}
}

func newClusterListCommand(g *globals) *cobra.Command {
	var (
		output   format
		selector string
		short    bool
	)
	cmd := &cobra.Command{
		Use:               "list",
		Aliases:           []string{"ls"},
		Short:             "List clusters, with their health",
		Long:              "List the Clusters, as the operator last found them. The hub is no Cluster.",
		Args:              takes(0, 0),
		ValidArgsFunction: positions(),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, _ []string) error {
			clusters, err := h.ListClusters(cmd.Context(), selector)
			if err != nil {
				return err
			}
			found := listing[client.ClusterSummary]{rows: rowsOf(clusters, client.SummarizeCluster), shards: client.ShardsOf(clusters), what: "Clusters", table: view.Clusters}
			if short {
				found.name = func(s client.ClusterSummary) string { return s.Name }
			}
			return found.show(cmd, h, output)
		}),
	}
	output.addFlag(cmd)
	cmd.Flags().StringVarP(&selector, "selector", "l", "", "list only Clusters whose labels match a `selector`")
	cmd.Flags().BoolVarP(&short, "short", "q", false, "print only the names")
	return cmd
}
