package cli

import (
	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
)

func newListCommand(g *globals) *cobra.Command {
	var (
		output               format
		selector             string
		allNamespaces, short bool
	)
	cmd := &cobra.Command{
		Use:               "list",
		Aliases:           []string{"ls"},
		Short:             "List releases",
		Long:              "List the Instances of a namespace, whatever their state, with their clusters and the number of objects that have drifted.",
		Args:              takes(0, 0),
		ValidArgsFunction: positions(),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, _ []string) error {
			instances, err := h.instances(cmd.Context(), allNamespaces, selector)
			if err != nil {
				return err
			}
			found := listing[client.Summary]{
				rows: rowsOf(instances, client.Summarize), shards: client.ShardsOf(instances),
				what: "Instances", where: h.selection(allNamespaces), table: asOfNow(view.List),
			}
			if short {
				found.name = func(s client.Summary) string { return s.Name }
			}
			return found.show(cmd, h, output)
		}),
	}
	output.addFlag(cmd)
	g.addClusterFlags(cmd, "list only the releases on the Cluster of this `name`", "list only the releases on the hub")
	cmd.Flags().BoolVarP(&allNamespaces, "all-namespaces", "A", false, "list every namespace")
	cmd.Flags().StringVarP(&selector, "selector", "l", "", "list only Instances whose labels match a `selector`")
	cmd.Flags().BoolVarP(&short, "short", "q", false, "print only the names")
	return cmd
}
