package v1alpha1

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A Place is where a release is.
type Place struct {
	// Cluster names a Cluster. It is empty for the hub.
	// +optional
	Cluster string `json:"cluster,omitempty"`
	// Namespace is the release's namespace.
	Namespace string `json:"namespace"`
	// StorageNamespace holds Helm's records.
	StorageNamespace string `json:"storageNamespace"`
	// ReleaseName is the name of the Helm release.
	ReleaseName string `json:"releaseName"`
}

// String gives the form used in messages, such as "shop/web on edge-1".
func (p Place) String() string {
	return p.Namespace + "/" + p.ReleaseName + " on " + cmp.Or(p.Cluster, "the hub")
}

// PlaceDefaults hold for an Instance whose spec does not say.
type PlaceDefaults struct {
	// TargetNamespace is the release's namespace.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +optional
	TargetNamespace string `json:"targetNamespace,omitempty"`
	// ReleaseName is the name of the Helm release.
	// +kubebuilder:validation:MaxLength=53
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	// +optional
	ReleaseName string `json:"releaseName,omitempty"`
}

// WantedPlace is where the spec puts the release, given its Profile's defaults.
func (i *Instance) WantedPlace(defaults PlaceDefaults) Place {
	namespace := cmp.Or(i.Spec.TargetNamespace, defaults.TargetNamespace, i.Namespace)
	return Place{
		Cluster: i.Spec.Cluster, Namespace: namespace, StorageNamespace: cmp.Or(i.Spec.StorageNamespace, namespace),
		ReleaseName: cmp.Or(i.Spec.ReleaseName, defaults.ReleaseName, i.Name),
	}
}

// MoveConsent allows the release to move to one place, so that it does not cover a later change by mistake.
type MoveConsent struct {
	// Cluster is the Cluster that the release may move to. It is empty for the hub.
	// +optional
	Cluster string `json:"cluster,omitempty"`
	// Namespace is the namespace that the release may move to.
	Namespace string `json:"namespace"`
	// WithoutData allows it although the release has claims. Their data does not move, and they are left at the old place.
	// +optional
	WithoutData bool `json:"withoutData,omitempty"`
	// WithoutWaiting lets the old release go before the new one is ready, if spec.wait is None.
	// +optional
	WithoutWaiting bool `json:"withoutWaiting,omitempty"`
}

// A FormerRelease is what a move has left at another place. It is uninstalled once the present release is ready.
type FormerRelease struct {
	// Place is where it is.
	Place Place `json:"place"`
	// Revision is the number of its deployed revision.
	// +optional
	Revision int `json:"revision,omitempty"`
	// Chart is the name and version of its chart.
	// +optional
	Chart string `json:"chart,omitempty"`
	// FirstDeployed tells it from a later release of the same name.
	// +optional
	FirstDeployed *metav1.MicroTime `json:"firstDeployed,omitempty"`
	// Operation is its uninstall, once that has begun.
	// +optional
	Operation *Operation `json:"operation,omitempty"`
	// Failure says why its uninstall does not get on.
	// +optional
	Failure *Failure `json:"failure,omitempty"`
	// SetAside is the failure of its last upgrade, which holds again after a move back.
	// +optional
	SetAside *Failure `json:"setAside,omitempty"`
	// History lists its revisions.
	// +optional
	History []Revision `json:"history,omitempty"`
	// Inventory lists its objects.
	// +optional
	Inventory []InventoryEntry `json:"inventory,omitempty"`
	// DeleteHooks are the hooks of its uninstall.
	// +optional
	DeleteHooks []HookRef `json:"deleteHooks,omitempty"`
	// HookObjects are what its hooks have left.
	// +optional
	HookObjects []HookObject `json:"hookObjects,omitempty"`
	// GivenUp means that the move to it was taken back.
	// +optional
	GivenUp bool `json:"givenUp,omitempty"`
}

// HasObjects reports whether its uninstall has yet to delete its objects.
func (f FormerRelease) HasObjects() bool {
	return f.Operation == nil || f.Operation.Phase == PhasePreHooks || f.Operation.Phase == PhaseDeleting
}
