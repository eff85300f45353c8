package health

import (
	"cmp"
	"fmt"

	kstatus "github.com/fluxcd/cli-utils/pkg/kstatus/status"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

func assessJob(obj *unstructured.Unstructured, await bool) Status {
	status := Status{Progressing, "waiting for a pod"}
	switch failed := trueCondition(obj, "Failed"); {
	case trueCondition(obj, "Complete") != nil:
		status = Status{Ready, "completed"}
	case failed != nil:
		reason, _ := failed["reason"].(string)
		message, _ := failed["message"].(string)
		status = Status{Failed, join("failed", cmp.Or(message, reason))}
	case obj.GetDeletionTimestamp() != nil:
		status.Message = terminating(obj)
	case flag(obj, "spec", "suspend"):
		status.Message = "suspended"
	case count(obj, ".status.failed") > 0:
		status.Message = fmt.Sprintf("running, %d failed so far", count(obj, ".status.failed"))
	case count(obj, ".status.active")+count(obj, ".status.succeeded") > 0:
		status.Message = "running"
	}
	if !await {
		status.State = Ready
	}
	return status
}

func assessPod(obj *unstructured.Unstructured) Status {
	var pod corev1.Pod
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &pod); err != nil {
		return Status{Progressing, "its status cannot be read: " + err.Error()}
	}
	switch {
	case pod.Status.Phase == corev1.PodSucceeded:
		return Status{Ready, "completed"}
	case pod.Status.Phase == corev1.PodFailed:
		return Status{Failed, faultOf(&pod).reason}
	case stale(obj):
		return unobserved
	case podReady(&pod):
		return Status{Ready, "ready"}
	}
	return Status{Progressing, faultOf(&pod).reason}
}

// describe words the verdict of kstatus, whose own message serves for the kinds that davit does not know.
func describe(obj *unstructured.Unstructured, state State, message string) string {
	switch kind := kindOf(obj); {
	case kind == deploymentKind && state == Failed:
		return join("progress deadline exceeded", replicas(obj).describe(state))
	case kind == deploymentKind, kind == statefulSetKind, kind == replicaSetKind:
		return replicas(obj).describe(state)
	case kind == daemonSetKind:
		return daemons(obj).describe(state)
	case state == Ready:
		return "ready"
	case kind == claimKind:
		return "not bound to a volume"
	case kind == crdKind && state == Progressing:
		return "not established yet"
	}
	return cmp.Or(message, "not ready")
}

// A rollout counts the pods of a workload.
type rollout struct {
	noun                                     string
	wanted, total, updated, ready, available int
}

func replicas(obj *unstructured.Unstructured) rollout {
	r := rollout{
		noun:      "replicas",
		wanted:    kstatus.GetIntField(obj.Object, ".spec.replicas", 1),
		total:     count(obj, ".status.replicas"),
		updated:   count(obj, ".status.updatedReplicas"),
		ready:     count(obj, ".status.readyReplicas"),
		available: count(obj, ".status.availableReplicas"),
	}
	if kindOf(obj) == replicaSetKind {
		r.updated = r.total
	}
	return r
}

func daemons(obj *unstructured.Unstructured) rollout {
	return rollout{
		noun:      "pods",
		wanted:    count(obj, ".status.desiredNumberScheduled"),
		total:     count(obj, ".status.currentNumberScheduled"),
		updated:   count(obj, ".status.updatedNumberScheduled"),
		ready:     count(obj, ".status.numberReady"),
		available: count(obj, ".status.numberAvailable"),
	}
}

func (r rollout) describe(state State) string {
	of := func(n int, what string) string { return fmt.Sprintf("%d of %d %s %s", n, r.wanted, r.noun, what) }
	switch {
	case state == Ready:
		return of(r.ready, "ready")
	case r.updated < r.wanted && r.updated < r.total:
		return of(r.updated, "updated")
	case r.total > r.updated:
		// The ready count includes old pods, so it would read as a success.
		return of(r.updated, "updated") + fmt.Sprintf(", %d old still running", r.total-r.updated)
	case r.ready < r.wanted:
		return of(r.ready, "ready")
	case r.available < r.wanted:
		return of(r.available, "available")
	case r.total > r.wanted:
		return fmt.Sprintf("scaling down from %d to %d", r.total, r.wanted)
	}
	return "waiting for the rollout to finish"
}

func count(obj *unstructured.Unstructured, path string) int {
	return kstatus.GetIntField(obj.Object, path, 0)
}
