package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// A Phase is init (queued), running, completed or error.
type Phase string

// The values of currentStatus.
const (
	PhaseInit      Phase = "init"
	PhaseRunning   Phase = "running"
	PhaseCompleted Phase = "completed"
	PhaseError     Phase = "error"
)

// Ended reports whether the phase is final.
func (p Phase) Ended() bool { return p == PhaseCompleted || p == PhaseError }

// A Step is where a node is: kickoff, desired_node_ready, predrain_script, drain, postdrain_script, post_wait, terminate,
// post_terminate, terminated or completed.
type Step string

// The steps of a node, in order.
const (
	StepKickoff          Step = "kickoff"
	StepDesiredNodeReady Step = "desired_node_ready"
	StepPreDrainScript   Step = "predrain_script"
	StepDrain            Step = "drain"
	StepPostDrainScript  Step = "postdrain_script"
	StepPostWait         Step = "post_wait"
	StepTerminate        Step = "terminate"
	StepPostTerminate    Step = "post_terminate"
	StepTerminated       Step = "terminated"
	StepCompleted        Step = "completed"
	// StepTotal is the entry of the statistics for a node's whole rotation.
	StepTotal Step = "total"
)

// RollingUpgradeStatus is how far a rotation has come.
type RollingUpgradeStatus struct {
	// CurrentStatus is the phase. Clearing it starts a rotation that has ended anew.
	CurrentStatus Phase `json:"currentStatus,omitempty"`
	// StartTime is when it began to run, in RFC 3339.
	StartTime string `json:"startTime,omitempty"`
	// EndTime is when it completed or failed, in RFC 3339.
	EndTime string `json:"endTime,omitempty"`
	// TotalProcessingTime is the time between the two, such as 7m31s.
	TotalProcessingTime string `json:"totalProcessingTime,omitempty"`
	// TotalNodes is the group's desired capacity.
	TotalNodes int `json:"totalNodes,omitempty"`
	// NodesProcessed is that, less what is stale.
	NodesProcessed int `json:"nodesProcessed,omitempty"`
	// CompletePercentage is their ratio, such as 67%.
	CompletePercentage string `json:"completePercentage,omitempty"`
	// Conditions are Ready, Reconciling, Stalled and, at either ending, Complete.
	Conditions []Condition `json:"conditions,omitempty"`
	// LastTerminationTime is the time of the last call that terminated instances.
	LastTerminationTime *metav1.Time `json:"lastTerminationTime,omitempty"`
	// LastDrainTime is when the last drain ended.
	LastDrainTime *metav1.Time `json:"lastDrainTime,omitempty"`
	// Statistics sum up the time in each step.
	Statistics []Statistic `json:"statistics,omitempty"`
	// LastBatchNodes are the keys of nodeInProcessing.
	LastBatchNodes []string `json:"lastBatchNodes,omitempty"`
	// NodeInProcessing has the nodes under way, by name.
	NodeInProcessing map[string]NodeInProcessing `json:"nodeInProcessing,omitempty"`

	// ObservedGeneration is the generation that the conditions describe.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Batch has the nodes of the batch under way, or of the one that failed. A successor goes on from their steps.
	Batch []Member `json:"batch,omitempty"`
	// Waiting lists the first 200 stale nodes that have yet to have their turn.
	Waiting []StaleNode `json:"waiting,omitempty"`
	// Replaced lists the last 200 nodes of earlier batches.
	Replaced []StaleNode `json:"replaced,omitempty"`
	// Standby lists the instances that are in Standby for a rotation, or about to be. After a failure, they stay there.
	Standby []string `json:"standby,omitempty"`
	// Journal is what else a successor needs.
	Journal Journal `json:"journal,omitzero"`
	// Plan is the answer to planFor.
	Plan *Plan `json:"plan,omitempty"`
}

// A Condition is Kubernetes' own, with no field required: upgrade-manager wrote only the first two.
type Condition struct {
	// Type names it.
	Type string `json:"type,omitempty"`
	// Status is True or False.
	Status metav1.ConditionStatus `json:"status,omitempty"`
	// ObservedGeneration is the generation that it describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// LastTransitionTime is when its status changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitzero"`
	// Reason is one word, for programs.
	Reason string `json:"reason,omitempty"`
	// Message is for people.
	Message string `json:"message,omitempty"`
}

// A Statistic is the time that nodes have spent in one step.
type Statistic struct {
	// StepName is a step, or total.
	StepName Step `json:"stepName,omitempty"`
	// DurationSum is the time, summed over the nodes.
	DurationSum metav1.Duration `json:"durationSum,omitempty"`
	// DurationCount is the number of nodes.
	DurationCount int32 `json:"durationCount,omitempty"`
}

// NodeInProcessing is a Member as upgrade-manager showed it.
type NodeInProcessing struct {
	// NodeName is the Node's name, or else the instance's id.
	NodeName string `json:"nodeName,omitempty"`
	// StepName is its step.
	StepName Step `json:"stepName,omitempty"`
	// UpgradeStartTime is when its batch began.
	UpgradeStartTime metav1.Time `json:"upgradeStartTime,omitzero"`
	// StepStartTime is when its step began.
	StepStartTime metav1.Time `json:"stepStartTime,omitzero"`
	// StepEndTime is when the step before ended.
	StepEndTime metav1.Time `json:"stepEndTime,omitzero"`
}

// A StaleNode is an instance that has to be replaced.
type StaleNode struct {
	// InstanceID is the instance's id.
	InstanceID string `json:"instanceID,omitempty"`
	// NodeName is empty for an instance that has no Node.
	NodeName string `json:"nodeName,omitempty"`
	// Zone is its availability zone.
	Zone string `json:"zone,omitempty"`
	// Why says what makes it stale.
	Why string `json:"why,omitempty"`
}

// Name is the Node's name, or else the instance's id.
func (n StaleNode) Name() string {
	if n.NodeName == "" {
		return n.InstanceID
	}
	return n.NodeName
}

// A Member is a node of a batch.
type Member struct {
	StaleNode `json:",inline"`

	// Step is written before it is taken.
	Step Step `json:"step,omitempty"`
	// Since is when the step began.
	Since metav1.MicroTime `json:"since,omitzero"`
	// Drained is the UID of the Node that was drained. One that registers anew is drained again.
	Drained types.UID `json:"drained,omitempty"`
	// Message says what the step waits for, or why it failed.
	Message string `json:"message,omitempty"`
	// Blocked lists the first 5 pods that hold its drain up. Only 50 members of a batch have this and a message.
	Blocked []BlockedPod `json:"blocked,omitempty"`
}

// A BlockedPod is a pod that does not leave its node.
type BlockedPod struct {
	// Pod is its namespace and name.
	Pod string `json:"pod,omitempty"`
	// Node is where it runs.
	Node string `json:"node,omitempty"`
	// Budgets name the PodDisruptionBudgets that hold it, if any do.
	Budgets []string `json:"budgets,omitempty"`
	// Why is the cause, in words.
	Why string `json:"why,omitempty"`
}

// A Journal is what a rotation has noted, beside its batch.
type Journal struct {
	// Group is the group's name as AWS spells it.
	Group string `json:"group,omitempty"`
	// Cluster is spec.cluster as it was at the start.
	Cluster string `json:"cluster,omitempty"`
	// Joined means that a member of the group has been seen as a Node of that cluster.
	Joined bool `json:"joined,omitempty"`
	// Batches counts the batches that have begun.
	Batches int `json:"batches,omitempty"`
	// BatchSince is when the last of them began.
	BatchSince metav1.MicroTime `json:"batchSince,omitzero"`
	// Terminated is lastTerminationTime, exactly.
	Terminated metav1.MicroTime `json:"terminated,omitzero"`
	// WaitingSince is when the present wait for capacity began.
	WaitingSince metav1.MicroTime `json:"waitingSince,omitzero"`
	// Target is what the group launches, as last seen between two batches.
	Target string `json:"target,omitempty"`
	// Old lists the instances that were stale when that was first seen. Any other stale one is a replacement.
	Old []string `json:"old,omitempty"`
	// WarmPool is the size that the warm pool had then. So many replacements may well be stale.
	WarmPool int `json:"warmPool,omitempty"`
	// StaleReplacements counts the replacements that have had to be replaced since.
	StaleReplacements int `json:"staleReplacements,omitempty"`
	// ReadyInstances are the namespaces and names of the davit Instances that waitForInstances holds to.
	ReadyInstances []string `json:"readyInstances,omitempty"`
	// InstancesNoted tells an empty readyInstances from one that has not been taken.
	InstancesNoted bool `json:"instancesNoted,omitempty"`
	// Failure is why the rotation is about to end in error. It is stored before any cordon is lifted.
	Failure *Failure `json:"failure,omitempty"`
}

// A Failure ends a rotation.
type Failure struct {
	// Reason is one word, for programs.
	Reason string `json:"reason,omitempty"`
	// Message is for people.
	Message string `json:"message,omitempty"`
}

// Lasting is what holds for a rotation that is started anew: which Instances were ready before it did any harm.
func (j *Journal) Lasting() Journal {
	return Journal{ReadyInstances: j.ReadyInstances, InstancesNoted: j.InstancesNoted}
}

// A Plan is what a rotation would do now.
type Plan struct {
	// Group is the group's name as AWS spells it.
	Group string `json:"group,omitempty"`
	// Target is what the group launches.
	Target string `json:"target,omitempty"`
	// Mode is lazy or eager.
	Mode string `json:"mode,omitempty"`
	// Instances counts the group's instances.
	Instances int `json:"instances,omitempty"`
	// Batches hold the stale nodes, in the order of their turns.
	Batches []PlannedBatch `json:"batches,omitempty"`
	// Blocked lists the first 200 pods on those nodes whose budgets allow no eviction at present.
	Blocked []BlockedPod `json:"blocked,omitempty"`
	// Warnings tell of what would hold the rotation up, or hurt.
	Warnings []string `json:"warnings,omitempty"`
}

// A PlannedBatch is the nodes that would go together.
type PlannedBatch struct {
	// Nodes are its members.
	Nodes []StaleNode `json:"nodes,omitempty"`
}

// Condition returns the condition of a type, or the zero value.
func (s *RollingUpgradeStatus) Condition(conditionType string) Condition {
	for _, c := range s.Conditions {
		if c.Type == conditionType {
			return c
		}
	}
	return Condition{}
}
