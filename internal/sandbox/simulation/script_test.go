package simulation

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestScriptAt(t *testing.T) {
	const (
		always, never, onFailure = corev1.RestartPolicyAlways, corev1.RestartPolicyNever, corev1.RestartPolicyOnFailure
		s                        = time.Second
	)
	tests := map[string]struct {
		script  script
		elapsed time.Duration
		want    scene
	}{
		"a server is ready at once":               {script{policy: always}, 0, scene{activity: serving}},
		"a server starts late":                    {script{policy: always, startAfter: 5 * s}, 2 * s, scene{activity: starting, lasts: 3 * s}},
		"a server outlives run-for":               {script{policy: always, runFor: s}, time.Hour, scene{activity: serving}},
		"a task ends at once":                     {script{policy: onFailure}, 0, scene{activity: succeeded}},
		"run-for counts from readiness":           {script{policy: never, startAfter: s, runFor: 5 * s}, 2 * s, scene{activity: serving, lasts: 4 * s}},
		"a failing task runs first":               {script{policy: never, runFor: 5 * s, fail: true}, s, scene{activity: serving, lasts: 4 * s}},
		"a failing task that never restarts":      {script{policy: never, fail: true}, 0, scene{activity: failed}},
		"a failing server backs off":              {script{policy: always, fail: true}, 0, scene{activity: backingOff, restarts: 1, lasts: 10 * s}},
		"the back-off doubles":                    {script{policy: always, fail: true}, 30 * s, scene{activity: backingOff, restarts: 3, lasts: 40 * s}},
		"the back-off stops at five minutes":      {script{policy: always, fail: true}, 610 * s, scene{activity: backingOff, restarts: 7, lasts: 300 * s}},
		"a Job's six restarts take a few moments": {script{policy: onFailure, fail: true}, 3300 * time.Millisecond, scene{activity: backingOff, restarts: 6, lasts: 3 * s}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got := tt.script.at(tt.elapsed); got != tt.want {
				t.Errorf("at(%s) = %+v, want %+v", tt.elapsed, got, tt.want)
			}
		})
	}
}

func TestScriptOfNamesABadAnnotation(t *testing.T) {
	tests := map[string]struct{ key, value string }{
		"a duration without a unit": {RunFor, "5"},
		"a negative duration":       {StartAfter, "-1s"},
		"a word that is no boolean": {Fail, "maybe"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := scriptOf(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{tt.key: tt.value}}})
			if err == nil || !strings.Contains(err.Error(), tt.key) {
				t.Errorf("error = %v, want one that names %s", err, tt.key)
			}
		})
	}
}

// A status that changed with the clock would make the kubelet write for ever.
func TestShowingASceneAgainChangesNothing(t *testing.T) {
	for _, sc := range []scene{{activity: starting}, {activity: serving}, {activity: backingOff, restarts: 2}, {activity: succeeded}, {activity: failed}, {activity: killed}} {
		pod := &corev1.Pod{Spec: corev1.PodSpec{
			InitContainers: []corev1.Container{{Name: "init"}, {Name: "sidecar", RestartPolicy: new(corev1.ContainerRestartPolicyAlways)}},
			Containers:     []corev1.Container{{Name: "main"}},
			ReadinessGates: []corev1.PodReadinessGate{{ConditionType: "example.com/gate"}},
		}}
		show(pod, sc, metav1.Unix(1, 0))
		again := pod.DeepCopy()
		show(again, sc, metav1.Unix(2, 0))
		if diff := cmp.Diff(pod.Status, again.Status); diff != "" {
			t.Errorf("scene %+v:\n%s", sc, diff)
		}
	}
}

func TestIsKubelet(t *testing.T) {
	tests := map[string]struct {
		address string
		want    bool
	}{
		"a node":                            {"10.1.0.1:10250", true},
		"a node with an address of its own": {"192.0.2.7:10250", true},
		"a Service on the kubelet's port":   {"10.96.3.4:10250", false},
		"a name on the kubelet's port":      {"hook.default.svc:10250", false},
		"another port of a node":            {"10.1.0.1:443", false},
		"no port":                           {"10.1.0.1", false},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got := IsKubelet(tt.address); got != tt.want {
				t.Errorf("IsKubelet(%q) = %v, want %v", tt.address, got, tt.want)
			}
		})
	}
}
