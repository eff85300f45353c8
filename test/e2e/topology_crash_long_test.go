//go:build long

package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness/crash"
	tt "github.com/davit-io/davit/test/e2e/harness/topologytest"
)

// liveAsATopology deploys, scales by both routes, runs a Job and undeploys. It returns the events of each node and task.
func liveAsATopology(t *testing.T, s *tt.Scene, runUntil func(func() bool)) map[string][]string {
	pods, patience := s.Target.WatchPods(), &metav1.Duration{Duration: time.Hour}
	rests := func(phase v1alpha1.TopologyPhase) {
		t.Helper()
		runUntil(func() bool {
			now := s.Topology()
			return now.Status.ObservedGeneration == now.Generation && now.Status.Log.Page > 0 && len(now.Status.Log.Pending) == 0 &&
				!slices.ContainsFunc(now.Status.Tasks, func(task v1alpha1.Task) bool { return task.State == v1alpha1.TaskRunning })
		})
		status := s.Topology().Status
		last := status.Tasks[len(status.Tasks)-1]
		expectSame(t, "the end", []string{string(status.Phase), string(last.State), last.Error}, []string{string(phase), "DONE", ""})
	}
	ask := func(text string, phase v1alpha1.TopologyPhase) {
		t.Helper()
		var request v1alpha1.TopologyRequest
		if err := yaml.Unmarshal([]byte("{"+text+"}"), &request); err != nil {
			t.Fatal(err)
		}
		if _, _, err := s.Way.Ask(t.Context(), s.Topology(), request); err != nil {
			t.Fatal(err)
		}
		rests(phase)
	}
	s.Spec.Timeouts = v1alpha1.TopologyTimeouts{Ready: patience, Delete: patience}
	s.Deploy(tt.File(
		tt.Resource("Front", "Service", "metadata: {name: front}, spec: {ports: [{port: 80}]}"),
		tt.Resource("Web", "Deployment", tt.Pods("web"), "needs Front"), tt.Job("Report", "log: once only")))
	rests(v1alpha1.TopologyDeployed)
	ask("action: Scale, node: Web, delta: 1", v1alpha1.TopologyDeployed)
	ask("action: Call, node: Web, operation: org.alien4cloud.management.ClusterControl.scale, inputs: {INSTANCES_DELTA: '1'}", v1alpha1.TopologyDeployed)
	expectSame(t, "the count", s.Target.Kubectl("get", "deployment", "web", "-o", "jsonpath={.spec.replicas}"), "3")
	ask("action: Run, workflow: run", v1alpha1.TopologyDeployed)
	expectSame(t, "the Jobs that have run", pods.Hooks(), []string{"report"})
	ask("action: Undeploy", v1alpha1.TopologyUndeployed)
	expectSame(t, "the namespace is there", s.Exists(s.Name, &corev1.Namespace{}), false)

	log, events := s.Log(), map[string][]string{}
	expectSame(t, "the copies of the Job's line", strings.Count(log, "] once only"), 1)
	for line := range strings.Lines(log) {
		// What a Job's pod is seen to do depends on when it is looked at.
		kind, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if subject, state, _ := strings.Cut(rest, " "); slices.Contains([]string{"Node", "Step"}, kind) && !slices.Contains([]string{"No pods created", "Pending", "Running"}, state) {
			events[subject] = append(events[subject], kind+" "+state)
		} else if kind == "Task" || kind == "Deployment" {
			events[kind] = append(events[kind], rest)
		}
	}
	return events
}

func TestCrashInATopology(t *testing.T) {
	undisturbed := parallelTopology(t)
	want := liveAsATopology(t, undisturbed, func(done func() bool) { undisturbed.Eventually("the task to end", done) })
	for _, mode := range crash.Modes {
		t.Run(string(mode), func(t *testing.T) {
			t.Parallel()
			s := tt.New(t)
			operators := crash.NewSuccession(crash.NewStage(t, s.Env), mode, 1)
			expectSame(t, "the events", liveAsATopology(t, s, operators.RunUntil), want)
			t.Logf("cuts: %v", operators.Cuts)
			for _, resource := range []string{"topologies", "instances", "secrets", "namespaces", "services", "deployments", "jobs"} {
				if operators.Cuts[resource]+operators.Cuts[resource+"/status"] == 0 {
					t.Errorf("no write of %s was cut", resource)
				}
			}
		})
	}
}
