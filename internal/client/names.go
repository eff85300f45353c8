package client

import (
	"context"
	"errors"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/release/record"
)

// Namespaces lists the hub's namespaces.
func (c *Client) Namespaces(ctx context.Context) ([]string, error) {
	list, err := c.cluster.Metadata.Resource(kube.Namespaces.Resource()).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	names := make([]string, len(list.Items))
	for i := range list.Items {
		names[i] = list.Items[i].Name
	}
	return names, nil
}

// Adoptable lists the Helm releases in a namespace that no Instance there manages.
func (c *Client) Adoptable(ctx context.Context, namespace string) ([]string, error) {
	instances, err := c.List(ctx, namespace, "")
	if err != nil && !errors.Is(err, errNoCRDs) {
		return nil, err
	}
	records, err := c.cluster.Metadata.Resource(kube.Secrets.Resource()).Namespace(namespace).List(ctx, metav1.ListOptions{LabelSelector: record.Scope.Selector})
	if err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for i := range records.Items {
		names[record.Scope.Release(&records.Items[i]).Name] = true
	}
	for i := range instances {
		delete(names, instances[i].ReleaseName())
	}
	return slices.Sorted(maps.Keys(names)), nil
}
