// Package tosca compiles a TOSCA archive into Kubernetes objects for each node and plans of steps.
//
// [Compile] finds every fault that can be found without a cluster. Its result is
// immutable and safe for concurrent use, and each method is a pure function: the
// same archive, options and [Live] give the same answer.
//
// Some values exist only on a cluster, such as a Service's address. Until Live
// has them, [Topology.Render] writes placeholders and lists what it needs. A
// controller reads those and renders again; an offline command prints the
// placeholders.
package tosca

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/function"
	"github.com/davit-io/davit/internal/tosca/lower"
	"github.com/davit-io/davit/internal/tosca/model"
	"github.com/davit-io/davit/internal/tosca/workflow"
)

// Options are what one deployment adds to its archive.
type Options struct {
	// ID names the deployment. It is required.
	ID string
	// Namespace is for the objects that name none. Default: [Namespace] of the ID.
	Namespace string
	// Inputs win over the values in the file. A list or a map is given as YAML or JSON.
	Inputs map[string]string
	// LegacyPrefix goes in front of the names of the legacy form's objects.
	LegacyPrefix string
}

// A Topology is a compiled deployment. Callers must not change it.
type Topology struct {
	// Name is the template_name, if there is one.
	Name string
	// Namespace holds the objects that name none, and the shared ones.
	Namespace string
	// Nodes each follow those that they depend on.
	Nodes []*Node
	// Workflows are sorted by name. Install, Uninstall, Start and Stop are always there.
	Workflows []*Workflow
	Warnings  []Error

	source    *model.Topology
	lowered   *lower.Topology
	workflows *workflow.Set
}

// Compile checks a topology and lowers it. A fault in the archive is an [*Error], or several joined.
func Compile(archive *Archive, options Options) (*Topology, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	var warnings document.Warnings
	source, err := model.Load(archive, options.Inputs, &warnings)
	if err != nil {
		return nil, err
	}
	workflows, err := workflow.Read(source, &warnings)
	if err != nil {
		return nil, err
	}
	namespace := cmp.Or(options.Namespace, Namespace(options.ID))
	lowered, err := lower.Lower(source, lower.Options{
		ID: options.ID, Namespace: namespace, LegacyPrefix: options.LegacyPrefix, HasSteps: workflows.HasSteps,
	}, &warnings)
	if err != nil {
		return nil, err
	}
	if err := workflows.Complete(lowered, &warnings); err != nil {
		return nil, err
	}
	return &Topology{
		Name: source.Name, Namespace: namespace, Nodes: lowered.Nodes, Workflows: workflows.List(), Warnings: warnings.List(),
		source: source, lowered: lowered, workflows: workflows,
	}, nil
}

var validPrefix = regexp.MustCompile(`^([a-z][-a-z0-9]{0,29})?$`)

func (o Options) check() error {
	switch {
	case o.ID == "":
		return errors.New("the deployment has no id")
	case o.Namespace != "" && len(validation.IsDNS1123Label(o.Namespace)) > 0:
		return fmt.Errorf("%q is not a valid name for a namespace", o.Namespace)
	case !validPrefix.MatchString(o.LegacyPrefix):
		return fmt.Errorf("the prefix %q must start with a letter and have at most 30 lower-case letters, digits and \"-\"", o.LegacyPrefix)
	}
	return nil
}

// Node finds a node by name, or returns nil.
func (t *Topology) Node(name string) *Node { return t.lowered.Node(name) }

// Render gives a node's objects, as its Objects lists them. It fails when
// Live shows that a Service to look up or a Secret is absent or unfit.
func (t *Topology) Render(node string, live Live) (Rendering, error) {
	return t.lowered.Render(node, live)
}

// RenderShared gives the objects that belong to no one node: the pull secrets.
// They must exist before a node with UsesShared is applied, and go with the deployment.
func (t *Topology) RenderShared(live Live) (Rendering, error) { return t.lowered.RenderShared(live) }

// Attributes gives those attributes of a node's instance that are set and known. It needs no Live.Secrets.
func (t *Topology) Attributes(node string, instance int, live Live) (map[string]string, error) {
	return t.lowered.Attributes(node, instance, live)
}

// Outputs gives every output. One that is not yet known is empty. It needs no Live.Secrets.
func (t *Topology) Outputs(live Live) (map[string]string, error) {
	return t.lowered.Outputs(t.source.Outputs, nil, live, &function.Budget{})
}

// Workflow finds a workflow by name, or returns nil.
func (t *Topology) Workflow(name string) *Workflow { return t.workflows.Get(name) }

// Plan gives the tasks of a workflow. It refuses inputs that are unknown, unfit, or required and missing.
func (t *Topology) Plan(workflow string, inputs map[string]string) (Plan, error) {
	return t.workflows.Plan(workflow, inputs)
}

// WorkflowOutputs is Outputs for a workflow that ran with these inputs.
func (t *Topology) WorkflowOutputs(workflow string, inputs map[string]string, live Live) (map[string]string, error) {
	return t.workflows.Outputs(workflow, inputs, live)
}

// Command gives the action of a custom command. The operation is interface.name, in any letter case.
// It refuses one that the node does not have, or that davit cannot run.
func (t *Topology) Command(node, operation string, inputs map[string]string) (Action, error) {
	return t.workflows.Command(node, operation, inputs)
}
