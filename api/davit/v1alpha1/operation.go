package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// An Operation is the journal from which a successor goes on.
type Operation struct {
	// ID is stamped on the Helm record and on each hook.
	ID string `json:"id"`
	// Action is what the operation does.
	Action Action `json:"action"`
	// Generation is the generation of the spec that started it.
	Generation int64 `json:"generation"`
	// Phase is how far it has come.
	Phase Phase `json:"phase"`
	// StartedAt is when it began.
	StartedAt metav1.Time `json:"startedAt"`
	// WaitingSince is when the phase's timeout began to count.
	// +optional
	WaitingSince *metav1.Time `json:"waitingSince,omitempty"`
	// Revision is the Helm revision that it makes, tests or uninstalls.
	// +optional
	Revision int `json:"revision,omitempty"`
	// Chart is the chart's name and version.
	// +optional
	Chart string `json:"chart,omitempty"`
	// Inputs are what the revision was rendered from.
	// +optional
	Inputs Snapshot `json:"inputs,omitzero"`
	// Basis is what a later change of Configs starts from.
	// +optional
	Basis Basis `json:"basis,omitzero"`
	// RollbackTo is the revision that a rollback replays.
	// +optional
	RollbackTo int `json:"rollbackTo,omitempty"`
	// Automatic means that nobody asked for it, so it deletes no claim, Namespace, CRD or adopted object.
	// +optional
	Automatic bool `json:"automatic,omitempty"`
	// SkipHooks means that it undoes a change of Configs or a failed install, and so runs no hooks.
	// +optional
	SkipHooks bool `json:"skipHooks,omitempty"`
	// Retried means that a retry request began it.
	// +optional
	Retried bool `json:"retried,omitempty"`
	// RecordDigest is the salted digest of the stored manifest and hooks, checked whenever they are read back.
	// +optional
	RecordDigest string `json:"recordDigest,omitempty"`
	// Hooks are the hooks reached so far, in order.
	// +optional
	Hooks []HookRun `json:"hooks,omitempty"`
	// Waiting lists the first objects that the phase waits for.
	// +optional
	Waiting []WaitingObject `json:"waiting,omitempty"`
	// Warnings are about the chart, and stop nothing.
	// +optional
	Warnings []string `json:"warnings,omitempty"`
	// FailedIn is the phase in which the cause arose.
	// +optional
	FailedIn Phase `json:"failedIn,omitempty"`
	// Cause says why the operation fails, or what blocks an uninstall.
	// +optional
	Cause *Cause `json:"cause,omitempty"`
}

// Action is Install, Upgrade, Configure (only Configs change, and no hook runs), Rollback, Uninstall, Test, Adopt or Move.
type Action string

// The actions.
const (
	ActionInstall   Action = "Install"
	ActionUpgrade   Action = "Upgrade"
	ActionConfigure Action = "Configure"
	ActionRollback  Action = "Rollback"
	ActionUninstall Action = "Uninstall"
	ActionTest      Action = "Test"
	ActionAdopt     Action = "Adopt"
	ActionMove      Action = "Move"
)

// Phase is Preparing, PreHooks, Applying, Waiting, Deleting, PostHooks, Testing or Finishing.
type Phase string

// The phases.
const (
	// PhasePreparing stores the pending record and creates the namespace and crds/.
	PhasePreparing Phase = "Preparing"
	PhasePreHooks  Phase = "PreHooks"
	// PhaseApplying applies the manifest and prunes.
	PhaseApplying  Phase = "Applying"
	PhaseWaiting   Phase = "Waiting"
	PhaseDeleting  Phase = "Deleting"
	PhasePostHooks Phase = "PostHooks"
	PhaseTesting   Phase = "Testing"
	// PhaseFinishing settles the Helm records.
	PhaseFinishing Phase = "Finishing"
)

// Result is Succeeded, Failed, Refused (nothing was changed) or Superseded (by a newer spec).
type Result string

// The results.
const (
	ResultSucceeded  Result = "Succeeded"
	ResultFailed     Result = "Failed"
	ResultRefused    Result = "Refused"
	ResultSuperseded Result = "Superseded"
)

// A WaitingObject is an object that an operation waits for.
type WaitingObject struct {
	ObjectRef `json:",inline"`

	// Message says what is missing.
	// +optional
	Message string `json:"message,omitempty"`
}

// A HookRef is one hook at one event.
type HookRef struct {
	ObjectRef `json:",inline"`

	// Event is Helm's name for the event, such as pre-upgrade.
	Event string `json:"event"`
}

// A HookRun is the journal of one hook at one event.
type HookRun struct {
	HookRef `json:",inline"`

	// State is how far the hook has come.
	State HookState `json:"state"`
	// UID is the only object that may be started for this run.
	// +optional
	UID types.UID `json:"uid,omitempty"`
	// StartedAt is when the hook was reached.
	// +optional
	StartedAt *metav1.Time `json:"startedAt,omitempty"`
	// FinishedAt is when its result was recorded.
	// +optional
	FinishedAt *metav1.Time `json:"finishedAt,omitempty"`
	// Message says what it waits for or why it failed.
	// +optional
	Message string `json:"message,omitempty"`
	// Logs are the last lines that a Job or Pod wrote.
	// +optional
	Logs []string `json:"logs,omitempty"`
	// ShowLogs means that the chart's hook-output-log-policy asks for the logs to be printed.
	// +optional
	ShowLogs bool `json:"showLogs,omitempty"`
	// DeleteOnSuccess is the delete policy hook-succeeded.
	// +optional
	DeleteOnSuccess bool `json:"deleteOnSuccess,omitempty"`
	// DeleteOnFailure is the delete policy hook-failed.
	// +optional
	DeleteOnFailure bool `json:"deleteOnFailure,omitempty"`
	// Released means that davit's finalizer is off the object and its TTL is back.
	// +optional
	Released bool `json:"released,omitempty"`
}

// HookState is Pending, Running, Stopping (it timed out), Succeeded, Failed,
// Unknown (it was deleted unfinished) or Skipped (its namespace is gone).
type HookState string

// The hook states.
const (
	HookPending   HookState = "Pending"
	HookRunning   HookState = "Running"
	HookStopping  HookState = "Stopping"
	HookSucceeded HookState = "Succeeded"
	HookFailed    HookState = "Failed"
	HookUnknown   HookState = "Unknown"
	HookSkipped   HookState = "Skipped"
)
