package v1alpha1

// Finalizer holds an Instance until its release is uninstalled or orphaned.
const Finalizer = "davit.io/release"

// The Lease that a running operator renews, with or without leader election.
const (
	LeaseNamespace = "davit-system"
	LeaseName      = "davit"
)

// Condition types. Every kind has the first three, as kstatus reads them.
const (
	// ConditionReady is true when the current generation is in force.
	ConditionReady = "Ready"
	// ConditionReconciling is true while davit is working towards the current generation.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is true when only new inputs or a retry can bring progress.
	ConditionStalled = "Stalled"
	// ConditionApplied is true once the cluster has accepted every object of the current generation.
	ConditionApplied = "Applied"
	// ConditionDiverged is true when another tool has changed or removed the release's records.
	ConditionDiverged = "Diverged"
	// ConditionDrifted is true while objects differ from the deployed revision.
	ConditionDrifted = "Drifted"
	// ConditionTested is the result of the last test of the deployed revision.
	ConditionTested = "Tested"
)

// Reasons that are no failure.
const (
	ReasonSucceeded   = "Succeeded"
	ReasonProgressing = "Progressing"
	ReasonRetrying    = "Retrying"
	ReasonSuspended   = "Suspended"
	ReasonWaiting     = "Waiting"
	ReasonDrifted     = "Drifted"
	ReasonInSync      = "InSync"
	ReasonMoving      = "Moving"
	ReasonSuperseded  = "Superseded"
)

// Reasons of failures.
const (
	ReasonSourceFailed     = "SourceFailed"
	ReasonSourceDenied     = "SourceDenied"
	ReasonRenderFailed     = "RenderFailed"
	ReasonUnknownKind      = "UnknownKind"
	ReasonNotOwned         = "NotOwned"
	ReasonReleaseExists    = "ReleaseExists"
	ReasonReleaseMissing   = "ReleaseMissing"
	ReasonReleaseBusy      = "ReleaseBusy"
	ReasonForeignRevision  = "ForeignRevision"
	ReasonRevisionMissing  = "RevisionMissing"
	ReasonRecordTooLarge   = "RecordTooLarge"
	ReasonRecordCorrupt    = "RecordCorrupt"
	ReasonImmutableField   = "ImmutableField"
	ReasonObjectRefused    = "ObjectRefused"
	ReasonHookFailed       = "HookFailed"
	ReasonNotReady         = "NotReady"
	ReasonDeletionBlocked  = "DeletionBlocked"
	ReasonMoveNotAllowed   = "MoveNotAllowed"
	ReasonAccessDenied     = "AccessDenied"
	ReasonUnhealthy        = "Unhealthy"
	ReasonDeadlineExceeded = "DeadlineExceeded"
)
