package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// A severity orders faults by how much they explain.
type severity int

const (
	healthy severity = iota
	starting
	unready
	blocked
	crashed
)

// A fault is what is wrong with a pod.
type fault struct {
	severity  severity
	container string
	reason    string
	// previous means that the telling log is that of the container's previous run.
	previous bool
}

// Faulty reports whether an object is a pod that crashes or cannot start. Waiting may still help.
func Faulty(obj *unstructured.Unstructured) bool {
	var pod corev1.Pod
	return obj.GetAPIVersion() == "v1" && obj.GetKind() == "Pod" &&
		runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &pod) == nil && faultOf(&pod).severity >= blocked
}

func faultOf(pod *corev1.Pod) fault {
	if pod.Status.Phase == corev1.PodSucceeded {
		return fault{}
	}
	var worst fault
	// Init containers come first and win a tie: the others only wait for them.
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if f := containerFault(pod, status); f.severity > worst.severity {
			worst = f
		}
	}
	scheduled := podCondition(pod, corev1.PodScheduled)
	switch {
	case pod.Status.Phase == corev1.PodFailed && (pod.Status.Reason != "" || worst.severity < crashed):
		// An eviction or a deadline says more than the exit code that it caused.
		return fault{crashed, worst.container, join(cmp.Or(pod.Status.Reason, "Failed"), pod.Status.Message), false}
	case scheduled.Status == corev1.ConditionFalse:
		return fault{severity: blocked, reason: join(cmp.Or(scheduled.Reason, "not scheduled"), scheduled.Message)}
	case pod.DeletionTimestamp != nil && worst.severity < blocked:
		return fault{starting, mainContainer(pod), join("Terminating", strings.Join(pod.Finalizers, ", ")), false}
	case podReady(pod):
		return fault{}
	case worst.severity > healthy:
		return worst
	case pod.Status.Phase == corev1.PodRunning:
		return fault{severity: unready, reason: join(notReady, podCondition(pod, corev1.PodReady).Message)}
	}
	return fault{severity: starting, reason: "Pending"}
}

const notReady = "running but not ready"

func containerFault(pod *corev1.Pod, status corev1.ContainerStatus) fault {
	f := fault{container: status.Name}
	state, last := status.State, status.LastTerminationState.Terminated
	switch {
	case state.Terminated != nil:
		if state.Terminated.ExitCode != 0 {
			f.severity, f.reason = crashed, exit(state.Terminated)
		} else if restartsAlways(pod, status.Name) {
			f.severity, f.reason = unready, "exited with code 0, but is meant to keep running"
		}
		// A sidecar is killed when its pod ends, which explains nothing.
		if isSidecar(pod, status.Name) && pod.Status.Phase == corev1.PodFailed {
			f.severity = min(f.severity, unready)
		}
	case state.Waiting != nil:
		f.severity, f.reason = waiting(state.Waiting, last)
		f.previous = f.severity == crashed
	case status.Ready:
	case last != nil:
		f.severity, f.reason, f.previous = crashed, "restarted after "+exit(last), true
	case isInit(pod, status.Name) && !isSidecar(pod, status.Name):
		f.severity, f.reason = unready, "init container has not finished"
	default:
		f.severity, f.reason = unready, notReady
	}
	return f
}

func waiting(state *corev1.ContainerStateWaiting, last *corev1.ContainerStateTerminated) (severity, string) {
	switch state.Reason {
	case "", "ContainerCreating", "PodInitializing":
		return starting, cmp.Or(state.Reason, "Pending")
	case "CrashLoopBackOff":
		if last != nil {
			return crashed, join(state.Reason, exit(last))
		}
		return crashed, state.Reason
	}
	return blocked, join(state.Reason, state.Message)
}

func exit(state *corev1.ContainerStateTerminated) string {
	reason := state.Reason
	if reason == "Error" || reason == "Completed" {
		reason = "" // the code says as much
	}
	return join(reason, fmt.Sprintf("exit code %d", state.ExitCode), state.Message)
}

func mainContainer(pod *corev1.Pod) string {
	if len(pod.Spec.Containers) == 0 {
		return ""
	}
	return cmp.Or(pod.Annotations["kubectl.kubernetes.io/default-container"], pod.Spec.Containers[0].Name)
}

func isInit(pod *corev1.Pod, name string) bool {
	return slices.ContainsFunc(pod.Spec.InitContainers, func(c corev1.Container) bool { return c.Name == name })
}

func isSidecar(pod *corev1.Pod, name string) bool {
	return slices.ContainsFunc(pod.Spec.InitContainers, func(c corev1.Container) bool {
		return c.Name == name && c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways
	})
}

func restartsAlways(pod *corev1.Pod, name string) bool {
	return pod.Spec.RestartPolicy == corev1.RestartPolicyAlways && !isInit(pod, name)
}

func podReady(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodRunning && HasReadyCondition(pod)
}

// HasReadyCondition reports whether a pod says that it is ready, whatever its phase.
func HasReadyCondition(pod *corev1.Pod) bool {
	return podCondition(pod, corev1.PodReady).Status == corev1.ConditionTrue
}

func podCondition(pod *corev1.Pod, conditionType corev1.PodConditionType) corev1.PodCondition {
	for _, c := range pod.Status.Conditions {
		if c.Type == conditionType {
			return c
		}
	}
	return corev1.PodCondition{}
}
