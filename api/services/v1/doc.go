// Package v1 holds ServiceInstance and ServiceBinding, whose group and fields are those of SAP's BTP service operator.
//
// The CRDs also serve v1alpha1, with the same schema.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
// +groupName=services.cloud.sap.com
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion identifies this API.
var GroupVersion = schema.GroupVersion{Group: "services.cloud.sap.com", Version: "v1"}

// OlderVersion is served too, as published manifests still use it.
const OlderVersion = "v1alpha1"

// The names of the two kinds.
const (
	InstanceKind     = "ServiceInstance"
	InstanceResource = "serviceinstances"
	BindingKind      = "ServiceBinding"
	BindingResource  = "servicebindings"
)

// AddToScheme registers this API's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &ServiceInstance{}, &ServiceInstanceList{}, &ServiceBinding{}, &ServiceBindingList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
