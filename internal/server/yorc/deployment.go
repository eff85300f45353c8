package yorc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/validation"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/topologies"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/server"
	"github.com/davit-io/davit/internal/tosca"
)

var validID = regexp.MustCompile(`^[-_0-9a-zA-Z]{1,253}$`)

// nameOf is the name of a deployment's Topology.
func nameOf(id string) string {
	if len(validation.IsDNS1123Label(id)) == 0 {
		return id
	}
	return tosca.HashedName(id)
}

func (c *call) topology(ctx context.Context, id string) (*v1alpha1.Topology, error) {
	t, err := topologies.On(c.client).Get(ctx, client.Key{Namespace: c.Namespace, Name: nameOf(id)})
	if errors.Is(err, client.ErrNotFound) || err == nil && t.ID() != id {
		return nil, notFound("the deployment %.253q %w", id, client.ErrNotFound)
	}
	return t, err
}

// topologies leaves out those that others have created with an id that does not lead to their name.
func (c *call) topologies(ctx context.Context) ([]v1alpha1.Topology, error) {
	var all v1alpha1.TopologyList
	if err := c.client.Hub().List(ctx, &all, ctrlclient.InNamespace(c.Namespace)); err != nil {
		return nil, fmt.Errorf("listing the Topologies: %w", err)
	}
	return slices.DeleteFunc(all.Items, func(t v1alpha1.Topology) bool { return nameOf(t.ID()) != t.Name }), nil
}

type deployment struct {
	ID     string                 `json:"id"`
	Status v1alpha1.TopologyPhase `json:"status"`
	Links  []link                 `json:"links"`
}

func deploymentOf(t *v1alpha1.Topology, rel string) deployment {
	return deployment{t.ID(), cmp.Or(t.Status.Phase, v1alpha1.TopologyInitial), []link{hrefOf(t.ID()).as(rel)}}
}

func (c *call) listDeployments(ctx context.Context) (reply, error) {
	all, err := c.topologies(ctx)
	if len(all) == 0 {
		return reply{code: http.StatusNoContent}, err
	}
	listed := make([]deployment, len(all))
	for i := range all {
		listed[i] = deploymentOf(&all[i], "deployment")
	}
	return show(map[string][]deployment{"deployments": listed}), nil
}

func (c *call) getDeployment(_ context.Context, t *v1alpha1.Topology) (reply, error) {
	d, self := deploymentOf(t, "self"), hrefOf(t.ID())
	for _, node := range t.Status.Nodes {
		d.Links = append(d.Links, self.to("nodes", node.Name).as("node"))
	}
	for _, task := range t.Status.Tasks {
		d.Links = append(d.Links, self.to("tasks", task.ID).as("task"))
	}
	d.Links = append(d.Links, outputLinks(t)...)
	return show(d), nil
}

func outputLinks(t *v1alpha1.Topology) []link {
	return hrefOf(t.ID()).to("outputs").each("output", slices.Sorted(maps.Keys(t.Status.Outputs)))
}

func (c *call) listOutputs(_ context.Context, t *v1alpha1.Topology) (reply, error) {
	if len(t.Status.Outputs) == 0 {
		return reply{code: http.StatusNoContent}, nil
	}
	return show(map[string][]link{"outputs": outputLinks(t)}), nil
}

func (c *call) getOutput(_ context.Context, t *v1alpha1.Topology) (reply, error) {
	return c.pick("output", t.Status.Outputs)
}

// pick answers with the value that the path names.
func (c *call) pick(what string, values map[string]string) (reply, error) {
	name := c.request.PathValue("name")
	value, found := values[name]
	if !found {
		return reply{}, notFound("there is no %s %.100q", what, name)
	}
	return show(map[string]string{"name": name, "value": value}), nil
}

func (c *call) update(context.Context) (reply, error) {
	return reply{}, server.Refuse(http.StatusForbidden, "this API does not update a deployment: use `davit topology deploy %s ARCHIVE -n %s`", nameOf(c.request.PathValue("id")), c.Namespace)
}

func (c *call) deploy(ctx context.Context) (reply, error) {
	id := cmp.Or(c.request.PathValue("id"), string(uuid.NewUUID()))
	done, err := c.uploads.Await(c.writer, c.request)
	if err != nil {
		return reply{}, server.WithStatus(http.StatusServiceUnavailable, err)
	}
	defer done()
	data, err := c.body(tosca.MaxArchiveSize)
	if err != nil {
		return reply{}, err
	}
	if !validID.MatchString(id) {
		return reply{}, badRequest(`the id %.80q must have at most 253 letters, digits, "-" and "_"`, id)
	}
	taken := server.Refuse(http.StatusConflict, "the deployment %q exists: purge it, or choose another id", id)
	if _, err := c.topology(ctx, id); !errors.Is(err, client.ErrNotFound) {
		return reply{}, cmp.Or(err, taken)
	}
	archive, err := tosca.ParseArchive(data)
	if err == nil {
		_, err = tosca.Compile(archive, tosca.Options{ID: id, LegacyPrefix: c.Prefix})
	}
	if err != nil {
		return reply{}, badRequest("%w", err)
	}
	blob := content.NewBlob(archive.Zip())
	t := c.newTopology(id, blob.Digest)
	task := topologies.AddRequest(t, v1alpha1.TopologyRequest{Action: v1alpha1.AskDeploy})
	err = c.client.Engine().Inputs.Store.Refer(ctx, c.Namespace, []content.Blob{blob}, func() error { return c.client.Hub().Create(ctx, t) })
	if apierrors.IsAlreadyExists(err) {
		return reply{}, taken
	} else if err != nil {
		return reply{}, fmt.Errorf("storing the deployment: %w", err)
	}
	// The archive takes no memory while the operator is awaited.
	done()
	err = c.awaitAnswer(ctx, t, task)
	if _, refused := errors.AsType[*topologies.RefusedError](err); refused {
		// It must not hold the id.
		err = errors.Join(err, c.drop(ctx, t))
	}
	return started(http.StatusCreated, t, task), err
}

func (o Options) newTopology(id string, archive v1alpha1.ContentDigest) *v1alpha1.Topology {
	t := &v1alpha1.Topology{
		ObjectMeta: metav1.ObjectMeta{Namespace: o.Namespace, Name: nameOf(id), Finalizers: []string{v1alpha1.TopologyFinalizer}},
		Spec:       v1alpha1.TopologySpec{Archive: archive, Cluster: o.Cluster, ServiceAccountName: o.ServiceAccount, Prefix: o.Prefix},
	}
	if t.Name != id {
		t.Spec.DeploymentID = id
	}
	if o.Timeout > 0 {
		limit := &metav1.Duration{Duration: o.Timeout}
		t.Spec.Timeouts = v1alpha1.TopologyTimeouts{Ready: limit, Delete: limit}
	}
	return t
}

func (c *call) undeploy(ctx context.Context, t *v1alpha1.Topology) (reply, error) {
	purge, badPurge := c.flag("purge")
	stop, badStop := c.flag("stopOnError")
	if err := cmp.Or(badPurge, badStop); err != nil {
		return reply{}, err
	}
	request := v1alpha1.TopologyRequest{Action: v1alpha1.AskUndeploy, StopOnError: stop}
	if purge {
		request.Action = v1alpha1.AskPurge
	}
	return c.start(ctx, http.StatusAccepted, t, request)
}

func (c *call) purge(ctx context.Context) (reply, error) {
	force, err := c.flag("force")
	if err != nil {
		return reply{}, err
	}
	t, err := c.topology(ctx, c.request.PathValue("id"))
	switch {
	case err != nil && !force:
		return reply{}, err
	case err != nil:
	case force:
		if t, err = topologies.On(c.client).Change(ctx, t, func(t *v1alpha1.Topology) { t.Spec.DeletionPolicy = v1alpha1.DeletionOrphan }); err == nil {
			err = c.drop(ctx, t)
		}
	case t.Status.Phase == v1alpha1.TopologyUndeployed, t.Status.Phase == v1alpha1.TopologyPurging:
		err = c.drop(ctx, t)
	default:
		err = badRequest("the deployment is %s: undeploy it first, or purge it by force, which leaves its objects", deploymentOf(t, "").Status)
	}
	if errors.Is(err, client.ErrNotFound) {
		err = nil
	}
	return show(faults{}), err
}

// drop deletes a Topology, and waits until it is gone.
func (c *call) drop(ctx context.Context, t *v1alpha1.Topology) error {
	if err := c.client.Hub().Delete(ctx, t, ctrlclient.Preconditions{UID: &t.UID}); err != nil {
		return ctrlclient.IgnoreNotFound(err)
	}
	return c.patiently(ctx, t, func(ctx context.Context) error { return c.awaitGone(ctx, t) })
}

func (c *call) awaitGone(ctx context.Context, t *v1alpha1.Topology) error {
	return client.Await(ctx, c.client, t, func(now *v1alpha1.Topology) bool { return now == nil })
}
