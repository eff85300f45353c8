package cli

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client/topologies"
	"github.com/davit-io/davit/internal/tosca"
)

const (
	archiveHelp = "FILE is one YAML file, which imports none of its neighbours, or a zip. FOLDER has the topology and all that it imports."
	prefixUsage = "`text` that begins the names of the objects of legacy containers"
)

// inputFlags give the inputs of a topology or of a workflow.
type inputFlags struct{ pairs, files []string }

func (f *inputFlags) add(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.pairs, "input", nil, "give an input as `NAME=VALUE`, with a list or a map in YAML or JSON (repeatable)")
	flags.StringArrayVarP(&f.files, "inputs", "f", nil, "read inputs from a YAML `file`, or from - for the standard input; --input wins (repeatable)")
}

func (f *inputFlags) read(cmd *cobra.Command) (map[string]string, error) {
	inputs, in := map[string]string{}, &input{stdin: cmd.InOrStdin()}
	for _, file := range f.files {
		data, err := in.read("--inputs", file)
		if err != nil {
			return nil, err
		}
		layer, err := topologies.ParseInputs(file, data)
		if err != nil {
			return nil, err
		}
		maps.Copy(inputs, layer)
	}
	for i, pair := range f.pairs {
		name, value, found := strings.Cut(pair, "=")
		if !found || name == "" {
			// It is not quoted, since it may be a password.
			return nil, fmt.Errorf("--input number %d is not of the form NAME=VALUE", i+1)
		}
		inputs[name] = value
	}
	return inputs, nil
}

type topologyDeployCommand struct {
	task   taskSubmission
	inputs inputFlags

	serviceAccount, targetNamespace, prefix string
	timeout, jobTimeout                     time.Duration
	resetInputs                             bool
}

func newTopologyDeployCommand(g *globals) *cobra.Command {
	var d topologyDeployCommand
	cmd := &cobra.Command{
		Use:   "deploy NAME FILE|FOLDER",
		Short: "Deploy a topology, or update it in place",
		Long: `Check a topology, deploy it as NAME, follow each node, and print the outputs. Ctrl-C only stops watching.

A Topology that exists is updated in place. It keeps the settings that are not given, its scaling, and
the earlier inputs that the topology still declares. If the same deployment is under way, it is followed.
Inputs are stored in a Secret, and not in the Topology.

` + archiveHelp,
		Example: `  davit topology deploy shop ./shop --input greeting=hello
  davit topology deploy shop shop.zip -f production.yaml --dry-run`,
		Args:              takes(2, 2),
		ValidArgsFunction: positions(g.completeKind("Topology"), completeFiles),
		RunE:              g.onHub(d.run),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	d.inputs.add(flags)
	flags.BoolVar(&d.resetInputs, "reset-inputs", false, "drop the earlier inputs")
	g.addClusterFlags(cmd, "deploy on the Cluster of this `name` (the hub unless set)", "deploy on the hub")
	flags.StringVar(&d.serviceAccount, "service-account", "", "`name` of the account to deploy as (the operator's own rights unless set)")
	flags.StringVar(&d.targetNamespace, "target-namespace", "", "`name` of the namespace for the objects that name none (NAME unless set)")
	flags.StringVar(&d.prefix, "prefix", "", prefixUsage)
	flags.DurationVar(&d.timeout, "timeout", 0, "limit on the wait for each node to be ready (5m unless set)")
	flags.DurationVar(&d.jobTimeout, "job-timeout", 0, "limit on each Job (24h unless set)")
	d.task.addWithDryRun(cmd, "which nodes would be created, changed or removed")
	return cmd
}

func (d *topologyDeployCommand) run(cmd *cobra.Command, h hub, args []string) error {
	request, err := d.request(cmd, h, args)
	if err != nil {
		return err
	}
	plan, err := h.topologies().PlanDeployment(cmd.Context(), request)
	if err != nil {
		return err
	}
	if d.task.dryRun {
		return d.task.preview(cmd, "deploy "+request.Key.String(), func() (*topologies.Preview, error) { return plan.Preview(cmd.Context()) })
	}
	return d.task.run(cmd, h, func(progress *view.TaskProgress) (*topologies.TaskTicket, error) {
		for _, warning := range plan.Warnings() {
			progress.Remark(warning)
		}
		ticket, err := plan.Submit(cmd.Context())
		if err == nil && ticket.Joined {
			progress.Remark("The same deployment is under way already")
		}
		return ticket, err
	})
}

func (d *topologyDeployCommand) request(cmd *cobra.Command, h hub, args []string) (request topologies.Deployment, err error) {
	flags := cmd.Flags()
	request = topologies.Deployment{
		Key: h.key(args[0]), ResetInputs: d.resetInputs, Cluster: h.cluster, TargetNamespace: d.targetNamespace,
		ServiceAccount: given(flags, "service-account", d.serviceAccount), Prefix: given(flags, "prefix", d.prefix),
		Timeout: given(flags, "timeout", metav1.Duration{Duration: d.timeout}), JobTimeout: given(flags, "job-timeout", metav1.Duration{Duration: d.jobTimeout}),
	}
	if err := cmp.Or(checkPositive("--timeout", request.Timeout), checkPositive("--job-timeout", request.JobTimeout)); err != nil {
		return request, err
	}
	if request.Inputs, err = d.inputs.read(cmd); err == nil {
		request.Archive, err = tosca.ReadArchive(args[1])
	}
	return request, err
}

func checkPositive(flag string, limit *metav1.Duration) error {
	if limit != nil && limit.Duration <= 0 {
		return fmt.Errorf("%s is %s, and must be a positive duration", flag, limit.Duration)
	}
	return nil
}
