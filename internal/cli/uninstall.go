package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
)

// A removal is the result of an uninstall, for programs.
type removal struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	client.Remains
}

type uninstallCommand struct {
	flags                   settingFlags
	change                  submission
	abandon, ignoreNotFound bool
}

func newUninstallCommand(g *globals) *cobra.Command {
	var u uninstallCommand
	cmd := &cobra.Command{
		Use:     "uninstall NAME",
		Aliases: []string{"delete"},
		Short:   "Remove a release",
		Long: `Run the delete hooks, delete the release's objects and records, and then its Instance.
CRDs from crds/ and objects marked "helm.sh/resource-policy: keep" stay.

An uninstall that cannot finish says what blocks it, and keeps the Instance. Run it
again once that is mended, skip a failing hook with --no-hooks, or give up with --abandon.
That also removes an Instance whose cluster is gone for good.`,
		Example: `  davit uninstall web --dry-run
  davit uninstall web`,
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeNames),
		RunE:              g.onHub(u.run),
	}
	cmd.Flags().BoolVar(&u.abandon, "abandon", false, "give up an uninstall that has begun, or a release whose cluster is unavailable: remove the Instance and leave what remains")
	cmd.Flags().BoolVar(&u.ignoreNotFound, "ignore-not-found", false, "succeed if there is no such Instance")
	u.change.add(cmd)
	u.change.addDryRun(cmd)
	u.flags.addTimeouts(cmd, phaseHook, phaseDelete)
	cmd.Flags().BoolVar(&u.flags.noHooks, "no-hooks", false, "run no delete hooks")
	g.guardPlace(cmd)
	return cmd
}

func (u *uninstallCommand) run(cmd *cobra.Command, h hub, args []string) error {
	settings, err := u.flags.settings()
	if err := cmp.Or(err, atMostOne(cmd.Flags(), "abandon", "dry-run")); err != nil {
		return err
	}
	key, verb := h.key(args[0]), "Uninstalled"
	makePlan := func() (*client.Plan, error) {
		plan, err := h.Uninstall(cmd.Context(), key, settings)
		if err == nil && u.change.wait {
			plan.ObjectIfNeeded(cmd.Context())
		}
		return plan, err
	}
	if u.abandon {
		verb, makePlan = "Abandoned the uninstall of", func() (*client.Plan, error) { return h.Abandon(cmd.Context(), key) }
	}
	if u.change.dryRun || !u.change.wait {
		err = u.change.run(cmd, h, makePlan)
	} else {
		err = u.follow(cmd, h, makePlan, verb)
	}
	if u.ignoreNotFound && errors.Is(err, client.ErrNotFound) {
		return u.change.output.write(cmd.OutOrStdout(), removal{Name: key.Name, Namespace: key.Namespace}, func() {
			view.Say(cmd.OutOrStdout(), "%s is not installed.", key)
		})
	}
	return err
}

func (u *uninstallCommand) follow(cmd *cobra.Command, h hub, makePlan planner, verb string) error {
	ticket, result, err := u.change.submit(cmd, h, makePlan)
	if err != nil {
		return err
	}
	key, remains := client.KeyOf(ticket.Instance), h.Remains(cmd.Context(), ticket, result)
	return u.change.output.write(cmd.OutOrStdout(), removal{key.Name, key.Namespace, remains}, func() {
		view.Say(cmd.OutOrStdout(), "%s %s.", verb, key)
		view.Remains(cmd.OutOrStdout(), remains)
	})
}
