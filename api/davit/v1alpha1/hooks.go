package v1alpha1

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// A HookPolicy says where hooks are to run otherwise than in Helm.
type HookPolicy struct {
	// AwaitWorkloads waits until a hook that is a Deployment, a DaemonSet or a StatefulSet is ready.
	// +optional
	AwaitWorkloads bool `json:"awaitWorkloads,omitempty"`
	// CleanUp has an uninstall delete the objects that hooks and tests have left, but for Namespaces and CRDs.
	// +optional
	CleanUp bool `json:"cleanUp,omitempty"`
	// IgnoreConfigs keeps the delete hooks and the tests as the last install or upgrade rendered them.
	// +optional
	IgnoreConfigs bool `json:"ignoreConfigs,omitempty"`
	// DeletionGrace is how long a running post-install or post-upgrade hook may go on once the Instance is deleted. Default: until its timeout.
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('0s')",message="must be a duration such as 0s, 90s or 10m"
	// +optional
	DeletionGrace *metav1.Duration `json:"deletionGrace,omitempty"`
	// Timeouts take the place of timeouts.hook for some events.
	// +kubebuilder:validation:MaxItems=9
	// +listType=map
	// +listMapKey=event
	// +optional
	Timeouts []EventTimeout `json:"timeouts,omitempty"`
}

// An EventTimeout limits each hook of one event.
type EventTimeout struct {
	// Event is Helm's name for the event.
	// +kubebuilder:validation:Enum=pre-install;post-install;pre-upgrade;post-upgrade;pre-rollback;post-rollback;pre-delete;post-delete;test
	Event string `json:"event"`
	// Timeout is the limit. With 0s, a hook is started, and neither awaited nor deleted for its success.
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('0s')",message="must be a duration such as 0s, 90s or 10m"
	Timeout metav1.Duration `json:"timeout"`
}

// HookTimeout is how long each hook of an event is awaited. Zero means not at all.
func (s *InstanceSpec) HookTimeout(event string) time.Duration {
	for _, limit := range s.Hooks.Timeouts {
		if limit.Event == event {
			return limit.Timeout.Duration
		}
	}
	return TimeoutOrDefault(s.Timeouts.Hook)
}

// A HookObject is an object that a hook or a test has left.
type HookObject struct {
	ObjectRef `json:",inline"`
	// UID tells it from another of its name.
	UID types.UID `json:"uid"`
}

// A TestRun is the journal of one of spec.testRuns.
type TestRun struct {
	// Name is the run's name in the spec.
	Name string `json:"name"`
	// Operation has a result for each test.
	Operation Operation `json:"operation"`
	// FinishedAt is when the last test ended.
	// +optional
	FinishedAt *metav1.Time `json:"finishedAt,omitempty"`
}
