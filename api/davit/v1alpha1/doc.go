// Package v1alpha1 holds the public types of the davit.io API group.
//
// +kubebuilder:object:generate=true
// +groupName=davit.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion identifies this API.
var GroupVersion = schema.GroupVersion{Group: "davit.io", Version: "v1alpha1"}

// kinds holds each kind and its list. The file that defines one adds it.
var kinds []runtime.Object

// AddToScheme registers this API's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, kinds...)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
