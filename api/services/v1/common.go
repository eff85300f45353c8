package v1

import (
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// An Object is a ServiceInstance or a ServiceBinding.
//
// +kubebuilder:object:generate=false
type Object interface {
	metav1.Object
	runtime.Object
	Order() *Order
	Progress() *Progress
	// RemoteID is the status's instanceID or bindingID.
	RemoteID() *string
}

// An Order is what the specs of both kinds have.
type Order struct {
	// Parameters go to the broker. Keep secrets out of them.
	// +kubebuilder:pruning:PreserveUnknownFields
	Parameters *runtime.RawExtension `json:"parameters,omitempty"`
	// ParametersFrom are JSON objects in Secrets, which are merged with parameters. No top-level key may occur twice.
	ParametersFrom []ParametersSource `json:"parametersFrom,omitempty"`
	// UserInfo goes to the server as the originating identity. Whoever sets it must be that user.
	UserInfo *authenticationv1.UserInfo `json:"userInfo,omitempty"`
	// DeletionPolicy Orphan keeps what exists remotely when the object is deleted. A new object of the same name adopts it.
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// DeletionPolicy is Delete, the default, or Orphan. Setting Orphan also abandons a deletion that cannot finish.
//
// +kubebuilder:validation:Enum=Delete;Orphan
type DeletionPolicy string

// The deletion policies.
const (
	DeletionDelete DeletionPolicy = "Delete"
	DeletionOrphan DeletionPolicy = "Orphan"
)

// A ParametersSource is one JSON object.
type ParametersSource struct {
	// SecretKeyRef is a key of a Secret in the object's own namespace.
	SecretKeyRef *SecretKeyRef `json:"secretKeyRef,omitempty"`
}

// A SecretKeyRef names a key of a Secret.
type SecretKeyRef struct {
	// Name is the Secret's name.
	// +required
	Name string `json:"name"`
	// Key is the key.
	// +required
	Key string `json:"key"`
}

// ParameterSecrets names the Secrets that parametersFrom reads.
func (o *Order) ParameterSecrets() (names []string) {
	for _, source := range o.ParametersFrom {
		if source.SecretKeyRef != nil {
			names = append(names, source.SecretKeyRef.Name)
		}
	}
	return names
}

// Progress is what the statuses of both kinds have.
type Progress struct {
	// Conditions begin with Succeeded, which is about the last operation. Ready says whether the service can be used.
	// +required
	Conditions []metav1.Condition `json:"conditions"`
	// Ready is the status of that condition.
	Ready metav1.ConditionStatus `json:"ready,omitempty"`
	// ObservedGeneration is the generation that Succeeded describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// OperationURL is the path that is polled.
	OperationURL string `json:"operationURL,omitempty"`
	// OperationType is that operation's type.
	OperationType OperationType `json:"operationType,omitempty"`
	// SubaccountID is the subaccount in Service Manager.
	SubaccountID string `json:"subaccountID,omitempty"`
	// Journal is what a successor needs to go on.
	Journal *Journal `json:"journal,omitempty"`
}

// Condition returns one of the conditions, or the zero value.
func (p *Progress) Condition(conditionType string) metav1.Condition {
	if found := meta.FindStatusCondition(p.Conditions, conditionType); found != nil {
		return *found
	}
	return metav1.Condition{}
}

// IsReady reports whether the service can be used.
func (p *Progress) IsReady() bool { return p.Ready == metav1.ConditionTrue }

// Settled reports whether an object is ready, and its present spec is in force.
func Settled(object Object) bool {
	p := object.Progress()
	succeeded := p.Condition(ConditionSucceeded)
	return object.GetDeletionTimestamp() == nil && p.IsReady() && succeeded.Status == metav1.ConditionTrue && succeeded.ObservedGeneration == object.GetGeneration()
}
