package v1alpha1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func init() { kinds = append(kinds, &Profile{}, &ProfileList{}) }

// A Profile adapts a chart for the Instances that name it.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=davit
// +kubebuilder:printcolumn:name="Target",type=string,JSONPath=`.spec.targetNamespace`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Profile struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	Spec ProfileSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status ProfileStatus `json:"status,omitzero"`
}

// ProfileSpec holds the adaptation. A change of its values or files makes a revision of each Instance.
type ProfileSpec struct {
	PlaceDefaults `json:",inline"`

	// Values are laid over the chart's. Anyone who can read the Profile sees them.
	// +kubebuilder:validation:Type=object
	// +optional
	Values *apiextensionsv1.JSON `json:"values,omitempty"`
	// StoredValues are the values files and --set strings that the CLI uploaded. They are laid over values.
	// +optional
	StoredValues ContentDigest `json:"storedValues,omitempty"`
	// Files replace files of the chart, or are added to it.
	// +kubebuilder:validation:MaxItems=256
	// +listType=map
	// +listMapKey=path
	// +optional
	Files []FileOverride `json:"files,omitempty"`
	// ExtraKinds are further kinds whose objects `davit status` shows and a Subscription watches.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	ExtraKinds []ExtraKind `json:"extraKinds,omitempty"`
}

// A FileOverride is one file of a chart. With neither text nor content, the file is empty.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.text) && has(self.content))",message="set either text or content, not both"
type FileOverride struct {
	// Path starts at the chart's folder, such as templates/extra.yaml or charts/db/values.yaml.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Path string `json:"path"`
	// Text is the file. Anyone who can read the Profile sees it.
	// +optional
	Text string `json:"text,omitempty"`
	// Content is an uploaded file.
	// +optional
	Content ContentDigest `json:"content,omitempty"`
}

// An ExtraKind is a kind of object on the target cluster.
type ExtraKind struct {
	// Group is the API group, empty for the core group.
	// +optional
	Group string `json:"group,omitempty"`
	// Version is the API version. Default: the one that the cluster prefers.
	// +optional
	Version string `json:"version,omitempty"`
	// Kind is the kind's name.
	// +kubebuilder:validation:MinLength=1
	Kind string `json:"kind"`
}

// ProfileStatus says whether a Profile can be used.
type ProfileStatus struct {
	// ObservedGeneration is the generation that the conditions describe.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Ready, Reconciling and Stalled.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// ContentInUse lists the stored content that the Profile keeps alive.
func (p *Profile) ContentInUse() []ContentDigest {
	digests := []ContentDigest{p.Spec.StoredValues}
	for _, file := range p.Spec.Files {
		digests = append(digests, file.Content)
	}
	return distinct(digests)
}

// ProfileList is a list of Profiles.
//
// +kubebuilder:object:root=true
type ProfileList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Profile `json:"items"`
}
