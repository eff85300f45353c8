package client

import (
	"crypto/rand"
	"fmt"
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

// settled reports whether the operator has done all that it can about the present spec.
func settled(inst *v1alpha1.Instance) bool {
	return inst.Status.ObservedGeneration >= inst.Generation && meta.IsStatusConditionFalse(inst.Status.Conditions, v1alpha1.ConditionReconciling)
}

// Retrying reports the error that the operator is trying to get past, if there is one.
func Retrying(inst *v1alpha1.Instance) (string, bool) {
	c := meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionReconciling)
	if c == nil || c.Reason != v1alpha1.ReasonRetrying || c.ObservedGeneration < inst.Generation {
		return "", false
	}
	return c.Message, true
}

func terminating(inst *v1alpha1.Instance) bool { return inst.DeletionTimestamp != nil }

// sameInputs reports whether two specs ask for the same revision.
func sameInputs(a, b v1alpha1.InstanceSpec) bool {
	inputs := func(s v1alpha1.InstanceSpec) v1alpha1.InstanceSpec {
		return v1alpha1.InstanceSpec{Chart: s.Chart, Bundle: s.Bundle, Values: s.Values, StoredValues: s.StoredValues, RollbackTo: s.RollbackTo}
	}
	return sameSpec(inputs(a), inputs(b))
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
