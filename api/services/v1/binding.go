package v1

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// A ServiceBinding puts credentials for a ServiceInstance in a Secret.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Instance",type=string,JSONPath=`.spec.serviceInstanceName`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[0].reason`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.ready`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="ID",type=string,priority=1,JSONPath=`.status.bindingID`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[0].message`
type ServiceBinding struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ServiceBindingSpec   `json:"spec,omitempty"`
	Status ServiceBindingStatus `json:"status,omitzero"`
}

// ServiceBindingList is a list of ServiceBindings.
//
// +kubebuilder:object:root=true
type ServiceBindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ServiceBinding `json:"items"`
}

// ServiceBindingSpec says which credentials are wanted, and in which form.
// Once it is bound, only credentialsRotationPolicy, secretTemplate and deletionPolicy may change.
type ServiceBindingSpec struct {
	// ServiceInstanceName names the ServiceInstance.
	// +required
	// +kubebuilder:validation:MinLength=1
	ServiceInstanceName string `json:"serviceInstanceName"`
	// ServiceInstanceNamespace is its namespace. Default: the binding's.
	ServiceInstanceNamespace string `json:"serviceInstanceNamespace,omitempty"`
	// ExternalName is the remote name. Default: the object's.
	// +kubebuilder:validation:MaxLength=100
	ExternalName string `json:"externalName,omitempty"`
	// SecretName names the Secret, in the binding's namespace. Default: the object's name.
	SecretName string `json:"secretName,omitempty"`
	// SecretKey puts all credentials under this one key, as JSON.
	SecretKey string `json:"secretKey,omitempty"`
	// SecretRootKey puts all that the Secret would have under this one key, as JSON.
	SecretRootKey string `json:"secretRootKey,omitempty"`
	// SecretTemplate is a Go template that makes the Secret's YAML from .credentials and .instance.
	SecretTemplate string `json:"secretTemplate,omitempty"`

	Order `json:",inline"`

	// CredentialsRotationPolicy replaces the credentials from time to time.
	CredentialsRotationPolicy *RotationPolicy `json:"credentialsRotationPolicy,omitempty"`
}

// A RotationPolicy says when credentials are replaced.
type RotationPolicy struct {
	// Enabled turns it on.
	// +required
	Enabled bool `json:"enabled"`
	// RotationFrequency is the time between rotations. Default: 72h.
	// +kubebuilder:default="72h"
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="size(self) == 0 || duration(self) >= duration('0s')",message="must be a duration such as 72h or 90m"
	RotationFrequency string `json:"rotationFrequency,omitempty"`
	// RotatedBindingTTL is how long the old credentials stay valid. Default: 48h.
	// +kubebuilder:default="48h"
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="size(self) == 0 || duration(self) >= duration('0s')",message="must be a duration such as 48h or 90m"
	RotatedBindingTTL string `json:"rotatedBindingTTL,omitempty"`
}

// Frequency is rotationFrequency, with its default.
func (p *RotationPolicy) Frequency() time.Duration {
	return durationOr(cmp.Or(p, &RotationPolicy{}).RotationFrequency, 72*time.Hour)
}

// TTL is rotatedBindingTTL, with its default. The policy may be nil.
func (p *RotationPolicy) TTL() time.Duration {
	return durationOr(cmp.Or(p, &RotationPolicy{}).RotatedBindingTTL, 48*time.Hour)
}

// durationOr is for text that the schema has checked.
func durationOr(text string, otherwise time.Duration) time.Duration {
	if d, err := time.ParseDuration(text); err == nil {
		return d
	}
	return otherwise
}

// ServiceBindingStatus is how the binding stands.
type ServiceBindingStatus struct {
	// InstanceID is the instance's remote id.
	InstanceID string `json:"instanceID,omitempty"`
	// BindingID is the binding's remote id.
	BindingID string `json:"bindingID,omitempty"`
	// LastCredentialsRotationTime is when the last rotation ended.
	LastCredentialsRotationTime *metav1.Time `json:"lastCredentialsRotationTime,omitempty"`
	// AsyncBindFailed is not used.
	AsyncBindFailed *bool `json:"asyncBindFailed,omitempty"`

	Progress `json:",inline"`
}

// Order implements Object.
func (b *ServiceBinding) Order() *Order { return &b.Spec.Order }

// Progress implements Object.
func (b *ServiceBinding) Progress() *Progress { return &b.Status.Progress }

// RemoteID implements Object.
func (b *ServiceBinding) RemoteID() *string { return &b.Status.BindingID }

// ExternalName is the remote name, with its default.
func (b *ServiceBinding) ExternalName() string { return cmp.Or(b.Spec.ExternalName, b.Name) }

// SecretName is the Secret's name, with its default.
func (b *ServiceBinding) SecretName() string { return cmp.Or(b.Spec.SecretName, b.Name) }

// InstanceKey names the ServiceInstance.
func (b *ServiceBinding) InstanceKey() types.NamespacedName {
	return types.NamespacedName{Namespace: cmp.Or(b.Spec.ServiceInstanceNamespace, b.Namespace), Name: b.Spec.ServiceInstanceName}
}

// IsRetired reports whether the binding holds credentials that a rotation has replaced.
func (b *ServiceBinding) IsRetired() bool {
	_, stale := b.Labels[StaleLabel]
	return stale
}
