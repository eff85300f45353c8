package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
)

// parentOf makes a command that only holds others.
func parentOf(cmd *cobra.Command, children ...*cobra.Command) *cobra.Command {
	cmd.Aliases, cmd.Args = []string{cmd.Use + "s"}, cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(children...)
	return cmd
}

// A sharedChange is what a command does with its plan for a Profile or a Bundle.
type sharedChange struct {
	submission
	kind    string
	force   bool
	timeout time.Duration
	// stored, if set, waits until the object itself can be used.
	stored func(context.Context) error
}

func (s *sharedChange) add(cmd *cobra.Command) {
	s.output.addFlag(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&s.dryRun, "dry-run", false, "show which Instances would change and how, and change nothing")
	flags.BoolVar(&s.force, "force", false, "go ahead although the change would be refused for an Instance")
	flags.BoolVar(&s.wait, "wait", true, "wait until the Instances have the change; --wait=false only submits it")
	flags.DurationVar(&s.timeout, "timeout", 15*time.Minute, "how long to wait for them")
}

func (s *sharedChange) run(cmd *cobra.Command, makePlan func() (*client.SharedPlan, error)) error {
	if s.timeout <= 0 {
		return errors.New("--timeout must be a positive duration such as 90s or 10m")
	}
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	progress := view.NewProgress(cmd.ErrOrStderr(), "Checking")
	plan, err := makePlan()
	var effects []client.Effect
	verb, done := "change", "Changed"
	if err == nil && plan.Object().GetUID() == "" {
		verb, done = "create", "Created"
	}
	switch {
	case err != nil:
	case s.dryRun:
		effects, err = plan.Preview(ctx)
	default:
		err = plan.Submit(ctx, s.force)
	}
	if progress.Close(); err != nil {
		return err
	}
	name := fmt.Sprintf("%s %s", s.kind, ctrlclient.ObjectKeyFromObject(plan.Object()))
	would, did := fmt.Sprintf("Would %s %s.", verb, name), fmt.Sprintf("%s %s.", done, name)
	if !plan.Changed() {
		would = name + " is like this already."
		did = would
	}
	if s.dryRun {
		if objection := plan.Objection(); objection != nil {
			view.Warn(cmd.ErrOrStderr(), "this would be refused: "+objection.Error())
		}
		return s.output.write(out, effects, func() { view.Effects(out, would, effects) })
	}
	if s.wait {
		if err := s.follow(cmd, plan); err != nil {
			return fmt.Errorf("%s is written, but %w", name, err)
		}
	}
	plan.Object().SetManagedFields(nil)
	return s.output.write(out, plan.Object(), func() { view.Say(out, "%s", did) })
}

func (s *sharedChange) follow(cmd *cobra.Command, plan *client.SharedPlan) error {
	ctx, cancel := context.WithTimeoutCause(cmd.Context(), s.timeout, fmt.Errorf("--timeout is %s", s.timeout))
	defer cancel()
	if s.stored != nil {
		if err := s.stored(ctx); err != nil {
			return err
		}
	}
	return plan.Follow(ctx, func(a client.Arrival) { view.Arrival(cmd.ErrOrStderr(), a) })
}

func newSharedListCommand[T any](g *globals, kind string, list func(hub, context.Context, string) ([]T, error), table func(io.Writer, []T)) *cobra.Command {
	return listerOf(kind+"s", table, list).command(g, "List "+kind+"s")
}

func newSharedDeleteCommand(g *globals, kind string, empty ctrlclient.Object) *cobra.Command {
	var dryRun, ignoreNotFound bool
	cmd := &cobra.Command{
		Use:               "delete NAME",
		Aliases:           []string{"remove", "rm"},
		Short:             "Delete a " + kind,
		Long:              "Delete a " + kind + ". No release changes: each Instance goes on with the copy that it has.",
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeKind(kind)),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			out, key, verb := cmd.OutOrStdout(), h.key(args[0]), "Deleted"
			users, err := h.DeleteShared(cmd.Context(), key, empty, dryRun)
			switch {
			case ignoreNotFound && errors.Is(err, client.ErrNotFound):
				view.Say(out, "There is no %s %s.", kind, key)
				return nil
			case err != nil:
				return err
			case dryRun:
				verb = "Would delete"
			}
			if view.Say(out, "%s %s %s.", verb, kind, key); len(users) > 0 {
				view.Say(out, "These Instances still name it, and keep the copy that they have deployed: %s.", strings.Join(users, ", "))
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show which Instances name it, and change nothing")
	cmd.Flags().BoolVar(&ignoreNotFound, "ignore-not-found", false, "succeed if there is no such "+kind)
	return cmd
}
