package kube

import (
	"context"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// storagePatience bounds the wait for storage that never opens, as behind a conversion webhook that is down.
const storagePatience = 5 * time.Second

// OpenStorage has the API server open its storage of a CRD's resources, which it does when they are first read.
// A CRD that is deleted before then makes the server's finalizer fail, and the retry may come five minutes later.
// A failure here only leaves that risk, so none is reported.
func (c *Cluster) OpenStorage(ctx context.Context, crdName string) {
	ctx, cancel := context.WithTimeout(ctx, storagePatience)
	defer cancel()
	live, err := c.Get(ctx, CRDs.Address("", "", crdName))
	var crd apiextensionsv1.CustomResourceDefinition
	if err != nil || live == nil || runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &crd) != nil {
		return
	}
	for _, version := range crd.Spec.Versions {
		if version.Served {
			resource := schema.GroupVersionResource{Group: crd.Spec.Group, Version: version.Name, Resource: crd.Spec.Names.Plural}
			// The selector matches nothing. Until the storage is open the server answers 429, which the client retries.
			_, _ = c.Metadata.Resource(resource).List(ctx, metav1.ListOptions{LabelSelector: "a,!a", ResourceVersion: "0"})
		}
	}
}
