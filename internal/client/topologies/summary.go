package topologies

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/tosca"
)

// A Summary is a Topology in one row.
type Summary struct {
	Name            string                 `json:"name"`
	Namespace       string                 `json:"namespace"`
	Cluster         string                 `json:"cluster,omitempty"`
	TargetNamespace string                 `json:"targetNamespace,omitempty"`
	Revision        int                    `json:"revision"`
	Phase           v1alpha1.TopologyPhase `json:"phase"`
	Ready           bool                   `json:"ready"`
	Message         string                 `json:"message,omitempty"`
	Created         time.Time              `json:"created"`
}

// Key names the Topology.
func (s *Summary) Key() client.Key { return client.Key{Namespace: s.Namespace, Name: s.Name} }

// Summarize goes by the conditions only if they are of the present spec.
func Summarize(t *v1alpha1.Topology) Summary {
	s := Summary{
		Name: t.Name, Namespace: t.Namespace, Cluster: t.Spec.Cluster, TargetNamespace: t.Status.Namespace, Revision: t.Status.Revision,
		Phase: t.Status.Phase, Message: "waiting for the operator", Created: t.CreationTimestamp.Time,
	}
	if s.Phase == "" {
		s.Phase = v1alpha1.TopologyInitial
	}
	if ready := meta.FindStatusCondition(t.Status.Conditions, v1alpha1.ConditionReady); ready != nil && ready.ObservedGeneration >= t.Generation {
		s.Ready, s.Message = ready.Status == metav1.ConditionTrue, ready.Message
	}
	return s
}

// Details are a Topology's status, without its journal.
type Details struct {
	Summary `json:",inline"`

	Nodes   []v1alpha1.TopologyNode `json:"nodes"`
	Outputs map[string]string       `json:"outputs,omitempty"`
	Tasks   []v1alpha1.Task         `json:"tasks,omitempty"`
}

// DetailsOf picks them.
func DetailsOf(t *v1alpha1.Topology) *Details {
	return &Details{Summarize(t), append([]v1alpha1.TopologyNode{}, t.Status.Nodes...), t.Status.Outputs, t.Status.Tasks}
}

// List summarizes those of a namespace, or of all if it is empty.
func (c *Client) List(ctx context.Context, namespace string) ([]Summary, error) {
	var list v1alpha1.TopologyList
	switch err := c.hub.List(ctx, &list, ctrlclient.InNamespace(namespace)); {
	case apierrors.IsNotFound(err):
		return nil, errNoTOSCA
	case err != nil:
		return nil, fmt.Errorf("listing Topologies: %w", err)
	}
	summaries := make([]Summary, len(list.Items))
	for i := range list.Items {
		summaries[i] = Summarize(&list.Items[i])
	}
	return summaries, nil
}

// Workflows names those of a Topology's deployed revision.
func (c *Client) Workflows(ctx context.Context, key client.Key) (names []string, err error) {
	t, err := c.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	compiled, err := c.deployed(ctx, t)
	if err != nil {
		return nil, err
	}
	for _, workflow := range compiled.Workflows {
		names = append(names, workflow.Name)
	}
	return names, nil
}

// Nodes are those of the deployed revision, each after those that it depends on.
func (c *Client) Nodes(ctx context.Context, t *v1alpha1.Topology) ([]*tosca.Node, error) {
	compiled, err := c.deployed(ctx, t)
	if err != nil {
		return nil, err
	}
	return compiled.Nodes, nil
}
