package client

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/fleet"
)

// A ClusterSummary is one row of the list of Clusters.
type ClusterSummary struct {
	Name string `json:"name"`
	// State is Ready, Unavailable, or Pending until the operator has checked the Cluster.
	State   State             `json:"state"`
	Reason  string            `json:"reason,omitempty"`
	Message string            `json:"message,omitempty"`
	Version string            `json:"version,omitempty"`
	Latency *metav1.Duration  `json:"latency,omitempty"`
	Labels  map[string]string `json:"labels,omitempty"`
	Grants  []v1alpha1.Grant  `json:"grants,omitempty"`
	// Since is when it last became ready, or stopped being so.
	Since time.Time `json:"since,omitzero"`
}

// ClusterUnavailable is the state of a Cluster that the operator cannot use.
const ClusterUnavailable State = "Unavailable"

// SummarizeCluster says how a Cluster is.
func SummarizeCluster(cluster *v1alpha1.Cluster) ClusterSummary {
	s := ClusterSummary{
		Name: cluster.Name, State: StatePending, Version: cluster.Status.Version, Latency: cluster.Status.Latency,
		Labels: cluster.Labels, Grants: cluster.Spec.Grants,
	}
	if ready := meta.FindStatusCondition(cluster.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		s.State, s.Since = StateReady, ready.LastTransitionTime.Time
		if ready.Status != metav1.ConditionTrue {
			s.State, s.Reason, s.Message = ClusterUnavailable, ready.Reason, ready.Message
		}
	}
	return s
}

// ListClusters reads the Clusters. The selector is of labels, and may be empty.
func (c *Client) ListClusters(ctx context.Context, selector string) ([]v1alpha1.Cluster, error) {
	list := &v1alpha1.ClusterList{}
	switch err := c.hub.List(ctx, list, &ctrlclient.ListOptions{Raw: &metav1.ListOptions{LabelSelector: selector}}); {
	case apierrors.IsNotFound(err):
		return nil, errNoCRDs
	case err != nil:
		return nil, fmt.Errorf("listing Clusters: %w", err)
	}
	return list.Items, nil
}

// findCluster returns nil if there is no such Cluster.
func (c *Client) findCluster(ctx context.Context, name string) (*v1alpha1.Cluster, error) {
	if !fleet.IsName(name) {
		return nil, fmt.Errorf("%.80q is no valid name for a Cluster: use lower-case letters, digits, '-' and '.', with a letter or digit at each end", name)
	}
	cluster := &v1alpha1.Cluster{}
	switch err := c.hub.Get(ctx, Key{Name: name}, cluster); {
	case err == nil:
		return cluster, nil
	case kube.IsNotServed(err):
		return nil, errNoCRDs
	case apierrors.IsNotFound(err):
		return nil, nil
	default:
		return nil, fmt.Errorf("reading Cluster %s: %w", name, err)
	}
}

// ClusterUsers lists the Instances of all namespaces that have a release on a Cluster, or are to move there.
func (c *Client) ClusterUsers(ctx context.Context, name string) ([]v1alpha1.Instance, error) {
	instances, err := c.List(ctx, "", "")
	return slices.DeleteFunc(instances, func(inst v1alpha1.Instance) bool { return name == "" || !slices.Contains(inst.Clusters(), name) }), err
}

// RemoveCluster deletes a Cluster, whoever uses it, and its Secret if AddCluster made that. Its error may be ErrNotFound.
func (c *Client) RemoveCluster(ctx context.Context, name string) error {
	cluster, err := c.findCluster(ctx, name)
	if err != nil {
		return err
	}
	if cluster == nil {
		return fmt.Errorf("the Cluster %s %w", name, ErrNotFound)
	}
	if err := c.hub.Delete(ctx, cluster, ctrlclient.Preconditions{UID: &cluster.UID}); ctrlclient.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting Cluster %s: %w", name, err)
	}
	if ref := cluster.Spec.Kubeconfig; ref.Name == kubeconfigName(name) {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name}}
		if err := c.hub.Delete(ctx, secret); ctrlclient.IgnoreNotFound(err) != nil {
			return fmt.Errorf("the Cluster is deleted, but not its Secret %s/%s: %w", ref.Namespace, ref.Name, err)
		}
	}
	return nil
}
