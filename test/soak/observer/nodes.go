package observer

import (
	"fmt"
	"maps"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

type nodeKey struct{ cluster, name string }

// drains knows what each Node must be rid of before it goes.
type drains struct {
	cordoned map[nodeKey]bool
	// pods leaves out one that a lagging scheduler has put on a Node after its cordon.
	pods map[types.UID]nodeKey
}

func newDrains() drains { return drains{map[nodeKey]bool{}, map[types.UID]nodeKey{}} }

func (d drains) see(c Change) error {
	switch after := c.After.(type) {
	case *corev1.Node:
		d.cordoned[nodeKey{c.Cluster, after.Name}] = after.Spec.Unschedulable
	case *corev1.Pod:
		if node := (nodeKey{c.Cluster, after.Spec.NodeName}); !d.cordoned[node] {
			d.pods[after.UID] = node
		}
	case nil:
		delete(d.pods, c.Before.GetUID())
		if gone, is := c.Before.(*corev1.Node); is && (!gone.Spec.Unschedulable || d.hosts(nodeKey{c.Cluster, gone.Name})) {
			return fmt.Errorf("%s on %s went without a drain", Name(gone), c.Cluster)
		}
	}
	return nil
}

func (d drains) hosts(node nodeKey) bool {
	for _, host := range d.pods {
		if host == node {
			return true
		}
	}
	return false
}

// isHeartbeat is true of a change of nothing but a Node's status.
func isHeartbeat(c Change) bool {
	before, _ := c.Before.(*corev1.Node)
	after, _ := c.After.(*corev1.Node)
	return before != nil && after != nil && reflect.DeepEqual(before.Spec, after.Spec) && maps.Equal(before.Labels, after.Labels) && maps.Equal(before.Annotations, after.Annotations)
}
