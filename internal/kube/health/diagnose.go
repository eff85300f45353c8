package health

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// patience bounds a whole diagnosis, which must not hold up the failure that it explains.
const patience = 5 * time.Second

// Diagnose explains why obj is not ready: its own state and events and, for a workload,
// the pod and container at fault with their last log lines. It returns what it could
// find out within five seconds, and never fails.
// A workload without a UID stands for the live object of its name.
func Diagnose(ctx context.Context, cs kubernetes.Interface, obj *unstructured.Unstructured) v1alpha1.Diagnosis {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	d := v1alpha1.Diagnosis{ObjectRef: refOf(obj)}
	obj, err := identify(ctx, cs, obj)
	if err != nil {
		d.Message = clean("cannot be read: " + err.Error())
		if apierrors.IsNotFound(err) {
			d.Message = "does not exist"
		}
		return d
	}
	if obj.GetUID() != "" {
		d.Message = ownState(obj)
	}
	w, err := readWorkload(ctx, cs, obj)
	if err != nil {
		d.Reason = clean("its pods cannot be read: " + err.Error())
	}
	events := eventsOf(ctx, cs, obj.GetKind(), obj)
	if w.replicaSet != nil {
		events = append(events, eventsOf(ctx, cs, replicaSetKind.Kind, w.replicaSet)...)
	}
	pod, f := w.culprit(obj)
	if pod == nil {
		d.Reason = cmp.Or(d.Reason, clean(w.refusal(obj, events)))
		d.Events = summarise(events)
		return d
	}
	if pod.UID != obj.GetUID() {
		events = append(events, eventsOf(ctx, cs, podKind.Kind, pod)...)
	}
	if claim := unboundClaim(ctx, cs, pod); claim != nil {
		f.reason = join(fmt.Sprintf("claim %s is not bound", claim.Name), f.reason)
		events = append(events, eventsOf(ctx, cs, claimKind.Kind, claim)...)
	}
	if f.reason == notReady {
		f.reason = join(f.reason, latest(events, "Unhealthy"))
	}
	d.Pod, d.Container, d.Reason, d.Events = pod.Name, f.container, clean(f.reason), summarise(events)
	if f.container != "" {
		d.Logs = logOf(ctx, cs, pod, f.container, f.previous)
	}
	return d
}

func ownState(obj *unstructured.Unstructured) string {
	if obj.GetDeletionTimestamp() != nil {
		// A Namespace says what it still holds.
		remaining, _ := trueCondition(obj, string(corev1.NamespaceContentRemaining))["message"].(string)
		return clean(join(terminating(obj), remaining))
	}
	return Assess(obj, true).Message
}

// culprit is the pod to show, or nil.
func (w workload) culprit(obj *unstructured.Unstructured) (*corev1.Pod, fault) {
	pod, f := w.suspect(obj)
	if pod != nil {
		// When the new pods cannot even be created, an old one's trouble is beside the point.
		if !w.current(obj, pod) && w.replicaFailure() != "" {
			return nil, fault{}
		}
		return pod, f
	}
	// A hook that overruns its time has no fault, but its log shows where it hangs.
	if kind := kindOf(obj); kind == jobKind || kind == podKind {
		for i := range w.pods {
			if pod := &w.pods[i]; podReady(pod) {
				return pod, fault{container: mainContainer(pod), reason: "still running"}
			}
		}
	}
	return nil, fault{}
}

// refusal says why the server does not let the workload's controller create pods.
func (w workload) refusal(obj *unstructured.Unstructured, events []corev1.Event) string {
	if failure := w.replicaFailure(); failure != "" {
		return failure
	}
	if message := latest(events, "FailedCreate"); message != "" && Assess(obj, true).State != Ready {
		return join("FailedCreate", message)
	}
	return ""
}

func (w workload) replicaFailure() string {
	if w.replicaSet == nil {
		return ""
	}
	for _, c := range w.replicaSet.Status.Conditions {
		if c.Type == appsv1.ReplicaSetReplicaFailure && c.Status == corev1.ConditionTrue {
			return join(c.Reason, c.Message)
		}
	}
	return ""
}

// unboundClaim finds a claim that an unscheduled pod waits for. The scheduler's message does not name it.
func unboundClaim(ctx context.Context, cs kubernetes.Interface, pod *corev1.Pod) *corev1.PersistentVolumeClaim {
	// A claim may also be unbound because its pod fits no node for another reason.
	if !strings.Contains(strings.ToLower(podCondition(pod, corev1.PodScheduled).Message), "volume") {
		return nil
	}
	for _, volume := range pod.Spec.Volumes {
		var name string
		switch {
		case volume.PersistentVolumeClaim != nil:
			name = volume.PersistentVolumeClaim.ClaimName
		case volume.Ephemeral != nil:
			name = pod.Name + "-" + volume.Name
		default:
			continue
		}
		claim, err := cs.CoreV1().PersistentVolumeClaims(pod.Namespace).Get(ctx, name, metav1.GetOptions{})
		if err == nil && claim.Status.Phase != corev1.ClaimBound {
			return claim
		}
	}
	return nil
}
