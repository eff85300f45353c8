package health

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
)

func parse(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	obj := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte("{"+text+"}"), &obj.Object); err != nil {
		t.Fatal(err)
	}
	return obj
}

func TestAssess(t *testing.T) {
	const (
		deployment = "apiVersion: apps/v1, kind: Deployment, metadata: {generation: 2}, "
		three      = deployment + "spec: {replicas: 3}, "
		available  = `conditions: [{type: Available, status: "True"}]`
		overdue    = `conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]`
		job        = "apiVersion: batch/v1, kind: Job, "
		failedJob  = job + `status: {conditions: [{type: Failed, status: "True", message: too many tries}]}`
		pod        = "apiVersion: v1, kind: Pod, "
		crd        = "apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, "
		custom     = "apiVersion: example.com/v1, kind: Database, metadata: {generation: 2}, "
		deleted    = `metadata: {deletionTimestamp: "2020-01-01T00:00:00Z", finalizers: [example.com/hold]}, `
	)
	tests := map[string]struct {
		obj       string
		awaitJobs bool
		want      Status
	}{
		"a Deployment that is rolled out is ready": {
			obj:  three + "status: {observedGeneration: 2, replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3, " + available + "}",
			want: Status{Ready, "3 of 3 replicas ready"},
		},
		"a Deployment counts its ready replicas": {
			obj: three + "status: {replicas: 3, updatedReplicas: 3, readyReplicas: 1}", want: Status{Progressing, "1 of 3 replicas ready"},
		},
		"old replicas do not pass for progress": {
			obj: three + "status: {replicas: 4, updatedReplicas: 1, readyReplicas: 3}", want: Status{Progressing, "1 of 3 replicas updated"},
		},
		"a last old replica is named": {
			obj:  three + "status: {replicas: 4, updatedReplicas: 3, readyReplicas: 3}",
			want: Status{Progressing, "3 of 3 replicas updated, 1 old still running"},
		},
		"a Deployment past its deadline has failed": {
			obj: three + "status: {observedGeneration: 2, " + overdue + "}", want: Status{Failed, "progress deadline exceeded: 0 of 3 replicas ready"},
		},
		"an earlier generation's failure does not count": {obj: three + "status: {observedGeneration: 1, " + overdue + "}", want: unobserved},
		"an earlier generation's success does not count": {
			obj: deployment + "spec: {replicas: 0}, status: {observedGeneration: 1, " + available + "}", want: unobserved,
		},
		"a paused Deployment is ready": {obj: deployment + "spec: {paused: true}, status: {observedGeneration: 2}", want: Status{Ready, "paused"}},
		"a DaemonSet counts its pods": {
			obj: `apiVersion: apps/v1, kind: DaemonSet, metadata: {generation: 1}, status: {observedGeneration: 1,
				desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 2, numberReady: 1}`,
			want: Status{Progressing, "1 of 2 pods ready"},
		},
		"a running Job does not block":   {obj: job + "status: {active: 1}", want: Status{Ready, "running"}},
		"a suspended Job does not block": {obj: job + "spec: {suspend: true}", want: Status{Ready, "suspended"}},
		"a failed Job does not block":    {obj: failedJob, want: Status{Ready, "failed: too many tries"}},
		"an awaited Job must complete":   {obj: job + "status: {active: 1}", awaitJobs: true, want: Status{Progressing, "running"}},
		"an awaited Job can fail":        {obj: failedJob, awaitJobs: true, want: Status{Failed, "failed: too many tries"}},
		"a complete Job may be on its way out": {
			obj: job + deleted + `status: {conditions: [{type: Complete, status: "True"}]}`, awaitJobs: true, want: Status{Ready, "completed"},
		},
		"a Pod in a crash loop may recover": {
			obj:  pod + "status: {phase: Running, containerStatuses: [{name: a, state: {waiting: {reason: CrashLoopBackOff}}}]}",
			want: Status{Progressing, "CrashLoopBackOff"},
		},
		"an unschedulable Pod may recover": {
			obj:  pod + `status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: no room}]}`,
			want: Status{Progressing, "Unschedulable: no room"},
		},
		"a Pod in phase Failed has failed":   {obj: pod + "status: {phase: Failed}", want: Status{Failed, "Failed"}},
		"a Pod that succeeded is ready":      {obj: pod + "status: {phase: Succeeded}", want: Status{Ready, "completed"}},
		"a new CRD is not ready":             {obj: crd, want: Status{Progressing, "not established yet"}},
		"an established CRD is ready":        {obj: crd + `status: {conditions: [{type: Established, status: "True"}]}`, want: Status{Ready, "ready"}},
		"a claim must be bound":              {obj: "apiVersion: v1, kind: PersistentVolumeClaim", want: Status{Progressing, "not bound to a volume"}},
		"a resource without status is ready": {obj: custom, want: Status{Ready, "ready"}},
		"a resource's own message is passed on, cleaned": {
			obj: custom + `status: {conditions: [{type: Ready, status: "False", message: "no\n\e[31mdisk"}]}`, want: Status{Progressing, "no disk"},
		},
		"a stalled resource has failed": {
			obj: custom + `status: {conditions: [{type: Stalled, status: "True", message: bad size}]}`, want: Status{Failed, "bad size"},
		},
		"an earlier generation's condition does not count": {
			obj: custom + `status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}`, want: unobserved,
		},
		"a generation may be a string":       {obj: custom + `status: {observedGeneration: "2"}`, want: Status{Ready, "ready"}},
		"a stale generation may be a string": {obj: custom + `status: {observedGeneration: "1"}`, want: unobserved},
		"what is being deleted is not ready": {
			obj: deleted + "apiVersion: v1, kind: ConfigMap", want: Status{Progressing, "being deleted, held by finalizers: example.com/hold"},
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got := Assess(parse(t, tt.obj), tt.awaitJobs); got != tt.want {
				t.Errorf("Assess() = %+v, want %+v", got, tt.want)
			}
		})
	}
}

func TestStatic(t *testing.T) {
	for kind, want := range map[string]bool{
		"Secret": true, "APIService.apiregistration.k8s.io": true, "Role.rbac.authorization.k8s.io": true,
		"Service.serving.knative.dev": false, "PersistentVolumeClaim": false, "Job.batch": false,
		"CustomResourceDefinition.apiextensions.k8s.io": false,
	} {
		if got := Static(schema.ParseGroupKind(kind)); got != want {
			t.Errorf("Static(%s) = %v", kind, got)
		}
	}
}

// These are states that only a real kubelet reports.
func TestFaultOf(t *testing.T) {
	tests := map[string]struct {
		pod  string
		want fault
	}{
		"a crash loop gives the exit code and asks for the previous log": {
			`status: {containerStatuses: [{name: a, ready: true, state: {running: {}}},
				{name: b, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {reason: Error, exitCode: 3}}}]}`,
			fault{crashed, "b", "CrashLoopBackOff: exit code 3", true},
		},
		"a container between two crashes is not merely unready": {
			`status: {containerStatuses: [{name: a, state: {running: {}}, lastState: {terminated: {reason: OOMKilled, exitCode: 137}}}]}`,
			fault{crashed, "a", "restarted after OOMKilled: exit code 137", true},
		},
		"a missing image is named": {
			`status: {containerStatuses: [{name: a, state: {waiting: {reason: ImagePullBackOff, message: no web:9}}}]}`,
			fault{blocked, "a", "ImagePullBackOff: no web:9", false},
		},
		"an init container is blamed before those that wait for it": {
			`spec: {initContainers: [{name: i}]}, status: {initContainerStatuses: [{name: i, state: {running: {}}}],
				containerStatuses: [{name: a, state: {waiting: {reason: PodInitializing}}}]}`,
			fault{unready, "i", "init container has not finished", false},
		},
		"a sidecar that was stopped is not blamed": {
			`spec: {initContainers: [{name: s, restartPolicy: Always}]}, status: {phase: Failed,
				initContainerStatuses: [{name: s, state: {terminated: {exitCode: 143}}}],
				containerStatuses: [{name: a, state: {terminated: {exitCode: 1}}}]}`,
			fault{crashed, "a", "exit code 1", false},
		},
		"an eviction says more than its exit code": {
			`status: {phase: Failed, reason: Evicted, message: no disk, containerStatuses: [{name: a, state: {terminated: {exitCode: 137}}}]}`,
			fault{crashed, "a", "Evicted: no disk", false},
		},
		"a deletion does not hide a crash": {
			`metadata: {deletionTimestamp: "2020-01-01T00:00:00Z"},
				status: {phase: Failed, containerStatuses: [{name: a, state: {terminated: {exitCode: 2}}}]}`,
			fault{crashed, "a", "exit code 2", false},
		},
		"a pod that is being stopped still has a log to show": {
			`metadata: {deletionTimestamp: "2020-01-01T00:00:00Z"}, spec: {containers: [{name: a}]}`, fault{starting, "a", "Terminating", false},
		},
		"a failing probe names its container": {
			`status: {phase: Running, containerStatuses: [{name: a, state: {running: {}}}]}`, fault{unready, "a", notReady, false},
		},
		"a pod that has recovered has no fault": {
			`status: {phase: Running, conditions: [{type: Ready, status: "True"}],
				containerStatuses: [{name: a, ready: true, state: {running: {}}, lastState: {terminated: {exitCode: 1}}}]}`,
			fault{},
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			var pod corev1.Pod
			if err := yaml.Unmarshal([]byte("{"+tt.pod+"}"), &pod); err != nil {
				t.Fatal(err)
			}
			if got := faultOf(&pod); got != tt.want {
				t.Errorf("faultOf() = %+v, want %+v", got, tt.want)
			}
		})
	}
}

func numbered(prefix string, from, to int) []string {
	var lines []string
	for i := from; i <= to; i++ {
		lines = append(lines, fmt.Sprint(prefix, i))
	}
	return lines
}

func TestLastLines(t *testing.T) {
	tests := map[string]struct {
		log  string
		want []string
	}{
		"only the end is kept":                  {strings.Join(numbered("", 1, 50), "\n") + "\n", numbered("", 31, 50)},
		"carriage returns end lines":            {"a\r\n\r\n10%\r99%", []string{"a", "10%", "99%"}},
		"escapes and controls go":               {"\x1b[1;31mred\x1b[0m\x1b]0;title\a\x00\u202e\tend", []string{"red end"}},
		"invalid bytes are replaced":            {"a\xffb", []string{"a\uFFFDb"}},
		"a long line is cut between characters": {strings.Repeat("é", 400), []string{strings.Repeat("é", 148) + "…"}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if d := cmp.Diff(tt.want, lastLines(tt.log)); d != "" {
				t.Error(d)
			}
		})
	}
}

func TestATalkativeContainerCrowdsNothingOut(t *testing.T) {
	got := merge([]containerLog{{"app", numbered("", 1, 2)}, {"proxy", numbered("", 1, 20)}})
	if d := cmp.Diff(append(numbered("[app] ", 1, 2), numbered("[proxy] ", 3, 20)...), got); d != "" {
		t.Error(d)
	}
}

func TestSummarise(t *testing.T) {
	var events []corev1.Event
	add := func(eventType, reason, message string) {
		e := corev1.Event{Type: eventType, Reason: reason, Message: message, InvolvedObject: corev1.ObjectReference{Kind: "Job", Name: "j"}}
		e.LastTimestamp.Time = e.LastTimestamp.AddDate(0, 0, len(events)+1)
		events = append(events, e)
	}
	add("Warning", "FailedCreate", "pod a")
	add("Warning", "FailedCreate", "pod b")
	for _, message := range append(numbered("", 1, 9), "9") {
		add("Normal", "Step", message)
	}
	want := []string{"Warning FailedCreate (Job j): pod b"}
	for i := 9; i > 2; i-- {
		want = append(want, fmt.Sprint("Normal Step (Job j): ", i))
	}
	if d := cmp.Diff(want, summarise(events)); d != "" {
		t.Error(d)
	}
}
