package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client/backing"
)

func newServiceCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "service",
		Aliases: []string{"services"},
		Short:   "Provision and bind backing services, from Service Manager or a broker",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newMarketplaceCommand(g), newServiceCreateCommand(g), newServiceBindCommand(g), newServiceListCommand(g), newServiceDeleteCommand(g))
	return cmd
}

// serviceList spells the command that shows how a namespace's services stand.
func (h hub) serviceList() string { return "davit service list -n " + h.namespace }

func newServiceListCommand(g *globals) *cobra.Command {
	return listerOf("services", asOfNow(view.Services), hub.serviceRows).command(g, "List service instances and their bindings")
}

func (h hub) serviceRows(ctx context.Context, namespace string) ([]backing.Summary, error) {
	return h.backing().List(ctx, namespace)
}

func newMarketplaceCommand(g *globals) *cobra.Command {
	var (
		output format
		query  backing.MarketQuery
	)
	cmd := &cobra.Command{
		Use:   "marketplace [OFFERING [PLAN]]",
		Short: "List the plans on offer, or show an offering's parameters",
		Long: `List the plans of Service Manager and of the brokers that the namespace may use.
With an offering, show each of its plans with the parameters that it takes.

A broker's catalog is the one that the operator last read. Service Manager's is read from this machine,
which takes the right to read its credentials.`,
		Example: `  davit service marketplace
  davit service marketplace postgres --broker databases`,
		Args:              takes(0, 2),
		ValidArgsFunction: positions(g.completeOffers(0), g.completeOffers(0)),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			args = append(args, "", "")
			query.Namespace, query.Offering, query.Plan = h.namespace, args[0], args[1]
			progress := view.NewProgress(cmd.ErrOrStderr(), "Reading the catalogs")
			offers, warnings, err := h.backing().Marketplace(cmd.Context(), query)
			progress.Close()
			if warn(cmd, warnings); err != nil {
				return err
			}
			return output.write(cmd.OutOrStdout(), offers, func() {
				switch {
				case len(offers) == 0:
					view.Say(cmd.ErrOrStderr(), "Nothing is on offer in namespace %s: add a broker with `davit broker add`, or store credentials for Service Manager.", h.namespace)
				case query.Offering == "":
					view.Marketplace(cmd.OutOrStdout(), offers)
				default:
					view.Plans(cmd.OutOrStdout(), offers)
				}
			})
		}),
	}
	output.addFlag(cmd)
	g.addServerFlags(cmd, &query.Broker, &query.Credentials, "show only the plans of the ServiceBroker of this `name`")
	return cmd
}

func warn(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		view.Warn(cmd.ErrOrStderr(), warning)
	}
}

// completeServices offers the names of the objects of some kinds.
func (g *globals) completeServices(kinds ...string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return g.complete(cmd, prefix, func(ctx context.Context, h hub) (words []string, err error) {
			all, err := h.backing().List(ctx, h.namespace)
			for _, s := range all {
				if slices.Contains(kinds, s.Kind) {
					words = append(words, described(s.Name, s.Kind, string(s.State)))
				}
			}
			return words, err
		})
	}
}

// completeOffers offers the offerings for the argument at a position, and their plans for the next.
func (g *globals) completeOffers(at int) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return g.complete(cmd, prefix, func(ctx context.Context, h hub) (words []string, err error) {
			offers, _, err := h.backing().Marketplace(ctx, backing.MarketQuery{Namespace: h.namespace, Broker: cmd.Flag("broker").Value.String()})
			for _, o := range offers {
				if len(args) == at {
					words = append(words, view.Clean(o.Offering))
				} else if o.Offering == args[at] {
					words = append(words, described(view.Clean(o.Name), o.Description))
				}
			}
			return slices.Compact(slices.Sorted(slices.Values(words))), err
		})
	}
}
