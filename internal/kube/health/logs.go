package health

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes"
)

// maxLogBytes bounds the download of a log whose last lines are huge.
const maxLogBytes = 1 << 20

// Tail gives the last 20 log lines of a Pod, or of a Job's last pod. If several containers
// wrote something, they share the lines, and each line starts with its container's name.
// It returns what it could read within five seconds, and never fails.
func Tail(ctx context.Context, cs kubernetes.Interface, obj *unstructured.Unstructured) []string {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	pods, err := Pods(ctx, cs, obj)
	if err != nil || len(pods) == 0 {
		return nil
	}
	pod := &pods[0]
	var logs []containerLog
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		if lines := logOf(ctx, cs, pod, c.Name, false); len(lines) > 0 {
			logs = append(logs, containerLog{c.Name, lines})
		}
	}
	return merge(logs)
}

type containerLog struct {
	name  string
	lines []string
}

// merge shares maxLines among the logs, so that a talkative sidecar crowds nothing out.
func merge(logs []containerLog) []string {
	if len(logs) == 1 {
		return logs[0].lines
	}
	shares := make([]int, len(logs))
	left := maxLines
	for range maxLines {
		for i, log := range slices.Backward(logs) {
			if left > 0 && shares[i] < len(log.lines) {
				shares[i]++
				left--
			}
		}
	}
	var merged []string
	for i, log := range logs {
		for _, line := range log.lines[len(log.lines)-shares[i]:] {
			merged = append(merged, clean("["+log.name+"] "+line))
		}
	}
	return merged
}

func logOf(ctx context.Context, cs kubernetes.Interface, pod *corev1.Pod, container string, previous bool) []string {
	log, err := cs.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{
		Container: container, Previous: previous, TailLines: new(int64(maxLines)), LimitBytes: new(int64(maxLogBytes)),
	}).DoRaw(ctx)
	// The kubelet reports a log that it has already collected as if that were the log.
	if err == nil && len(log) > 0 && !strings.HasPrefix(string(log), "unable to retrieve container logs for ") {
		return lastLines(string(log))
	}
	if previous {
		return logOf(ctx, cs, pod, container, false)
	}
	return nil
}
