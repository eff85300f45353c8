package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// A RollingUpgrade replaces the stale nodes of one Auto Scaling group, once.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=ru
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.currentStatus`
// +kubebuilder:printcolumn:name="TotalNodes",type=string,JSONPath=`.status.totalNodes`
// +kubebuilder:printcolumn:name="NodesProcessed",type=string,JSONPath=`.status.nodesProcessed`
// +kubebuilder:printcolumn:name="Complete",type=string,JSONPath=`.status.completePercentage`
// +kubebuilder:printcolumn:name="Group",type=string,priority=1,JSONPath=`.spec.asgName`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type RollingUpgrade struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   RollingUpgradeSpec   `json:"spec,omitzero"`
	Status RollingUpgradeStatus `json:"status,omitzero"`
}

// RollingUpgradeList is a list of RollingUpgrades.
//
// +kubebuilder:object:root=true
type RollingUpgradeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []RollingUpgrade `json:"items"`
}

// RollingUpgradeSpec says which group to rotate, and how. A change applies at once, but asgName and cluster must stay while it runs.
type RollingUpgradeSpec struct {
	// AsgName names the Auto Scaling group.
	AsgName string `json:"asgName,omitempty"`
	// Strategy says how batches are chosen and replaced.
	Strategy Strategy `json:"strategy,omitzero"`
	// IgnoreDrainFailures terminates a node whose drain has failed. Default: the operator's --ignore-drain-failures.
	IgnoreDrainFailures *bool `json:"ignoreDrainFailures,omitempty"`
	// ForceRefresh also replaces the nodes that are older than this object.
	ForceRefresh bool `json:"forceRefresh,omitempty"`
	// NodeIntervalSeconds is the least time from a termination to the next drain.
	NodeIntervalSeconds int `json:"nodeIntervalSeconds,omitempty"`
	// PostDrainDelaySeconds is the pause between a node's drain and its termination.
	PostDrainDelaySeconds int `json:"postDrainDelaySeconds,omitempty"`
	// PreDrain runs before a node is cordoned.
	PreDrain Script `json:"preDrain,omitzero"`
	// PostDrain runs after a node is drained.
	PostDrain PostDrain `json:"postDrain,omitzero"`
	// PostTerminate runs after the call that terminates an instance.
	PostTerminate Script `json:"postTerminate,omitzero"`
	// ReadinessGates are labels that a current node needs to count as ready.
	ReadinessGates []ReadinessGate `json:"readinessGates,omitempty"`

	// Cluster names the Cluster that has the group's Nodes. Only an administrator may set it. Default: the hub.
	Cluster string `json:"cluster,omitempty"`
	// PlanFor names a group in place of asgName. Nothing is changed, and status.plan says what would be.
	// It is no flag beside asgName, because upgrade-manager would ignore that and rotate the group.
	PlanFor string `json:"planFor,omitempty"`
	// Paused holds the next batch before predrain_script. One that is past that point goes on to its end.
	Paused bool `json:"paused,omitempty"`
	// Canary makes the first batch one node.
	Canary bool `json:"canary,omitempty"`
	// WaitForInstances starts no further batch while a davit Instance on the cluster that was ready at the start is not.
	WaitForInstances bool `json:"waitForInstances,omitempty"`
	// SoftTaint gives every stale node a PreferNoSchedule taint, so that evicted pods move once. Default: true.
	SoftTaint *bool `json:"softTaint,omitempty"`
	// LeaveLoadBalancers labels a node as excluded from external load balancers before it is drained. Default: true.
	LeaveLoadBalancers *bool `json:"leaveLoadBalancers,omitempty"`
	// LoadBalancerDelaySeconds is the pause between that label and the first eviction. Default: none.
	LoadBalancerDelaySeconds int `json:"loadBalancerDelaySeconds,omitempty"`
	// ReplacementTimeoutSeconds limits each wait for the group to be at capacity. Default: 900.
	ReplacementTimeoutSeconds int `json:"replacementTimeoutSeconds,omitempty"`
	// ScriptTimeoutSeconds limits each run of a script. Default: 600.
	ScriptTimeoutSeconds int `json:"scriptTimeoutSeconds,omitempty"`
	// NodeLeaveTimeoutSeconds limits the wait for a terminated instance's Node to go. The rotation then goes on. Default: 120.
	NodeLeaveTimeoutSeconds int `json:"nodeLeaveTimeoutSeconds,omitempty"`
	// TTLSecondsAfterFinished has the object deleted that long after either ending, but no sooner than 3 s. Default: never.
	TTLSecondsAfterFinished *int `json:"ttlSecondsAfterFinished,omitempty"`
}

// The values of a Strategy's type and mode. Their case does not matter.
const (
	RandomUpdate          = "randomUpdate"
	UniformAcrossAzUpdate = "uniformAcrossAzUpdate"
	ModeLazy              = "lazy"
	ModeEager             = "eager"
)

// A Strategy says how batches are chosen and replaced.
type Strategy struct {
	// Type is randomUpdate, or uniformAcrossAzUpdate to take from the zone with the most stale nodes. Default: randomUpdate.
	Type string `json:"type,omitempty"`
	// Mode is lazy, or eager to drain a node only once its replacement is ready. Default: lazy.
	Mode string `json:"mode,omitempty"`
	// MaxUnavailable is the size of a batch: a number, or a percentage of the group, rounded up. Default: 1.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
	// DrainTimeout limits one node's drain, in seconds. 0 and -1 mean no limit. Default: the operator's --drain-timeout.
	DrainTimeout *int `json:"drainTimeout,omitempty"`
}

// A Script runs in the operator's container, if the operator has --node-scripts.
type Script struct {
	// Script is text for /bin/sh. It gets ASG_NAME, INSTANCE_ID, INSTANCE_NAME and DAVIT_CLUSTER.
	Script string `json:"script,omitempty"`
}

// PostDrain is what happens between a drain and the termination.
type PostDrain struct {
	// Script runs first.
	Script string `json:"script,omitempty"`
	// WaitSeconds is the pause after it. The longer of this and postDrainDelaySeconds holds.
	WaitSeconds int64 `json:"waitSeconds,omitempty"`
	// PostWaitScript runs after the pause.
	PostWaitScript string `json:"postWaitScript,omitempty"`
}

// A ReadinessGate is a set of labels.
type ReadinessGate struct {
	// MatchLabels must all be on the Node. An empty value is also met by a missing label.
	MatchLabels map[string]string `json:"matchLabels,omitempty"`
}
