package cli

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client/topologies"
)

type topologyUndeployCommand struct {
	task                             taskSubmission
	keepRecord, stopOnError, abandon bool
	timeout                          time.Duration
}

func newTopologyUndeployCommand(g *globals) *cobra.Command {
	var u topologyUndeployCommand
	cmd := &cobra.Command{
		Use:   "undeploy NAME",
		Short: "Remove a topology's objects, and delete the Topology",
		Long: `Cancel what is running, run the uninstall workflow, and delete the Topology. A namespace that was created for it
goes too, and the command ends when that is gone. It stays if it holds claims that are to survive, or another release.`,
		Args:              takes(1, 1),
		ValidArgsFunction: positions(g.completeKind("Topology")),
		RunE:              g.onTopology(u.run),
	}
	flags := cmd.Flags()
	flags.BoolVar(&u.keepRecord, "keep-record", false, "keep the Topology, with its inputs, its tasks and its log")
	flags.BoolVar(&u.stopOnError, "stop-on-error", false, "start no further step after one has failed")
	flags.BoolVar(&u.abandon, "abandon", false, "delete only the Topology, and leave its objects as plain Helm releases")
	flags.DurationVar(&u.timeout, "timeout", 0, "limit on the wait for each node to go, and for the namespace (5m unless set)")
	u.task.addWithDryRun(cmd, "what would be removed")
	return cmd
}

func (u *topologyUndeployCommand) run(cmd *cobra.Command, h hub, t *v1alpha1.Topology, _ []string) (err error) {
	ctx, flags := cmd.Context(), cmd.Flags()
	limit := given(flags, "timeout", metav1.Duration{Duration: u.timeout})
	if err := cmp.Or(atMostOne(flags, "abandon", "keep-record"), atMostOne(flags, "abandon", "stop-on-error"), atMostOne(flags, "abandon", "timeout"), checkPositive("--timeout", limit)); err != nil {
		return err
	}
	what, request := "undeploy and delete ", v1alpha1.TopologyRequest{Action: v1alpha1.AskPurge, StopOnError: u.stopOnError}
	if u.keepRecord {
		what, request.Action = "undeploy ", v1alpha1.AskUndeploy
	} else if u.abandon {
		what = "delete only the Topology "
	}
	switch {
	case u.task.dryRun:
		return u.task.preview(cmd, what+h.key(t.Name).String(), func() (*topologies.Preview, error) { return h.topologies().PreviewUndeploy(ctx, t, u.abandon) })
	case u.abandon:
		return u.task.run(cmd, h, func(*view.TaskProgress) (*topologies.TaskTicket, error) { return h.topologies().Abandon(ctx, t) })
	case limit != nil:
		if t, err = h.topologies().LimitDeletion(ctx, t, limit); err != nil {
			return err
		}
	}
	return u.task.ask(cmd, h, t, request)
}
