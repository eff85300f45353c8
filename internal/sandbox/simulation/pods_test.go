package simulation_test

import (
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	"github.com/davit-io/davit/internal/sandbox/simulation"
)

func (f fixture) patchPod(t *testing.T, patch string, subresources ...string) {
	t.Helper()
	_, err := f.pods.Patch(t.Context(), "pod", types.StrategicMergePatchType, []byte(patch), metav1.PatchOptions{}, subresources...)
	check(t, err)
}

func (f fixture) annotate(t *testing.T, key, value string) {
	t.Helper()
	f.patchPod(t, fmt.Sprintf(`{"metadata":{"annotations":{%q:%q}}}`, key, value))
}

func TestAWatchSeesEveryTaskRunAndEnd(t *testing.T) {
	tests := map[string]struct {
		annotations map[string]string
		deadline    *int64
		phase       corev1.PodPhase
		exitCode    int32
	}{
		"at once":           {phase: corev1.PodSucceeded},
		"after run-for":     {annotations: map[string]string{simulation.RunFor: "200ms"}, phase: corev1.PodSucceeded},
		"in failure":        {annotations: map[string]string{simulation.Fail: "true"}, phase: corev1.PodFailed, exitCode: 1},
		"past its deadline": {annotations: map[string]string{simulation.RunFor: "1h"}, deadline: new(int64(1)), phase: corev1.PodFailed, exitCode: 137},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			pod := newPod(corev1.RestartPolicyNever, tt.annotations)
			pod.Spec.ActiveDeadlineSeconds = tt.deadline
			changes, err := f.pods.Watch(t.Context(), metav1.ListOptions{ResourceVersion: create(t, f.pods, pod).ResourceVersion, TimeoutSeconds: new(int64(120))})
			check(t, err)
			defer changes.Stop()
			phases := []corev1.PodPhase{corev1.PodPending}
			for change := range changes.ResultChan() {
				pod = change.Object.(*corev1.Pod)
				if phases = slices.Compact(append(phases, pod.Status.Phase)); len(phases) == 3 {
					break
				}
			}
			if want := []corev1.PodPhase{corev1.PodPending, corev1.PodRunning, tt.phase}; !slices.Equal(phases, want) {
				t.Fatalf("phases = %v, want %v", phases, want)
			}
			if end := pod.Status.ContainerStatuses[0].State.Terminated; end == nil || end.ExitCode != tt.exitCode || pod.Status.StartTime == nil {
				t.Errorf("status = %v, want a start time and exit code %d", &pod.Status, tt.exitCode)
			}
		})
	}
}

func TestAServerIsNotReadyBeforeStartAfter(t *testing.T) {
	f := newFixture(t)
	create(t, f.pods, newPod(corev1.RestartPolicyAlways, map[string]string{simulation.StartAfter: "1h"}))
	if pod := awaitObject(t, f.pods, "pod", inPhase(corev1.PodRunning)); ready(pod) {
		t.Error("the pod is ready an hour early")
	}
	f.annotate(t, simulation.StartAfter, "300ms")
	awaitObject(t, f.pods, "pod", ready)
}

func TestInitContainersSidecarsAndReadinessGates(t *testing.T) {
	f := newFixture(t)
	pod := newPod(corev1.RestartPolicyAlways, nil)
	pod.Spec.InitContainers = []corev1.Container{
		{Name: "init", Image: "init"},
		{Name: "sidecar", Image: "sidecar", RestartPolicy: new(corev1.ContainerRestartPolicyAlways)},
	}
	pod.Spec.ReadinessGates = []corev1.PodReadinessGate{{ConditionType: "example.com/gate"}}
	create(t, f.pods, pod)
	status := awaitObject(t, f.pods, "pod", ready).Status
	if inits := status.InitContainerStatuses; inits[0].State.Terminated == nil || inits[1].State.Running == nil {
		t.Errorf("init containers = %v, want the first ended and the sidecar running", inits)
	}
	if status.PodIP == "" || status.PodIP == status.HostIP {
		t.Errorf("pod IP %q on host %q, want an address of its own", status.PodIP, status.HostIP)
	}
	f.patchPod(t, `{"status":{"conditions":[{"type":"example.com/gate","status":"False"}]}}`, "status")
	awaitObject(t, f.pods, "pod", func(pod *corev1.Pod) bool { return !ready(pod) })
}

func TestAGatedPodIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	gated, later := newPod(corev1.RestartPolicyNever, nil), newPod(corev1.RestartPolicyNever, nil)
	gated.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "example.com/hold"}}
	later.Name = "later"
	create(t, f.pods, gated)
	create(t, f.pods, later)
	awaitObject(t, f.pods, "later", inPhase(corev1.PodSucceeded))
	if pod := awaitObject(t, f.pods, "pod", func(*corev1.Pod) bool { return true }); pod.Status.StartTime != nil {
		t.Fatal("the gated pod has started")
	}
	f.patchPod(t, `{"spec":{"schedulingGates":null}}`)
	awaitObject(t, f.pods, "pod", inPhase(corev1.PodSucceeded))
}

func TestAFailingServerCrashLoopsUntilItIsMended(t *testing.T) {
	f := newFixture(t)
	create(t, f.pods, newPod(corev1.RestartPolicyAlways, map[string]string{simulation.Fail: "true"}))
	pod := awaitObject(t, f.pods, "pod", waiting("CrashLoopBackOff"))
	if last := pod.Status.ContainerStatuses[0].LastTerminationState.Terminated; ready(pod) || last == nil || last.ExitCode != 1 {
		t.Errorf("status = %v, want it unready after exit 1", &pod.Status)
	}
	sandboxtest.Eventually(t, "a BackOff event", func() (bool, error) {
		events, err := f.CoreV1().Events(f.ns).List(t.Context(), metav1.ListOptions{FieldSelector: "type=Warning,reason=BackOff,involvedObject.uid=" + string(pod.UID)})
		return err == nil && len(events.Items) > 0, err
	})
	f.annotate(t, simulation.Fail, "false")
	awaitObject(t, f.pods, "pod", ready)
}

func TestABadAnnotationKeepsAPodFromStarting(t *testing.T) {
	f := newFixture(t)
	create(t, f.pods, newPod(corev1.RestartPolicyNever, map[string]string{simulation.RunFor: "soon"}))
	pod := awaitObject(t, f.pods, "pod", waiting("CreateContainerConfigError"))
	if message := pod.Status.ContainerStatuses[0].State.Waiting.Message; !strings.Contains(message, simulation.RunFor) {
		t.Errorf("message %q does not name the annotation", message)
	}
	f.annotate(t, simulation.RunFor, "0s")
	awaitObject(t, f.pods, "pod", inPhase(corev1.PodSucceeded))
}

func TestJobs(t *testing.T) {
	tests := map[string]struct {
		policy corev1.RestartPolicy
		fail   string
		limit  int32
		want   batchv1.JobConditionType
	}{
		"one that works completes":            {corev1.RestartPolicyOnFailure, "false", 0, batchv1.JobComplete},
		"a failed pod fails it":               {corev1.RestartPolicyNever, "true", 0, batchv1.JobFailed},
		"restarts count against its limit":    {corev1.RestartPolicyOnFailure, "true", 3, batchv1.JobFailed},
		"one restart is past a limit of none": {corev1.RestartPolicyOnFailure, "true", 0, batchv1.JobFailed},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			jobs := f.BatchV1().Jobs(f.ns)
			create(t, jobs, &batchv1.Job{
				ObjectMeta: metav1.ObjectMeta{Name: "job"},
				Spec:       batchv1.JobSpec{BackoffLimit: &tt.limit, Template: templateOf(newPod(tt.policy, map[string]string{simulation.Fail: tt.fail}))},
			})
			awaitObject(t, jobs, "job", func(job *batchv1.Job) bool {
				return slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool { return c.Type == tt.want })
			})
		})
	}
}

func TestADeletedPodKeepsItsFinalizerAndFails(t *testing.T) {
	f := newFixture(t)
	pod := newPod(corev1.RestartPolicyNever, map[string]string{simulation.RunFor: "1h"})
	pod.Finalizers = []string{"example.com/keep"}
	create(t, f.pods, pod)
	awaitObject(t, f.pods, "pod", ready)
	check(t, f.pods.Delete(t.Context(), "pod", metav1.DeleteOptions{GracePeriodSeconds: new(int64(3600))}))
	pod = awaitObject(t, f.pods, "pod", func(pod *corev1.Pod) bool { return *pod.DeletionGracePeriodSeconds == 0 })
	if pod.Status.Phase != corev1.PodFailed || len(pod.Finalizers) != 1 {
		t.Errorf("phase %s with finalizers %v, want Failed with its finalizer", pod.Status.Phase, pod.Finalizers)
	}
	f.patchPod(t, `{"metadata":{"finalizers":null}}`)
	awaitGone(t, f.pods, "pod")
}

const banner = "[sandbox] container main is simulated: app:1 does not run\n"

func TestLogs(t *testing.T) {
	f := newFixture(t)
	crashing := newPod(corev1.RestartPolicyAlways, map[string]string{simulation.Fail: "true", simulation.Log: "one\ntwo\n"})
	crashing.Spec.InitContainers = []corev1.Container{{Name: "init", Image: "init"}}
	create(t, f.pods, crashing)
	awaitObject(t, f.pods, "pod", waiting("CrashLoopBackOff"))
	tests := map[string]struct {
		opts corev1.PodLogOptions
		want string
	}{
		"the last run":          {corev1.PodLogOptions{Container: "main"}, banner + "one\ntwo\n[sandbox] exit code 1\n"},
		"the previous run":      {corev1.PodLogOptions{Container: "main", Previous: true}, banner + "one\ntwo\n[sandbox] exit code 1\n"},
		"the tail":              {corev1.PodLogOptions{Container: "main", TailLines: new(int64(2))}, "two\n[sandbox] exit code 1\n"},
		"no lines":              {corev1.PodLogOptions{Container: "main", TailLines: new(int64(0))}, ""},
		"the start of the tail": {corev1.PodLogOptions{Container: "main", TailLines: new(int64(3)), LimitBytes: new(int64(5))}, "one\nt"},
		"an init container":     {corev1.PodLogOptions{Container: "init", TailLines: new(int64(1))}, "[sandbox] exit code 0\n"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			got, err := f.pods.GetLogs("pod", &tt.opts).DoRaw(t.Context())
			if err != nil || string(got) != tt.want {
				t.Errorf("log = %q, %v; want %q", got, err, tt.want)
			}
		})
	}
	err := f.pods.GetLogs("pod", &corev1.PodLogOptions{Container: "init", Previous: true}).Do(t.Context()).Error()
	if err == nil || !strings.Contains(err.Error(), "previous terminated container") {
		t.Errorf("the previous log of a container that ran once: error = %v", err)
	}
}

func TestFollowingALogEndsWithItsContainer(t *testing.T) {
	f := newFixture(t)
	create(t, f.pods, newPod(corev1.RestartPolicyNever, map[string]string{simulation.RunFor: "1h"}))
	awaitObject(t, f.pods, "pod", ready)
	stream, err := f.pods.GetLogs("pod", &corev1.PodLogOptions{Follow: true}).Stream(t.Context())
	check(t, err)
	defer func() { _ = stream.Close() }()
	f.annotate(t, simulation.RunFor, "0s")
	got, err := io.ReadAll(stream)
	if want := banner + "[sandbox] exit code 0\n"; err != nil || string(got) != want {
		t.Errorf("log = %q, %v; want %q", got, err, want)
	}
}

func TestExecSaysThatNoContainerRuns(t *testing.T) {
	f := newFixture(t)
	create(t, f.pods, newPod(corev1.RestartPolicyAlways, nil))
	awaitObject(t, f.pods, "pod", ready)
	out, err := exec.CommandContext(t.Context(), sandboxtest.Program(t, "kubectl"), "--kubeconfig", sandboxtest.Shared(t).Kubeconfig(),
		"--cache-dir", t.TempDir(), "-n", f.ns, "exec", "pod", "--", "ls").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "no container runs") {
		t.Errorf("kubectl exec printed %q, %v", out, err)
	}
}
