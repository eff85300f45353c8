// Package topologies submits, previews and follows the tasks of Topologies, for every way into davit.
package topologies

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/chronicle"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/kube"
)

var errNoTOSCA = errors.New("the hub does not serve Topologies: run the operator with --enable tosca")

// A RefusedError is the operator's answer to a request that it does not carry out.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return e.Reason }

// A Client works on the Topologies of one hub, with its user's own rights.
type Client struct {
	core  *client.Client
	hub   ctrlclient.WithWatch
	store *content.Store
}

// On uses a client's connection to the hub.
func On(c *client.Client) *Client {
	return &Client{core: c, hub: c.Hub(), store: c.Engine().Inputs.Store}
}

// Get reads a Topology. Its error may be ErrNotFound.
func (c *Client) Get(ctx context.Context, key client.Key) (*v1alpha1.Topology, error) {
	t := &v1alpha1.Topology{}
	switch err := c.hub.Get(ctx, key, t); {
	case kube.IsNotServed(err):
		return nil, errNoTOSCA
	case apierrors.IsNotFound(err):
		return nil, fmt.Errorf("the Topology %s %w", key, client.ErrNotFound)
	case err != nil:
		return nil, fmt.Errorf("reading the Topology %s: %w", key, err)
	}
	return t, nil
}

// Log reads the log of the Topology with a UID or, without one, of all in a namespace.
func (c *Client) Log(namespace string, uid types.UID) chronicle.Reader {
	return chronicle.Reader{Hub: c.hub, Namespace: namespace, UID: uid}
}

// AddRequest puts a request into a spec, and takes out those that have been answered. It returns the id that it has given it.
func AddRequest(t *v1alpha1.Topology, request v1alpha1.TopologyRequest) string {
	request.ID = string(uuid.NewUUID())
	t.Spec.Requests = append(slices.DeleteFunc(t.Spec.Requests, func(r v1alpha1.TopologyRequest) bool { return t.Status.Answer(r.ID) != nil }), request)
	return request.ID
}

// Change writes an edit of a Topology's spec. It repeats that if another has changed the spec meanwhile, but not for the journal, which may never rest.
func (c *Client) Change(ctx context.Context, t *v1alpha1.Topology, edit func(*v1alpha1.Topology)) (*v1alpha1.Topology, error) {
	for {
		next := t.DeepCopy()
		edit(next)
		err := c.hub.Patch(ctx, next, ctrlclient.RawPatch(types.JSONPatchType, specPatch(t, next)))
		if err == nil {
			return next, nil
		}
		now, unread := c.Get(ctx, ctrlclient.ObjectKeyFromObject(t))
		switch {
		case unread != nil:
			return nil, unread
		case now.UID != t.UID:
			return nil, fmt.Errorf("the Topology %s %w any more", t.Name, client.ErrNotFound)
		case now.Generation == t.Generation:
			return nil, fmt.Errorf("changing the Topology %s: %w", t.Name, err)
		}
		t = now
	}
}

func specPatch(was, next *v1alpha1.Topology) []byte {
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value any    `json:"value"`
	}
	patch, _ := json.Marshal([]operation{ // it was decoded from JSON
		{"test", "/metadata/uid", was.UID}, {"test", "/metadata/generation", was.Generation}, {"replace", "/spec", next.Spec},
	})
	return patch
}

// Ask submits a request, and returns its id with the Topology as it was written.
func (c *Client) Ask(ctx context.Context, t *v1alpha1.Topology, request v1alpha1.TopologyRequest) (id string, written *v1alpha1.Topology, err error) {
	written, err = c.Change(ctx, t, func(t *v1alpha1.Topology) { id = AddRequest(t, request) })
	return id, written, err
}

// AwaitAnswer returns the Topology in which the operator has taken a request up. Its error may be a RefusedError, or ErrNotFound.
func (c *Client) AwaitAnswer(ctx context.Context, written *v1alpha1.Topology, id string) (answered *v1alpha1.Topology, err error) {
	err = client.Await(ctx, c.core, written, func(t *v1alpha1.Topology) bool {
		answered = t
		return t == nil || t.Status.Answer(id) != nil
	})
	switch {
	case err != nil:
		return nil, err
	case answered == nil:
		return nil, fmt.Errorf("the Topology %s %w any more", written.Name, client.ErrNotFound)
	case answered.Status.Answer(id).Refusal != "":
		return answered, &RefusedError{answered.Status.Answer(id).Refusal}
	}
	return answered, nil
}
