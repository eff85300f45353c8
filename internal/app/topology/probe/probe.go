// Package probe reads from a cluster what a topology's attributes are made of, for the operator and for previews.
package probe

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/tosca"
)

// someNodes are enough to find one that is ready.
const someNodes = 100

var plurals = map[string]string{"Deployment": "deployments", "StatefulSet": "statefulsets", "Service": "services"}

// HasAttributes reports whether an object is of a kind that attributes are read from.
func HasAttributes(ref tosca.ObjectRef) bool { return plurals[ref.Kind] != "" }

// Ref names a topology's object as a status does.
func Ref(ref tosca.ObjectRef) v1alpha1.ObjectRef {
	return v1alpha1.ObjectRef{Group: schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).Group, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name}
}

// Object reads one that has attributes. It is nil if there is none.
func Object(ctx context.Context, cluster *kube.Cluster, ref tosca.ObjectRef) (*unstructured.Unstructured, error) {
	resource := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupVersion().WithResource(plurals[ref.Kind])
	live, err := cluster.Get(ctx, kube.Address{ObjectRef: Ref(ref), Resource: resource})
	if live != nil {
		live.SetManagedFields(nil)
	}
	return live, err
}

// Address is that of one of the cluster's nodes.
func Address(ctx context.Context, cluster *kube.Cluster) (string, error) {
	nodes, err := cluster.Clientset.CoreV1().Nodes().List(ctx, metav1.ListOptions{Limit: someNodes})
	if err != nil {
		return "", err
	}
	return tosca.NodeAddress(nodes.Items), nil
}
