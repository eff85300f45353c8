package v1alpha1

// A ValuesSource takes values from a Secret or a ConfigMap in the Instance's namespace.
type ValuesSource struct {
	// Kind is Secret or ConfigMap.
	// +kubebuilder:validation:Enum=Secret;ConfigMap
	Kind string `json:"kind"`
	// Name is the object's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// Key is the key to read.
	// +optional
	Key string `json:"key,omitempty"`
	// Path is where the key's text goes, as in --set. Without it, the text is a values file.
	// +optional
	Path string `json:"path,omitempty"`
	// Optional means that a missing object or key gives no values.
	// +optional
	Optional bool `json:"optional,omitempty"`
}

// PostRender changes the rendered objects.
type PostRender struct {
	// CommonLabels are added to every object.
	// +optional
	CommonLabels map[string]string `json:"commonLabels,omitempty"`
}

// Pinned holds copies that are used in place of the objects that a spec names. A Rollout sets it.
type Pinned struct {
	// Profile is the copy of the Profile.
	// +optional
	Profile ContentDigest `json:"profile,omitempty"`
	// ValuesFrom is the copy of what valuesFrom names.
	// +optional
	ValuesFrom ContentDigest `json:"valuesFrom,omitempty"`
}

// A Dependency is an object of davit's in the same namespace, or a Cluster.
type Dependency struct {
	// Kind is the object's kind. Default: Instance.
	// +optional
	Kind string `json:"kind,omitempty"`
	// Name is the object's name.
	Name string `json:"name"`
}
