package topologies

import (
	"cmp"
	"context"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/home"
	"github.com/davit-io/davit/internal/app/topology/member"
	"github.com/davit-io/davit/internal/app/topology/probe"
	"github.com/davit-io/davit/internal/app/topology/source"
	"github.com/davit-io/davit/internal/kube/diff"
	"github.com/davit-io/davit/internal/kube/redact"
	"github.com/davit-io/davit/internal/tosca"
)

// A comparison holds a new revision against a site.
type comparison struct {
	*site
	// before is nil if nothing was deployed, or if that cannot be read.
	before, after *tosca.Topology
	// applied has the nodes whose objects the install workflow applies.
	applied       map[string]bool
	ownsNamespace bool
	salt          []byte
	// masker knows the Secrets of all nodes, where an Instance knows only its own.
	masker *redact.Masker
}

// Preview shows what the plan would do to each node. It writes nothing, and needs no operator.
func (p *DeploymentPlan) Preview(ctx context.Context) (*Preview, error) {
	s, err := p.client.siteOf(ctx, p.draft)
	if err != nil {
		return nil, err
	}
	c := &comparison{site: s}
	preview := &Preview{Warnings: p.Warnings()}
	if preview.Namespace, err = c.placeNamespace(ctx); err != nil {
		return nil, err
	}
	if err := p.compile(preview.Namespace.Name); err != nil {
		return nil, err
	}
	if err := c.prepare(ctx, p.compiled); err != nil {
		return nil, err
	}
	names := []string{member.Shared}
	for _, node := range c.after.Nodes {
		if len(node.Objects) > 0 {
			names = append(names, node.Name)
		}
	}
	if !slices.ContainsFunc(c.after.Nodes, func(n *tosca.Node) bool { return c.applied[n.Name] && (!n.NamedNamespace || n.UsesShared) }) {
		preview.Namespace, names = nil, names[1:]
	}
	kept := len(names)
	for _, node := range slices.Sorted(maps.Keys(s.members)) {
		if node != member.Shared && !slices.Contains(names[:kept], node) {
			names = append(names, node)
		}
	}
	if objection := p.objection(); objection != nil {
		preview.Warnings = append(preview.Warnings, "this would be refused: "+objection.Error())
	}
	preview.Nodes, err = previewNodes(ctx, names, func(node string) NodePreview {
		if slices.Contains(names[kept:], node) {
			return s.previewRemoval(ctx, node)
		}
		return c.masked(c.compare(ctx, node))
	})
	return preview, err
}

// placeNamespace chooses the default namespace as the operator will, and puts it into the site's status.
func (c *comparison) placeNamespace(ctx context.Context) (*NamespacePreview, error) {
	t := c.t
	if t.Status.Namespace = home.Chosen(t); t.Status.Namespace == "" {
		// What this user cannot see is left to the operator.
		var all v1alpha1.TopologyList
		_ = c.hub.List(ctx, &all)
		named, _ := c.readNamespace(ctx, tosca.Namespace(t.ID()))
		t.Status.Namespace = home.Choose(t, all.Items, named)
	}
	live, err := c.readNamespace(ctx, t.Status.Namespace)
	preview := &NamespacePreview{Name: t.Status.Namespace, Fate: Left}
	switch {
	case apierrors.IsForbidden(err):
	case err != nil:
		return nil, err
	case live == nil:
		preview.Fate = Created
	default:
		c.ownsNamespace = live.Annotations[member.OwnerAnnotation] == member.Owner(t)
	}
	return preview, nil
}

func (c *comparison) prepare(ctx context.Context, after *tosca.Topology) error {
	plan, err := after.Plan(tosca.Install, nil)
	if err != nil {
		return err
	}
	c.after, c.applied = after, map[string]bool{member.Shared: true}
	for _, task := range plan {
		if !task.Fallback && slices.ContainsFunc(task.Actions, func(action tosca.Action) bool { return action.Kind == tosca.Apply }) {
			c.applied[after.Node(task.Node).Unit] = true
		}
	}
	renderings, _ := Render(after) // a fault is shown at its node
	if c.t.Status.Revision > 0 {
		// Without the salt every node has a new chart, and without the old revision less is shown.
		c.salt, _ = c.store.Get(ctx, c.t.Namespace, c.t.Status.Salt)
		if c.before, _ = source.NewCompiler(c.store).Deployed(ctx, c.t); c.before != nil {
			old, _ := Render(c.before)
			renderings = append(renderings, old...)
		}
	}
	c.masker = redact.New(objectsOf(renderings)...)
	return nil
}

func (c *comparison) masked(preview NodePreview) NodePreview {
	preview.Note = c.masker.Text(preview.Note)
	for i := range preview.Changes {
		change := &preview.Changes[i]
		change.Diff, change.Refusal = c.masker.Text(change.Diff), c.masker.Text(change.Refusal)
	}
	return preview
}

func (c *comparison) compare(ctx context.Context, name string) NodePreview {
	namespace := c.t.Status.Namespace
	if name != member.Shared {
		node := c.after.Node(name)
		switch {
		case !c.applied[name] && node.Kind == tosca.Job:
			return c.compareJob(name)
		case !c.applied[name]:
			return NodePreview{Fate: Left, Note: "the install workflow does not create it"}
		case node.NamedNamespace:
			namespace = node.Namespace
			if live, err := c.readNamespace(ctx, namespace); err == nil && live == nil {
				return NodePreview{Fate: Failing, Note: "the namespace " + namespace + " does not exist, and one that the topology names is never created"}
			}
		}
	}
	k, err := c.sketch(ctx, c.after, name)
	if err != nil {
		return failedPreview(err)
	}
	fate, old := Created, tosca.Rendering{}
	if c.members[name] != nil {
		if fate = Changed; c.before != nil {
			old, _ = renderNode(c.before, name, k.live) // what cannot be rendered was not deployed
		}
	}
	// A server would judge the placeholders, and not the values to come.
	if len(k.full.Needs) > 0 || len(k.full.Objects) == 0 && fate == Created {
		preview := NodePreview{Fate: fate, Changes: compareRenderings(old, k.shown)}
		if len(k.full.Needs) > 0 {
			preview.Note = "placeholders stand for " + k.full.Needs[0].String()
		}
		return preview
	}
	preview := c.rehearse(ctx, name, namespace, fate, k.full.Objects)
	if hasSecrets(k.shown) || hasSecrets(old) || fate == Changed && c.before == nil {
		conceal(&preview, compareRenderings(old, k.shown))
	}
	return preview
}

// compareJob goes by the two topologies, as no Job is there between its runs.
func (c *comparison) compareJob(name string) NodePreview {
	preview := NodePreview{Fate: Left, Note: "its Job is created when a workflow runs it"}
	if c.before == nil || c.before.Node(name) == nil {
		return preview
	}
	old, _ := c.before.Render(name, tosca.Live{}) // what cannot be rendered has never run
	next, _ := c.after.Render(name, tosca.Live{}) // only an idle node has a fault here
	if changes := compareRenderings(old, next); slices.ContainsFunc(changes, func(c diff.Change) bool { return c.Verb != diff.Unchanged }) {
		return NodePreview{Fate: Changed, Note: "from the next run of its Job on", Changes: changes}
	}
	return preview
}

// rehearse previews a node's Instance as the operator would write it.
func (c *comparison) rehearse(ctx context.Context, name, namespace string, fate Fate, objects []*unstructured.Unstructured) NodePreview {
	if name == member.Shared && c.ownsNamespace {
		objects = append(objects, member.Namespace(c.t))
	}
	chart, err := member.Chart(objects, c.salt)
	if err != nil {
		return failedPreview(err)
	}
	inst := cmp.Or(c.members[name].DeepCopy(), member.New(c.t, name))
	member.Deploy(inst, c.t, chart.Digest, namespace)
	if state := c.t.Status.Node(name); state != nil && state.ScaledTo != nil && c.after.Node(name).Scaling != nil {
		refs := c.after.Node(name).Objects
		member.Scale(inst, refs[len(refs)-1], *state.ScaledTo, "scaled")
	}
	change, err := c.core.Engine().Preview(ctx, inst, chart)
	return nodePreview(fate, change, err)
}

func compareRenderings(before, after tosca.Rendering) []diff.Change {
	refOf := func(object *unstructured.Unstructured) v1alpha1.ObjectRef {
		return probe.Ref(tosca.ObjectRef{APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName()})
	}
	was := map[v1alpha1.ObjectRef]*unstructured.Unstructured{}
	for _, object := range before.Objects {
		was[refOf(object)] = object
	}
	var changes []diff.Change
	for _, object := range after.Objects {
		changes = append(changes, diff.Compare(refOf(object), was[refOf(object)], object, nil))
		delete(was, refOf(object))
	}
	for _, object := range before.Objects {
		if was[refOf(object)] != nil {
			changes = append(changes, diff.Change{ObjectRef: refOf(object), Verb: diff.Delete})
		}
	}
	return changes
}

// conceal swaps what the cluster has shown for diffs with placeholders. Masking would miss a short value of get_secret, and one that its Secret no longer has.
func conceal(preview *NodePreview, safe []diff.Change) {
	const hidden = "the details are left out, as they may show a value of get_secret"
	if preview.Fate == Failing {
		preview.Note = hidden
	}
	for i := range preview.Changes {
		change := &preview.Changes[i]
		if change.Diff = ""; change.Refusal != "" {
			change.Refusal = hidden
		}
		if j := slices.IndexFunc(safe, func(c diff.Change) bool { return c.ObjectRef == change.ObjectRef }); j >= 0 && change.Verb != diff.Unchanged {
			if change.Diff = safe[j].Diff; change.Diff == "" {
				change.Note = "a value of get_secret changes, or what was changed by hand"
			}
		}
	}
}
