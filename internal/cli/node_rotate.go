package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client/rotations"
)

func newNodeRotateCommand(g *globals) *cobra.Command {
	var (
		change rotationSubmission
		spec   upgrademgr.RollingUpgradeSpec
		plan   bool
	)
	cmd := &cobra.Command{
		Use:   "rotate GROUP",
		Short: "Replace the nodes that a group would no longer launch as they are",
		Long: `Create a RollingUpgrade for an Auto Scaling group, and show its nodes and steps until it ends.
The mode is eager unless you say otherwise: no node is drained before its replacement is ready.
The operator makes the plan too, so you need no AWS credentials.`,
		Example: `  davit node rotate workers --plan
  davit node rotate workers --max-unavailable 25% --canary
  davit node rotate edge-1-workers --cluster edge-1 --wait-for-instances`,
		Args:              takes(1, 1),
		ValidArgsFunction: positions(),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			if spec.AsgName, spec.Cluster = args[0], g.cluster; plan {
				return printRotationPlan(cmd, h, change.output, spec)
			}
			return change.run(cmd, h, func() (*upgrademgr.RollingUpgrade, error) {
				return h.rotations().Start(cmd.Context(), h.namespace, spec)
			})
		}),
	}
	change.add(cmd)
	g.addClusterFlags(cmd, "`name` of the Cluster that has the group's Nodes", "the hub has the group's Nodes (the default)")
	cmd.Flags().BoolVar(&plan, "plan", false, "list the stale nodes, the batches and the pods whose budgets would block, and change nothing")
	addRotationFlags(cmd, &spec)
	return cmd
}

func addRotationFlags(cmd *cobra.Command, spec *upgrademgr.RollingUpgradeSpec) {
	flags, strategy := cmd.Flags(), &spec.Strategy
	strategy.Mode, strategy.Type = upgrademgr.ModeEager, upgrademgr.RandomUpdate
	addChoice(cmd, &strategy.Mode, "mode", "", "whether the replacement comes before the drain, or after the termination", upgrademgr.ModeEager, upgrademgr.ModeLazy)
	addChoice(cmd, &strategy.Type, "strategy", "", "whether a batch is spread over the zones", upgrademgr.RandomUpdate, upgrademgr.UniformAcrossAzUpdate)
	flags.Func("max-unavailable", "`size` of a batch: a number of nodes, or a percentage of the group (default 1)", func(text string) error {
		strategy.MaxUnavailable = new(intstr.Parse(text))
		return nil
	})
	flags.BoolVar(&spec.ForceRefresh, "force-refresh", false, "replace every node, stale or not")
	flags.BoolVar(&spec.Canary, "canary", false, "make the first batch one node")
	flags.BoolVar(&spec.WaitForInstances, "wait-for-instances", false, "start no batch while an Instance on the cluster that was ready at the start is not")
	flags.BoolFunc("ignore-drain-failures", "terminate a node even if its drain has failed (default: as the operator says)", func(text string) error {
		ignore, err := strconv.ParseBool(text)
		spec.IgnoreDrainFailures = &ignore
		return err
	})
	flags.Func("readiness-gate", "count a new node as ready only if it has this `key=value` label (repeatable)", func(text string) error {
		key, value, found := strings.Cut(text, "=")
		if !found || len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(value)) > 0 {
			return errors.New("it must be one label, as key=value")
		}
		spec.ReadinessGates = append(spec.ReadinessGates, upgrademgr.ReadinessGate{MatchLabels: map[string]string{key: value}})
		return nil
	})
	addSeconds(flags, "drain-timeout", "limit on one node's drain; 0 for none (default: as the operator says)", func(n int) { strategy.DrainTimeout = &n })
	addSeconds(flags, "replacement-timeout", "limit on each wait for replacements (default 15m)", func(n int) { spec.ReplacementTimeoutSeconds = n })
	addSeconds(flags, "node-interval", "least time from a termination to the next drain", func(n int) { spec.NodeIntervalSeconds = n })
	addSeconds(flags, "load-balancer-delay", "pause between a node's leaving its load balancers and its drain", func(n int) { spec.LoadBalancerDelaySeconds = n })
	addSeconds(flags, "post-drain-delay", "pause between a node's drain and its termination", func(n int) { spec.PostDrainDelaySeconds = n })
	addSeconds(flags, "ttl", "time after its end at which the RollingUpgrade is deleted (default: never)", func(n int) { spec.TTLSecondsAfterFinished = &n })
}

// addSeconds adds a flag that takes a duration, for a field that counts seconds.
func addSeconds(flags *pflag.FlagSet, name, usage string, set func(seconds int)) {
	flags.Func(name, "`duration`: "+usage, func(text string) error {
		d, err := time.ParseDuration(text)
		if err != nil || d < 0 || d%time.Second != 0 {
			return errors.New("it must be a duration in whole seconds, such as 90s or 15m")
		}
		set(int(d / time.Second))
		return nil
	})
}

func printRotationPlan(cmd *cobra.Command, h hub, output format, spec upgrademgr.RollingUpgradeSpec) error {
	progress := view.NewProgress(cmd.ErrOrStderr(), "Planning")
	plan, err := h.rotations().Plan(cmd.Context(), h.namespace, spec, &planObserver{Progress: progress})
	if progress.Close(); plan == nil {
		return err
	}
	return errors.Join(err, output.write(cmd.OutOrStdout(), plan, func() { view.RotationPlan(cmd.OutOrStdout(), plan) }))
}

// A planObserver shows only what holds a plan up.
type planObserver struct {
	*view.Progress
	said string
}

func (o *planObserver) ObserveRotation(s rotations.Summary) {
	if !s.Status.Ended() && s.Message != o.said {
		o.said = s.Message
		o.Remark(s.Message)
	}
}
