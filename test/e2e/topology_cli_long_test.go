//go:build long

package e2e

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client/topologies"
	"github.com/davit-io/davit/test/e2e/harness"
	tt "github.com/davit-io/davit/test/e2e/harness/topologytest"
)

// start runs a command until it has printed a part. finish waits for its end, and returns all that it has printed.
func (c topologyCLI) start(line, part string) (process *os.Process, finish func(code int) string) {
	c.t.Helper()
	cmd := exec.CommandContext(c.t.Context(), harness.Binary(c.t), append(c.args(line), "-n", c.Namespace)...)
	pipe, err := cmd.StdoutPipe()
	cmd.Env, cmd.Stderr = []string{"HOME=" + c.t.TempDir(), "KUBECONFIG=" + c.Kubeconfig()}, cmd.Stdout
	if err != nil || cmd.Start() != nil {
		c.t.Fatalf("davit topology %s does not start", line)
	}
	var text strings.Builder
	output := bufio.NewReader(io.TeeReader(pipe, &text))
	for !strings.Contains(text.String(), part) {
		if _, err := output.ReadString('\n'); err != nil && !strings.Contains(text.String(), part) {
			c.t.Fatalf("davit topology %s has ended without %q:\n%s", line, part, &text)
		}
	}
	return cmd.Process, func(code int) string {
		c.t.Helper()
		_, _ = io.Copy(io.Discard, output) // the exit code tells of a fault
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != code {
			c.t.Fatalf("davit topology %s: %v, want exit code %d\n%s", line, err, code, &text)
		}
		return text.String()
	}
}

func TestTopologyCLIWatching(t *testing.T) {
	c := topologyCLIWithOperator(t)
	deploy := "deploy @ " + c.file(tt.File(tt.Web("Web", "start-after: 1h"), tt.Job("Report", "run-for: 1h")))
	process, finish := c.start(deploy, "Web creating")
	if err := process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	expectParts(t, finish(1), "the task goes on")
	_, logs := c.start("logs @ -f", "Web: now creating")

	_, finish = c.start(deploy, "Web creating")
	expectSame(t, "the tasks after deploying the same again", len(c.Topology().Status.Tasks), 1)
	c.fails("scale @ Web 2", "is still running")
	c.ok("cancel @", "Canceled the task")
	expectInOrder(t, finish(1), "under way already", "deploy was canceled")
	c.fails("cancel @", "no running task")

	deploy = "deploy @ " + c.file(tt.File(tt.Web("Web"), tt.Job("Report", "run-for: 1h")))
	c.ok(deploy+" --wait=false", "Submitted")
	c.ok("status @ --watch", "revision 2")
	c.fails(deploy+" --target-namespace other", "cannot move")

	_, finish = c.start("run @", "does not run")
	c.fails(deploy, "(workflow run) is still running")
	c.ok("undeploy @", "Undeployed and deleted")
	expectSame(t, "the namespace is there", c.Exists(c.Name, &corev1.Namespace{}), false)
	expectSame(t, "the Topology is there", c.Exists(c.Name, &v1alpha1.Topology{}), false)
	expectParts(t, finish(1), "being undeployed", "was canceled")
	expectInOrder(t, logs(0), "Web: now started", "Web: now deleted", "now purged")
}

func TestTopologyCLIFailures(t *testing.T) {
	c := topologyCLIWithOperator(t)
	c.fails("deploy @ --timeout 5s "+c.file(tt.File(tt.Web("Web", `fail: "true"`, "log: no database"))),
		"✗ Web error", "Error:", "node Web", "pod web-", "container main", "no database", "davit topology resume")

	other := c.Name + "-named"
	named := tt.Resource("Settings", "Simple", "kind: ConfigMap, metadata: {name: settings, namespace: "+other+"}")
	deploy := "deploy @ --timeout 1m " + c.file(tt.File(named, tt.Job("Report", `fail: "true"`)))
	c.ok(deploy+" --dry-run", "Settings failing", "Web removed")
	c.fails(deploy, "the namespace "+other+" does not exist")
	c.Kubectl("create", "namespace", other)
	if resumed := c.ok("resume @", "Deployed"); strings.Contains(resumed.Stderr, "does not exist") {
		t.Errorf("the failure before is shown again:\n%s", resumed.Stderr)
	}

	c.ok("deploy @ --dry-run "+c.file(tt.File(named, tt.Job("Report"))), "Report changed", "next run", "update Job")
	c.fails("run @", "workflow run failed", "node Report")
	expectParts(t, c.ok("run @ --continue-on-error", "exit code 1").Stderr, "went on after a failure")
	c.fails("run @ nothing", "refused", "nothing")
}

func TestTopologyCLIWorkflow(t *testing.T) {
	c := topologyCLIWithOperator(t)
	c.ok("deploy @ ../../internal/tosca/testdata/workflows")
	c.ok("run @ resize --input count=3 --dry-run", "scale to 3")
	c.ok("run @ resize --input count=3", "Outputs: asked 3 replicas 3")
	c.fails("run @ resize", "count")
	c.ok("scale @ Web --by -1", "to 2")
	c.ok("scale @ Web +2", "to 4")
	instance := c.Topology().Status.Node("Web").Instance
	expectParts(t, c.Davit("uninstall", instance, "--dry-run"), "belongs to Topology "+c.Name)
}

func TestTopologyCLIKeepsClaims(t *testing.T) {
	c := topologyCLIWithOperator(t)
	claims := "spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}], "
	deploy := "deploy @ " + c.file(tt.File(tt.Resource("Db", "StatefulSet", strings.Replace(tt.Pods("db"), "spec: {", claims, 1))))
	c.ok(deploy)
	c.ok(strings.Replace(deploy, "@", "other", 1)+" --dry-run --target-namespace "+c.Name, "Db failing", "would be refused")
	c.ok("undeploy @ --dry-run", "would be left: it holds the claim data-db-0")
	expectParts(t, c.ok("undeploy @ --keep-record --timeout 2m", "Its record stays").Stderr, "stays: it holds the claim data-db-0")
	c.ok("list", c.Name, "UNDEPLOYED")
	c.ok(deploy, "revision 2")
}

func TestTopologyCLIPreviewHidesGetSecret(t *testing.T) {
	c := topologyCLIWithOperator(t)
	store := func(value string) {
		c.Apply("{apiVersion: v1, kind: Secret, metadata: {name: vault}, stringData: {password: " + topologyCLISecret + value + "}}")
	}
	settings := func(more string) string {
		return "deploy @ " + c.file(tt.File(` Settings: {type: yorc.nodes.kubernetes.api.types.SimpleResource, properties: {resource_spec:
    {concat: ["{kind: ConfigMap, metadata: {name: settings}, data: {`+more+`password: '", get_secret: [vault, data=password], "'}}"]}}}`))
	}
	c.ok(settings("")+" --dry-run", "Settings failing", "vault, which does not exist")
	store("-old")
	c.ok(settings("")+" --dry-run", "Settings created", "password:")
	c.ok(settings(""))
	c.ok(settings("")+" --dry-run", "Settings left")
	store("-new")
	c.ok(settings("")+" --dry-run", "Settings changed", "a value of get_secret changes")
	c.ok(settings("mode: fast, ")+" --dry-run -o json", "mode: fast")
	c.ok("deploy @ --dry-run "+c.file(tt.File(tt.Resource("Settings", "Simple", "kind: ConfigMap, metadata: {name: settings}"))), "Settings changed")
	c.ok("deploy @ --dry-run "+c.file(tt.File(tt.Web("Web"))), "Settings removed")
	c.ok("undeploy @ --dry-run", "Settings removed")
}

func TestTopologyCLILife(t *testing.T) {
	c := topologyCLIWithOperator(t)
	first := c.file(tt.File(tt.Web("Web"), tt.Job("Report"), topologyCLILogin, topologyCLIInputs, "outputs: {count: {value: {get_attribute: [Web, replicas]}}}"))
	deploy := "deploy @ " + first + " -f " + c.file("password: "+topologyCLISecret)

	c.ok(deploy+" --dry-run", "Login created", "Web created", "The namespace "+c.Name+" would be created", "2 to create")
	expectSame(t, "what a preview has stored", c.Kubectl("get", "topologies,secrets", "-o", "name"), "")
	expectInOrder(t, c.ok(deploy, "revision 1", "Outputs: count 1").Stderr, "Web creating", "✓ Web started")
	inputs := c.Topology().Spec.StoredInputs

	c.ok("scale @ Web --by 2 --dry-run", "from 1 to 3")
	c.ok("scale @ Web 2", "Scaled Web", "to 2")
	c.fails("scale @ Login 2", "not scalable")
	c.ok("run @ --dry-run", "Report", "create its Job")
	c.ok("run @", "/main] [sandbox] exit code 0", "Finished the workflow run")
	c.ok("logs @ --node Report", "Report: now submitted", "exit code 0")
	c.ok("status @", "DEPLOYED", "Web started 2", "Web.replicas 2", "count 2", "scale Web to 2 DONE")
	c.ok("status", c.Name, "DEPLOYED")

	c.ok("deploy @ "+first+" --dry-run --input password="+topologyCLISecret+"-too", "Login changed", "Web left", "1 to update")
	second := "deploy @ " + c.file(tt.File(tt.Web("Web"), topologyCLILogin, topologyCLIInputs))
	c.ok(second+" --dry-run", "Login left", "Web left", "Report removed")
	var report topologies.TaskReport
	if err := json.Unmarshal([]byte(c.ok(second+" -o json").Stdout), &report); err != nil {
		t.Fatal(err)
	}
	expectSame(t, "the update", []any{report.Revision, report.Task.State}, []any{2, v1alpha1.TaskDone})
	expectSame(t, "the inputs that were not given", c.Topology().Spec.StoredInputs, inputs)

	c.ok("undeploy @ --dry-run", "Web removed", "The namespace "+c.Name+" would be removed", "2 to delete")
	c.ok("undeploy @ --abandon", "Its objects stay")
	expectSame(t, "the count that is left", c.Target.Kubectl("get", "deployment", "web", "-o", "jsonpath={.spec.replicas}"), "2")
}
