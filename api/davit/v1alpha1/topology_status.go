package v1alpha1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// TopologyStatus is a Topology's journal and the summary of it.
type TopologyStatus struct {
	// ObservedGeneration is the generation that the conditions describe.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Ready, Reconciling and Stalled.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Phase is the deployment's status, in Yorc's words.
	// +optional
	Phase TopologyPhase `json:"phase,omitempty"`
	// Revision counts the deployments and updates that have begun.
	// +optional
	Revision int `json:"revision,omitempty"`
	// Deployed is what the last of those is made from. All tasks go by it.
	// +optional
	Deployed TopologySnapshot `json:"deployed,omitzero"`
	// Declined is what the spec had when it was undeployed. That is not deployed unasked.
	// +optional
	Declined TopologySnapshot `json:"declined,omitzero"`
	// Namespace is that of the objects that name none.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Salt is random content, which keeps the digests in its Instances from telling anything about a password.
	// +optional
	Salt ContentDigest `json:"salt,omitempty"`
	// Nodes are the node templates, by name.
	// +optional
	Nodes []TopologyNode `json:"nodes,omitempty"`
	// Outputs are the topology's, as the live objects give them. One that is not known yet is empty.
	// +mapType=atomic
	// +optional
	Outputs map[string]string `json:"outputs,omitempty"`
	// Tasks are the running and the recent ones, oldest first.
	// +optional
	Tasks []Task `json:"tasks,omitempty"`
	// Answers has each request of the spec that has been taken up, and the last few before those.
	// +optional
	Answers []Answer `json:"answers,omitempty"`
	// Log says how far the log has been written.
	// +optional
	Log TopologyLog `json:"log,omitzero"`
}

// TopologyPhase is INITIAL, DEPLOYMENT_IN_PROGRESS, DEPLOYED, DEPLOYMENT_FAILED, SCALING_IN_PROGRESS, UNDEPLOYMENT_IN_PROGRESS,
// UNDEPLOYED, UNDEPLOYMENT_FAILED or PURGE_IN_PROGRESS.
type TopologyPhase string

// The phases of a Topology. Only its log has the last.
const (
	TopologyInitial        TopologyPhase = "INITIAL"
	TopologyDeploying      TopologyPhase = "DEPLOYMENT_IN_PROGRESS"
	TopologyDeployed       TopologyPhase = "DEPLOYED"
	TopologyDeployFailed   TopologyPhase = "DEPLOYMENT_FAILED"
	TopologyScaling        TopologyPhase = "SCALING_IN_PROGRESS"
	TopologyUndeploying    TopologyPhase = "UNDEPLOYMENT_IN_PROGRESS"
	TopologyUndeployed     TopologyPhase = "UNDEPLOYED"
	TopologyUndeployFailed TopologyPhase = "UNDEPLOYMENT_FAILED"
	TopologyPurging        TopologyPhase = "PURGE_IN_PROGRESS"
	TopologyPurged         TopologyPhase = "PURGED"
)

// A TopologySnapshot names the exact inputs of a revision.
type TopologySnapshot struct {
	// Archive is spec.archive, or the copy of spec.definitions.
	// +optional
	Archive ContentDigest `json:"archive,omitempty"`
	// Inputs is the copy of spec.inputs.
	// +optional
	Inputs ContentDigest `json:"inputs,omitempty"`
	// StoredInputs is spec.storedInputs.
	// +optional
	StoredInputs ContentDigest `json:"storedInputs,omitempty"`
	// Prefix is spec.prefix.
	// +optional
	Prefix string `json:"prefix,omitempty"`
}

// A TopologyNode is the state of a node template.
type TopologyNode struct {
	// Name is the template's.
	Name string `json:"name"`
	// State is TOSCA's, such as started, or what a workflow has set.
	State string `json:"state"`
	// Message says what it waits for, or why it has failed.
	// +optional
	Message string `json:"message,omitempty"`
	// Instance is the one that has its objects, while there are any.
	// +optional
	Instance string `json:"instance,omitempty"`
	// Instances is how many it has in TOSCA's sense, numbered from 0.
	Instances int32 `json:"instances"`
	// Replicas is the count that its live workload wants.
	// +optional
	Replicas *int32 `json:"replicas,omitempty"`
	// ScaledTo is the count that holds in place of the topology's own, until it is undeployed.
	// +optional
	ScaledTo *int32 `json:"scaledTo,omitempty"`
	// Attributes are as the live objects give them, but for those that only repeat its name and state. A secret is redacted.
	// +mapType=atomic
	// +optional
	Attributes map[string]string `json:"attributes,omitempty"`
	// Job is its last.
	// +optional
	Job *JobRun `json:"job,omitempty"`
}

// IdentityAttributes are those that every node has, and that its attributes in the status leave out.
var IdentityAttributes = []string{"state", "tosca_id", "tosca_name"}

// A JobRun is the journal of one Job of a node.
type JobRun struct {
	// Run is its name among the Instance's testRuns. It is written down before it is put there.
	Run string `json:"run"`
	// Task is the one that has submitted it.
	Task string `json:"task"`
	// Name is the Job's, once that exists.
	// +optional
	Name string `json:"name,omitempty"`
	// Over means that nobody waits for it any more, so that it is deleted.
	// +optional
	Over bool `json:"over,omitempty"`
}

// A Task is one run of a workflow or of an operation.
type Task struct {
	// ID is that of its request, if it had one.
	ID string `json:"id"`
	// Type says what it is for.
	Type TaskType `json:"type"`
	// State is how it stands.
	State TaskState `json:"state"`
	// Revision is the one that it belongs to.
	Revision int `json:"revision"`
	// Order is what it carries out.
	Order TopologyRequest `json:"order"`
	// StartedAt is when it began.
	StartedAt metav1.MicroTime `json:"startedAt"`
	// FinishedAt is when it ended.
	// +optional
	FinishedAt *metav1.MicroTime `json:"finishedAt,omitempty"`
	// Attempt counts how often it was resumed.
	// +optional
	Attempt int `json:"attempt,omitempty"`
	// Steps has the state of each, by name.
	// +mapType=atomic
	// +optional
	Steps map[string]StepState `json:"steps,omitempty"`
	// Running says how far each running step has come.
	// +optional
	Running []StepRun `json:"running,omitempty"`
	// Counts has what each scaling scales to, by step and activity. A resumed one adds no change twice.
	// +mapType=atomic
	// +optional
	Counts map[string]int32 `json:"counts,omitempty"`
	// FailedAt is when a step failed that stops it. Running steps have two minutes from then.
	// +optional
	FailedAt *metav1.Time `json:"failedAt,omitempty"`
	// Canceled means that it is to end.
	// +optional
	Canceled bool `json:"canceled,omitempty"`
	// ClosingSince is when it began to remove what its steps have left.
	// +optional
	ClosingSince *metav1.Time `json:"closingSince,omitempty"`
	// Error says what has failed.
	// +optional
	Error string `json:"error,omitempty"`
	// Outputs are its workflow's.
	// +mapType=atomic
	// +optional
	Outputs map[string]string `json:"outputs,omitempty"`
}

// TaskType is Deploy, UnDeploy, Purge, ScaleOut, ScaleIn, CustomCommand or CustomWorkflow.
type TaskType string

// The types of task.
const (
	TaskDeploy   TaskType = "Deploy"
	TaskUndeploy TaskType = "UnDeploy"
	TaskPurge    TaskType = "Purge"
	TaskScaleOut TaskType = "ScaleOut"
	TaskScaleIn  TaskType = "ScaleIn"
	TaskCommand  TaskType = "CustomCommand"
	TaskWorkflow TaskType = "CustomWorkflow"
)

// Undeploys reports whether it is UnDeploy or Purge.
func (t TaskType) Undeploys() bool { return t == TaskUndeploy || t == TaskPurge }

// Custom reports whether it leaves the phase as it is, and may run beside others that do.
func (t TaskType) Custom() bool { return t == TaskCommand || t == TaskWorkflow }

// TaskState is RUNNING, DONE, FAILED or CANCELED.
type TaskState string

// The states of a task.
const (
	TaskRunning  TaskState = "RUNNING"
	TaskDone     TaskState = "DONE"
	TaskFailed   TaskState = "FAILED"
	TaskCanceled TaskState = "CANCELED"
)

// StepState is INITIAL, RUNNING, DONE, ERROR or CANCELED.
type StepState string

// The states of a step.
const (
	StepInitial  StepState = "INITIAL"
	StepRunning  StepState = "RUNNING"
	StepDone     StepState = "DONE"
	StepError    StepState = "ERROR"
	StepCanceled StepState = "CANCELED"
)

// A StepRun is the journal of a running step.
type StepRun struct {
	// Name is the step's.
	Name string `json:"name"`
	// Activity is the one that it is at, counted from 0.
	// +optional
	Activity int `json:"activity,omitempty"`
	// Since is when that began.
	Since metav1.MicroTime `json:"since"`
}

// An Answer says that a request has been taken up.
type Answer struct {
	// ID is the request's.
	ID string `json:"id"`
	// Refusal says why nothing was done.
	// +optional
	Refusal string `json:"refusal,omitempty"`
}

// A TopologyLog is the journal of a Topology's log, whose pages are Secrets in its namespace.
type TopologyLog struct {
	// Page is the number of the last one with the operator's own entries.
	// +optional
	Page int `json:"page,omitempty"`
	// Pending are that page's entries, until it is known to be stored.
	// +optional
	Pending []LogEntry `json:"pending,omitempty"`
	// Relayed is the number of the last page with what pods have shown and written.
	// +optional
	Relayed int `json:"relayed,omitempty"`
	// Cursors say how far each pod and container has been relayed.
	// +mapType=atomic
	// +optional
	Cursors map[string]string `json:"cursors,omitempty"`
}

// A LogEntry is a line of a Topology's log, or an event if it has a kind.
type LogEntry struct {
	// Time is when it happened.
	Time metav1.MicroTime `json:"time"`
	// Kind says what an event is about.
	// +optional
	Kind EventKind `json:"kind,omitempty"`
	// Level is a line's.
	// +optional
	Level LogLevel `json:"level,omitempty"`
	// Text is a line, the new state of what an event is about, or an attribute's value.
	// +optional
	Text string `json:"text,omitempty"`
	// Task is the id of its task.
	// +optional
	Task string `json:"task,omitempty"`
	// TaskType is that task's, in an event about it.
	// +optional
	TaskType TaskType `json:"taskType,omitempty"`
	// Workflow is that task's.
	// +optional
	Workflow string `json:"workflow,omitempty"`
	// Step is its step.
	// +optional
	Step string `json:"step,omitempty"`
	// Operation is the one that the step or the task calls, with its interface.
	// +optional
	Operation string `json:"operation,omitempty"`
	// Node is its node.
	// +optional
	Node string `json:"node,omitempty"`
	// First is the first of that node's instances that it is about.
	// +optional
	First int32 `json:"first,omitempty"`
	// Count is how many it is about. Default: one.
	// +optional
	Count int32 `json:"count,omitempty"`
	// Attribute is the one that has changed.
	// +optional
	Attribute string `json:"attribute,omitempty"`
}

// EventKind is Deployment, Task, Step, Node or Attribute.
type EventKind string

// The kinds of event.
const (
	EventDeployment EventKind = "Deployment"
	EventTask       EventKind = "Task"
	EventStep       EventKind = "Step"
	EventNode       EventKind = "Node"
	EventAttribute  EventKind = "Attribute"
)

// LogLevel is DEBUG, INFO, WARN or ERROR.
type LogLevel string

// The levels.
const (
	LevelDebug LogLevel = "DEBUG"
	LevelInfo  LogLevel = "INFO"
	LevelWarn  LogLevel = "WARN"
	LevelError LogLevel = "ERROR"
)

func find[T any](items []T, is func(T) bool) *T {
	if i := slices.IndexFunc(items, is); i >= 0 {
		return &items[i]
	}
	return nil
}

// Node is nil if there is none of that name.
func (s *TopologyStatus) Node(name string) *TopologyNode {
	return find(s.Nodes, func(n TopologyNode) bool { return n.Name == name })
}

// Task is nil if there is none with that id.
func (s *TopologyStatus) Task(id string) *Task {
	return find(s.Tasks, func(t Task) bool { return t.ID == id })
}

// Answer is nil until the request with that id has been taken up.
func (s *TopologyStatus) Answer(id string) *Answer {
	return find(s.Answers, func(a Answer) bool { return a.ID == id })
}
