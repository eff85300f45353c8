// Package client submits operations to the hub, follows them and previews them. Every way into davit shares it.
//
// A change is made in two steps. A method such as [Client.Deploy] reads what is there and returns a [Plan],
// which can be previewed. [Plan.Submit] checks it and only then writes, so that bad input changes nothing.
// The operator does the work; [Client.Follow] only watches, and may be given up at any time.
//
// It has Instances and what they are made of. The optional modules each have a package below it.
package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/iam"
	"github.com/davit-io/davit/internal/inputs"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/fleet"
	"github.com/davit-io/davit/internal/release"
	"github.com/davit-io/davit/internal/render"
)

// ErrNotFound means that there is no such Instance.
var ErrNotFound = errors.New("does not exist")

// A Key names an Instance.
type Key = types.NamespacedName

// A Client works on one hub, with its user's own rights. It is safe for concurrent use.
type Client struct {
	hub     ctrlclient.WithWatch
	config  *rest.Config
	cluster *kube.Cluster
	store   *content.Store
	engine  *release.Engine
	// patience is how long a followed operation may go without an operator.
	patience patience
	// local is nil unless the client runs the operator itself.
	local *local
	// caller is set in a Delegate's client, which sees only the Instances that the caller does.
	caller         *Client
	sharesRenderer bool
}

// Machine says what a client may use of the machine that it runs on, to reach Clusters and registries.
type Machine struct {
	// AllowExec are the programs that a Cluster's kubeconfig may run.
	AllowExec []string
	// AWS, if set, reaches EKS clusters and ECR registries.
	AWS *iam.Identity
	// Renderer is a pool to share, which its owner closes. By default the client has its own.
	Renderer *render.Pool
}

// New prepares a client that has no credentials but the hub's, and those that it reads there. It sends no request.
func New(config *rest.Config) (*Client, error) { return NewOn(Machine{}, config) }

// NewOn is New with a machine's own credentials too.
func NewOn(machine Machine, config *rest.Config) (*Client, error) {
	config = kube.Tune(config)
	config.Wrap(newReach(config.Host, firstAnswerLimit).wrap)
	cluster, err := kube.Connect(config)
	if err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(v1alpha1.AddToScheme(scheme), corev1.AddToScheme(scheme), coordinationv1.AddToScheme(scheme), upgrademgr.AddToScheme(scheme), services.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	hub, err := ctrlclient.NewWithWatch(config, ctrlclient.Options{Scheme: scheme, Mapper: hubKinds()})
	if err != nil {
		return nil, err
	}
	store := content.NewStore(hub)
	engine := &release.Engine{
		Hub: hub, Fleet: fleet.ForUser(cluster, hub, machine.AllowExec, machine.AWS), Renderer: machine.Renderer,
		Inputs: &inputs.Resolver{Hub: hub, Store: store, AWS: machine.AWS},
	}
	if machine.Renderer == nil {
		engine.Renderer = render.NewPool(render.PoolOptions{})
	}
	return &Client{sharesRenderer: machine.Renderer != nil, hub: hub, config: config, cluster: cluster, store: store, engine: engine, patience: defaultPatience}, nil
}

// hubKinds maps the few kinds that a client keeps on the hub, which saves a round of discovery.
func hubKinds() meta.RESTMapper {
	mapper := meta.NewDefaultRESTMapper(nil)
	for _, kind := range []string{"Instance", "Bundle", "Profile", "ConfigTemplate", "Config", "Rollout", "Subscription", "Topology"} {
		mapper.Add(v1alpha1.GroupVersion.WithKind(kind), meta.RESTScopeNamespace)
	}
	mapper.Add(v1alpha1.GroupVersion.WithKind("Cluster"), meta.RESTScopeRoot)
	mapper.Add(v1alpha1.GroupVersion.WithKind("ServiceBroker"), meta.RESTScopeRoot)
	mapper.Add(services.GroupVersion.WithKind(services.InstanceKind), meta.RESTScopeNamespace)
	mapper.Add(services.GroupVersion.WithKind(services.BindingKind), meta.RESTScopeNamespace)
	mapper.Add(upgrademgr.GroupVersion.WithKind(upgrademgr.Kind), meta.RESTScopeNamespace)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("ConfigMap"), meta.RESTScopeNamespace)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("Secret"), meta.RESTScopeNamespace)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("Namespace"), meta.RESTScopeRoot)
	mapper.Add(coordinationv1.SchemeGroupVersion.WithKind("Lease"), meta.RESTScopeNamespace)
	return mapper
}

// Private returns a client that shares this one's connections, and none of the content that it has read.
// Each caller of a server needs one, so that nobody is served from memory what they may not read.
func (c *Client) Private() *Client {
	own := *c
	own.store = content.NewStore(c.hub)
	own.engine = &release.Engine{Hub: c.hub, Fleet: c.engine.Fleet, Renderer: c.engine.Renderer, Inputs: &inputs.Resolver{Hub: c.hub, Store: own.store, AWS: c.engine.Inputs.AWS}}
	return &own
}

// CheckCredentials asks the hub whether it knows the user.
func (c *Client) CheckCredentials(ctx context.Context) error {
	_, err := c.Whoami(ctx)
	return err
}

// Hub reads and writes the hub's objects, for a way in that has no use for plans.
func (c *Client) Hub() ctrlclient.WithWatch { return c.hub }

// Engine previews, and reads inputs and content.
func (c *Client) Engine() *release.Engine { return c.engine }

// Warm starts, in the background, what a render will need.
func (c *Client) Warm(ctx context.Context) {
	c.engine.Renderer.Warm()
	go func() { _, _ = c.cluster.API(ctx) }() // whoever needs the answer asks again, and gets the error
}

// WarmFor is Warm for a change of one Instance. It also connects to the Cluster that is named, or else the Instance's.
func (c *Client) WarmFor(ctx context.Context, key Key, cluster *string) {
	name := ptr.Deref(cluster, "")
	if name == "" {
		c.Warm(ctx)
	} else {
		c.engine.Renderer.Warm()
	}
	go func() {
		if cluster == nil {
			if inst, err := c.Get(ctx, key); err == nil {
				name = inst.Place().Cluster
			}
		}
		// A user's connection reads discovery as it opens. Whoever needs it reaches it again, and gets the error.
		_, _ = c.engine.Fleet.Reach(ctx, fleet.Access{Place: v1alpha1.Place{Cluster: name}})
	}()
}

// Close ends the render workers and the connections to Clusters.
func (c *Client) Close() {
	if !c.sharesRenderer {
		c.engine.Renderer.Close()
	}
	c.engine.Fleet.Close()
}

// ClusterOf connects to the cluster of an Instance's release, as the Instance's account where the user may.
// Its error is a [fleet.UnavailableError] if the user must make do with what the hub says.
func (c *Client) ClusterOf(ctx context.Context, inst *v1alpha1.Instance) (*kube.Cluster, error) {
	target, err := c.engine.Fleet.Reach(ctx, fleet.AccessOf(inst))
	return target.Cluster, err
}

// CheckKey refuses what cannot name an Instance.
func CheckKey(key Key) error {
	if len(validation.IsDNS1123Subdomain(key.Name)) > 0 {
		return fmt.Errorf("%.80q is no valid name: use at most %d lower-case letters, digits, '-' and '.', with a letter or digit at each end", key.Name, maxReleaseName)
	}
	return CheckNamespace(key.Namespace)
}

// maxReleaseName is Helm's limit.
const maxReleaseName = 53

// CheckReleaseKey refuses what cannot name a new Helm release.
func CheckReleaseKey(key Key) error {
	if len(key.Name) > maxReleaseName {
		return fmt.Errorf("the name %.80q has %d characters, and a release name may have %d", key.Name, len(key.Name), maxReleaseName)
	}
	return CheckKey(key)
}

// CheckNamespace refuses what cannot name a namespace.
func CheckNamespace(name string) error {
	if len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf("%.80q is no valid namespace: use at most 63 lower-case letters, digits and '-', with a letter or digit at each end", name)
	}
	return nil
}

// Get reads an Instance. Its error may be ErrNotFound or ErrNoOperator.
func (c *Client) Get(ctx context.Context, key Key) (*v1alpha1.Instance, error) {
	if err := CheckKey(key); err != nil {
		return nil, err
	}
	inst := &v1alpha1.Instance{}
	switch err := cmp.Or(c.caller, c).hub.Get(ctx, key, inst); {
	case err == nil:
		return typed(inst), nil
	case kube.IsNotServed(err) && c.local == nil:
		return nil, errNoCRDs
	case apierrors.IsNotFound(err):
		return nil, notFound(key)
	default:
		return nil, fmt.Errorf("reading Instance %s: %w", key, err)
	}
}

func notFound(key Key) error { return fmt.Errorf("the Instance %s %w", key, ErrNotFound) }

// find is Get for callers to whom a missing Instance, or a missing CRD, is nil.
func (c *Client) find(ctx context.Context, key Key) (*v1alpha1.Instance, error) {
	inst, err := c.Get(ctx, key)
	if errors.Is(err, ErrNotFound) || errors.Is(err, errNoCRDs) {
		return nil, nil
	}
	return inst, err
}

// List reads the Instances of a namespace, or of all if it is empty. The selector is of labels, and may be empty.
func (c *Client) List(ctx context.Context, namespace, selector string) ([]v1alpha1.Instance, error) {
	if namespace != "" {
		if err := CheckNamespace(namespace); err != nil {
			return nil, err
		}
	}
	list := &v1alpha1.InstanceList{}
	err := c.hub.List(ctx, list, &ctrlclient.ListOptions{Namespace: namespace, Raw: &metav1.ListOptions{LabelSelector: selector}})
	if apierrors.IsNotFound(err) && c.local == nil {
		return nil, errNoCRDs
	}
	if ctrlclient.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("listing Instances: %w", err)
	}
	for i := range list.Items {
		typed(&list.Items[i])
	}
	return append([]v1alpha1.Instance{}, list.Items...), nil
}

// typed restores the kind, which decoding drops and which printed objects need.
func typed(inst *v1alpha1.Instance) *v1alpha1.Instance {
	inst.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("Instance"))
	return inst
}

// KeyOf names an Instance.
func KeyOf(inst *v1alpha1.Instance) Key { return ctrlclient.ObjectKeyFromObject(inst) }

// Command spells a command on an Instance, for advice.
func Command(verb string, inst *v1alpha1.Instance, more ...string) string {
	words := append([]string{"davit", verb, inst.Name}, more...)
	return "`" + strings.Join(append(words, "-n", inst.Namespace), " ") + "`"
}
