package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
)

// maxNamedUsers keeps a refusal short.
const maxNamedUsers = 5

// A clusterRemoval is the result of `cluster remove`, for programs.
type clusterRemoval struct {
	Name      string    `json:"name"`
	Abandoned []removal `json:"abandoned,omitempty"`
}

type clusterRemoveCommand struct {
	change                  submission
	abandon, ignoreNotFound bool
}

func newClusterRemoveCommand(g *globals) *cobra.Command {
	var r clusterRemoveCommand
	cmd := &cobra.Command{
		Use:     "remove NAME",
		Aliases: []string{"rm", "delete"},
		Short:   "Remove a cluster from the hub",
		Long: `Delete a Cluster, and the credentials that "davit cluster add" stored. Nothing on the cluster is touched.
It is refused while Instances use the cluster: uninstall or move them first, or give them up with --abandon.`,
		Example: `  davit cluster remove edge-1
  davit cluster remove flooded-site --abandon`,
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeKind("Cluster")),
		RunE:              g.onHub(r.run),
	}
	cmd.Flags().BoolVar(&r.abandon, "abandon", false, "remove the Instances that are on the cluster too, and leave their releases as they are")
	cmd.Flags().BoolVar(&r.ignoreNotFound, "ignore-not-found", false, "succeed if there is no such Cluster")
	r.change.add(cmd)
	return cmd
}

func (r *clusterRemoveCommand) run(cmd *cobra.Command, h hub, args []string) error {
	ctx, result := cmd.Context(), clusterRemoval{Name: args[0]}
	users, err := h.ClusterUsers(ctx, result.Name)
	if err == nil && len(users) > 0 {
		if !r.abandon {
			return clusterInUse(result.Name, users)
		}
		err = h.CheckOperator(ctx)
	}
	if err != nil {
		return err
	}
	// The Cluster goes first, or a Rollout would make its Instance again. So it may be gone from an earlier try.
	err = h.RemoveCluster(ctx, result.Name)
	absent := errors.Is(err, client.ErrNotFound)
	if err != nil && (!absent || !r.ignoreNotFound && len(users) == 0) {
		return err
	}
	if result.Abandoned, err = r.giveUp(cmd, h, result.Name, users); err != nil {
		return fmt.Errorf("the Cluster is removed, but not all of its Instances: %w", err)
	}
	return r.change.output.write(cmd.OutOrStdout(), result, func() {
		for _, gone := range result.Abandoned {
			view.Say(cmd.OutOrStdout(), "Abandoned the release of %s/%s on %s.", gone.Namespace, gone.Name, result.Name)
		}
		if absent {
			view.Say(cmd.OutOrStdout(), "There is no Cluster %s.", result.Name)
		} else {
			view.Say(cmd.OutOrStdout(), "Removed Cluster %s.", result.Name)
		}
	})
}

// giveUp touches no release on another cluster.
func (r *clusterRemoveCommand) giveUp(cmd *cobra.Command, h hub, cluster string, users []v1alpha1.Instance) (abandoned []removal, err error) {
	elsewhere := func(former v1alpha1.FormerRelease) bool { return former.Place.Cluster != cluster }
	for i := range users {
		inst, key, plan := &users[i], client.KeyOf(&users[i]), h.Disown
		switch {
		case len(inst.Clusters()) == 1:
		case inst.Place().Cluster != cluster && inst.Spec.Cluster != cluster && !slices.ContainsFunc(inst.Status.Former, elsewhere):
			plan = h.AbandonFormer
		default:
			view.Warn(cmd.ErrOrStderr(), fmt.Sprintf("%s stays, as it is moving between %s and another cluster: see %s", key, cluster, client.Command("status", inst)))
			continue
		}
		_, _, err := r.change.submit(cmd, h, func() (*client.Plan, error) { return plan(cmd.Context(), key) })
		if err != nil && !errors.Is(err, client.ErrNotFound) {
			return nil, err
		}
		abandoned = append(abandoned, removal{Name: key.Name, Namespace: key.Namespace})
	}
	return abandoned, nil
}

func clusterInUse(name string, users []v1alpha1.Instance) error {
	var names []string
	for i := range min(len(users), maxNamedUsers) {
		names = append(names, client.KeyOf(&users[i]).String())
	}
	if more := len(users) - len(names); more > 0 {
		names = append(names, fmt.Sprint("and ", more, " more"))
	}
	return fmt.Errorf("the Cluster %s is in use by %s.\nUninstall or move what is on it, or add --abandon to remove those Instances and leave their releases as they are", name, strings.Join(names, ", "))
}
