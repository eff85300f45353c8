package topologies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/member"
	"github.com/davit-io/davit/internal/app/topology/probe"
	"github.com/davit-io/davit/internal/app/topology/source"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/kube/diff"
	"github.com/davit-io/davit/internal/release"
	"github.com/davit-io/davit/internal/tosca"
)

// parallelPreviews is how many nodes are previewed at once.
const parallelPreviews = 16

// A Fate is what would become of a node's objects, or of a namespace.
type Fate string

// The fates.
const (
	Created Fate = "created"
	Changed Fate = "changed"
	Left    Fate = "left"
	Removed Fate = "removed"
	// Failing means that the task would fail at the node, and Unseen that it could not be read.
	Failing Fate = "failing"
	Unseen  Fate = "unknown"
)

// A Preview is what a task would do.
type Preview struct {
	Nodes     []NodePreview     `json:"nodes,omitempty"`
	Namespace *NamespacePreview `json:"namespace,omitempty"`
	// Steps are those of a workflow, each behind those that it waits for.
	Steps    []StepPreview `json:"steps,omitempty"`
	Warnings []string      `json:"warnings,omitempty"`
}

// A NodePreview is what it would do to a node's objects or, without a name, to those that all share.
type NodePreview struct {
	Name    string        `json:"name"`
	Fate    Fate          `json:"fate"`
	Note    string        `json:"note,omitempty"`
	Changes []diff.Change `json:"changes,omitempty"`
}

// A NamespacePreview is what it would do to the namespace of the objects that name none.
type NamespacePreview struct {
	Name string `json:"name"`
	Fate Fate   `json:"fate"`
	Note string `json:"note,omitempty"`
}

// A StepPreview is a step of a workflow.
type StepPreview struct {
	Name    string   `json:"name"`
	Node    string   `json:"node,omitempty"`
	Actions []string `json:"actions,omitempty"`
	After   []string `json:"after,omitempty"`
	// Fallback means that it runs only after a failure or a cancellation.
	Fallback bool `json:"fallback,omitempty"`
}

// previewNodes leaves out the shared objects if there are none.
func previewNodes(ctx context.Context, names []string, preview func(node string) NodePreview) ([]NodePreview, error) {
	previews := make([]NodePreview, len(names))
	var group errgroup.Group
	group.SetLimit(parallelPreviews)
	for i, name := range names {
		group.Go(func() error {
			previews[i] = preview(name)
			previews[i].Name = name
			return ctx.Err()
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(previews, func(p NodePreview) bool {
		return p.Name == member.Shared && len(p.Changes) == 0 && p.Fate != Failing && p.Fate != Unseen
	}), err
}

func failedPreview(err error) NodePreview {
	if client.OutOfSight(err) {
		return NodePreview{Fate: Unseen, Note: client.Brief(err)}
	}
	return NodePreview{Fate: Failing, Note: apply.WithoutAdvice(err.Error())}
}

// nodePreview words an Instance's. The namespace has a preview of its own.
func nodePreview(fate Fate, change *release.Preview, err error) NodePreview {
	if err != nil {
		return failedPreview(err)
	}
	change.Changes = slices.DeleteFunc(change.Changes, func(c diff.Change) bool { return kube.Namespaces.Has(c.ObjectRef) })
	switch differs := client.ChangesObjects(change); {
	case fate == Removed:
	case !differs:
		fate = Left
	case change.Action == "" && !slices.ContainsFunc(change.Changes, func(c diff.Change) bool { return c.Verb == diff.Create }):
		return NodePreview{Fate: Left, Note: "its objects have been changed by hand, and stay so"}
	}
	for _, former := range change.Former {
		change.Changes = append(change.Changes, former.Changes...)
	}
	if i := slices.IndexFunc(change.Changes, func(c diff.Change) bool { return c.Refusal != "" }); i >= 0 {
		for j := range change.Changes {
			change.Changes[j].Refusal = apply.WithoutAdvice(change.Changes[j].Refusal)
		}
		return NodePreview{Fate: Failing, Note: change.Changes[i].String() + " would be refused", Changes: change.Changes}
	}
	return NodePreview{Fate: fate, Changes: change.Changes}
}

// previewRemoval shows no content, in which get_secret may have put a value.
func (s *site) previewRemoval(ctx context.Context, node string) NodePreview {
	change, err := s.core.Engine().PreviewUninstall(ctx, s.members[node])
	preview := nodePreview(Removed, change, err)
	for i := range preview.Changes {
		preview.Changes[i].Diff = ""
	}
	return preview
}

// PreviewUndeploy shows what undeploying or abandoning a Topology would do. It writes nothing, and needs no operator.
func (c *Client) PreviewUndeploy(ctx context.Context, t *v1alpha1.Topology, abandon bool) (*Preview, error) {
	s, err := c.siteOf(ctx, t)
	if err != nil {
		return nil, err
	}
	preview := &Preview{}
	preview.Nodes, err = previewNodes(ctx, slices.Sorted(maps.Keys(s.members)), func(node string) NodePreview {
		if abandon {
			return NodePreview{Fate: Left, Note: "as the plain Helm release " + s.members[node].ReleaseName()}
		}
		return s.previewRemoval(ctx, node)
	})
	if err != nil || len(s.members) == 0 {
		return preview, err
	}
	if preview.Namespace = (&NamespacePreview{Name: t.Status.Namespace, Fate: Left}); abandon {
		return preview, nil
	}
	deleted := map[v1alpha1.ObjectRef]bool{}
	for _, node := range preview.Nodes {
		for _, change := range node.Changes {
			deleted[change.ObjectRef] = change.Verb == diff.Delete
		}
	}
	switch preview.Namespace.Note, err = s.whyNamespaceStays(ctx, deleted); {
	case err != nil:
		preview.Namespace.Fate, preview.Namespace.Note = Unseen, client.Brief(err)
	case preview.Namespace.Note == "":
		preview.Namespace.Fate, preview.Namespace.Note = Removed, "with all else that is in it"
	}
	return preview, nil
}

// deployed compiles what a Topology's tasks go by.
func (c *Client) deployed(ctx context.Context, t *v1alpha1.Topology) (*tosca.Topology, error) {
	if t.Status.Revision == 0 || t.Status.Phase == v1alpha1.TopologyUndeployed {
		return nil, fmt.Errorf("the Topology %s is not deployed", ctrlclient.ObjectKeyFromObject(t))
	}
	return source.NewCompiler(c.store).Deployed(ctx, t)
}

func busyWarning(t *v1alpha1.Topology, overlaps bool) []string {
	if task := lastTask(t, isRunning); task != nil && (!overlaps || !task.Type.Custom()) {
		return []string{fmt.Sprintf("this would be refused while the task %s (%s) is running", task.ID, TaskName(task))}
	}
	return nil
}

// PreviewScale shows what a request to scale would do. It writes nothing, and needs no operator.
func (c *Client) PreviewScale(ctx context.Context, t *v1alpha1.Topology, request v1alpha1.TopologyRequest) (*Preview, error) {
	compiled, err := c.deployed(ctx, t)
	if err != nil {
		return nil, err
	}
	node := compiled.Node(request.Node)
	if node == nil {
		return nil, fmt.Errorf("there is no node %s", request.Node)
	}
	if node = compiled.Node(node.Unit); node.Scaling == nil {
		return nil, fmt.Errorf("the node %s is not scalable: it has no Deployment and no StatefulSet", request.Node)
	}
	state := t.Status.Node(node.Name)
	if state == nil || state.Replicas == nil {
		return nil, errors.New("the node " + request.Node + " is not deployed, so it cannot be scaled")
	}
	var count int32
	if request.Replicas != nil {
		count = *request.Replicas
	} else if count, err = node.Scaling.Add(*state.Replicas, request.Delta); err != nil {
		return nil, fmt.Errorf("the node %s %w", request.Node, err)
	}
	preview := &Preview{Warnings: busyWarning(t, false), Nodes: []NodePreview{{Name: node.Name, Fate: Left, Note: fmt.Sprintf("its count is %d already", count)}}}
	if count != *state.Replicas {
		workload := node.Objects[len(node.Objects)-1]
		change := diff.Compare(probe.Ref(workload), withReplicas(*state.Replicas), withReplicas(count), nil)
		preview.Nodes[0] = NodePreview{Name: node.Name, Fate: Changed, Note: fmt.Sprintf("from %d to %d replicas", *state.Replicas, count), Changes: []diff.Change{change}}
	}
	if node.Scaling.Autoscaled {
		preview.Warnings = append(preview.Warnings, "an autoscaler owns the count of "+node.Name)
	}
	return preview, nil
}

func withReplicas(count int32) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"replicas": int64(count)}}}
}

// PreviewRun lists the steps that a request to run a workflow would take. It writes nothing, and needs no operator.
func (c *Client) PreviewRun(ctx context.Context, t *v1alpha1.Topology, request v1alpha1.TopologyRequest) (*Preview, error) {
	compiled, err := c.deployed(ctx, t)
	if err != nil {
		return nil, err
	}
	plan, err := compiled.Plan(request.Workflow, request.Inputs)
	if err != nil {
		return nil, err
	}
	preview := &Preview{Warnings: busyWarning(t, true)}
	for _, task := range plan {
		step := StepPreview{Name: task.Name, Node: task.Node, After: task.After, Fallback: task.Fallback}
		for _, action := range task.Actions {
			step.Actions = append(step.Actions, wordAction(action))
		}
		preview.Steps = append(preview.Steps, step)
	}
	return preview, nil
}

func wordAction(action tosca.Action) string {
	switch {
	case action.Kind == tosca.SetState:
		return "set state " + action.State
	case action.Kind == tosca.Scale && action.Relative:
		return fmt.Sprintf("scale by %+d", action.Replicas)
	case action.Kind == tosca.Scale:
		return fmt.Sprintf("scale to %d", action.Replicas)
	}
	return cmp.Or(actionWords[action.Kind], action.Operation)
}

var actionWords = map[tosca.ActionKind]string{
	tosca.Apply: "apply its objects", tosca.Delete: "delete its objects",
	tosca.SubmitJob: "create its Job", tosca.AwaitJob: "wait for its Job", tosca.CancelJob: "delete its Job",
}
