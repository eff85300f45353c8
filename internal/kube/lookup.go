package kube

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Lookup is the template function of that name: an object, a list if name is empty, or an empty map if there is none.
func (c *Cluster) Lookup(ctx context.Context, apiVersion, kindName, namespace, name string) (map[string]any, error) {
	var kind Kind
	gvk := schema.FromAPIVersionAndKind(apiVersion, kindName)
	err := c.WithAPI(ctx, func(api *API) (err error) {
		kind, err = api.Exact(gvk)
		return err
	})
	if errors.Is(err, ErrUnknownKind) {
		return map[string]any{}, nil
	}
	if err != nil {
		return nil, err
	}
	address := kind.Address(gvk.Version, namespace, name)
	if name == "" {
		list, err := c.At(address).List(ctx, metav1.ListOptions{})
		if err != nil {
			return orEmpty(address, err)
		}
		return list.UnstructuredContent(), nil
	}
	obj, err := c.At(address).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return orEmpty(address, err)
	}
	return obj.Object, nil
}

func orEmpty(address Address, err error) (map[string]any, error) {
	if apierrors.IsNotFound(err) {
		return map[string]any{}, nil
	}
	return nil, fmt.Errorf("lookup of %s: %w", address, err)
}
