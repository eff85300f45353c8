package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/backing"
)

// A serviceRemoval is one object in the result of `service delete`, for programs.
type serviceRemoval struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	// Kept is the id of the resource, if it stays on its server.
	Kept string `json:"kept,omitempty"`
}

type serviceDeleteCommand struct {
	removal              backing.Removal
	follow               serviceWait
	plan, ignoreNotFound bool
}

func newServiceDeleteCommand(g *globals) *cobra.Command {
	var d serviceDeleteCommand
	cmd := &cobra.Command{
		Use:     "delete NAME",
		Aliases: []string{"rm", "remove"},
		Short:   "Deprovision a service, or revoke a binding",
		Long: `Delete a ServiceInstance with its data, or a ServiceBinding with its Secret. If both have the name,
write instance/NAME or binding/NAME. It is refused while the instance has bindings, or a release depends on it.

With --keep, only the object goes: the service stays on its server, and a binding's Secret stays valid.
Creating it again under the same name adopts it. That also ends a deletion that cannot finish.`,
		Example: `  davit service delete shop-db
  davit service delete db --with-bindings --plan
  davit service delete db --keep`,
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeServices(services.InstanceKind, services.BindingKind)),
		RunE:              g.onHub(d.run),
	}
	d.follow.add(cmd, "wait until it is gone")
	flags := cmd.Flags()
	flags.BoolVar(&d.removal.Keep, "keep", false, "leave the service and the credentials on the server, by deletionPolicy Orphan")
	flags.BoolVar(&d.removal.WithBindings, "with-bindings", false, "delete the instance's bindings too, in every namespace")
	flags.BoolVar(&d.plan, "plan", false, "show what would be sent, and change nothing")
	flags.BoolVar(&d.ignoreNotFound, "ignore-not-found", false, "succeed if there is no such instance or binding")
	return cmd
}

func (d *serviceDeleteCommand) run(cmd *cobra.Command, h hub, args []string) error {
	out, output := cmd.OutOrStdout(), &d.follow.output
	d.removal.Key = h.key(args[0])
	deletion, err := h.backing().PlanDeletion(cmd.Context(), d.removal)
	if d.ignoreNotFound && errors.Is(err, client.ErrNotFound) {
		return output.write(out, []serviceRemoval{}, func() { view.Say(out, "There is no service %s in namespace %s.", args[0], h.namespace) })
	} else if err != nil {
		return err
	}
	if warn(cmd, deletion.Warnings); d.plan {
		previews, err := deletion.Preview(cmd.Context())
		if err != nil {
			return err
		}
		return output.write(out, previews, func() {
			for _, preview := range previews {
				view.ServicePreview(out, preview)
			}
		})
	}
	var objects []services.Object
	err = d.follow.watch(cmd, "Waiting for the operator", h.serviceList(), func(ctx context.Context, progress *view.Progress) (err error) {
		objects, err = deletion.Submit(ctx)
		for i := 0; i < len(objects) && err == nil && d.follow.wait; i++ {
			objects[i], err = h.backing().Follow(ctx, objects[i], progress)
		}
		return err
	})
	if err != nil {
		return err
	}
	return d.print(cmd, h, objects)
}

func (d *serviceDeleteCommand) print(cmd *cobra.Command, h hub, objects []services.Object) error {
	out, removals := cmd.OutOrStdout(), make([]serviceRemoval, len(objects))
	for i, object := range objects {
		s := backing.Summarize(object)
		if removals[i] = (serviceRemoval{Kind: s.Kind, Name: s.Name, Namespace: s.Namespace}); object.Order().DeletionPolicy == services.DeletionOrphan {
			removals[i].Kept = s.ID
		}
	}
	return d.follow.output.write(out, removals, func() {
		for _, r := range removals {
			switch {
			case !d.follow.wait:
				view.Say(out, "Submitted the deletion of %s %s/%s: see `%s`.", r.Kind, r.Namespace, r.Name, h.serviceList())
			case r.Kept != "":
				view.Say(out, "Deleted %s %s/%s. Its server keeps %s, which a new one of that name adopts if it is from the same server.", r.Kind, r.Namespace, r.Name, r.Kept)
			default:
				view.Say(out, "Deleted %s %s/%s.", r.Kind, r.Namespace, r.Name)
			}
		}
	})
}
