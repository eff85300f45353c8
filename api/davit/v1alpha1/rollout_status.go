package v1alpha1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Reasons of a Rollout's conditions.
const (
	ReasonSoaking        = "Soaking"
	ReasonFrozen         = "Frozen"
	ReasonPaused         = "Paused"
	ReasonNoClusters     = "NoClusters"
	ReasonHalted         = "Halted"
	ReasonClustersFailed = "ClustersFailed"
	ReasonRolloutInvalid = "Invalid"
)

// RolloutStatus says how far a version has come. Which version a cluster has is noted on its Instance.
type RolloutStatus struct {
	// ObservedGeneration is the generation that the conditions describe.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Ready, Reconciling and Stalled.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Version is the version that every cluster is to have.
	// +optional
	Version int `json:"version,omitempty"`
	// GoodVersion is the version that last came through all its waves.
	// +optional
	GoodVersion int `json:"goodVersion,omitempty"`
	// Attempt counts the changes of version and the retries.
	// +optional
	Attempt int `json:"attempt,omitempty"`
	// Wave is the open wave, from 1. There is none while the version is the good one.
	// +optional
	Wave int `json:"wave,omitempty"`
	// SoakingSince is when all of that wave's Instances were ready.
	// +optional
	SoakingSince *metav1.MicroTime `json:"soakingSince,omitempty"`
	// Clusters is how many Clusters match.
	// +optional
	Clusters int `json:"clusters"`
	// Updated is how many of them are ready with the version.
	// +optional
	Updated int `json:"updated"`
	// Failures are the clusters on which this attempt has failed. Only the first few have a message.
	// +optional
	Failures []ClusterFailure `json:"failures,omitempty"`
	// Versions are the kept versions, oldest first.
	// +optional
	Versions []RolloutVersion `json:"versions,omitempty"`
	// Source is the chart that a URL or a Bundle resolved to.
	// +optional
	Source *PinnedChart `json:"source,omitempty"`
	// Orphaned names the last clusters that left and kept their release. It is adopted if they come back.
	// +optional
	Orphaned []string `json:"orphaned,omitempty"`
	// HandledRetry is the last spec.retry that was taken up.
	// +optional
	HandledRetry string `json:"handledRetry,omitempty"`
}

// A RolloutVersion is one set of a Rollout's inputs.
type RolloutVersion struct {
	// Number counts from 1.
	Number int `json:"number"`
	// Time is when it was made.
	Time metav1.Time `json:"time"`
	// Digest is the copy of template, configs and overrides, with all that they name pinned.
	Digest ContentDigest `json:"digest"`
	// Content is what that copy refers to.
	// +optional
	Content []ContentDigest `json:"content,omitempty"`
	// Changes name the inputs in which it differs from the version that it took over from.
	// +optional
	Changes []string `json:"changes,omitempty"`
	// Good means that it has come through all its waves.
	// +optional
	Good bool `json:"good,omitempty"`
}

// A ClusterFailure says why a version failed on a cluster.
type ClusterFailure struct {
	Cause `json:",inline"`

	// Cluster names the Cluster.
	Cluster string `json:"cluster"`
}

// Find finds a kept version by its number, or returns nil.
func (s *RolloutStatus) Find(number int) *RolloutVersion {
	if i := slices.IndexFunc(s.Versions, func(v RolloutVersion) bool { return v.Number == number }); i >= 0 {
		return &s.Versions[i]
	}
	return nil
}
