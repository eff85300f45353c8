// Package v1alpha1 holds RollingUpgrade, whose group and fields are those of keikoproj's upgrade-manager.
//
// Like that one's, the schema requires and bounds nothing: a spec that is not valid ends in the status error.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
// +groupName=upgrademgr.keikoproj.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion identifies this API.
var GroupVersion = schema.GroupVersion{Group: "upgrademgr.keikoproj.io", Version: "v1alpha1"}

// The names of the one kind.
const (
	Kind     = "RollingUpgrade"
	Resource = "rollingupgrades"
)

// AddToScheme registers this API's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &RollingUpgrade{}, &RollingUpgradeList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
