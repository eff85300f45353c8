package client

import (
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func diverged(inst *v1alpha1.Instance) bool {
	return meta.IsStatusConditionTrue(inst.Status.Conditions, v1alpha1.ConditionDiverged)
}

// stalled reports whether the present spec, and not an older one, has failed.
func stalled(inst *v1alpha1.Instance) bool {
	condition := meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionStalled)
	return condition != nil && condition.Status == "True" && condition.ObservedGeneration >= inst.Generation
}

// Unhealthy reports whether the present spec is in force, and its workloads have stopped being ready.
func Unhealthy(inst *v1alpha1.Instance) bool {
	ready := meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionReady)
	return ready != nil && ready.Reason == v1alpha1.ReasonUnhealthy && ready.ObservedGeneration >= inst.Generation
}

// Drifted reports whether objects differ from the deployed revision.
func Drifted(inst *v1alpha1.Instance) bool {
	return meta.IsStatusConditionTrue(inst.Status.Conditions, v1alpha1.ConditionDrifted)
}

// settled reports whether the operator has done all that it can about the present spec.
func settled(inst *v1alpha1.Instance) bool {
	c := meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionReconciling)
	return inst.Status.ObservedGeneration >= inst.Generation && c != nil && (c.Status == "False" || c.Reason == v1alpha1.ReasonUnhealthy && len(inst.Status.Former) == 0)
}

// A Hold is something that keeps the operator from its work, and that no timeout of an operation ends.
type Hold struct {
	// Retrying means an error that it is trying to get past. Otherwise it waits, as for a dependency or a cluster.
	Retrying bool
	Message  string
}

// String says what the operator is doing, such as "waiting for Instance db".
func (h *Hold) String() string {
	switch {
	case h.Retrying:
		return "retrying: " + h.Message
	case strings.HasPrefix(h.Message, "waiting "):
		return h.Message
	}
	return "waiting: " + h.Message
}

// HoldOf returns what holds an Instance up, or nil.
func HoldOf(inst *v1alpha1.Instance) *Hold {
	c := meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionReconciling)
	if c == nil || c.Status != "True" || c.ObservedGeneration < inst.Generation {
		return nil
	}
	switch c.Reason {
	case v1alpha1.ReasonProgressing:
		return nil
	case v1alpha1.ReasonUnhealthy:
		// A move keeps the old release until the new one is healthy.
		if len(inst.Status.Former) == 0 {
			return nil
		}
	case v1alpha1.ReasonMoving:
		// A colon comes before whatever stands in the way of the uninstall.
		if !strings.Contains(c.Message, ": ") {
			return nil
		}
	}
	return &Hold{Retrying: c.Reason == v1alpha1.ReasonRetrying, Message: c.Message}
}

func terminating(inst *v1alpha1.Instance) bool { return inst.DeletionTimestamp != nil }

// sameInputs reports whether two specs ask for the same revision at the same place.
func sameInputs(a, b v1alpha1.InstanceSpec) bool {
	inputs := func(s v1alpha1.InstanceSpec) v1alpha1.InstanceSpec {
		return v1alpha1.InstanceSpec{Chart: s.Chart, Bundle: s.Bundle, Values: s.Values, StoredValues: s.StoredValues, RollbackTo: s.RollbackTo}
	}
	return samePlace(a, b) && sameAdaptation(a, b) && sameSpec(inputs(a), inputs(b))
}

// sameAdaptation compares the inputs that are neither chart nor values.
func sameAdaptation(a, b v1alpha1.InstanceSpec) bool {
	adaptation := func(s v1alpha1.InstanceSpec) v1alpha1.InstanceSpec {
		return v1alpha1.InstanceSpec{Profile: s.Profile, ValuesFrom: s.ValuesFrom, PostRender: s.PostRender, RenderAs: s.RenderAs, Pinned: s.Pinned}
	}
	return sameSpec(adaptation(a), adaptation(b))
}

func sameSpec(a, b v1alpha1.InstanceSpec) bool { return equality.Semantic.DeepEqual(a, b) }

// newToken makes a value for spec.requests.
func newToken() string { return time.Now().UTC().Format(time.RFC3339) + "-" + rand.Text()[:6] }

// checkExists refuses an Instance that is absent or on its way out.
func checkExists(key Key, inst *v1alpha1.Instance) error {
	switch {
	case inst == nil:
		return notFound(key)
	case terminating(inst):
		return fmt.Errorf("%s is being uninstalled: see it through with %s", key, Command("uninstall", inst))
	}
	return nil
}

// checkActive refuses an Instance on which the operator would start nothing.
func checkActive(inst *v1alpha1.Instance) error {
	if err := checkExists(KeyOf(inst), inst); err != nil || !inst.Spec.Suspend {
		return err
	}
	return fmt.Errorf("%s is suspended: run %s first", KeyOf(inst), Command("resume", inst))
}

// needsRetry reports whether the operator would take no notice of a new spec without a retry token.
func needsRetry(current *v1alpha1.Instance, next v1alpha1.InstanceSpec) bool {
	failure := current.Status.Failure
	if diverged(current) || failure != nil && failure.Refused {
		return true
	}
	return failure != nil && sameInputs(current.Spec, next) && !sameSpec(current.Spec, next)
}
