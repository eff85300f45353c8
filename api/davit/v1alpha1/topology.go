package v1alpha1

import (
	"cmp"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func init() { kinds = append(kinds, &Topology{}, &TopologyList{}) }

const (
	// TopologyCRD is installed only with the module tosca.
	TopologyCRD = "topologies.davit.io"
	// TopologyFinalizer holds a Topology until it is undeployed or let go.
	TopologyFinalizer = "davit.io/topology"
	// TopologyLabel has the Topology's name, on its Instances and its log.
	TopologyLabel = "davit.io/topology"
	// DefaultJobTimeout limits a Job of a topology.
	DefaultJobTimeout = 24 * time.Hour
)

// Reasons of a Topology's conditions.
const (
	ReasonTopologyInvalid = "TopologyInvalid"
	ReasonTaskFailed      = "TaskFailed"
	ReasonUndeployed      = "Undeployed"
)

// A Topology is a deployment of a TOSCA topology. It runs that one's workflows, and owns an Instance for each node that has objects.
// It is served with --enable tosca.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=davit
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.spec.deploymentID`
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.spec.cluster`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63 && !self.metadata.name.contains('.')",message="the name must have at most 63 characters, and no dot"
type Topology struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec TopologySpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status TopologyStatus `json:"status,omitzero"`
}

// TopologyList is a list of Topologies.
//
// +kubebuilder:object:root=true
type TopologyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Topology `json:"items"`
}

// TopologySpec says what to deploy, and where. A change of archive, definitions, inputs, storedInputs or prefix updates the deployment in place.
//
// +kubebuilder:validation:XValidation:rule="has(self.archive) != has(self.definitions)",message="give either archive or definitions"
// +kubebuilder:validation:XValidation:rule="has(self.cluster) == has(oldSelf.cluster) && (!has(self.cluster) || self.cluster == oldSelf.cluster)",message="cluster cannot change"
// +kubebuilder:validation:XValidation:rule="has(self.deploymentID) == has(oldSelf.deploymentID) && (!has(self.deploymentID) || self.deploymentID == oldSelf.deploymentID)",message="deploymentID cannot change"
// +kubebuilder:validation:XValidation:rule="has(self.targetNamespace) == has(oldSelf.targetNamespace) && (!has(self.targetNamespace) || self.targetNamespace == oldSelf.targetNamespace)",message="targetNamespace cannot change"
type TopologySpec struct {
	// Archive is an uploaded archive.
	// +optional
	Archive ContentDigest `json:"archive,omitempty"`
	// Definitions is one TOSCA file, in place of archive. Anyone who can read the Topology sees it.
	// +kubebuilder:validation:MaxLength=262144
	// +optional
	Definitions string `json:"definitions,omitempty"`
	// Inputs give the topology's inputs their values. Anyone who can read the Topology sees them.
	// +optional
	Inputs map[string]apiextensionsv1.JSON `json:"inputs,omitempty"`
	// StoredInputs are those that the CLI uploaded. They are laid over inputs.
	// +optional
	StoredInputs ContentDigest `json:"storedInputs,omitempty"`
	// Prefix begins the names of the objects of legacy containers.
	// +kubebuilder:validation:MaxLength=30
	// +optional
	Prefix string `json:"prefix,omitempty"`

	// DeploymentID is the id in Yorc's API, from which the default namespace has its name. Default: the Topology's name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[-_0-9a-zA-Z]+$`
	// +optional
	DeploymentID string `json:"deploymentID,omitempty"`
	// Cluster names the Cluster that it is deployed on. Default: the hub.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +optional
	Cluster string `json:"cluster,omitempty"`
	// TargetNamespace is for the objects that name none. It is created when missing, and then goes with the deployment. Default: the id in lower case.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +optional
	TargetNamespace string `json:"targetNamespace,omitempty"`
	// ServiceAccountName is that of its Instances, and reads the Secrets of get_secret. Default: the operator's own rights.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
	// Timeouts limit its waits.
	// +optional
	Timeouts TopologyTimeouts `json:"timeouts,omitzero"`
	// DeletionPolicy says what deleting the Topology does. By default it undeploys, but leaves plain Helm releases when it goes with its CRD or its namespace.
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`

	// Requests are taken up in order, each once. Those that status.answers has may be taken out.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=id
	// +optional
	Requests []TopologyRequest `json:"requests,omitempty"`
}

// TopologyTimeouts limit a Topology's waits.
type TopologyTimeouts struct {
	// Ready limits the wait for a node's objects to be ready, and for a Job's pod to start. Default: 5m.
	// +optional
	Ready *metav1.Duration `json:"ready,omitempty"`
	// Delete limits the wait for a node's objects to go, and for the namespace. Default: 5m.
	// +optional
	Delete *metav1.Duration `json:"delete,omitempty"`
	// Job limits each Job. Default: 24h.
	// +optional
	Job *metav1.Duration `json:"job,omitempty"`
}

// A TopologyRequest asks for a task, or acts on one.
type TopologyRequest struct {
	// ID is new for each request. A task that it starts has it too.
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	ID string `json:"id"`
	// Action is what is asked for.
	Action TopologyAction `json:"action"`

	// Workflow is the one that Run runs.
	// +optional
	Workflow string `json:"workflow,omitempty"`
	// Node is the one that Scale or Call is for.
	// +optional
	Node string `json:"node,omitempty"`
	// Nodes, if there are any, are the only ones whose steps Run runs.
	// +optional
	Nodes []string `json:"nodes,omitempty"`
	// Operation is the one that Call calls, with its interface.
	// +optional
	Operation string `json:"operation,omitempty"`
	// Inputs are those of the workflow or the operation, as text.
	// +optional
	Inputs map[string]string `json:"inputs,omitempty"`
	// Replicas is the count that Scale sets.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Replicas *int32 `json:"replicas,omitempty"`
	// Delta is what Scale adds instead, within the node's bounds.
	// +optional
	Delta int32 `json:"delta,omitempty"`
	// ContinueOnError has Run go on after a failed step.
	// +optional
	ContinueOnError bool `json:"continueOnError,omitempty"`
	// StopOnError has Undeploy or Purge stop after one.
	// +optional
	StopOnError bool `json:"stopOnError,omitempty"`

	// Task is the id of the one that Cancel, Resume or Mark is for.
	// +optional
	Task string `json:"task,omitempty"`
	// Step is the one that Mark marks.
	// +optional
	Step string `json:"step,omitempty"`
	// State is what Mark gives it: DONE or INITIAL.
	// +optional
	State StepState `json:"state,omitempty"`
}

// TopologyAction is Deploy (again), Undeploy, Purge (undeploy, and delete the Topology), Scale, Call (an operation), Run (a workflow),
// Cancel, Resume or Mark (a step of a failed task).
//
// +kubebuilder:validation:Enum=Deploy;Undeploy;Purge;Scale;Call;Run;Cancel;Resume;Mark
type TopologyAction string

// The actions.
const (
	AskDeploy   TopologyAction = "Deploy"
	AskUndeploy TopologyAction = "Undeploy"
	AskPurge    TopologyAction = "Purge"
	AskScale    TopologyAction = "Scale"
	AskCall     TopologyAction = "Call"
	AskRun      TopologyAction = "Run"
	AskCancel   TopologyAction = "Cancel"
	AskResume   TopologyAction = "Resume"
	AskMark     TopologyAction = "Mark"
)

// ID is the deployment's in Yorc's API.
func (t *Topology) ID() string { return cmp.Or(t.Spec.DeploymentID, t.Name) }

// ContentInUse lists the stored content that the Topology refers to.
func (t *Topology) ContentInUse() []ContentDigest {
	d := t.Status.Deployed
	return distinct([]ContentDigest{t.Spec.Archive, t.Spec.StoredInputs, t.Status.Salt, d.Archive, d.Inputs, d.StoredInputs})
}
