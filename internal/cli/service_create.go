package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/backing"
)

// A serviceSubmission is what `service create` and `service bind` do with their order.
type serviceSubmission struct {
	serviceWait
	parameters   parameterFlags
	plan, update bool
}

func (s *serviceSubmission) add(cmd *cobra.Command, externalName *string, updateUsage string) {
	s.serviceWait.add(cmd, "wait until it is ready, or has failed")
	s.parameters.add(cmd)
	cmd.Flags().StringVar(externalName, "external-name", "", "its `name` on the server (default: NAME)")
	cmd.Flags().BoolVar(&s.update, "update", false, updateUsage)
	cmd.Flags().BoolVar(&s.plan, "plan", false, "show what would be sent, with values from Secrets masked, and change nothing")
}

func (s *serviceSubmission) run(cmd *cobra.Command, h hub, name string, order backing.Order) error {
	change, out := backing.Change{Key: h.key(name), Order: order, Update: s.update}, cmd.OutOrStdout()
	if s.plan {
		progress := view.NewProgress(cmd.ErrOrStderr(), "Planning")
		preview, err := h.backing().Preview(cmd.Context(), change)
		if progress.Close(); preview == nil {
			return err
		}
		warn(cmd, preview.Warnings)
		return errors.Join(err, s.output.write(out, preview, func() { view.ServicePreview(out, preview) }))
	}
	var object services.Object
	err := s.watch(cmd, "Waiting for the operator", h.serviceList(), func(ctx context.Context, progress *view.Progress) (err error) {
		if object, err = h.backing().Submit(ctx, change); err == nil && s.wait {
			object, err = h.backing().Follow(ctx, object, progress)
		}
		return err
	})
	if err != nil {
		return err
	}
	summary := backing.Summarize(object)
	return s.output.write(out, summary, func() {
		if summary.State == client.StateReady {
			view.ServiceReady(out, summary)
		} else {
			view.Say(out, "Submitted %s: see `%s`.", summary.Title(), h.serviceList())
		}
	})
}

func newServiceCreateCommand(g *globals) *cobra.Command {
	var (
		change serviceSubmission
		order  backing.InstanceOrder
		watch  bool
	)
	cmd := &cobra.Command{
		Use:   "create NAME OFFERING PLAN",
		Short: "Provision a service, such as a database",
		Long: `Create a ServiceInstance, and follow it until it is ready. The plan and the parameters are checked first.
Parameters from -f and --set go in its spec, for all to read: keep passwords in a Secret, for --parameters-from.

The first failure ends the command, while the operator goes on trying. Run it again to try at once, with the
same settings or with others. A service that "davit service delete --keep" has left under this name is adopted.

Once the service is made, other settings need --update. What is not given then stays, but -f and --set
replace all the parameters in the spec.`,
		Example: `  davit service create db postgres small --broker databases --set storageGB=20 --plan
  davit service create db postgres small -f db.yaml --parameters-from db-admin:parameters
  davit service create db postgres large --update`,
		Args:              takes(3, 3),
		ValidArgsFunction: positions(g.completeServices(services.InstanceKind), g.completeOffers(1), g.completeOffers(1)),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) (err error) {
			if order.Offering, order.Plan = args[1], args[2]; order.Offering == "" || order.Plan == "" {
				return errors.New("name an offering and one of its plans: see `davit service marketplace`")
			}
			if err := atMostOne(cmd.Flags(), "broker", "data-center"); err != nil {
				return err
			}
			if order.Parameters, err = change.parameters.read(&input{stdin: cmd.InOrStdin()}); err != nil {
				return err
			}
			order.WatchParameters = given(cmd.Flags(), "watch-parameters", watch)
			return change.run(cmd, h, args[0], &order)
		}),
	}
	change.add(cmd, &order.ExternalName, "change the plan or the parameters of an instance that exists")
	g.addServerFlags(cmd, &order.Broker, &order.Credentials, "`name` of the ServiceBroker (default: Service Manager)")
	cmd.Flags().StringVar(&order.PlanID, "plan-id", "", "the plan's `id`, if several have its name")
	cmd.Flags().StringVar(&order.DataCenter, "data-center", "", "`name` of the data centre in Service Manager")
	cmd.Flags().BoolVar(&watch, "watch-parameters", false, "update the service whenever a Secret of --parameters-from changes")
	return cmd
}

type serviceBindCommand struct {
	change                  serviceSubmission
	order                   backing.BindingOrder
	template                string
	rotateEvery, rotatedTTL time.Duration
}

func newServiceBindCommand(g *globals) *cobra.Command {
	var b serviceBindCommand
	cmd := &cobra.Command{
		Use:   "bind NAME INSTANCE",
		Short: "Put credentials for a service in a Secret",
		Long: `Create a ServiceBinding, and follow it until its Secret is written. The credentials are never printed.
INSTANCE is a ServiceInstance, written NAMESPACE/NAME if it is in another namespace. It may still be on its way.

Parameters, failures and adoption are as in "davit service create".`,
		Example: `  davit service bind shop-db db --set role=writer
  davit service bind reports data/db --secret-name db-credentials --rotate-every 720h`,
		Args:              takes(2, 2),
		ValidArgsFunction: positions(g.completeServices(services.BindingKind), g.completeServices(services.InstanceKind)),
		RunE:              g.onHub(b.run),
	}
	b.change.add(cmd, &b.order.ExternalName, "change the template or the rotation of a binding that exists")
	flags := cmd.Flags()
	flags.StringVar(&b.order.SecretName, "secret-name", "", "`name` of the Secret (default: NAME)")
	flags.StringVar(&b.order.SecretKey, "secret-key", "", "put all credentials under this one `key`, as JSON")
	flags.StringVar(&b.order.SecretRootKey, "secret-root-key", "", "put the credentials and the facts about the instance under this one `key`, as JSON")
	flags.StringVar(&b.template, "secret-template", "", "`file` with a Go template that makes the Secret from .credentials and .instance")
	flags.DurationVar(&b.rotateEvery, "rotate-every", 0, "replace the credentials this often, or never with 0")
	flags.DurationVar(&b.rotatedTTL, "rotated-ttl", 0, "how long replaced credentials stay valid (48h unless set)")
	return cmd
}

func (b *serviceBindCommand) run(cmd *cobra.Command, h hub, args []string) (err error) {
	flags, in, order := cmd.Flags(), &input{stdin: cmd.InOrStdin()}, &b.order
	if order.Instance.Name = args[1]; strings.Contains(args[1], "/") {
		order.Instance.Namespace, order.Instance.Name, _ = strings.Cut(args[1], "/")
	}
	switch {
	case b.rotateEvery < 0 || b.rotatedTTL < 0:
		return errors.New("--rotate-every and --rotated-ttl cannot be negative")
	case flags.Changed("rotated-ttl") && !flags.Changed("rotate-every"):
		return errors.New("--rotated-ttl needs --rotate-every")
	}
	order.RotateEvery, order.RotatedTTL = given(flags, "rotate-every", metav1.Duration{Duration: b.rotateEvery}), given(flags, "rotated-ttl", metav1.Duration{Duration: b.rotatedTTL})
	if flags.Changed("secret-template") {
		text, err := in.read("--secret-template", b.template)
		if err != nil {
			return err
		}
		if order.SecretTemplate = string(text); order.SecretTemplate == "" {
			return fmt.Errorf("--secret-template %s is empty", b.template)
		}
	}
	if order.Parameters, err = b.change.parameters.read(in); err != nil {
		return err
	}
	return b.change.run(cmd, h, args[0], order)
}
