package v1alpha1

// A ContentDigest addresses content stored in the object's own namespace on the hub.
//
// +kubebuilder:validation:Pattern=`^sha256:[0-9a-f]{64}$`
// +kubebuilder:validation:MaxLength=71
type ContentDigest string

// A ChartSource says where a chart comes from.
//
// +kubebuilder:validation:XValidation:rule="has(self.url) != has(self.content)",message="set either url or content"
// +kubebuilder:validation:XValidation:rule="has(self.url) || !(has(self.name) || has(self.version) || has(self.digest) || has(self.secretName))",message="name, version, digest and secretName need a url"
type ChartSource struct {
	// URL is a chart in an OCI registry (oci://host/path/chart), a chart repository
	// (https://host/path, with name), or a chart archive (https://host/chart.tgz, without name).
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^(oci|https?)://[^/@]+(/.*)?$')",message="must start with oci://, https:// or http:// and hold no credentials: put those in a Secret"
	// +optional
	URL string `json:"url,omitempty"`
	// Name is the chart's name in a chart repository.
	// +optional
	Name string `json:"name,omitempty"`
	// Version is an exact version or a range. Empty means the newest that is no prerelease.
	// The match is pinned in the status until this source changes or a retry is requested.
	// +optional
	Version string `json:"version,omitempty"`
	// Digest is what the download must hash to: the manifest in an OCI registry, otherwise the archive.
	// +kubebuilder:validation:Pattern=`^sha256:[0-9a-f]{64}$`
	// +optional
	Digest string `json:"digest,omitempty"`
	// SecretName names a Secret in this namespace with any of the keys username, password,
	// .dockerconfigjson, ca.crt, tls.crt and tls.key.
	// +optional
	SecretName string `json:"secretName,omitempty"`
	// PlainHTTP reaches an OCI registry without TLS.
	// +optional
	PlainHTTP bool `json:"plainHTTP,omitempty"`
	// PassCredentials sends the credentials to other hosts that a repository's index names.
	// +optional
	PassCredentials bool `json:"passCredentials,omitempty"`
	// Content is an uploaded chart or folder of manifests.
	// +optional
	Content ContentDigest `json:"content,omitempty"`
}

// A PinnedChart is the exact chart that a source resolved to.
type PinnedChart struct {
	// From is the source that was resolved.
	From ChartSource `json:"from"`
	// Bundle is the Bundle that an Instance took it from.
	// +optional
	Bundle string `json:"bundle,omitempty"`
	// Name is the chart's own name.
	// +optional
	Name string `json:"name,omitempty"`
	// Version is the chart's own version.
	// +optional
	Version string `json:"version,omitempty"`
	// Digest is the verified digest of the download.
	// +optional
	Digest string `json:"digest,omitempty"`
	// Content is the copy on the hub.
	Content ContentDigest `json:"content"`
}
