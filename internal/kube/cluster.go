// Package kube is davit's connection to a cluster: one set of clients, one
// discovery cache and one set of watches, shared by every release on it.
package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// FieldManager is Helm's own, so that Helm and davit can take turns on a release.
const FieldManager = "helm"

// parallelism bounds the requests that one operation has in flight.
const parallelism = 128

// maxViews bounds the identities whose clients are kept.
const maxViews = 256

// A Cluster is a connection to one API server. No read through it is cached, except discovery.
type Cluster struct {
	Clientset kubernetes.Interface
	Dynamic   dynamic.Interface
	Metadata  metadata.Interface

	config    *rest.Config
	http      *http.Client
	discovery *discoveryCache
	// views holds the results of As.
	views *cache.LRUExpireCache
}

// Connect prepares the clients. It sends no request.
func Connect(config *rest.Config) (*Cluster, error) {
	config = Tune(config)
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	c := &Cluster{config: config, http: httpClient, views: cache.NewLRUExpireCache(maxViews)}
	if c.discovery, err = newDiscoveryCache(config, httpClient); err != nil {
		return nil, err
	}
	return c, c.makeClients(httpClient)
}

// As returns a view whose requests impersonate a user. It shares the connection, and discovery, which any user may read.
func (c *Cluster) As(user string, groups []string) (*Cluster, error) {
	key := fmt.Sprintf("%q%q", user, groups)
	if view, ok := c.views.Get(key); ok {
		return view.(*Cluster), nil
	}
	view, httpClient := *c, *c.http
	httpClient.Transport = transport.NewImpersonatingRoundTripper(
		transport.ImpersonationConfig{UserName: user, Groups: groups}, cmp.Or(c.http.Transport, http.DefaultTransport))
	if err := view.makeClients(&httpClient); err != nil {
		return nil, err
	}
	c.views.Add(key, &view, time.Hour)
	return &view, nil
}

func (c *Cluster) makeClients(httpClient *http.Client) (err error) {
	if c.Dynamic, err = dynamic.NewForConfigAndClient(c.config, httpClient); err != nil {
		return err
	}
	if c.Metadata, err = metadata.NewForConfigAndClient(c.config, httpClient); err != nil {
		return err
	}
	c.Clientset, err = kubernetes.NewForConfigAndClient(c.config, httpClient)
	return err
}

// Tune returns a copy of config that leaves rate limiting to the server's own priority and fairness,
// and does not believe what a server says while it starts.
func Tune(config *rest.Config) *rest.Config {
	config = rest.CopyConfig(config)
	config.QPS = -1
	config.RateLimiter = nil
	config.WarningHandlerWithContext = rest.NoWarnings{}
	if config.UserAgent == "" {
		config.UserAgent = "davit"
	}
	// A client reports an address that is not valid.
	if server, _, err := rest.DefaultServerUrlFor(config); err == nil {
		config.Wrap(func(next http.RoundTripper) http.RoundTripper { return &startGuard{next: next, server: server} })
	}
	return config
}

// An Address is where an object is served.
type Address struct {
	v1alpha1.ObjectRef
	Resource schema.GroupVersionResource
}

// At returns the client for the address's resource and namespace.
func (c *Cluster) At(a Address) dynamic.ResourceInterface {
	return c.Dynamic.Resource(a.Resource).Namespace(a.Namespace)
}

// Get reads an object, and returns nil if it does not exist.
func (c *Cluster) Get(ctx context.Context, a Address) (*unstructured.Unstructured, error) {
	live, err := c.At(a).Get(ctx, a.Name, metav1.GetOptions{})
	return found(c, a, live, err)
}

// GetMetadata is Get for callers that need nothing but the metadata.
func (c *Cluster) GetMetadata(ctx context.Context, a Address) (*metav1.PartialObjectMetadata, error) {
	live, err := c.Metadata.Resource(a.Resource).Namespace(a.Namespace).Get(ctx, a.Name, metav1.GetOptions{})
	return found(c, a, live, err)
}

// found tells an absent object from a path that is not served, which proves nothing about the object.
func found[T any](c *Cluster, a Address, live *T, err error) (*T, error) {
	switch {
	case err == nil:
		return live, nil
	case IsNotServed(err):
		c.ForgetAPI()
		return nil, fmt.Errorf("reading %s as %s: %w", a, a.Resource.GroupVersion(), err)
	case apierrors.IsNotFound(err):
		return nil, nil
	default:
		return nil, fmt.Errorf("reading %s: %w", a, err)
	}
}

// Delete deletes the object that was seen, in the background. It fails with a conflict if that object has
// changed or been replaced, and succeeds if there is none.
func (c *Cluster) Delete(ctx context.Context, a Address, seen metav1.Object) error {
	return c.DeleteBy(ctx, a, seen, metav1.DeletePropagationBackground)
}

// IsDeleted reports whether a cluster-scoped object is gone or going.
func (c *Cluster) IsDeleted(ctx context.Context, kind Kind, name string) (bool, error) {
	live, err := c.GetMetadata(ctx, kind.Address("", "", name))
	return err == nil && (live == nil || live.DeletionTimestamp != nil), err
}

// DeleteBy is Delete with a policy for what the object owns.
func (c *Cluster) DeleteBy(ctx context.Context, a Address, seen metav1.Object, policy metav1.DeletionPropagation) error {
	preconditions := &metav1.Preconditions{UID: new(seen.GetUID())}
	if version := seen.GetResourceVersion(); version != "" {
		preconditions.ResourceVersion = &version
	}
	err := c.At(a).Delete(ctx, a.Name, metav1.DeleteOptions{
		Preconditions:     preconditions,
		PropagationPolicy: &policy,
	})
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("deleting %s: %w", a, err)
	}
	return nil
}

// Patch changes an object as Helm's field manager, and returns its metadata. The patch carries its own precondition.
func (c *Cluster) Patch(ctx context.Context, a Address, kind types.PatchType, patch any) (*metav1.PartialObjectMetadata, error) {
	body, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	options := metav1.PatchOptions{FieldManager: FieldManager}
	if kind == types.ApplyPatchType {
		options.Force = new(true)
	}
	result, err := c.Metadata.Resource(a.Resource).Namespace(a.Namespace).Patch(ctx, a.Name, kind, body, options)
	if IsNotServed(err) {
		c.ForgetAPI()
	}
	return result, err
}

// Apply is Patch for an apply whose caller needs all of the result.
func (c *Cluster) Apply(ctx context.Context, a Address, obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	result, err := c.At(a).Apply(ctx, a.Name, obj, metav1.ApplyOptions{FieldManager: FieldManager, Force: true})
	if IsNotServed(err) {
		c.ForgetAPI()
	}
	return result, err
}

// CreateCRD is a plain create that asks for little in return. A CRD may take a megabyte, which
// the server would parse as YAML if it came as an apply.
func (c *Cluster) CreateCRD(ctx context.Context, crd *unstructured.Unstructured) error {
	body, err := json.Marshal(crd.Object)
	if err != nil {
		return err
	}
	return c.Clientset.Discovery().RESTClient().Post().AbsPath("apis", crd.GetAPIVersion(), CRDs.Plural).
		Param("fieldManager", FieldManager).Param("fieldValidation", metav1.FieldValidationStrict).
		SetHeader("Content-Type", "application/json").SetHeader("Accept", "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1").
		Body(body).Do(ctx).Error()
}

// Each calls do for every item, in parallel, and returns the error of the earliest item that has one.
// A failure cancels nothing, so that no write is left in doubt.
func Each[T any](items []T, do func(i int, item T) error) error {
	var (
		group errgroup.Group
		mu    sync.Mutex
		first error
	)
	at := len(items)
	group.SetLimit(parallelism)
	for i, item := range items {
		group.Go(func() error {
			err := do(i, item)
			mu.Lock()
			defer mu.Unlock()
			if err != nil && i < at {
				at, first = i, err
			}
			return nil
		})
	}
	_ = group.Wait() // the goroutines report through first
	return first
}
