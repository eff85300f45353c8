package v1

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A ServiceInstance is a backing service, such as a database, from Service Manager or a ServiceBroker.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Offering",type=string,JSONPath=`.spec.serviceOfferingName`
// +kubebuilder:printcolumn:name="Plan",type=string,JSONPath=`.spec.servicePlanName`
// +kubebuilder:printcolumn:name="shared",type=boolean,JSONPath=`.spec.shared`
// +kubebuilder:printcolumn:name="dataCenter",type=string,JSONPath=`.spec.dataCenter`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[0].reason`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.ready`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="ID",type=string,priority=1,JSONPath=`.status.instanceID`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[0].message`
// +kubebuilder:printcolumn:name="Broker",type=string,priority=1,JSONPath=`.spec.broker`
type ServiceInstance struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ServiceInstanceSpec   `json:"spec,omitempty"`
	Status ServiceInstanceStatus `json:"status,omitzero"`
}

// ServiceInstanceList is a list of ServiceInstances.
//
// +kubebuilder:object:root=true
type ServiceInstanceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ServiceInstance `json:"items"`
}

// ServiceInstanceSpec says which service is wanted.
type ServiceInstanceSpec struct {
	// ServiceOfferingName is the offering's name in the catalog.
	// +required
	// +kubebuilder:validation:MinLength=1
	ServiceOfferingName string `json:"serviceOfferingName"`
	// ServicePlanName is the plan's name in the catalog.
	// +required
	// +kubebuilder:validation:MinLength=1
	ServicePlanName string `json:"servicePlanName"`
	// ServicePlanID picks one of several plans that have those names.
	ServicePlanID string `json:"servicePlanID,omitempty"`
	// DataCenter picks the offering of one of Service Manager's data centres.
	DataCenter string `json:"dataCenter,omitempty"`
	// ExternalName is the remote name. Default: the object's.
	// +kubebuilder:validation:MaxLength=100
	ExternalName string `json:"externalName,omitempty"`
	// Shared lets others refer to the instance in Service Manager.
	Shared *bool `json:"shared,omitempty"`

	Order `json:",inline"`

	// WatchParametersFromChanges updates the instance when a Secret in parametersFrom changes.
	WatchParametersFromChanges *bool `json:"watchParametersFromChanges,omitempty"`
	// CustomTags follow the offering's tags in the bindings' Secrets.
	CustomTags []string `json:"customTags,omitempty"`
	// BTPAccessCredentialsSecret names Service Manager's credentials in the management namespace.
	BTPAccessCredentialsSecret string `json:"btpAccessCredentialsSecret,omitempty"`
	// Broker names a ServiceBroker. Default: Service Manager.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`
	Broker string `json:"broker,omitempty"`
	// MaintenanceVersion asks a broker for an upgrade, and must be the plan's version in its catalog. Default: none is asked for.
	MaintenanceVersion string `json:"maintenanceVersion,omitempty"`
}

// ServiceInstanceStatus is how the service stands.
type ServiceInstanceStatus struct {
	// InstanceID is the remote id.
	InstanceID string `json:"instanceID,omitempty"`
	// Tags are the offering's.
	Tags []string `json:"tags,omitempty"`
	// DashboardURL is the broker's page for the instance, without its query.
	DashboardURL string `json:"dashboardURL,omitempty"`
	// HashedSpec is the hash that SAP's operator keeps of the spec in force.
	HashedSpec string `json:"hashedSpec,omitempty"`
	// ForceReconcile asks for an update although nothing has changed.
	ForceReconcile bool `json:"forceReconcile,omitempty"`

	Progress `json:",inline"`
}

// Order implements Object.
func (i *ServiceInstance) Order() *Order { return &i.Spec.Order }

// Progress implements Object.
func (i *ServiceInstance) Progress() *Progress { return &i.Status.Progress }

// RemoteID implements Object.
func (i *ServiceInstance) RemoteID() *string { return &i.Status.InstanceID }

// ExternalName is the remote name, with its default.
func (i *ServiceInstance) ExternalName() string { return cmp.Or(i.Spec.ExternalName, i.Name) }

// PreventsDeletion reads the annotation.
func (i *ServiceInstance) PreventsDeletion() bool {
	return strings.EqualFold(i.Annotations[PreventDeletionAnnotation], "true")
}
