package client

import (
	"context"
	"errors"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/release/record"
)

// Namespaces lists the hub's namespaces.
func (c *Client) Namespaces(ctx context.Context) ([]string, error) {
	list, err := c.cluster.Metadata.Resource(kube.Namespaces.Resource()).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	return namesOf(list), nil
}

// Names lists the objects of one of davit's kinds, in a namespace if the kind has them.
func (c *Client) Names(ctx context.Context, kind, namespace string) ([]string, error) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind + "List"))
	err := c.hub.List(ctx, list, ctrlclient.InNamespace(namespace))
	return namesOf(list), err
}

func namesOf(list *metav1.PartialObjectMetadataList) []string {
	names := make([]string, len(list.Items))
	for i := range list.Items {
		names[i] = list.Items[i].Name
	}
	return names
}

// Adoptable lists the Helm releases in a namespace of a cluster that no Instance there manages.
func (c *Client) Adoptable(ctx context.Context, cluster, namespace string) ([]string, error) {
	instances, err := c.List(ctx, namespace, "")
	if err != nil && !errors.Is(err, errNoCRDs) {
		return nil, err
	}
	target, err := c.ClusterOf(ctx, &v1alpha1.Instance{ObjectMeta: metav1.ObjectMeta{Namespace: namespace}, Spec: v1alpha1.InstanceSpec{Cluster: cluster}})
	if err != nil {
		return nil, err
	}
	records, err := target.Metadata.Resource(kube.Secrets.Resource()).Namespace(namespace).List(ctx, metav1.ListOptions{LabelSelector: record.Scope.Selector})
	if err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for i := range records.Items {
		names[record.Scope.Release(&records.Items[i]).Name] = true
	}
	for i := range instances {
		if at := instances[i].Place(); at.Cluster == cluster && at.StorageNamespace == namespace {
			delete(names, at.ReleaseName)
		}
	}
	return slices.Sorted(maps.Keys(names)), nil
}
