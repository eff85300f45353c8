package simulation

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

const (
	crashLoopBackOff = "CrashLoopBackOff"
	exitKilled       = 137
)

func ended(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// show sets a pod's status to what a kubelet reports in a scene.
// Showing the same scene again changes nothing.
func show(pod *corev1.Pod, sc scene, now metav1.Time) {
	status := &pod.Status
	if status.StartTime == nil {
		status.StartTime = &now
	}
	status.ObservedGeneration = pod.Generation
	switch sc.activity {
	case succeeded:
		status.Phase = corev1.PodSucceeded
	case failed, killed:
		status.Phase = corev1.PodFailed
	case stuck:
		status.Phase = corev1.PodPending
	default:
		status.Phase = corev1.PodRunning
	}

	var inits, containers []corev1.ContainerStatus
	for _, c := range pod.Spec.InitContainers {
		inits = append(inits, containerStatus(pod, c, initScene(pod, c), now))
	}
	for _, c := range pod.Spec.Containers {
		containers = append(containers, containerStatus(pod, c, sc, now))
	}
	status.InitContainerStatuses, status.ContainerStatuses = inits, containers
	showConditions(pod, sc, now)
}

// initScene has an init container succeed at once, and a sidecar run for as long as its pod.
func initScene(pod *corev1.Pod, c corev1.Container) scene {
	if ptr.Deref(c.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways && !ended(pod) {
		return scene{activity: serving}
	}
	return scene{activity: succeeded}
}

// findContainer returns the zero status for a container that has none yet.
func findContainer(pod *corev1.Pod, name string) corev1.ContainerStatus {
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if c.Name == name {
			return c
		}
	}
	return corev1.ContainerStatus{}
}

func containerStatus(pod *corev1.Pod, c corev1.Container, sc scene, now metav1.Time) corev1.ContainerStatus {
	old := findContainer(pod, c.Name)
	status := corev1.ContainerStatus{
		Name:                 c.Name,
		Image:                c.Image,
		ImageID:              "simulated://" + c.Image,
		ContainerID:          fmt.Sprintf("simulated://%s-%s", pod.UID, c.Name),
		RestartCount:         max(old.RestartCount, sc.restarts),
		LastTerminationState: old.LastTerminationState,
		Ready:                sc.activity == serving,
		Started:              new(sc.activity == starting || sc.activity == serving),
	}
	exited := func(code int32, reason string) corev1.ContainerState {
		if old.State.Terminated != nil {
			return old.State
		}
		return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
			ExitCode: code, Reason: reason, StartedAt: *pod.Status.StartTime, FinishedAt: now, ContainerID: status.ContainerID,
		}}
	}
	switch sc.activity {
	case starting, serving:
		status.State.Running = old.State.Running
		if status.State.Running == nil {
			status.State.Running = &corev1.ContainerStateRunning{StartedAt: now}
		}
	case backingOff:
		status.State.Waiting = &corev1.ContainerStateWaiting{
			Reason:  crashLoopBackOff,
			Message: fmt.Sprintf("back-off restarting failed container=%s pod=%s_%s(%s)", c.Name, pod.Name, pod.Namespace, pod.UID),
		}
		if status.RestartCount != old.RestartCount {
			status.LastTerminationState = exited(1, "Error")
		}
	case stuck:
		status.State.Waiting = &corev1.ContainerStateWaiting{Reason: pod.Annotations[Stuck], Message: "simulated for the image " + c.Image}
	case succeeded:
		status.State = exited(0, "Completed")
		// A kubelet calls an init container that has done its work ready.
		status.Ready = c.RestartPolicy == nil && slices.ContainsFunc(pod.Spec.InitContainers, func(i corev1.Container) bool { return i.Name == c.Name })
	case failed:
		status.State = exited(1, "Error")
	case killed:
		status.State = exited(exitKilled, "Error")
	}
	return status
}

func showConditions(pod *corev1.Pod, sc scene, now metav1.Time) {
	// unmet is the reason why a condition is false, or empty if it is true.
	set := func(kind corev1.PodConditionType, unmet string) {
		want := corev1.PodCondition{Type: kind, Status: corev1.ConditionTrue, Reason: unmet, LastTransitionTime: now}
		if unmet != "" {
			want.Status = corev1.ConditionFalse
		}
		switch old := findCondition(pod, kind); {
		case old == nil:
			pod.Status.Conditions = append(pod.Status.Conditions, want)
		case old.Status != want.Status:
			*old = want
		default:
			old.Reason = unmet
		}
	}
	unready := map[activity]string{
		starting: "ContainersNotReady", backingOff: "ContainersNotReady", stuck: "ContainersNotReady",
		succeeded: "PodCompleted", failed: "PodFailed", killed: "PodFailed",
	}[sc.activity]
	set(corev1.PodScheduled, "")
	set(corev1.PodInitialized, "")
	set(corev1.ContainersReady, unready)
	for _, gate := range pod.Spec.ReadinessGates {
		// The controller that would open the gate does not run here, but a user's word stands.
		if c := findCondition(pod, gate.ConditionType); c == nil {
			set(gate.ConditionType, "")
		} else if c.Status != corev1.ConditionTrue && unready == "" {
			unready = "ReadinessGatesNotReady"
		}
	}
	set(corev1.PodReady, unready)
}

func findCondition(pod *corev1.Pod, kind corev1.PodConditionType) *corev1.PodCondition {
	for i := range pod.Status.Conditions {
		if pod.Status.Conditions[i].Type == kind {
			return &pod.Status.Conditions[i]
		}
	}
	return nil
}

// showUnstartable reports, as a kubelet does for a bad spec, why a pod cannot start.
func showUnstartable(pod *corev1.Pod, cause error) {
	pod.Status.ContainerStatuses = nil
	for _, c := range pod.Spec.Containers {
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{
			Name: c.Name, Image: c.Image,
			State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CreateContainerConfigError", Message: cause.Error()}},
		})
	}
}
