// Package health says whether an object is ready and, if it is not, why.
//
// [Assess] is pure and cheap, and is meant for every change of an object.
// [Diagnose] reads pods, events and logs, and is meant for the moment of a failure.
// All text is bounded and safe to print, but secret values are not masked in it.
package health

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	kstatus "github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A State is how far an object has come.
type State string

// The states of an object.
const (
	// Ready means that the object does what its current spec asks.
	Ready State = "Ready"
	// Progressing means that waiting may help.
	Progressing State = "Progressing"
	// Failed means that the object's controller has given up on its current spec.
	Failed State = "Failed"
)

// A Status is a State with its explanation.
type Status struct {
	State State
	// Message is short and for people, such as "1 of 3 replicas ready".
	Message string
}

var (
	deploymentKind  = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	statefulSetKind = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}
	daemonSetKind   = schema.GroupKind{Group: "apps", Kind: "DaemonSet"}
	replicaSetKind  = schema.GroupKind{Group: "apps", Kind: "ReplicaSet"}
	jobKind         = schema.GroupKind{Group: "batch", Kind: "Job"}
	podKind         = schema.GroupKind{Kind: "Pod"}
	claimKind       = schema.GroupKind{Kind: "PersistentVolumeClaim"}
	crdKind         = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
)

func kindOf(obj *unstructured.Unstructured) schema.GroupKind {
	return obj.GroupVersionKind().GroupKind()
}

// Assess judges a live object by the rules of kstatus, with these exceptions:
//
//   - A paused Deployment is Ready.
//   - A Job is Ready whatever it does, unless awaitJobs asks for it to complete.
//   - A Pod is Failed only in phase Failed: a crash loop or a full cluster may pass.
//   - A status or a Ready condition of an earlier generation is Progressing, whatever it says.
//     Only a finished Pod is exempt, since nothing will look at it again.
func Assess(obj *unstructured.Unstructured, awaitJobs bool) Status {
	status := assess(obj, awaitJobs)
	status.Message = clean(status.Message)
	return status
}

func assess(obj *unstructured.Unstructured, awaitJobs bool) Status {
	kind := kindOf(obj)
	switch {
	case kind == jobKind:
		return assessJob(obj, awaitJobs)
	case obj.GetDeletionTimestamp() != nil:
		return Status{Progressing, terminating(obj)}
	case Static(kind):
		return Status{Ready, "ready"}
	case kind == podKind:
		return assessPod(obj)
	case stale(obj):
		return unobserved
	case kind == deploymentKind && flag(obj, "spec", "paused"):
		return Status{Ready, "paused"}
	}
	result, err := kstatus.Compute(withoutObservedGeneration(obj))
	if err != nil {
		return Status{Progressing, "its status cannot be read: " + err.Error()}
	}
	state := Progressing
	switch result.Status {
	case kstatus.CurrentStatus:
		state = Ready
	case kstatus.FailedStatus:
		state = Failed
	}
	return Status{state, describe(obj, state, result.Message)}
}

var unobserved = Status{Progressing, "waiting for its controller to see the change"}

func terminating(obj *unstructured.Unstructured) string {
	// A Namespace keeps its own finalizers in its spec.
	own, _, _ := unstructured.NestedStringSlice(obj.Object, "spec", "finalizers")
	if finalizers := slices.Concat(obj.GetFinalizers(), own); len(finalizers) > 0 {
		return "being deleted, held by finalizers: " + strings.Join(finalizers, ", ")
	}
	return "being deleted"
}

func stale(obj *unstructured.Unstructured) bool {
	status, _ := obj.Object["status"].(map[string]any)
	for _, fields := range []map[string]any{status, trueCondition(obj, "Ready"), trueCondition(obj, "Stalled")} {
		// Some controllers write the generation as a string.
		seen, err := strconv.ParseInt(fmt.Sprint(fields["observedGeneration"]), 10, 64)
		if err == nil && seen < obj.GetGeneration() {
			return true
		}
	}
	return false
}

// withoutObservedGeneration hides an observedGeneration that is a string, on which kstatus gives up.
func withoutObservedGeneration(obj *unstructured.Unstructured) *unstructured.Unstructured {
	status, _ := obj.Object["status"].(map[string]any)
	if _, isString := status["observedGeneration"].(string); !isString {
		return obj
	}
	fields, status := maps.Clone(obj.Object), maps.Clone(status)
	delete(status, "observedGeneration")
	fields["status"] = status
	return &unstructured.Unstructured{Object: fields}
}

// trueCondition gives the fields of a condition that holds, or nil.
func trueCondition(obj *unstructured.Unstructured, conditionType string) map[string]any {
	status, _ := obj.Object["status"].(map[string]any)
	conditions, _ := status["conditions"].([]any)
	for _, item := range conditions {
		if c, _ := item.(map[string]any); c["type"] == conditionType && c["status"] == "True" {
			return c
		}
	}
	return nil
}

func flag(obj *unstructured.Unstructured, path ...string) bool {
	value, _, _ := unstructured.NestedBool(obj.Object, path...)
	return value
}
