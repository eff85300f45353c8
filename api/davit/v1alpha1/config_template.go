package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

func init() { kinds = append(kinds, &ConfigTemplate{}, &ConfigTemplateList{}) }

// A ConfigTemplate is a chart that Configs render. Each version of a Config keeps the chart as it then was.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=davit
// +kubebuilder:printcolumn:name="Chart",type=string,JSONPath=`.status.chart.name`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.chart.version`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ConfigTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	Spec ConfigTemplateSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status BundleStatus `json:"status,omitzero"`
}

// ConfigTemplateSpec says what a ConfigTemplate holds.
type ConfigTemplateSpec struct {
	// Chart is where the chart comes from. Without one, the template stands for the Instance's own chart.
	// +optional
	Chart *ChartSource `json:"chart,omitempty"`
	// Description says what the template is for.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Description string `json:"description,omitempty"`
}

// ChartContent is the chart on the hub, or empty for a template without one. It is not ok while a remote chart is not pinned.
func (t *ConfigTemplate) ChartContent() (digest ContentDigest, ok bool) {
	switch source, pin := t.Spec.Chart, t.Status.Chart; {
	case source == nil:
		return "", true
	case source.Content != "":
		return source.Content, true
	case pin != nil && pin.From == *source:
		return pin.Content, true
	}
	return "", false
}

// ContentInUse lists the stored content that the ConfigTemplate keeps alive.
func (t *ConfigTemplate) ContentInUse() []ContentDigest {
	digest, _ := t.ChartContent()
	return distinct([]ContentDigest{digest})
}

// ConfigTemplateList is a list of ConfigTemplates.
//
// +kubebuilder:object:root=true
type ConfigTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ConfigTemplate `json:"items"`
}
