package lower

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Live is what is known of a deployment so far. The zero value is an empty cluster.
type Live struct {
	// Objects holds what has been read. A nil entry means "read, and absent", which fails a look-up of a Service.
	Objects map[ObjectRef]*unstructured.Unstructured
	// Secrets holds the data of the Secrets that get_secret names. A nil entry means "read, and absent".
	Secrets map[string]map[string][]byte
	// Address is that of a node of the cluster: see NodeAddress.
	Address string
	// States and JobIDs are by node. A node with no state is initial.
	States, JobIDs map[string]string
}

// NeedKind says which field of Live a Need is for.
type NeedKind string

// The kinds of need.
const (
	NeedObject  NeedKind = "Object"
	NeedSecret  NeedKind = "Secret"
	NeedAddress NeedKind = "Address"
)

// A Need is something that Live lacks.
type Need struct {
	Kind NeedKind
	// Object is the key for Live.Objects. For a Secret its Name is the key for Live.Secrets, and it has no namespace.
	Object ObjectRef
	// Node makes the object. It is empty for one outside the topology.
	Node string
}

func (n Need) String() string {
	switch {
	case n.Kind == NeedAddress:
		return "the address of a ready cluster node"
	case n.Node != "":
		return "the " + n.Object.String() + " of the node " + n.Node
	}
	return "the " + n.Object.String()
}

// A Rendering is a node's objects. The caller owns it.
type Rendering struct {
	Objects []*unstructured.Unstructured
	// Needs is what is still missing. Unless it is empty, the objects hold placeholders and are only fit to be shown.
	Needs []Need
	// Sensitive is true when a value from get_secret is in an object that is not a Secret.
	Sensitive bool
}

// NodeAddress picks an ExternalIP of a ready node, else an InternalIP. The order of the nodes does not matter.
func NodeAddress(nodes []corev1.Node) string {
	for _, kind := range []corev1.NodeAddressType{corev1.NodeExternalIP, corev1.NodeInternalIP} {
		var first, found string
		for _, node := range nodes {
			for _, address := range node.Status.Addresses {
				if address.Type == kind && isReady(&node) && (found == "" || node.Name < first) {
					first, found = node.Name, address.Address
				}
			}
		}
		if found != "" {
			return found
		}
	}
	return ""
}

func isReady(node *corev1.Node) bool {
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady {
			return condition.Status == corev1.ConditionTrue
		}
	}
	return false
}
