package v1alpha1

// What a rotation writes on other things than its status.
const (
	// StatusLabel is on a RollingUpgrade, and repeats currentStatus.
	StatusLabel = "rollingupgrade.keikoproj.io/current-status"
	// StateTag is on an EC2 instance, and holds an InstanceState.
	StateTag = "upgrademgr.keikoproj.io/state"
	// EarlyCordonAnnotation is on a Node that was cordoned before its turn, and holds EarlyCordonValue.
	EarlyCordonAnnotation = "rollingupgrade.keikoproj.io/early-cordoned-by"
	EarlyCordonValue      = "upgrade-manager"
	// RotationKey names the label, the annotation and the soft taint of a Node that a rotation has marked.
	RotationKey = "davit.io/rotation"
)

// An InstanceState is a value of StateTag.
type InstanceState string

// The values of StateTag.
const (
	InstanceInProgress  InstanceState = "in-progress"
	InstanceFailedDrain InstanceState = "failed-drain"
	InstanceCompleted   InstanceState = "completed"
	// InstanceFailedJoin is on a replacement that did not come to count in time.
	InstanceFailedJoin InstanceState = "failed-join"
)

// ConditionComplete is true at either ending, beside Ready, Reconciling and Stalled.
const ConditionComplete = "Complete"

// Reasons of a RollingUpgrade that goes on, or has completed.
const (
	ReasonQueued          = "Queued"
	ReasonPaused          = "Paused"
	ReasonRotating        = "Rotating"
	ReasonAwaitsCapacity  = "AwaitsCapacity"
	ReasonAwaitsInstances = "AwaitsInstances"
	ReasonRetrying        = "Retrying"
	ReasonCompleted       = "Completed"
	ReasonPlanned         = "Planned"
)

// Reasons of one that has failed.
const (
	ReasonInvalid           = "Invalid"
	ReasonScriptsDisabled   = "ScriptsDisabled"
	ReasonGroupUnusable     = "GroupUnusable"
	ReasonClusterUnusable   = "ClusterUnusable"
	ReasonRefused           = "Refused"
	ReasonNoCapacity        = "NoCapacity"
	ReasonReplacementsStale = "ReplacementsStale"
	ReasonScriptFailed      = "ScriptFailed"
	ReasonDrainFailed       = "DrainFailed"
)

// Reasons of a RollingUpgrade's events.
const (
	EventStarted          = "RollingUpgradeStarted"
	EventInstanceStarted  = "RollingUpgradeInstanceStarted"
	EventInstanceFinished = "RollingUpgradeInstanceFinished"
	EventFinished         = "RollingUpgradeFinished"
	// EventWarning tells of something that stops nothing.
	EventWarning = "RollingUpgradeWarning"
)
