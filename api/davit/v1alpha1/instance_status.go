package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// InstanceStatus is an Instance's journal and the summary of it. The operator alone writes it, and always whole.
//
// +structType=atomic
type InstanceStatus struct {
	// ObservedGeneration is the generation that the conditions describe.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Ready, Reconciling, Stalled, Applied, Diverged, Drifted and Tested.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Place is where the release is.
	// +optional
	Place *Place `json:"place,omitempty"`
	// Former lists what a move has yet to uninstall.
	// +optional
	Former []FormerRelease `json:"former,omitempty"`
	// Revision is the number of the deployed revision.
	// +optional
	Revision int `json:"revision,omitempty"`
	// Chart is the name and version of the deployed chart.
	// +optional
	Chart string `json:"chart,omitempty"`
	// FirstDeployed tells this release from a later one of the same name.
	// +optional
	FirstDeployed *metav1.MicroTime `json:"firstDeployed,omitempty"`
	// Established means that the Instance is past its first install, so that failedInstall no longer removes it.
	// +optional
	Established bool `json:"established,omitempty"`
	// Source is the chart that a URL or a Bundle resolved to.
	// +optional
	Source *PinnedChart `json:"source,omitempty"`
	// Operation is the running operation.
	// +optional
	Operation *Operation `json:"operation,omitempty"`
	// LastOperation is the operation that ended last, with its hooks' results and logs.
	// +optional
	LastOperation *Operation `json:"lastOperation,omitempty"`
	// Failure says why the spec is not in force.
	// +optional
	Failure *Failure `json:"failure,omitempty"`
	// SetAside is the failure of an upgrade, while a change of Configs is made without that upgrade, or a move is refused.
	// +optional
	SetAside *Failure `json:"setAside,omitempty"`
	// Divergence says how another tool has changed the release since davit's last operation.
	// +optional
	Divergence *Cause `json:"divergence,omitempty"`
	// Unhealthy lists the first objects that have stopped being ready since the last operation, with the causes.
	// +optional
	Unhealthy []Diagnosis `json:"unhealthy,omitempty"`
	// Drift lists the first objects that differ from the deployed revision.
	// +optional
	Drift []DriftedObject `json:"drift,omitempty"`
	// LastCorrection is the drift that was corrected last.
	// +optional
	LastCorrection *Correction `json:"lastCorrection,omitempty"`
	// Outcomes are the recent results, oldest first, for callers that wait on a generation.
	// +optional
	Outcomes []Outcome `json:"outcomes,omitempty"`
	// History lists the kept revisions that davit made or adopted, oldest first.
	// +optional
	History []Revision `json:"history,omitempty"`
	// Inventory lists every object that the release may have on the cluster.
	// +optional
	Inventory []InventoryEntry `json:"inventory,omitempty"`
	// DeleteHooks are the hooks that an uninstall reports as skipped if the release's records are gone.
	// +optional
	DeleteHooks []HookRef `json:"deleteHooks,omitempty"`
	// SwitchedOff are the chart's own objects that Configs have taken away since the last install or upgrade.
	// +optional
	SwitchedOff []ObjectRef `json:"switchedOff,omitempty"`
	// HookObjects are what hooks.cleanUp is to delete.
	// +optional
	HookObjects []HookObject `json:"hookObjects,omitempty"`
	// TestRuns are those of the spec that have begun, oldest first.
	// +optional
	TestRuns []TestRun `json:"testRuns,omitempty"`
	// Handled holds the requests that have been taken up.
	// +optional
	Handled Requests `json:"handled,omitzero"`
}

// An ObjectRef identifies an object on the target cluster. The API version is no part of its identity.
type ObjectRef struct {
	// Group is the API group, empty for the core group.
	// +optional
	Group string `json:"group,omitempty"`
	// Kind is the object's kind.
	Kind string `json:"kind"`
	// Namespace is empty for a cluster-scoped object.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Name is the object's name.
	Name string `json:"name"`
}

// String gives the form used in messages, such as "Deployment shop/web".
func (r ObjectRef) String() string {
	if r.Namespace == "" {
		return r.Kind + " " + r.Name
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}

// A DriftedObject is an object that someone has changed or deleted.
type DriftedObject struct {
	ObjectRef `json:",inline"`

	// Fields are the first paths that differ, as ignoreFields takes them. There are none if the object is missing.
	// +optional
	Fields []string `json:"fields,omitempty"`
	// Message says who changed it, and why it is not corrected yet.
	// +optional
	Message string `json:"message,omitempty"`
}

// A Correction is drift that davit has undone.
type Correction struct {
	// Time is when.
	Time metav1.Time `json:"time"`
	// Objects are the first objects that were restored.
	Objects []DriftedObject `json:"objects"`
}

// An InventoryEntry is an object of the release.
type InventoryEntry struct {
	ObjectRef `json:",inline"`

	// Version is the API version that the manifest used.
	// +optional
	Version string `json:"version,omitempty"`
	// Spared means that the manifest no longer has the object, and that it goes with the next success that a user asked for.
	// +optional
	Spared bool `json:"spared,omitempty"`
	// Keep means that the manifest asks for the object never to be deleted.
	// +optional
	Keep bool `json:"keep,omitempty"`
	// Claims means that the object is a claim, or a StatefulSet that makes some.
	// +optional
	Claims bool `json:"claims,omitempty"`
	// Adopted means that the object existed before davit managed it, so davit never deletes it unasked.
	// +optional
	Adopted bool `json:"adopted,omitempty"`
	// FromConfig means that a Config has added the object.
	// +optional
	FromConfig bool `json:"fromConfig,omitempty"`
	// ConfigEpoch is that Config's. Once the Instance has another, the object is spared until the uninstall.
	// +optional
	ConfigEpoch int64 `json:"configEpoch,omitempty"`
}

// A Snapshot names the exact inputs of a revision. Its content stays on the hub as long as the revision is kept.
type Snapshot struct {
	// Chart is the chart. It is empty for a revision that was adopted without one.
	// +optional
	Chart ContentDigest `json:"chart,omitempty"`
	// Values is the copy of spec.values.
	// +optional
	Values ContentDigest `json:"values,omitempty"`
	// StoredValues is spec.storedValues. Its content holds a random salt, so the digest tells nothing about a password.
	// +optional
	StoredValues ContentDigest `json:"storedValues,omitempty"`
	// Profile is the copy of the Profile.
	// +optional
	Profile ContentDigest `json:"profile,omitempty"`
	// ValuesFrom is the salted copy of what spec.valuesFrom names.
	// +optional
	ValuesFrom ContentDigest `json:"valuesFrom,omitempty"`
	// PostRender is the copy of spec.postRender.
	// +optional
	PostRender ContentDigest `json:"postRender,omitempty"`
	// Configs is the copy of the Instance's Configs, each at one version.
	// +optional
	Configs ContentDigest `json:"configs,omitempty"`
	// RenderAs is spec.renderAs.
	// +optional
	RenderAs RenderAs `json:"renderAs,omitzero"`
}

// Content lists the stored content that the snapshot refers to.
func (s Snapshot) Content() []ContentDigest {
	return distinct([]ContentDigest{s.Chart, s.Values, s.StoredValues, s.Profile, s.ValuesFrom, s.PostRender, s.Configs})
}

// A Basis lets a change of Configs leave all else in a revision as it is.
type Basis struct {
	// Revision is the .Release.Revision that the chart was rendered with.
	// +optional
	Revision int `json:"revision,omitempty"`
	// Install is its .Release.IsInstall.
	// +optional
	Install bool `json:"install,omitempty"`
	// Generated is the salted digest of what the random and time functions returned. The results are beside the Helm record.
	// +optional
	Generated string `json:"generated,omitempty"`
	// Pin is the spec.rollbackTo that was in force.
	// +optional
	Pin int `json:"pin,omitempty"`
	// Configs are the Configs that were asked for at the time. A rollback may have deployed others.
	// +optional
	Configs ContentDigest `json:"configs,omitempty"`
}

// A Revision is one of the release's Helm records.
type Revision struct {
	// Number is Helm's revision number.
	Number int `json:"number"`
	// Operation is the ID of the operation that made or adopted the revision.
	Operation string `json:"operation"`
	// Action is what that operation did.
	Action Action `json:"action"`
	// Result is how it ended.
	Result Result `json:"result"`
	// Time is when it ended.
	Time metav1.Time `json:"time"`
	// Chart is the chart's name and version.
	// +optional
	Chart string `json:"chart,omitempty"`
	// Inputs are what the revision was rendered from.
	// +optional
	Inputs Snapshot `json:"inputs,omitzero"`
	// Basis is what a later change of Configs starts from.
	// +optional
	Basis Basis `json:"basis,omitzero"`
	// RollbackTo is the revision that a rollback replayed.
	// +optional
	RollbackTo int `json:"rollbackTo,omitempty"`
	// RecordDigest is the salted digest of the stored manifest and hooks.
	// +optional
	RecordDigest string `json:"recordDigest,omitempty"`
	// FailedIn is the phase in which it failed or was superseded.
	// +optional
	FailedIn Phase `json:"failedIn,omitempty"`
	// Migrated means that a pre-upgrade Job or Pod was started.
	// +optional
	Migrated bool `json:"migrated,omitempty"`
}

// An Outcome is the result of an operation, or of a refusal to start one.
type Outcome struct {
	// Generation is the generation of the spec that asked for it.
	Generation int64 `json:"generation"`
	// Action is what was asked for.
	Action Action `json:"action"`
	// Result is how it ended.
	Result Result `json:"result"`
	// Revision is the revision that it made or tested.
	// +optional
	Revision int `json:"revision,omitempty"`
	// Automatic marks a rollback after a failure.
	// +optional
	Automatic bool `json:"automatic,omitempty"`
	// Message is a summary in one line.
	// +optional
	Message string `json:"message,omitempty"`
	// Time is when it ended.
	Time metav1.Time `json:"time"`
}

// A Failure says what was tried and why it failed.
type Failure struct {
	Cause `json:",inline"`

	// Generation is the generation of the spec that was tried.
	Generation int64 `json:"generation"`
	// Action is what was tried.
	Action Action `json:"action"`
	// Refused means that nothing was changed. Any change of the spec then tries again.
	// +optional
	Refused bool `json:"refused,omitempty"`
	// Revision is the revision that failed.
	// +optional
	Revision int `json:"revision,omitempty"`
	// Inputs are the inputs that failed.
	// +optional
	Inputs Snapshot `json:"inputs,omitzero"`
	// RollbackTo is the pinned revision that failed.
	// +optional
	RollbackTo int `json:"rollbackTo,omitempty"`
	// RecoverTo is the revision that an automatic rollback has yet to restore.
	// +optional
	RecoverTo int `json:"recoverTo,omitempty"`
	// Advice says what davit did about it and what the user can do.
	// +optional
	Advice string `json:"advice,omitempty"`
}

// A Cause explains a failure. Secret values that davit knows are masked in it.
type Cause struct {
	// Reason is a word for programs.
	Reason string `json:"reason"`
	// Message is a sentence for people.
	Message string `json:"message"`
	// Objects are the objects at fault.
	// +optional
	Objects []Diagnosis `json:"objects,omitempty"`
}

// A Diagnosis says what is wrong with one object.
type Diagnosis struct {
	ObjectRef `json:",inline"`

	// Message is the object's own state.
	// +optional
	Message string `json:"message,omitempty"`
	// Pod is the pod that shows the fault best.
	// +optional
	Pod string `json:"pod,omitempty"`
	// Container is the container at fault in that pod.
	// +optional
	Container string `json:"container,omitempty"`
	// Reason says why that pod does not work, such as "CrashLoopBackOff: exit code 1".
	// +optional
	Reason string `json:"reason,omitempty"`
	// Events are the recent events of the object and of what it owns.
	// +optional
	Events []string `json:"events,omitempty"`
	// Logs are the container's last lines.
	// +optional
	Logs []string `json:"logs,omitempty"`
}
