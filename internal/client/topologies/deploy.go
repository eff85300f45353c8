package topologies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/source"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/tosca"
)

// submitAttempts bounds how often a Deployment is worked out again because another has written the spec.
const submitAttempts = 20

// A Deployment makes or updates a Topology. A nil or empty field keeps what the Topology has.
type Deployment struct {
	Key     client.Key
	Archive *tosca.Archive
	// Inputs are laid over the earlier ones that the archive still declares, unless ResetInputs drops those.
	Inputs      map[string]string
	ResetInputs bool

	Cluster, ServiceAccount, Prefix *string
	TargetNamespace                 string
	// Timeout limits the wait for each node to be ready.
	Timeout, JobTimeout *metav1.Duration
}

// A DeploymentPlan is a Deployment that compiles, and has not been submitted yet.
type DeploymentPlan struct {
	client  *Client
	request Deployment
	// current is nil if there is no such Topology. draft has the spec as it would be, and the status as it is.
	current, draft *v1alpha1.Topology
	inputs         map[string]string
	blobs          []content.Blob
	compiled       *tosca.Topology
	unserved       bool
}

// CheckKey refuses what cannot name a Topology.
func CheckKey(key client.Key) error {
	if len(validation.IsDNS1123Label(key.Name)) > 0 {
		return fmt.Errorf("%.80q is no valid name: use at most 63 lower-case letters, digits and '-', with a letter or digit at each end", key.Name)
	}
	return client.CheckNamespace(key.Namespace)
}

// PlanDeployment compiles a Deployment as the operator will. It writes nothing.
func (c *Client) PlanDeployment(ctx context.Context, request Deployment) (*DeploymentPlan, error) {
	if err := cmp.Or(CheckKey(request.Key), client.CheckClusterName(request.Cluster)); err != nil {
		return nil, err
	}
	p := &DeploymentPlan{client: c, request: request}
	return p, p.compose(ctx)
}

// Warnings are the compiler's.
func (p *DeploymentPlan) Warnings() []string { return WarningsOf(p.compiled) }

func (p *DeploymentPlan) compose(ctx context.Context) (err error) {
	key := p.request.Key
	p.current, err = p.client.Get(ctx, key)
	if p.unserved = errors.Is(err, errNoTOSCA); err != nil && !p.unserved && !errors.Is(err, client.ErrNotFound) {
		return err
	}
	p.draft = cmp.Or(p.current.DeepCopy(), &v1alpha1.Topology{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}})
	if err := p.settle(); err != nil {
		return err
	}
	p.blobs = []content.Blob{content.NewBlob(p.request.Archive.Zip())}
	p.draft.Spec.Archive, p.draft.Spec.Definitions = p.blobs[0].Digest, ""
	if err := p.mergeInputs(ctx); err != nil {
		return err
	}
	return p.compile(cmp.Or(p.draft.Status.Namespace, p.draft.Spec.TargetNamespace))
}

func (p *DeploymentPlan) compile(namespace string) (err error) {
	p.compiled, err = tosca.Compile(p.request.Archive, tosca.Options{ID: p.draft.ID(), Namespace: namespace, Inputs: p.inputs, LegacyPrefix: p.draft.Spec.Prefix})
	return err
}

// settle lays the request's settings over the spec.
func (p *DeploymentPlan) settle() error {
	spec, request := &p.draft.Spec, &p.request
	if p.current == nil {
		spec.TargetNamespace = request.TargetNamespace
		spec.Cluster = ptr.Deref(request.Cluster, spec.Cluster)
	}
	if request.Cluster != nil && *request.Cluster != spec.Cluster {
		return fmt.Errorf("the Topology %s is on %s, and cannot move: undeploy it first, or use another name", request.Key, client.ClusterName(spec.Cluster))
	}
	if was := cmp.Or(p.draft.Status.Namespace, spec.TargetNamespace, tosca.Namespace(p.draft.ID())); request.TargetNamespace != "" && request.TargetNamespace != was {
		return fmt.Errorf("the objects of %s are in namespace %s, and cannot move: undeploy it first, or use another name", request.Key, was)
	}
	spec.ServiceAccountName = ptr.Deref(request.ServiceAccount, spec.ServiceAccountName)
	spec.Prefix = ptr.Deref(request.Prefix, spec.Prefix)
	limits := &spec.Timeouts
	limits.Ready, limits.Job = cmp.Or(request.Timeout, limits.Ready), cmp.Or(request.JobTimeout, limits.Job)
	return nil
}

// mergeInputs keeps the digest of stored inputs that stay the same, as a new one would be a new revision.
func (p *DeploymentPlan) mergeInputs(ctx context.Context) error {
	spec, request := &p.draft.Spec, &p.request
	was, unread := source.ReadInputs(ctx, p.client.store, request.Key.Namespace, spec.StoredInputs)
	if unread != nil && !request.ResetInputs {
		return fmt.Errorf("cannot keep the inputs of %s: %w. Give them all again, with --reset-inputs", request.Key, unread)
	}
	declared := declaredInputs(request.Archive)
	dropped := func(name string) bool { return request.ResetInputs || !slices.Contains(declared, name) }
	maps.DeleteFunc(spec.Inputs, func(name string, _ apiextensionsv1.JSON) bool { return dropped(name) })
	stored := map[string]string{}
	maps.Copy(stored, was)
	maps.DeleteFunc(stored, func(name, _ string) bool { return dropped(name) })
	maps.Copy(stored, request.Inputs)
	switch {
	case len(stored) == 0:
		spec.StoredInputs = ""
	case !maps.Equal(stored, was):
		blob := source.StoreInputs(stored)
		spec.StoredInputs, p.blobs = blob.Digest, append(p.blobs, blob)
	}
	p.inputs = source.Texts(spec.Inputs)
	maps.Copy(p.inputs, stored)
	return nil
}

// underWay is the id of the request or the task that deploys this very source, or is empty.
func (p *DeploymentPlan) underWay() string {
	if p.current == nil {
		return ""
	}
	wanted, _ := source.Wanted(&p.draft.Spec)
	if was, _ := source.Wanted(&p.current.Spec); was != wanted {
		return ""
	}
	if requests := p.current.Spec.Requests; len(requests) > 0 {
		if last := requests[len(requests)-1]; last.Action == v1alpha1.AskDeploy && p.current.Status.Answer(last.ID) == nil {
			return last.ID
		}
	}
	if task := lastTask(p.current, isRunning); task != nil && task.Type == v1alpha1.TaskDeploy && !task.Canceled && p.current.Status.Deployed == wanted {
		return task.ID
	}
	return ""
}

// objection is why the operator would refuse it now. A spec that was written all the same would be deployed later, unwatched.
func (p *DeploymentPlan) objection() error {
	if p.draft.DeletionTimestamp != nil {
		return fmt.Errorf("the Topology %s is being deleted: wait for that with %s", p.request.Key, Command("undeploy", p.request.Key))
	}
	if task := lastTask(p.draft, isRunning); task != nil && (task.Type.Custom() || task.Type.Undeploys()) {
		return fmt.Errorf("the task %s (%s) is still running: wait for it with %s, or end it with %s",
			task.ID, TaskName(task), Command("status", p.request.Key, "--watch"), Command("cancel", p.request.Key))
	}
	return nil
}

// check finds what would fail the write, or every node, before any content is stored.
func (p *DeploymentPlan) check(ctx context.Context) error {
	if err := cmp.Or(p.client.core.CheckOperatorOn(ctx, p.draft.Spec.Cluster), p.objection()); err != nil {
		return err
	}
	if p.unserved {
		return errNoTOSCA
	}
	if name := p.draft.Spec.Cluster; name != "" && apierrors.IsNotFound(p.client.hub.Get(ctx, client.Key{Name: name}, &v1alpha1.Cluster{})) {
		return fmt.Errorf("the Cluster %s %w: `davit cluster list` shows those that do", name, client.ErrNotFound)
	}
	if err := p.write(ctx, ctrlclient.NewDryRunClient(p.client.hub), p.draft.DeepCopy()); (apierrors.IsForbidden(err) || apierrors.IsInvalid(err)) && !kube.IsNamespaceGone(err) {
		return err
	}
	return p.client.core.EnsureNamespace(ctx, p.draft.Namespace)
}

// Submit stores the content and writes the spec. If the same deployment is under way, the ticket is for that one. Its error may be ErrNoOperator.
func (p *DeploymentPlan) Submit(ctx context.Context) (*TaskTicket, error) {
	for attempt := 1; ; attempt++ {
		if err := p.check(ctx); err != nil {
			return nil, err
		}
		ticket := &TaskTicket{Topology: p.draft, Task: p.underWay()}
		if ticket.Joined = ticket.Task != ""; !ticket.Joined {
			ticket.Task, ticket.logFrom = AddRequest(p.draft, v1alpha1.TopologyRequest{Action: v1alpha1.AskDeploy}), p.client.logEnd(ctx, p.current)
		}
		if p.current == nil || p.current.Status.Task(ticket.Task) == nil {
			ticket.request = ticket.Task
		}
		err := p.client.store.Refer(ctx, p.draft.Namespace, p.blobs, func() error { return p.write(ctx, p.client.hub, p.draft) })
		if err == nil || attempt == submitAttempts || !p.isOvertaken(ctx) {
			return ticket, err
		}
		if err := p.compose(ctx); err != nil {
			return nil, err
		}
	}
}

// isOvertaken reports whether another has written the spec since it was read.
func (p *DeploymentPlan) isOvertaken(ctx context.Context) bool {
	now, err := p.client.Get(ctx, p.request.Key)
	return err == nil && (p.current == nil || now.UID != p.current.UID || now.Generation != p.current.Generation)
}

func (p *DeploymentPlan) write(ctx context.Context, hub ctrlclient.Writer, t *v1alpha1.Topology) (err error) {
	if p.current == nil {
		err = hub.Create(ctx, t)
	} else {
		err = hub.Patch(ctx, t, ctrlclient.RawPatch(types.JSONPatchType, specPatch(p.current, t)))
	}
	if err != nil {
		return fmt.Errorf("writing the Topology %s: %w", p.request.Key, err)
	}
	return nil
}
