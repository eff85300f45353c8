package v1alpha1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func init() { kinds = append(kinds, &Cluster{}, &ClusterList{}) }

// DefaultKubeconfigKey is the key of a Secret that holds a kubeconfig, unless the Cluster names another.
const DefaultKubeconfigKey = "kubeconfig"

// Reasons why a Cluster cannot be used. They appear on the Cluster and on its Instances.
const (
	ReasonClusterMissing     = "ClusterMissing"
	ReasonClusterDenied      = "ClusterDenied"
	ReasonClusterConnecting  = "ClusterConnecting"
	ReasonClusterUnreachable = "ClusterUnreachable"
	ReasonCredentialsRefused = "CredentialsRefused"
	ReasonKubeconfigUnusable = "KubeconfigUnusable"
)

// A Cluster is a place for releases other than the hub.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories=davit
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Latency",type=string,JSONPath=`.status.latency`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Cluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ClusterSpec `json:"spec"`
	// +optional
	Status ClusterStatus `json:"status,omitzero"`
}

// ClusterList is a list of Clusters.
//
// +kubebuilder:object:root=true
type ClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Cluster `json:"items"`
}

// ClusterSpec says how to reach a cluster, and who may use it.
type ClusterSpec struct {
	// Kubeconfig is where the credentials are.
	Kubeconfig KubeconfigRef `json:"kubeconfig"`
	// Grants let Instances that have a serviceAccountName use the cluster. The first that names an Instance's namespace holds.
	// Instances without an account, which only administrators can write, need none.
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Grants []Grant `json:"grants,omitempty"`
}

// A KubeconfigRef names a key of a Secret on the hub.
type KubeconfigRef struct {
	// Namespace is the Secret's namespace.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Namespace string `json:"namespace"`
	// Name is the Secret's name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Name string `json:"name"`
	// Key holds the kubeconfig. Default: kubeconfig.
	// +optional
	Key string `json:"key,omitempty"`
}

// A Grant gives namespaces of the hub an identity on the cluster.
type Grant struct {
	// Namespaces are namespaces of the hub.
	// +kubebuilder:validation:MinItems=1
	Namespaces []string `json:"namespaces"`
	// User is whom their requests impersonate. Default: the service account of the Instance's namespace and serviceAccountName.
	// +optional
	User string `json:"user,omitempty"`
	// Groups are that user's groups.
	// +optional
	Groups []string `json:"groups,omitempty"`
	// TargetNamespaces are where their releases may be, or "*" for anywhere. Default: the namespace of the same name as on the hub.
	// +optional
	TargetNamespaces []string `json:"targetNamespaces,omitempty"`
}

// ClusterStatus is the cluster's health.
type ClusterStatus struct {
	// ObservedGeneration is the generation that the conditions describe.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Ready, Reconciling and Stalled.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// KubeconfigVersion is the resourceVersion of the Secret that the conditions describe.
	// +optional
	KubeconfigVersion string `json:"kubeconfigVersion,omitempty"`
	// Version is the API server's version.
	// +optional
	Version string `json:"version,omitempty"`
	// Latency is the time that a request takes. It is updated when it has halved or doubled, and moved by 20 ms.
	// +optional
	Latency *metav1.Duration `json:"latency,omitempty"`
}

// Clusters names each cluster that the Instance has a release on or is to move to, in order. The hub is "".
func (i *Instance) Clusters() []string {
	names := []string{i.Spec.Cluster, i.Place().Cluster}
	for _, former := range i.Status.Former {
		names = append(names, former.Place.Cluster)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
