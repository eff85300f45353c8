package v1alpha1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

func init() { kinds = append(kinds, &Rollout{}, &RolloutList{}) }

const (
	// RolloutFinalizer holds a Rollout until its Instances are gone.
	RolloutFinalizer = "davit.io/rollout"
	// RolloutLabel is on the Instances and Configs that a Rollout has made, and holds its name.
	RolloutLabel = "davit.io/rollout"
	// UnaskedAnnotation on an Instance holds one of its generations, which puts it back after a failure.
	// Nobody has asked for that, so it deletes no claim, Namespace, CRD or adopted object.
	UnaskedAnnotation = "davit.io/unasked-generation"
)

// A Rollout puts one Instance, with its Configs, on each Cluster that a selector matches, and changes them in waves.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=davit
// +kubebuilder:printcolumn:name="Version",type=integer,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Updated",type=integer,JSONPath=`.status.updated`
// +kubebuilder:printcolumn:name="Clusters",type=integer,JSONPath=`.status.clusters`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 53",message="the name is that of the releases, and has at most 53 characters"
type Rollout struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RolloutSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status RolloutStatus `json:"status,omitzero"`
}

// RolloutList is a list of Rollouts.
//
// +kubebuilder:object:root=true
type RolloutList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Rollout `json:"items"`
}

// RolloutSpec says what goes where, and how fast. A change of template, configs or overrides,
// or of an object that they name, makes a version.
type RolloutSpec struct {
	// Selector chooses Clusters by their labels. An empty one matches all. With a serviceAccountName
	// in the template, only Clusters that have a grant for this namespace match.
	Selector metav1.LabelSelector `json:"selector"`
	// Template is each cluster's Instance. Its releaseName defaults to the Profile's, or the Rollout's name.
	// A string in its values may hold ${cluster.name}, ${cluster.labels.KEY} or ${cluster.labels.KEY:-DEFAULT}.
	// +kubebuilder:validation:XValidation:rule="!has(self.cluster) && !has(self.rollbackTo) && !has(self.pinned) && !has(self.suspend) && !has(self.requests)",message="the Rollout sets cluster, rollbackTo, pinned, suspend and requests itself"
	// +kubebuilder:validation:XValidation:rule="has(self.chart) || has(self.bundle)",message="set chart or bundle"
	// +kubebuilder:validation:XValidation:rule="!has(self.failedInstall) || self.failedInstall != 'Remove'",message="a Rollout would create a removed Instance again and again: leave out failedInstall"
	// +kubebuilder:validation:XValidation:rule="!has(self.configEpoch)",message="a change of configEpoch would delete the Rollout's own Configs: leave it out"
	Template InstanceSpec `json:"template"`
	// Configs are made for each Instance. Their values may use the cluster's name and labels too.
	// +kubebuilder:validation:MaxItems=32
	// +listType=map
	// +listMapKey=name
	// +optional
	Configs []RolloutConfig `json:"configs,omitempty"`
	// Overrides adapt the template to some clusters. Each that matches applies, in order.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Overrides []RolloutOverride `json:"overrides,omitempty"`

	// Waves say how many clusters have a new version after each wave, as a count or a percentage that is rounded up.
	// A last wave takes whatever is left. Default: all at once.
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:XIntOrString
	// +kubebuilder:validation:items:Pattern=`^(100|[1-9][0-9]?)%$`
	// +kubebuilder:validation:items:XValidation:rule="type(self) != int || self > 0",message="a wave has at least 1 cluster"
	// +optional
	Waves []intstr.IntOrString `json:"waves,omitempty"`
	// OrderBy is a label by whose value the clusters take their turns. Those without it come last. Default: by name.
	// +kubebuilder:validation:MaxLength=317
	// +optional
	OrderBy string `json:"orderBy,omitempty"`
	// Soak is how long a wave's Instances must stay ready before the next wave begins, or the version counts as good.
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('0s')",message="must be a duration such as 90s or 10m"
	// +optional
	Soak *metav1.Duration `json:"soak,omitempty"`
	// MaxFailures is how many clusters may fail, as a count or a percentage that is rounded down. One more halts the version. Default: 0.
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:Pattern=`^(100|[1-9]?[0-9])%$`
	// +kubebuilder:validation:XValidation:rule="type(self) != int || self >= 0",message="must not be negative"
	// +optional
	MaxFailures *intstr.IntOrString `json:"maxFailures,omitempty"`
	// UnreachableTimeout is how long a cluster that was given a new version may be unreachable before it has failed. Default: 10 minutes.
	// +kubebuilder:validation:XValidation:rule="duration(self) > duration('0s')",message="must be a positive duration such as 90s or 10m"
	// +optional
	UnreachableTimeout *metav1.Duration `json:"unreachableTimeout,omitempty"`
	// Freezes are times at which no change begins.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Freezes []Freeze `json:"freezes,omitempty"`

	// Paused gives a new version to no further cluster.
	// +optional
	Paused bool `json:"paused,omitempty"`
	// RollbackTo pins the Rollout to a kept version. While it is set, template, configs and overrides make no version.
	// +kubebuilder:validation:Minimum=1
	// +optional
	RollbackTo int `json:"rollbackTo,omitempty"`
	// Retry is a token. Each new value tries the failed clusters again, and resolves a chart's version range again.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Retry string `json:"retry,omitempty"`
	// LeavePolicy says what becomes of the release on a Cluster that stops matching. Default: Orphan.
	// +optional
	LeavePolicy DeletionPolicy `json:"leavePolicy,omitempty"`
	// DeletionPolicy says what becomes of the releases when the Rollout is deleted. Default: Orphan.
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// A RolloutConfig is a Config of each of a Rollout's Instances.
//
// +kubebuilder:validation:XValidation:rule="!has(self.templateChart)",message="the Rollout sets templateChart itself"
type RolloutConfig struct {
	// Name is what the Config is called among those of its Instance.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	ConfigContent `json:",inline"`
}

// A RolloutOverride changes the template for some clusters.
type RolloutOverride struct {
	// Selector chooses among the Rollout's Clusters by their labels.
	Selector metav1.LabelSelector `json:"selector"`
	// Values are laid over the template's values and storedValues.
	// +kubebuilder:validation:Type=object
	// +optional
	Values *apiextensionsv1.JSON `json:"values,omitempty"`
	// Profile replaces the template's.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Profile string `json:"profile,omitempty"`
	// ValuesFrom replaces the template's list.
	// +kubebuilder:validation:MaxItems=32
	// +optional
	ValuesFrom []ValuesSource `json:"valuesFrom,omitempty"`
}

// A Freeze holds at the times that meet all its fields.
//
// +kubebuilder:validation:XValidation:rule="has(self.from) || has(self.until) || has(self.days) || has(self.start)",message="say when: set from and until, days, or start and end"
// +kubebuilder:validation:XValidation:rule="has(self.start) == has(self.end)",message="set both start and end, or neither"
// +kubebuilder:validation:XValidation:rule="!has(self.from) || !has(self.until) || self.from < self.until",message="from must be before until"
type Freeze struct {
	// Selector limits the freeze to some Clusters.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// From is its first moment.
	// +optional
	From *metav1.Time `json:"from,omitempty"`
	// Until is the first moment after it.
	// +optional
	Until *metav1.Time `json:"until,omitempty"`
	// Days are the days of the week on which it starts. Default: every day.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=7
	// +kubebuilder:validation:items:Enum=Mon;Tue;Wed;Thu;Fri;Sat;Sun
	// +optional
	Days []string `json:"days,omitempty"`
	// Start is the time of day at which it starts, such as 18:00. Default: the whole day.
	// +kubebuilder:validation:Pattern=`^([01][0-9]|2[0-3]):[0-5][0-9]$`
	// +optional
	Start string `json:"start,omitempty"`
	// End is the time of day at which it ends: on the next day, unless it is after start.
	// +kubebuilder:validation:Pattern=`^([01][0-9]|2[0-3]):[0-5][0-9]$`
	// +optional
	End string `json:"end,omitempty"`
	// TimeZone is that of days, start and end, such as Europe/Berlin. Default: UTC.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	TimeZone string `json:"timeZone,omitempty"`
}

// ContentInUse lists the stored content that the Rollout keeps alive.
func (r *Rollout) ContentInUse() []ContentDigest {
	digests := (&Instance{Spec: r.Spec.Template, Status: InstanceStatus{Source: r.Status.Source}}).ContentInUse()
	for _, config := range r.Spec.Configs {
		digests = append(digests, config.ContentInUse()...)
	}
	for _, version := range r.Status.Versions {
		digests = append(append(digests, version.Digest), version.Content...)
	}
	return distinct(digests)
}
