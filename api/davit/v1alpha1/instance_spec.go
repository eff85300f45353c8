package v1alpha1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// InstanceSpec holds a release's inputs and policies. Only a change of the inputs
// (chart to rollbackTo, and the Instance's Configs) makes a revision.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.chart) && has(self.bundle))",message="set either chart or bundle, not both"
// +kubebuilder:validation:XValidation:rule="has(self.chart) || has(self.bundle) || (has(self.adopt) && self.adopt)",message="set chart or bundle"
type InstanceSpec struct {
	// Chart is where the chart comes from.
	// +optional
	Chart *ChartSource `json:"chart,omitempty"`
	// Bundle names a Bundle in this namespace, in place of chart.
	// +optional
	Bundle string `json:"bundle,omitempty"`
	// Profile names a Profile in this namespace.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Profile string `json:"profile,omitempty"`
	// ValuesFrom are laid over the Profile's values, in order.
	// +kubebuilder:validation:MaxItems=32
	// +optional
	ValuesFrom []ValuesSource `json:"valuesFrom,omitempty"`
	// Values are laid over valuesFrom. Anyone who can read the Instance sees them.
	// +kubebuilder:validation:Type=object
	// +optional
	Values *apiextensionsv1.JSON `json:"values,omitempty"`
	// StoredValues are the values files and --set strings that the CLI uploaded. They are laid over values.
	// +optional
	StoredValues ContentDigest `json:"storedValues,omitempty"`
	// PostRender changes the rendered objects.
	// +optional
	PostRender *PostRender `json:"postRender,omitempty"`
	// RenderAs is what the chart takes the release to be, if that is not what Helm knows it as.
	// +optional
	RenderAs RenderAs `json:"renderAs,omitzero"`
	// Pinned holds copies that are used in place of the Profile and of valuesFrom.
	// +optional
	Pinned Pinned `json:"pinned,omitzero"`
	// RollbackTo pins the release to what an earlier revision deployed. While it is set, the other inputs are ignored.
	// +kubebuilder:validation:Minimum=1
	// +optional
	RollbackTo int `json:"rollbackTo,omitempty"`

	// Cluster names the Cluster that the release is on. Default: the hub.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Cluster string `json:"cluster,omitempty"`
	// ReleaseName is the name of the Helm release. Default: the Profile's, or the Instance's name.
	// +kubebuilder:validation:MaxLength=53
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	// +optional
	ReleaseName string `json:"releaseName,omitempty"`
	// TargetNamespace is the namespace of the release, created when missing. Default: the Profile's, or the Instance's namespace.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +optional
	TargetNamespace string `json:"targetNamespace,omitempty"`
	// StorageNamespace holds Helm's records, for a release that Flux kept apart from its objects. Default: targetNamespace.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +optional
	StorageNamespace string `json:"storageNamespace,omitempty"`
	// AllowMove is the consent without which a release stays where it is when the four fields above change.
	// +optional
	AllowMove *MoveConsent `json:"allowMove,omitempty"`
	// ServiceAccountName is the account that every request about the release is made as. It is in the
	// Instance's namespace. A Cluster must have a grant for it, which may name another identity. Default: the operator's own rights.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
	// DependsOn must be ready before a revision is made. An Instance is uninstalled after those that depend on it.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	DependsOn []Dependency `json:"dependsOn,omitempty"`

	// Adopt takes over a Helm release of this name. It makes no revision if no chart is given,
	// or if chart and values are the release's own.
	// +optional
	Adopt bool `json:"adopt,omitempty"`
	// TakeOwnership takes over objects of the chart that exist outside this release.
	// +optional
	TakeOwnership bool `json:"takeOwnership,omitempty"`
	// Suspend pauses the running operation and starts no other, except an uninstall.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
	// SkipHooks runs no hooks, except tests.
	// +optional
	SkipHooks bool `json:"skipHooks,omitempty"`
	// Hooks says how hooks are run.
	// +optional
	Hooks HookPolicy `json:"hooks,omitzero"`
	// Wait says what must hold before an operation succeeds. Default: Ready.
	// +optional
	Wait WaitPolicy `json:"wait,omitempty"`
	// CRDs says what happens to the chart's crds/ folder, whose objects are never deleted. Default: Create.
	// +optional
	CRDs CRDPolicy `json:"crds,omitempty"`
	// ShareCRDs lets releases have the same CRD among their templates: it is created if it is missing, and never changed or deleted.
	// +optional
	ShareCRDs bool `json:"shareCRDs,omitempty"`
	// FailedInstall says what becomes of a first install that is refused or fails before its post-install hooks. Default: Keep.
	// +optional
	FailedInstall FailedInstallPolicy `json:"failedInstall,omitempty"`
	// RollbackOnFailure says whether a failed upgrade is rolled back. Default: Auto.
	// +optional
	RollbackOnFailure RollbackPolicy `json:"rollbackOnFailure,omitempty"`
	// Recreate deletes and creates an object whose immutable fields change. It never applies to
	// a claim, a volume, a Namespace, a CRD or an object marked keep.
	// +optional
	Recreate bool `json:"recreate,omitempty"`
	// Drift says what happens when someone changes what the release has set. Default: Report.
	// +optional
	Drift DriftPolicy `json:"drift,omitempty"`
	// IgnoreFields are left to other controllers: once they have a value, davit keeps it, and it is no drift.
	// +kubebuilder:validation:MaxItems=100
	// +optional
	IgnoreFields []FieldRule `json:"ignoreFields,omitempty"`
	// HistoryLimit is how many revisions are kept. The deployed one is always kept. Default: 10.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=256
	// +optional
	HistoryLimit int `json:"historyLimit,omitempty"`
	// Timeouts limit each phase of an operation.
	// +optional
	Timeouts Timeouts `json:"timeouts,omitzero"`
	// DeletionPolicy says what deleting the Instance does. By default it uninstalls, but orphans when
	// the Instance goes because its CRD is deleted, or a namespace other than the release's.
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
	// SkipDeletionWait ends an uninstall once the cluster has accepted each deletion, whether or not a finalizer holds the object.
	// +optional
	SkipDeletionWait bool `json:"skipDeletionWait,omitempty"`
	// DeleteInForeground lets an object that is pruned or uninstalled go only after what it owns, such as a workload after its pods.
	// +optional
	DeleteInForeground bool `json:"deleteInForeground,omitempty"`
	// DeleteNamespace lets an uninstall that is asked for delete the release's own namespace, if the chart has that as an object and it is not the Instance's.
	// +optional
	DeleteNamespace bool `json:"deleteNamespace,omitempty"`
	// ConfigEpoch, when it changes, forgets the Configs that the Instance has so far. They are deleted and their values
	// cease to count, but the objects that they added stay until the uninstall.
	// +optional
	ConfigEpoch int64 `json:"configEpoch,omitempty"`
	// TestRuns name runs of the test hooks. A new name starts all tests at once, when no operation runs. It holds up no later one.
	// The results and the tests' objects stay until the name is taken out.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=64
	// +listType=set
	// +optional
	TestRuns []string `json:"testRuns,omitempty"`
	// ExtraKinds stand in for the Profile's while there is no Profile.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	ExtraKinds []ExtraKind `json:"extraKinds,omitempty"`
	// Requests ask for something to be done once.
	// +optional
	Requests Requests `json:"requests,omitzero"`
}

// RenderAs lets releases share a name, and lets an upgrade take a release's objects to another namespace.
type RenderAs struct {
	// ReleaseName is the chart's .Release.Name. Default: the name of the Helm release.
	// +kubebuilder:validation:MaxLength=53
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	// +optional
	ReleaseName string `json:"releaseName,omitempty"`
	// Namespace is the chart's .Release.Namespace, and that of each object that names none. It is created when missing. Default: the release's.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// FailedInstallPolicy is Keep or Remove. Remove deletes the Instance, and without hooks what it has created, but for claims,
// volumes, Namespaces and CRDs. A move that fails is taken back, and the new release removed without hooks.
//
// +kubebuilder:validation:Enum=Keep;Remove
type FailedInstallPolicy string

// The policies for a failed install.
const (
	FailedInstallKeep   FailedInstallPolicy = "Keep"
	FailedInstallRemove FailedInstallPolicy = "Remove"
)

// WaitPolicy is Ready (every object is ready), Jobs (and every Job has completed) or None.
//
// +kubebuilder:validation:Enum=Ready;Jobs;None
type WaitPolicy string

// The wait policies.
const (
	WaitReady WaitPolicy = "Ready"
	WaitJobs  WaitPolicy = "Jobs"
	WaitNone  WaitPolicy = "None"
)

// DriftPolicy is Report (show a condition), Correct (also restore the fields) or Ignore.
//
// +kubebuilder:validation:Enum=Report;Correct;Ignore
type DriftPolicy string

// The drift policies.
const (
	DriftReport  DriftPolicy = "Report"
	DriftCorrect DriftPolicy = "Correct"
	DriftIgnore  DriftPolicy = "Ignore"
)

// CRDPolicy is Create (the missing ones), Upgrade (also update the others) or Skip.
//
// +kubebuilder:validation:Enum=Create;Upgrade;Skip
type CRDPolicy string

// The CRD policies.
const (
	CRDsCreate  CRDPolicy = "Create"
	CRDsUpgrade CRDPolicy = "Upgrade"
	CRDsSkip    CRDPolicy = "Skip"
)

// RollbackPolicy is Auto (unless a pre-upgrade Job or Pod has run, and may have migrated data), Always or Never.
//
// +kubebuilder:validation:Enum=Auto;Always;Never
type RollbackPolicy string

// The rollback policies.
const (
	RollbackAuto   RollbackPolicy = "Auto"
	RollbackAlways RollbackPolicy = "Always"
	RollbackNever  RollbackPolicy = "Never"
)

// DeletionPolicy is Delete (always uninstall) or Orphan (leave a plain Helm release).
// Setting Orphan also abandons an uninstall that cannot finish.
//
// +kubebuilder:validation:Enum=Delete;Orphan
type DeletionPolicy string

// The deletion policies.
const (
	DeletionDelete DeletionPolicy = "Delete"
	DeletionOrphan DeletionPolicy = "Orphan"
)

// A FieldRule selects fields of a release's objects.
type FieldRule struct {
	// Kind limits the rule to objects of this kind.
	// +optional
	Kind string `json:"kind,omitempty"`
	// Name limits the rule to objects of this name.
	// +optional
	Name string `json:"name,omitempty"`
	// Paths are JSON pointers, in which * stands for every item of a list or map,
	// such as /webhooks/*/clientConfig/caBundle.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:items:Pattern=`^/.+`
	Paths []string `json:"paths"`
}

// Timeouts limit the phases of an operation. Each defaults to 5 minutes.
type Timeouts struct {
	// Hook limits each hook and each test.
	// +kubebuilder:validation:XValidation:rule="duration(self) > duration('0s')",message="must be a positive duration such as 90s or 10m"
	// +optional
	Hook *metav1.Duration `json:"hook,omitempty"`
	// Apply limits how long objects are retried that the cluster cannot take yet.
	// +kubebuilder:validation:XValidation:rule="duration(self) > duration('0s')",message="must be a positive duration such as 90s or 10m"
	// +optional
	Apply *metav1.Duration `json:"apply,omitempty"`
	// Ready limits the wait for readiness.
	// +kubebuilder:validation:XValidation:rule="duration(self) > duration('0s')",message="must be a positive duration such as 90s or 10m"
	// +optional
	Ready *metav1.Duration `json:"ready,omitempty"`
	// Delete limits the wait for objects to go. After it, an uninstall reports what blocks it and goes on waiting.
	// +kubebuilder:validation:XValidation:rule="duration(self) > duration('0s')",message="must be a positive duration such as 90s or 10m"
	// +optional
	Delete *metav1.Duration `json:"delete,omitempty"`
}

// Requests are tokens. Each new value, such as the current time, asks once.
type Requests struct {
	// Retry tries failed inputs again, resolves a version range again, and restores the spec after another tool changed the release.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Retry string `json:"retry,omitempty"`
	// Test runs the deployed revision's test hooks.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Test string `json:"test,omitempty"`
	// AbandonFormer forgets what a move has yet to uninstall, as when its cluster is gone for good.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	AbandonFormer string `json:"abandonFormer,omitempty"`
}
