package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

func init() { kinds = append(kinds, &Bundle{}, &BundleList{}) }

// A Bundle is a named version of a chart or of plain manifests, which Instances share.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=davit
// +kubebuilder:printcolumn:name="Chart",type=string,JSONPath=`.status.chart.name`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.chart.version`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Bundle struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BundleSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status BundleStatus `json:"status,omitzero"`
}

// BundleSpec says what a Bundle holds.
type BundleSpec struct {
	// Chart is where the chart comes from. A Bundle without one only holds the name, and is not ready.
	// +optional
	Chart ChartSource `json:"chart,omitzero"`
}

// BundleStatus says what a Bundle resolved to.
type BundleStatus struct {
	// ObservedGeneration is the generation that the conditions describe.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Ready, Reconciling and Stalled.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Chart is the pinned chart.
	// +optional
	Chart *PinnedChart `json:"chart,omitempty"`
}

// ContentInUse lists the stored content that the Bundle keeps alive.
func (b *Bundle) ContentInUse() []ContentDigest {
	digests := []ContentDigest{b.Spec.Chart.Content}
	if b.Status.Chart != nil {
		digests = append(digests, b.Status.Chart.Content)
	}
	return distinct(digests)
}

// BundleList is a list of Bundles.
//
// +kubebuilder:object:root=true
type BundleList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Bundle `json:"items"`
}
