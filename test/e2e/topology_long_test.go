//go:build long

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/chronicle"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	tt "github.com/davit-io/davit/test/e2e/harness/topologytest"
)

const writtenWorkflows = "../../internal/tosca/testdata/workflows"

func TestTopologyWrittenWorkflows(t *testing.T) {
	s := parallelTopology(t)
	existingNamespace(s)
	s.Target.Kubectl("create", "deployment", "web", "--image=theirs")
	s.DeployArchive(writtenWorkflows)
	task := s.Ends(firstTask(s), v1alpha1.TaskFailed)
	expectParts(t, task.Error, "node Web", "belongs to no release")
	expectSame(t, "the steps", task.Steps, map[string]v1alpha1.StepState{"settings": "DONE", "web": "ERROR", "undo": "DONE", "undone": "DONE"})
	expectSame(t, "the settings are there", s.Target.Exists("settings", &corev1.ConfigMap{}), false)
	s.Do("action: Undeploy")
	expectParts(t, s.Target.Kubectl("get", "deployment", "web", "-o", "yaml"), "image: theirs")

	s.Target.Kubectl("delete", "deployment", "web")
	expectSame(t, "the step for a failure", s.Do("action: Deploy").Steps["undo"], v1alpha1.StepInitial)
	_, refusal := s.TryAsk("action: Run, workflow: resize")
	expectRefusal(t, refusal, "needs the input count")
	expectSame(t, "the outputs", s.Do("action: Run, workflow: resize, inputs: {count: '2'}").Outputs, map[string]string{"asked": "2", "replicas": "2"})
	s.Do("action: Run, workflow: rush")
	status := s.Topology().Status
	expectSame(t, "the count", status.Node("Web").Attributes["replicas"], "4")
	expectParts(t, status.Node("Report").Attributes["job_id"], "report-")
}

func TestTopologyFailedJob(t *testing.T) {
	s := parallelTopology(t)
	s.Deploy(tt.File(tt.Job("Sum", `fail: "true"`, "log: overflow"), tt.Resource("Then", "Job", tt.Pods("then"), "needs Sum")))
	s.Reaches(v1alpha1.TopologyDeployed)
	expectSame(t, "an install has made the namespace", s.Exists(s.Name, &corev1.Namespace{}), false)
	pods := s.Target.WatchPods()
	task := s.Ends(s.Ask("action: Run, workflow: run"), v1alpha1.TaskFailed)
	expectParts(t, task.Error, "node Sum", "container main", "exit code 1", "succeeded pods: 0, failed pods: 1")
	expectInOrder(t, s.AwaitLog("Task failed"), "/main] overflow", "Node Sum Failed", "Node Sum error")
	s.Ask("action: Resume, task: " + task.ID)
	s.Ends(task.ID, v1alpha1.TaskFailed)
	expectSame(t, "the Jobs", pods.Hooks(), []string{"sum", "sum"})
	s.Do("action: Run, workflow: run, continueOnError: true")
	s.Do("action: Run, workflow: run, nodes: [Then]")
	expectSame(t, "the Jobs", pods.Hooks(), []string{"sum", "sum", "sum", "then", "then"})
	s.Reaches(v1alpha1.TopologyDeployed)
}

func TestTopologyJobsThatDoNotEnd(t *testing.T) {
	s := parallelTopology(t)
	s.Deploy(tt.File(tt.Job("Long", "run-for: 1h"), tt.Job("Typo", "stuck: InvalidImageName"), tt.Job("Absent", "stuck: ErrImagePull")))
	s.Reaches(v1alpha1.TopologyDeployed)
	expectParts(t, s.Ends(s.Ask("action: Run, workflow: run, nodes: [Typo]"), v1alpha1.TaskFailed).Error, "InvalidImageName")

	// A second run waits for the first, which the workflow cancel ends.
	pods := s.Target.WatchPods()
	first := s.Ask("action: Run, workflow: run, nodes: [Long]")
	pods.WaitStart("long", 1)
	second := s.Ask("action: Run, workflow: run, nodes: [Long]")
	s.Do("action: Run, workflow: cancel")
	expectParts(t, s.Ends(first, v1alpha1.TaskFailed).Error, "canceled")
	pods.WaitStart("long", 2)
	expectUndeployed(t, s)
	s.Ends(second, v1alpha1.TaskCanceled)

	s.Do("action: Deploy")
	id := s.Ask("action: Run, workflow: run, nodes: [Long, Absent]")
	s.AwaitNode("Long", "Running")
	s.AwaitNode("Absent", "ErrImagePull")
	s.Limit("ready: 1s")
	s.AwaitNode("Absent", "not started within 1s")
	s.Limit("job: 1s")
	expectParts(t, s.Ends(id, v1alpha1.TaskFailed).Error, "ErrImagePull", "did not finish within 1s")
}

func TestTopologyUpdateAndBadSpecs(t *testing.T) {
	s := parallelTopology(t)
	s.Deploy("tosca_definitions_version: tosca_2_0")
	expectParts(t, tt.Says(s.Reaches(v1alpha1.TopologyInitial)), "tosca_2_0")
	s.Deploy(tt.File(tt.Web("Old"), tt.Web("Kept")))
	s.Reaches(v1alpha1.TopologyDeployed)
	s.Deploy(tt.File(tt.Resource("Kept", "Deployment", tt.Pods("kept"), "needs Nobody")))
	expectParts(t, tt.Says(s.Reaches(v1alpha1.TopologyDeployed)), "Nobody")
	s.Do("action: Scale, node: Old, replicas: 2")

	// What is to go stays for as long as the update has not succeeded.
	s.Deploy(tt.File(tt.Web("Kept"), tt.Resource("New", "Simple", "kind: ConfigMap, metadata: {name: new, namespace: "+s.Name+"-absent}")))
	expectParts(t, tt.Says(s.Reaches(v1alpha1.TopologyDeployFailed)), "is never created")
	s.Target.Get("old", &appsv1.Deployment{})
	s.Deploy(tt.File(tt.Web("Kept"), tt.Resource("New", "Simple", "kind: ConfigMap, metadata: {name: new, namespace: "+s.Namespace+"}")))
	status := s.Reaches(v1alpha1.TopologyDeployed).Status
	expectSame(t, "the workloads", s.Target.Kubectl("get", "deployments", "-o", "name"), "deployment.apps/kept\n")

	s.Kubectl("delete", "instance", status.Node("New").Instance)
	s.Until("to notice", func(t *v1alpha1.Topology) bool { return strings.Contains(tt.Says(t), "has been deleted") })
	s.Do("action: Deploy")
	s.Get("new", &corev1.ConfigMap{})
}

func TestTopologyResumedScalingAddsOnce(t *testing.T) {
	s := parallelTopology(t)
	existingNamespace(s)
	s.Deploy(tt.File(tt.Web("Web"), tt.Job("Long", "run-for: 1h")))
	s.Reaches(v1alpha1.TopologyDeployed)
	s.Target.Kubectl("create", "quota", "pods", "--hard=pods=1")
	id := s.Ask("action: Call, node: Web, operation: org.alien4cloud.management.ClusterControl.scale, inputs: {INSTANCES_DELTA: '1'}")
	s.Limit("ready: 1s")
	s.Ends(id, v1alpha1.TaskFailed)
	s.Target.Kubectl("delete", "quota", "pods")
	s.Limit("ready: 1h")
	s.Target.Kubectl("rollout", "status", "deployment/web")
	s.Ask("action: Resume, task: " + id)
	s.Ends(id, v1alpha1.TaskDone)
	expectSame(t, "the count", s.Topology().Status.Node("Web").Attributes["replicas"], "2")

	// An update that waits for a Job is not deployed after an undeployment.
	s.Ask("action: Run, workflow: run")
	s.Deploy(tt.File(tt.Web("Other")))
	s.Do("action: Undeploy")
	expectSame(t, "the revisions", s.Reaches(v1alpha1.TopologyUndeployed).Status.Revision, 1)
}

func TestTopologyIDsShareNoNamespace(t *testing.T) {
	s := parallelTopology(t)
	other := s.Beside("other")
	other.Spec.DeploymentID = strings.ToUpper(s.Name)
	s.Deploy(tt.File(tt.Web("Web")))
	other.Deploy(tt.File(tt.Web("Web")))
	if a, b := s.Reaches(v1alpha1.TopologyDeployed).Status.Namespace, other.Reaches(v1alpha1.TopologyDeployed).Status.Namespace; a == b {
		t.Fatal("both are in", a)
	}
}

func TestTopologyOnAnotherClusterAndLetGo(t *testing.T) {
	s := parallelTopology(t)
	edge := s.AddEdge(1, nil)
	s.Spec.Cluster, s.Spec.DeletionPolicy = edge.Name, v1alpha1.DeletionOrphan
	s.DeployArchive(tt.Editor)
	for _, node := range s.Reaches(v1alpha1.TopologyDeployed).Status.Nodes {
		expectSame(t, "the state of "+node.Name, node.State, "started")
	}
	expectSame(t, "the hub has the namespace", s.Exists(s.Name, &corev1.Namespace{}), false)
	workloads := edge.In(s.Name).Kubectl("get", "deployments", "-o", "name")
	s.Kubectl("delete", "topology", s.Name)
	s.Eventually("the Instances to go", func() bool { return s.Kubectl("get", "instances", "-o", "name") == "" })
	if now := edge.In(s.Name).Kubectl("get", "deployments", "-o", "name"); now != workloads || now == "" {
		t.Fatalf("there were %q, and are %q", workloads, now)
	}
	s.Eventually("the log to go", func() bool { return s.Log() == "" })

	pods := edge.In(s.Name).Kubectl("get", "pods", "-o", "name")
	s.DeployArchive(tt.Editor)
	s.Reaches(v1alpha1.TopologyDeployed)
	expectSame(t, "the pods after they were taken back", edge.In(s.Name).Kubectl("get", "pods", "-o", "name"), pods)
	s.Do("action: Undeploy")
	expectSame(t, "the namespace is there", edge.Exists(s.Name, &corev1.Namespace{}), false)
}

func TestTopologyOfATenantWithSecrets(t *testing.T) {
	const password = "zebra-crossing"
	s := parallelTopology(t)
	s.Create(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: deployer}})
	s.Create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "vault"}, StringData: map[string]string{"password": password}})
	account, alice := sandboxtest.ExistingUser(t, s.RESTConfig(), "system:serviceaccount:"+s.Namespace+":"+deployer), sandboxtest.NewUser(t, s.RESTConfig())
	own := must(client.New(alice.Allow(s.Namespace, everyRight).Config, client.Options{Scheme: s.Client.Scheme()}))(t)
	before, after, _ := strings.Cut("{"+tt.Pods("tell", "log: the password is @")+"}", "@")
	secret := "{get_secret: [vault, data=password]}"
	file := tt.File(fmt.Sprintf(" Tell: {type: yorc.nodes.kubernetes.api.types.JobResource, properties: {resource_spec: {concat: [%q, %s, %q]}}}", before, secret, after),
		"outputs: {password: {value: "+secret+"}}")
	topology := &v1alpha1.Topology{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: s.Name}, Spec: v1alpha1.TopologySpec{Definitions: file, TargetNamespace: s.Namespace}}
	expectRefusal(t, own.Create(t.Context(), topology), "serviceAccountName")
	topology.Spec.ServiceAccountName = deployer
	if err := own.Create(t.Context(), topology); err != nil {
		t.Fatal(err)
	}
	expectSame(t, "the output", s.Reaches(v1alpha1.TopologyDeployed).Status.Outputs["password"], "<secret value redacted>")
	expectParts(t, s.Ends(s.Ask("action: Run, workflow: run"), v1alpha1.TaskFailed).Error, "get_secret", "forbidden")

	account.Allow(s.Namespace, everyRight)
	marked := &v1alpha1.Instance{Spec: v1alpha1.InstanceSpec{Bundle: "mine", ServiceAccountName: deployer}, ObjectMeta: metav1.ObjectMeta{
		Namespace: s.Namespace, Name: "mine", Labels: map[string]string{v1alpha1.TopologyLabel: s.Name},
	}}
	expectRefusal(t, own.Create(t.Context(), marked), "only a Topology")
	changes := must(s.Client.Watch(t.Context(), &v1alpha1.InstanceList{}, client.InNamespace(s.Namespace)))(t)
	s.Do("action: Run, workflow: run")
	var states string
	for !strings.Contains(states, "exit code 0") {
		states += string(must(json.Marshal((<-changes.ResultChan()).Object))(t))
	}
	all := states + s.AwaitLog("the password is ***") + s.Kubectl("get", "topologies,instances,events", "-o", "yaml") + s.OperatorLog()
	if at := strings.Index(all, password); at >= 0 {
		t.Fatalf("the password shows: …%s", all[max(at-300, 0):at])
	}
}

func TestTopologyLogIsBounded(t *testing.T) {
	t.Parallel()
	s := tt.New(t)
	s.Deploy(tt.File(tt.Web("Web")))
	topology := s.Topology()
	for i := range chronicle.MaxPages + 20 {
		must(chronicle.Write(t.Context(), s.Client, topology, fmt.Sprint("old", i), chronicle.Page{Entries: []v1alpha1.LogEntry{{Level: v1alpha1.LevelInfo, Text: fmt.Sprint("line ", i, ".")}}}))(t)
	}
	s.StartOperator()
	s.Eventually("the oldest lines to go", func() bool { return !strings.Contains(s.Log(), "line 19.") })
	expectParts(t, s.AwaitLog("Deployment deployed"), "line 200.")
}
