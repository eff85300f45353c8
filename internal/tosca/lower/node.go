package lower

import (
	"fmt"
	"math"

	"github.com/davit-io/davit/internal/tosca/model"
)

// Kind says what a node becomes.
type Kind string

// The kinds of node.
const (
	// Deployment is a DeploymentResource, a legacy container or an editor's unit, with its Services and Secrets.
	Deployment  Kind = "Deployment"
	StatefulSet Kind = "StatefulSet"
	Service     Kind = "Service"
	// Job is created by the run workflow, not by install.
	Job Kind = "Job"
	// Simple is a claim, a ConfigMap, a Secret, an Ingress or an autoscaler.
	Simple Kind = "Simple"
	// Part has no objects: it is a runtime, an application or a volume in another node's pods.
	Part Kind = "Part"
)

// The labels on every object of a node, and on its pods. Their values are shortened to fit.
const (
	DeploymentLabel = "tosca.davit.io/deployment"
	NodeLabel       = "tosca.davit.io/node"
)

// A Node is a node template, lowered.
type Node struct {
	Name, Type string
	Kind       Kind
	// Unit is the node whose state this one has: itself, except for a Part in the editor form.
	Unit string
	// Requirements are as written.
	Requirements []Requirement
	// DependsOn is the nodes that come first, by requirement or because Reads has them. It is sorted.
	DependsOn []string
	// Reads is the nodes whose live objects go into this one's. It is sorted.
	Reads []string
	// Objects is what the node renders, all in Namespace. The workload or the resource itself is last.
	// A Job with a generateName has no name.
	Objects   []ObjectRef
	Namespace string
	// NamedNamespace is true when the topology names the namespace, which is then never created or deleted.
	NamedNamespace bool
	// UsesShared is true when the pods need the topology's shared objects.
	UsesShared bool
	// KeepsClaims is true for a StatefulSet whose claims are to survive it.
	KeepsClaims bool
	// Scaling is nil unless Kind is Deployment or StatefulSet.
	Scaling *Scaling
	// Idle is true for a node with no step in any workflow. It stays initial, and its objects may be faulty.
	Idle bool
}

// Instances is how many instances the node has. Their ids count from 0.
func (n *Node) Instances() int {
	if n.Scaling != nil && n.Scaling.PerInstance {
		return int(n.Scaling.Replicas)
	}
	return 1
}

// A Requirement is a relationship to another node.
type Requirement struct {
	Name, Target string
	// Capability is the name of the target's, if it is known. Relationship is a type's name.
	Capability, Relationship string
}

// An ObjectRef names an object.
type ObjectRef struct{ APIVersion, Kind, Namespace, Name string }

func (r ObjectRef) String() string {
	if r.Namespace == "" {
		return r.Kind + " " + r.Name
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}

// Unbounded is the Max of a workload with no upper bound.
const Unbounded = math.MaxInt32

// Scaling is a workload's count and its bounds.
type Scaling struct {
	// Replicas is the count that the topology gives it.
	Replicas int32
	// Min and Max bound a change by a delta, not an exact count.
	Min, Max int32
	// PerInstance is true when each replica is a node instance, as in the legacy form. Other nodes have the one instance 0.
	PerInstance bool
	// Autoscaled is true when an autoscaler of this topology targets the workload.
	Autoscaled bool
}

// Add returns the count after a change, which stops at the bounds. It fails if that leaves nothing to change.
func (s *Scaling) Add(current, delta int32) (int32, error) {
	sum := int64(current) + int64(delta)
	switch {
	case delta > 0 && current >= s.Max:
		return 0, fmt.Errorf("cannot scale out from %d instances: the maximum is %d", current, s.Max)
	case delta < 0 && current <= s.Min:
		return 0, fmt.Errorf("cannot scale in from %d instances: the minimum is %d", current, s.Min)
	case delta < 0:
		return int32(max(sum, int64(s.Min))), nil
	case delta > 0:
		return int32(min(sum, int64(s.Max))), nil
	}
	return current, nil
}

// A role is the part that a node's type plays in one of the forms.
type role int

const (
	resourceRole role = iota
	legacyContainer
	legacyVolume
	editorUnit
	editorRuntime
	editorApplication
	editorVolume
)

// node is a Node with what its rendering needs.
type node struct {
	Node
	source *model.Node
	role   role
	// main is the workload or the resource. service is the Service that the node's attributes describe.
	main, service ObjectRef
	// members are the nodes of an editor's unit, itself included.
	members []*node
	// local names a container or a volume in its pod.
	local      string
	ports      []port
	headless   bool
	scales     ObjectRef // an autoscaler's target
	attributes map[attributeKey]attribute
	// fault is why an idle node cannot be rendered.
	fault error
}

type port struct {
	name           string
	number, target int32
	protocol       string
}
