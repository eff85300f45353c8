package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
)

// guardsPlace marks a command whose first argument is an Instance that must be where --cluster or --hub says.
const guardsPlace = "guards-place"

// addClusterFlags registers --cluster and --hub. The hub has a flag of its own, so that an unset shell variable cannot choose it.
func (g *globals) addClusterFlags(cmd *cobra.Command, clusterUsage, hubUsage string) {
	cmd.Flags().Func("cluster", clusterUsage, func(name string) error {
		if name == "" {
			return errors.New("name a Cluster, or use --hub")
		}
		g.cluster = name
		return nil
	})
	cmd.Flags().BoolVar(&g.onlyHub, "hub", false, hubUsage)
	_ = cmd.RegisterFlagCompletionFunc("cluster", g.completeKind("Cluster")) // the flag exists
}

// guardPlace lets a script state where it believes the release to be that a command's first argument names.
func (g *globals) guardPlace(cmd *cobra.Command) {
	g.addClusterFlags(cmd, "fail unless the release is on the Cluster of this `name`", "fail unless the release is on the hub")
	cmd.Annotations = map[string]string{guardsPlace: ""}
}

// chosenCluster is nil if neither flag is given, and empty for the hub.
func (g *globals) chosenCluster() (*string, error) {
	switch {
	case g.cluster != "" && g.onlyHub:
		return nil, errors.New("--cluster and --hub exclude each other: give one of them")
	case g.cluster == "" && !g.onlyHub:
		return nil, nil
	}
	return &g.cluster, nil
}

func (h hub) checkPlace(cmd *cobra.Command, args []string) error {
	if _, guarded := cmd.Annotations[guardsPlace]; !guarded || h.cluster == nil || len(args) == 0 {
		return nil
	}
	inst, err := h.Get(cmd.Context(), h.key(args[0]))
	switch {
	case errors.Is(err, client.ErrNotFound):
		// Each command has its own answer to that.
		return nil
	case err != nil:
		return err
	}
	return client.CheckPlace(inst, *h.cluster)
}

// instances lists the Instances that the command line's namespace and cluster select.
func (h hub) instances(ctx context.Context, allNamespaces bool, selector string) ([]v1alpha1.Instance, error) {
	instances, err := h.List(ctx, h.scope(allNamespaces), selector)
	return slices.DeleteFunc(instances, func(inst v1alpha1.Instance) bool { return h.cluster != nil && inst.Place().Cluster != *h.cluster }), err
}

// selection words what instances has searched, to end a sentence.
func (h hub) selection(allNamespaces bool) string {
	var text string
	if !allNamespaces {
		text = " in namespace " + h.namespace
	}
	if h.cluster != nil {
		text += " on " + client.ClusterName(*h.cluster)
	}
	return text
}
