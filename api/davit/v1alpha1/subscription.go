package v1alpha1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

func init() { kinds = append(kinds, &Subscription{}, &SubscriptionList{}) }

// ReasonCallFailed means that a Subscription's receiver has not accepted the last call.
const ReasonCallFailed = "CallFailed"

// A Subscription is an HTTP callback on the changes of an Instance and of its objects. It goes with the Instance.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=davit
// +kubebuilder:selectablefield:JSONPath=`.spec.instance`
// +kubebuilder:printcolumn:name="Instance",type=string,JSONPath=`.spec.instance`
// +kubebuilder:printcolumn:name="Delivered",type=integer,JSONPath=`.status.delivered`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Subscription struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec SubscriptionSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status SubscriptionStatus `json:"status,omitzero"`
}

// SubscriptionSpec says whom to call, and how often at most.
type SubscriptionSpec struct {
	// Instance names the Instance in this namespace.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="instance cannot change"
	Instance string `json:"instance"`
	// ServiceAccountName is the Instance's. A Subscription that names one hears of no Instance with other rights. Only an administrator may leave it out.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
	// URL gets each call as a POST. Anyone who can read the Subscription sees it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	URL string `json:"url"`
	// MinInterval is the least time between two calls. It acts as at least 1s. Default: 5s.
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('0s')",message="must be a duration such as 30s or 5m"
	// +optional
	MinInterval *metav1.Duration `json:"minInterval,omitempty"`
	// SecretName names a Secret in this namespace. Its key "key" signs each call, with HMAC-SHA256.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +optional
	SecretName string `json:"secretName,omitempty"`
	// Metadata is handed back in each call.
	// +kubebuilder:validation:Type=object
	// +optional
	Metadata *apiextensionsv1.JSON `json:"metadata,omitempty"`
	// Format is the shape of a call's body. Default: Davit.
	// +optional
	Format CallFormat `json:"format,omitempty"`
}

// CallFormat is Davit or ONAP.
//
// +kubebuilder:validation:Enum=Davit;ONAP
type CallFormat string

// The formats of a call.
const (
	FormatDavit CallFormat = "Davit"
	FormatONAP  CallFormat = "ONAP"
)

// SubscriptionStatus is the journal of the calls.
type SubscriptionStatus struct {
	// ObservedGeneration is the generation that the conditions describe.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Ready, Reconciling and Stalled.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// InstanceUID tells the Instance from a later one of the same name.
	// +optional
	InstanceUID types.UID `json:"instanceUID,omitempty"`
	// Known is the state that the receiver has heard of, or that there was at the start.
	// +optional
	Known ContentDigest `json:"known,omitempty"`
	// Pending is the state that the next call tells of, until the receiver has accepted it.
	// +optional
	Pending ContentDigest `json:"pending,omitempty"`
	// Delivered counts the calls that the receiver has accepted.
	// +optional
	Delivered int64 `json:"delivered,omitempty"`
	// Failures counts the attempts at the pending call.
	// +optional
	Failures int `json:"failures,omitempty"`
	// LastChange is when a change was last noticed.
	// +optional
	LastChange *metav1.Time `json:"lastChange,omitempty"`
	// LastCall is the last attempt.
	// +optional
	LastCall *Call `json:"lastCall,omitempty"`
}

// A Call is one attempt to reach a receiver.
type Call struct {
	// Time is when it ended.
	Time metav1.MicroTime `json:"time"`
	// Code is the HTTP status of the answer, if there was one.
	// +optional
	Code int `json:"code,omitempty"`
}

// ContentInUse lists the stored content that the Subscription keeps alive.
func (s *Subscription) ContentInUse() []ContentDigest {
	return distinct([]ContentDigest{s.Status.Known, s.Status.Pending})
}

// WaitsFor lists what must exist before the Subscription can be ready.
func (s *Subscription) WaitsFor() []Dependency { return []Dependency{{Name: s.Spec.Instance}} }

// SubscriptionList is a list of Subscriptions.
//
// +kubebuilder:object:root=true
type SubscriptionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Subscription `json:"items"`
}
