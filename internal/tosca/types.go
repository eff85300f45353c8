package tosca

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/davit-io/davit/internal/tosca/csar"
	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/lower"
	"github.com/davit-io/davit/internal/tosca/names"
	"github.com/davit-io/davit/internal/tosca/workflow"
)

// Callers import this package alone. The fields are described where the types are defined.
type (
	// An Archive is a topology's files. Its Zip method gives the form to store.
	Archive = csar.Archive
	// An Error is a fault or a warning, with its file, line and key.
	Error = document.Error

	// A Node is a node template, lowered.
	Node = lower.Node
	// Scaling is a workload's count and its bounds.
	Scaling = lower.Scaling
	// An ObjectRef names an object.
	ObjectRef = lower.ObjectRef
	// Live is what is known of a deployment so far.
	Live = lower.Live
	// A Need is something that Live lacks.
	Need = lower.Need
	// A Rendering is a node's objects, and what they still need.
	Rendering = lower.Rendering

	// A Workflow is as it was written or derived, to be shown.
	Workflow = workflow.Workflow
	// A Step is one of a Workflow's.
	Step = workflow.Step
	// A Parameter is a Workflow's input or output.
	Parameter = workflow.Parameter
	// A Plan is a workflow reduced to an acyclic graph of tasks.
	Plan = workflow.Plan
	// A Task is a list of actions on one node.
	Task = workflow.Task
	// An Action is one thing for a controller to do.
	Action = workflow.Action
	// ActionKind tells the actions apart.
	ActionKind = workflow.ActionKind
)

// The kinds of node that callers tell apart.
const (
	Deployment = lower.Deployment
	Job        = lower.Job
)

// The kinds of need.
const (
	NeedObject  = lower.NeedObject
	NeedSecret  = lower.NeedSecret
	NeedAddress = lower.NeedAddress
)

// The standard workflows that callers name.
const (
	Install   = workflow.Install
	Uninstall = workflow.Uninstall
	Start     = workflow.Start
	Run       = workflow.Run
)

// The kinds of activity.
const (
	SetStateActivity = workflow.SetStateActivity
	CallActivity     = workflow.CallActivity
	InlineActivity   = workflow.InlineActivity
	DelegateActivity = workflow.DelegateActivity
)

// The kinds of action.
const (
	SetState  = workflow.SetState
	Apply     = workflow.Apply
	Delete    = workflow.Delete
	Scale     = workflow.Scale
	SubmitJob = workflow.SubmitJob
	AwaitJob  = workflow.AwaitJob
	CancelJob = workflow.CancelJob
)

const (
	// DeploymentLabel is on every object and pod. Its value is the LabelValue of the id.
	DeploymentLabel = lower.DeploymentLabel
	// NodeLabel is on a node's objects and pods. Its value is the LabelValue of the node's name.
	NodeLabel = lower.NodeLabel
	// Redacted is shown in place of a value that get_secret went into.
	Redacted = lower.Redacted
	// Unbounded is the Max of a workload with no upper bound.
	Unbounded = lower.Unbounded
	// MaxArchiveSize is the most bytes that ParseArchive takes.
	MaxArchiveSize = csar.MaxSize
)

// ReadArchive reads a folder, a zip or a YAML file.
func ReadArchive(path string) (*Archive, error) { return csar.Read(path) }

// ParseArchive reads a zip or one YAML document.
func ParseArchive(data []byte) (*Archive, error) { return csar.Parse(data) }

// Namespace is the one generated for an id: the id in lower case, or its HashedName when that is not valid.
// Ids that differ only in case share it, so a caller that finds it taken uses HashedName.
func Namespace(id string) string { return names.Namespace(id) }

// HashedName is a DNS label that differs for any two names.
func HashedName(name string) string { return names.Hashed(name) }

// LabelValue is the text itself, or its HashedName when a label cannot hold it.
func LabelValue(text string) string { return names.LabelValue(text) }

// NodeAddress picks the address for Live from a cluster's nodes.
func NodeAddress(nodes []corev1.Node) string { return lower.NodeAddress(nodes) }
