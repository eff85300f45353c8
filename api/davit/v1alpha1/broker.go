package v1alpha1

import (
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func init() { kinds = append(kinds, &ServiceBroker{}, &ServiceBrokerList{}) }

// BrokerFinalizer holds a ServiceBroker while ServiceInstances or ServiceBindings have something on it.
const BrokerFinalizer = "davit.io/services"

// ReasonCatalogFailed says that a ServiceBroker's catalog cannot be read.
const ReasonCatalogFailed = "CatalogFailed"

// A ServiceBroker is a server that speaks the Open Service Broker API 2.17. It needs the module services.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories=davit
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=`.spec.url`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ServiceBroker struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ServiceBrokerSpec `json:"spec"`
	// +optional
	Status ServiceBrokerStatus `json:"status,omitzero"`
}

// ServiceBrokerList is a list of ServiceBrokers.
//
// +kubebuilder:object:root=true
type ServiceBrokerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ServiceBroker `json:"items"`
}

// ServiceBrokerSpec says how to reach a broker, and who may use it.
type ServiceBrokerSpec struct {
	// URL is what /v2/catalog is appended to. It has no user, password or query.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:Pattern=`^https?://[^/?#@\s]+(/[^?#\s]*)?$`
	URL string `json:"url"`
	// Credentials is a Secret with the keys username and password, or with the key token.
	Credentials SecretRef `json:"credentials"`
	// CABundle holds further certificate authorities, as PEM.
	// +optional
	CABundle string `json:"caBundle,omitempty"`
	// Namespaces are the only ones that may create, update and bind its services. Default: all.
	// +optional
	Namespaces []string `json:"namespaces,omitempty"`
}

// Allows reports whether a namespace may use the broker.
func (s *ServiceBrokerSpec) Allows(namespace string) bool {
	return len(s.Namespaces) == 0 || slices.Contains(s.Namespaces, namespace)
}

// A SecretRef names a Secret on the hub.
type SecretRef struct {
	// Namespace is the Secret's namespace.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Namespace string `json:"namespace"`
	// Name is the Secret's name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Name string `json:"name"`
}

// ServiceBrokerStatus is the broker's catalog.
type ServiceBrokerStatus struct {
	// ObservedGeneration is the generation that the conditions describe.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Ready, Reconciling and Stalled.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// CredentialsVersion is the resourceVersion of the Secret that the conditions describe.
	// +optional
	CredentialsVersion string `json:"credentialsVersion,omitempty"`
	// Plans are those of the catalog that was last read.
	// +optional
	Plans []ServicePlan `json:"plans,omitempty"`
	// Abridged is true when schemas, or even plans, are left out here for their size. The operator still has them.
	// +optional
	Abridged bool `json:"abridged,omitempty"`
}

// A ServicePlan is a plan of a catalog, with what its offering says of it.
type ServicePlan struct {
	// Offering is the offering's name.
	Offering string `json:"offering"`
	// OfferingID is its id.
	OfferingID string `json:"offeringID"`
	// Name is the plan's name.
	Name string `json:"name"`
	// ID is its id.
	ID string `json:"id"`
	// Description is the plan's, or else the offering's.
	// +optional
	Description string `json:"description,omitempty"`
	// DataCenter is the offering's in Service Manager.
	// +optional
	DataCenter string `json:"dataCenter,omitempty"`
	// Tags are the offering's.
	// +optional
	Tags []string `json:"tags,omitempty"`
	// Free means that it costs nothing.
	// +optional
	Free bool `json:"free,omitempty"`
	// Bindable means that its instances can have bindings.
	// +optional
	Bindable bool `json:"bindable,omitempty"`
	// Updateable means that its instances can change to another plan.
	// +optional
	Updateable bool `json:"updateable,omitempty"`
	// Rotatable means that a binding can be made from its predecessor.
	// +optional
	Rotatable bool `json:"rotatable,omitempty"`
	// InstancesRetrievable means that a broker can be asked for an instance.
	// +optional
	InstancesRetrievable bool `json:"instancesRetrievable,omitempty"`
	// BindingsRetrievable means that it can be asked for a binding.
	// +optional
	BindingsRetrievable bool `json:"bindingsRetrievable,omitempty"`
	// ContextUpdates means that it can be told of a new name alone.
	// +optional
	ContextUpdates bool `json:"contextUpdates,omitempty"`
	// MaximumPollingSeconds is the time after which an operation counts as failed.
	// +optional
	MaximumPollingSeconds int64 `json:"maximumPollingSeconds,omitempty"`
	// MaintenanceVersion is the version that new instances get.
	// +optional
	MaintenanceVersion string `json:"maintenanceVersion,omitempty"`
	// Schemas are those of its parameters.
	// +optional
	Schemas PlanSchemas `json:"schemas,omitzero"`
}

// PlanSchemas are JSON Schemas.
type PlanSchemas struct {
	// Create is for a new instance.
	// +optional
	Create *apiextensionsv1.JSON `json:"create,omitempty"`
	// Update is for a change of one.
	// +optional
	Update *apiextensionsv1.JSON `json:"update,omitempty"`
	// Bind is for a binding.
	// +optional
	Bind *apiextensionsv1.JSON `json:"bind,omitempty"`
}
