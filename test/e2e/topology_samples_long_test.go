//go:build long

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	"github.com/davit-io/davit/test/e2e/harness"
	tt "github.com/davit-io/davit/test/e2e/harness/topologytest"
)

// TestSamplesOfTopologies deploys each published one that can be. internal/tosca has those that are refused.
func TestSamplesOfTopologies(t *testing.T) {
	t.Parallel()
	get := func(s *tt.Scene, kind, path string) string {
		return s.Target.Kubectl("get", kind, "-o", "jsonpath={.items[*]"+path+"}")
	}
	const environment = ".spec.template.spec.containers[*].env"
	runsOneJob := func(t *testing.T, s *tt.Scene) {
		expectSame(t, "the workloads", get(s, "jobs,deployments", ".kind"), "")
		pods := s.Target.WatchPods()
		s.Do("action: Run, workflow: run")
		expectSame(t, "the Jobs that have run", len(pods.Hooks()), 1)
	}
	for name, expect := range map[string]func(*testing.T, *tt.Scene){
		"resource-job-compute": func(t *testing.T, s *tt.Scene) {
			expectInOrder(t, s.Log(), "WARN", "providedNS")
			runsOneJob(t, s)
		},
		"legacy-kibana": func(t *testing.T, s *tt.Scene) {
			expectSame(t, "the objects", get(s, "deployments,services", ".kind"), "Deployment Deployment Service Service")
			expectParts(t, get(s, "deployments", environment), `"ELASTICSEARCH_URL","value":"http://elasticsearch:9200"`)
		},
		"legacy-scale": func(t *testing.T, s *tt.Scene) {
			expectSame(t, "the objects", get(s, "deployments", ".status.readyReplicas")+get(s, "services", ".kind")+get(s, "deployments", ".spec.template.spec.imagePullSecrets"), "3Service")
		},
		"editor-apache": func(t *testing.T, s *tt.Scene) {
			expectSame(t, "the objects", get(s, "deployments", ".kind")+get(s, "services", ".spec.type")+get(s, "services", ".spec.ports[*].port"), "DeploymentNodePort80")
		},
		"editor-wordpress": func(t *testing.T, s *tt.Scene) {
			address := s.Target.Kubectl("get", "services", "-o", "jsonpath={.items[?(@.spec.ports[0].port==3306)].spec.clusterIP}")
			expectParts(t, get(s, "deployments", environment), `"WORDPRESS_DB_HOST","value":"`+address+`:3306"`)
		},
		"editor-sidecar-volume": func(t *testing.T, s *tt.Scene) {
			expectSame(t, "the volumes", get(s, "deployments", ".spec.template.spec.volumes[*].emptyDir"), "{}")
			expectSame(t, "the containers", get(s, "pods", ".status.containerStatuses[*].ready"), "true true")
		},
		"editor-job-pi": runsOneJob,
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(sandboxtest.Samples(t, "tosca"), name)
			s := parallelTopology(t)
			s.DeployArchive(path)
			s.Reaches(v1alpha1.TopologyDeployed)
			expect(t, s)
			expectUndeployed(t, s)
		})
	}
}

// No container runs here, so the test reads the pod's command, and has the pod do as that would.
func TestSamplesTopologyWithAFailingJob(t *testing.T) {
	t.Parallel()
	path := filepath.Join(sandboxtest.Samples(t, "tosca"), "editor-job-fail")
	s := tt.In(t, harness.NewCluster(t).NewEnv(t))
	s.StartOperator()
	s.DeployArchive(path)
	s.Reaches(v1alpha1.TopologyDeployed)
	s.Kubectl("cordon", "--selector=kubernetes.io/os")
	id := s.Ask("action: Run, workflow: run")
	s.AwaitLog("Unschedulable")
	expectParts(t, s.Target.Kubectl("get", "pods", "-o", "jsonpath={.items[0].spec.containers[0]}"), "Computation Failed!", "exit 1")
	s.Target.Kubectl("annotate", "pods", "--all", "sandbox.davit.io/fail=true", "sandbox.davit.io/log=Computation Failed!")
	s.Target.Kubectl("patch", "job", s.Target.Kubectl("get", "jobs", "-o", "jsonpath={.items[0].metadata.name}"), "-p", `{"spec":{"backoffLimit":0}}`)
	s.Kubectl("uncordon", "--selector=kubernetes.io/os")
	s.Ends(id, v1alpha1.TaskFailed)
	expectParts(t, s.Log(), "] Computation Failed!")
}
