package v1

const prefix = "services.cloud.sap.com/"

// Finalizer holds an object for as long as something of it may exist remotely.
const Finalizer = prefix + "sap-btp-finalizer"

// Annotations that users set.
const (
	// PreventDeletionAnnotation, if true in any case, keeps a ServiceInstance from being deleted.
	PreventDeletionAnnotation = prefix + "preventDeletion"
	// UseMetadataNameAnnotation, if true, makes instance_name in a binding's Secret the ServiceInstance's own name.
	UseMetadataNameAnnotation = prefix + "useInstanceMetadataName"
	// ForceRotateAnnotation starts a rotation of a binding whose policy is enabled.
	ForceRotateAnnotation = prefix + "forceRotate"
	// RetryAnnotation ends the wait after a failure whenever its value changes.
	RetryAnnotation = "davit.io/retry"
	// AllowedNamespacesAnnotation lists the other namespaces that may bind to a ServiceInstance, or
	// name a Secret in btpAccessCredentialsSecret. It has commas between them, or is "*".
	AllowedNamespacesAnnotation = "davit.io/allowed-namespaces"
)

// The marks of a retired binding.
const (
	// StaleLabel holds its id, and is on its Secret too.
	StaleLabel             = prefix + "stale"
	RotationOfLabel        = prefix + "rotationOf"
	OriginalNameAnnotation = prefix + "original-binding-name"
)

// The marks of a binding's Secret.
const (
	ManagedLabel      = prefix + "managed-by-sap-btp-operator"
	BindingAnnotation = "binding"
	// ReleasedAnnotation holds the name of a binding that was let go. A new binding of that name may have the Secret.
	ReleasedAnnotation = "davit.io/released-binding"
)

// The marks by which SAP's operator watches a Secret. davit only removes them.
const (
	SecretRefLabelPrefix  = prefix + "secret-ref_"
	WatchLabel            = prefix + "watch-secret"
	WatchAnnotationPrefix = prefix + "watch-secret-"
)

// Condition types. Succeeded comes first in the list. Reconciling and Stalled are there while they are true.
const (
	ConditionSucceeded          = "Succeeded"
	ConditionReady              = "Ready"
	ConditionShared             = "Shared"
	ConditionRotating           = "CredRotationInProgress"
	ConditionPendingTermination = "PendingTermination"
	// ConditionLegacyFailed was written by old releases of SAP's operator.
	ConditionLegacyFailed = "Failed"
)

// Reasons of conditions. [OperationType] has those of operations.
const (
	ReasonFailed             = "Failed"
	ReasonBlocked            = "Blocked"
	ReasonProvisioned        = "Provisioned"
	ReasonNotProvisioned     = "NotProvisioned"
	ReasonNotFound           = "NotFound"
	ReasonShareSucceeded     = "ShareSucceeded"
	ReasonShareFailed        = "ShareFailed"
	ReasonShareNotSupported  = "ShareNotSupported"
	ReasonUnShareSucceeded   = "UnShareSucceeded"
	ReasonUnShareFailed      = "UnShareFailed"
	ReasonPreparing          = "Preparing"
	ReasonRotating           = "Rotating"
	ReasonPendingTermination = "PendingTermination"
)

// Reasons of events.
const (
	EventSecretCreated  = "SecretCreated"
	EventSecretDeleted  = "SecretDeleted"
	EventSecretRepaired = "SecretRepaired"
)

// An OperationType is create, update or delete.
type OperationType string

// The types of operation.
const (
	Create OperationType = "create"
	Update OperationType = "update"
	Delete OperationType = "delete"
)

func (t OperationType) pick(create, update, remove, unknown string) string {
	switch t {
	case Create:
		return create
	case Update:
		return update
	case Delete:
		return remove
	}
	return unknown
}

// Done is the reason of Succeeded once such an operation has succeeded.
func (t OperationType) Done() string { return t.pick("Created", "Updated", "Deleted", "Finished") }

// InProgress is the reason while it runs.
func (t OperationType) InProgress() string {
	return t.pick("Create", "Update", "Delete", "") + "InProgress"
}

// Failed is the reason once it has failed.
func (t OperationType) Failed() string {
	return t.pick("Create", "Update", "Delete", "") + ReasonFailed
}
