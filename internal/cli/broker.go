package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/backing"
)

func newBrokerCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "broker",
		Aliases: []string{"brokers"},
		Short:   "Add, list and remove Open Service Brokers",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newBrokerAddCommand(g), newBrokerListCommand(g), newBrokerRemoveCommand(g))
	return cmd
}

func newBrokerListCommand(g *globals) *cobra.Command {
	var output format
	cmd := &cobra.Command{
		Use:               "list",
		Aliases:           []string{"ls"},
		Short:             "List brokers, and whether their catalogs can be read",
		Long:              "List the ServiceBrokers, as the operator last found them. Service Manager is none of them.",
		Args:              takes(0, 0),
		ValidArgsFunction: positions(),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, _ []string) error {
			brokers, err := h.backing().ListBrokers(cmd.Context())
			if err != nil {
				return err
			}
			found := listing[backing.BrokerSummary]{rows: rowsOf(brokers, backing.SummarizeBroker), what: "ServiceBrokers", table: view.Brokers}
			return found.show(cmd, h, output)
		}),
	}
	output.addFlag(cmd)
	return cmd
}

// A brokerRemoval is the result of `broker remove`, for programs.
type brokerRemoval struct {
	Name string `json:"name"`
}

func newBrokerRemoveCommand(g *globals) *cobra.Command {
	var (
		follow         serviceWait
		ignoreNotFound bool
	)
	cmd := &cobra.Command{
		Use:     "remove NAME",
		Aliases: []string{"rm", "delete"},
		Short:   "Remove a broker from the hub",
		Long: `Delete a ServiceBroker, and the credentials that "davit broker add" stored. The broker is sent nothing.
It is refused while ServiceInstances or ServiceBindings use the broker, and names them.`,
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeKind("ServiceBroker")),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			err := follow.watch(cmd, "Removing", "davit broker list", func(ctx context.Context, progress *view.Progress) error {
				return h.backing().RemoveBroker(ctx, args[0], follow.wait, progress.Remark)
			})
			said := "Removed ServiceBroker %s."
			switch {
			case ignoreNotFound && errors.Is(err, client.ErrNotFound):
				said = "There is no ServiceBroker %s."
			case err != nil:
				return err
			case !follow.wait:
				said = "Submitted the removal of ServiceBroker %s: see `davit broker list`."
			}
			return follow.output.write(cmd.OutOrStdout(), brokerRemoval{args[0]}, func() { view.Say(cmd.OutOrStdout(), said, args[0]) })
		}),
	}
	follow.add(cmd, "wait until it is gone")
	cmd.Flags().BoolVar(&ignoreNotFound, "ignore-not-found", false, "succeed if there is no such ServiceBroker")
	return cmd
}
