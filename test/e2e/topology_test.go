package e2e

import (
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	tt "github.com/davit-io/davit/test/e2e/harness/topologytest"
)

// parallelTopology has an operator.
func parallelTopology(t *testing.T) *tt.Scene {
	t.Helper()
	t.Parallel()
	s := tt.New(t)
	s.StartOperator()
	return s
}

// expectInOrder finds each part behind the one before.
func expectInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing, or too early, in:\n%s", part, text)
		}
	}
}

func expectUndeployed(t *testing.T, s *tt.Scene) {
	t.Helper()
	s.Do("action: Undeploy")
	expectSame(t, "the namespace is there", s.Exists(s.Name, &corev1.Namespace{}), false)
	expectSame(t, "the Instances", s.Kubectl("get", "instances", "-o", "name"), "")
}

func TestTopologyLife(t *testing.T) {
	s := parallelTopology(t)
	s.DeployArchive(tt.Shop)
	status := s.Reaches(v1alpha1.TopologyDeployed).Status
	var (
		db, front corev1.Service
		web       appsv1.Deployment
	)
	s.Target.Get("db", &db)
	s.Target.Get("web", &front)
	s.Target.Get("web", &web)
	expectSame(t, "the look-up", web.Spec.Template.Spec.Containers[0].Env[0].Value, db.Spec.ClusterIP+":5432")
	expectSame(t, "the outputs", []string{status.Outputs["database"], status.Outputs["replicas"]}, []string{db.Spec.ClusterIP + ":5432", "2"})
	expectInOrder(t, status.Outputs["url"], "http://", ":", status.Node("Web_Service").Attributes["node_port"]+"/shop")
	expectSame(t, "the node port", status.Node("Web_Service").Attributes["node_port"], s.Target.Kubectl("get", "service", "web", "-o", "jsonpath={.spec.ports[0].nodePort}"))
	expectSame(t, "the Jobs after an install", s.Target.Kubectl("get", "jobs", "-o", "name"), "")
	expectInOrder(t, s.Log(), "Deployment initial", "Deployment deployment_in_progress", "WARN", "Node Database started", "Node Database_Service started",
		"Node Web creating", "Node Web started", "Node Web_Ingress started", "Deployment deployed", "Task done")

	s.Do("action: Run, workflow: run")
	expectInOrder(t, s.AwaitLog("Node Migrate executed"), "Node Migrate submitted", "/migrate] [sandbox] exit code 0", "Node Migrate Succeeded")
	expectSame(t, "the Job is there", s.Target.Exists("migrate", &batchv1.Job{}), false)
	expectSame(t, "job_id", s.Topology().Status.Node("Migrate").Attributes["job_id"], "migrate")

	expectSame(t, "the type", s.Do("action: Scale, node: Web, delta: 9").Type, v1alpha1.TaskScaleOut)
	s.Target.Kubectl("delete", "service", "web")
	s.AwaitNode("Web_Service", "has been deleted")
	s.Spec.Inputs = map[string]apiextensionsv1.JSON{"greeting": {Raw: []byte(`"hi"`)}}
	s.DeployArchive(tt.Shop)
	expectSame(t, "the count after an update", s.Reaches(v1alpha1.TopologyDeployed).Status.Outputs["replicas"], "5")
	s.Target.Get("web", &corev1.Service{})
	s.AwaitLog("keeps the 5 replicas")
	expectSame(t, "the input", s.Target.Kubectl("get", "configmap", "settings", "-o", "jsonpath={.data.greeting}"), "hi")
	expectSame(t, "the revisions of a node that has not changed", s.Instance(s.Topology().Status.Node("Database").Instance).Status.Revision, 1)

	expectUndeployed(t, s)
	_, afterwards, _ := strings.Cut(s.AwaitLog("Deployment undeployed"), "undeployment_in_progress")
	expectInOrder(t, afterwards, "Node Web_Service deleted", "Node Web deleted", "Node Database_Service deleted", "Node Database deleted")
	_, refusal := s.TryAsk("action: Undeploy")
	expectRefusal(t, refusal, "undeployed already")
	s.Kubectl("delete", "topology", s.Name)
	s.AwaitLog("Deployment purged")
}
