package simulation

import (
	"fmt"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
)

const (
	// crashBackOff is a kubelet's first delay before a restart.
	crashBackOff = 10 * time.Second
	// jobBackOff is shorter, so that a failing Job reaches its backoffLimit in seconds.
	jobBackOff = 100 * time.Millisecond
	maxBackOff = 5 * time.Minute
)

// A script is what a pod's containers do, as its spec and annotations say.
type script struct {
	policy     corev1.RestartPolicy
	startAfter time.Duration
	runFor     time.Duration
	fail       bool
	stuck      bool
}

// An activity is what a pod's containers are doing.
type activity int

const (
	starting activity = iota
	serving
	backingOff
	succeeded
	failed
	killed
	stuck
)

// A scene is a script at one moment.
type scene struct {
	activity activity
	restarts int32
	// lasts is the time until the next scene; zero if there is none.
	lasts time.Duration
}

func scriptOf(pod *corev1.Pod) (s script, err error) {
	s.policy, s.stuck = pod.Spec.RestartPolicy, pod.Annotations[Stuck] != ""
	if s.startAfter, err = durationOf(pod, StartAfter); err != nil {
		return s, err
	}
	if s.runFor, err = durationOf(pod, RunFor); err != nil {
		return s, err
	}
	if text, ok := pod.Annotations[Fail]; ok && text != "" {
		if s.fail, err = strconv.ParseBool(text); err != nil {
			return s, fmt.Errorf(`annotation %s is %.40q, not "true" or "false"`, Fail, text)
		}
	}
	return s, nil
}

func durationOf(pod *corev1.Pod, annotation string) (time.Duration, error) {
	text := pod.Annotations[annotation]
	if text == "" {
		return 0, nil
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return 0, fmt.Errorf("annotation %s is %.40q, not a duration such as 5s", annotation, text)
	}
	// The cap, of years, keeps sums of durations from overflowing.
	return min(d, 100_000*time.Hour), nil
}

// at returns the scene at a time since the pod started.
func (s script) at(elapsed time.Duration) scene {
	exit := s.startAfter + s.runFor
	switch {
	case s.stuck:
		return scene{activity: stuck}
	case elapsed < s.startAfter:
		return scene{activity: starting, lasts: s.startAfter - elapsed}
	case s.policy == corev1.RestartPolicyAlways && !s.fail:
		return scene{activity: serving}
	case elapsed < exit:
		return scene{activity: serving, lasts: exit - elapsed}
	case !s.fail:
		return scene{activity: succeeded}
	case s.policy == corev1.RestartPolicyNever:
		return scene{activity: failed}
	case s.policy == corev1.RestartPolicyOnFailure:
		return crashLoop(elapsed-exit, jobBackOff)
	default:
		return crashLoop(elapsed-exit, crashBackOff)
	}
}

// crashLoop restarts at once and then with a doubling delay, as a kubelet does. Each restart fails at once.
func crashLoop(elapsed, delay time.Duration) scene {
	restarts := int32(1)
	for ; elapsed >= delay; restarts++ {
		elapsed -= delay
		delay = min(2*delay, maxBackOff)
	}
	return scene{activity: backingOff, restarts: restarts, lasts: delay - elapsed}
}
