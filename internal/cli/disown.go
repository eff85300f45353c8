package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
)

type disownCommand struct {
	change             submission
	all, allNamespaces bool
}

func newDisownCommand(g *globals) *cobra.Command {
	var d disownCommand
	cmd := &cobra.Command{
		Use:   "disown NAME|--all",
		Short: "Hand a release back to Helm",
		Long:  "Remove an Instance and leave its release as a plain Helm release. No object is deleted, and no pod restarts.",
		Example: `  davit disown web
  davit disown --all --all-namespaces`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case d.all:
				return takes(0, 0)(cmd, args)
			case d.allNamespaces:
				return errors.New("--all-namespaces needs --all")
			}
			return takes(1, 1)(cmd, args)
		},
		ValidArgsFunction: positions(g.completeNames),
		RunE:              g.onHub(d.run),
	}
	cmd.Flags().BoolVar(&d.all, "all", false, "disown every Instance in the namespace")
	cmd.Flags().BoolVarP(&d.allNamespaces, "all-namespaces", "A", false, "with --all, in every namespace")
	d.change.add(cmd)
	g.guardPlace(cmd)
	cmd.Flag("cluster").Usage += "; with --all, disown only those there"
	cmd.Flag("hub").Usage += "; with --all, disown only those there"
	return cmd
}

func (d *disownCommand) run(cmd *cobra.Command, h hub, args []string) error {
	keys, err := d.keys(cmd.Context(), h, args)
	if err != nil {
		return err
	}
	disowned := []removal{}
	for _, key := range keys {
		_, result, err := d.change.submit(cmd, h, func() (*client.Plan, error) { return h.Disown(cmd.Context(), key) })
		switch {
		case d.all && errors.Is(err, client.ErrNotFound):
			continue
		case err != nil && len(disowned) > 0:
			return fmt.Errorf("disowned %d of %d Instances, then: %w", len(disowned), len(keys), err)
		case err != nil:
			return err
		case d.change.output != formatText:
		case result == nil:
			view.Say(cmd.OutOrStdout(), "Asked to disown %s.", key)
		default:
			view.Say(cmd.OutOrStdout(), "Disowned %s: its release is Helm's now.", key)
		}
		disowned = append(disowned, removal{Name: key.Name, Namespace: key.Namespace})
	}
	return d.change.output.write(cmd.OutOrStdout(), disowned, func() {
		if len(disowned) == 0 {
			view.Say(cmd.ErrOrStderr(), "There are no Instances to disown%s.", h.selection(d.allNamespaces))
		}
	})
}

func (d *disownCommand) keys(ctx context.Context, h hub, args []string) ([]client.Key, error) {
	if !d.all {
		return []client.Key{h.key(args[0])}, nil
	}
	instances, err := h.instances(ctx, d.allNamespaces, "")
	keys := make([]client.Key, len(instances))
	for i := range instances {
		keys[i] = client.KeyOf(&instances[i])
	}
	return keys, err
}
