//go:build long

package e2e

import (
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/nodetest"
)

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().String()
}

// readPage is empty until a server answers.
func readPage(t *testing.T, url string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, http.NoBody)
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return ""
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

func TestNodesFault25QueueAcrossNamespaces(t *testing.T) {
	t.Parallel()
	// An operator for all namespaces would serve other tests' objects, so this one has a sandbox of its own.
	s := nodetest.Empty(t, harness.NewCluster(t).NewEnv(t))
	s.Add(autoscaling.Group{Desired: 1})
	second, third := s.Add(autoscaling.Group{Name: "second", Desired: 1}), s.Add(autoscaling.Group{Name: "third", Desired: 1})
	s.Cloud.Publish(nodetest.Template, nodetest.NewImage)
	elsewhere := *s
	elsewhere.Env = s.NewEnv(t)
	metrics := freeAddress(t)
	flags := []string{"--enable=nodes", "--max-parallel=2", "--watch-namespace=", "--listen=" + metrics, "--log-format=json", "--debug"}
	operator := s.StartOperatorProcess(flags...)
	s.Eventually("the CRD", func() bool { return s.Try("kubectl", "get", "ru").Code == 0 })

	s.Rotate("same", "postDrainDelaySeconds: 3600")
	s.Await("same", "post_wait")
	elsewhere.Rotate("same", "")
	elsewhere.Await("same", "init Queued", s.Namespace+"/same")
	s.Rotate("second", "{postDrainDelaySeconds: 3600, asgName: "+second+"}")
	s.Await("second", "post_wait")
	awaitNextSecond(s)
	s.Rotate("third", "asgName: "+third)
	s.Await("third", "init Queued", "--max-parallel")

	// After a kill -9, those that run keep their groups.
	operator.Stop()
	s.StartOperatorProcess(flags...)
	s.Edit("same", "postDrainDelaySeconds: 0")
	s.Completes("same")
	elsewhere.Await("same", "completed", "no node of group")
	s.Completes("third")
	expectReplaced(t, s, 1)

	for _, line := range []string{
		`upgrade_manager_resource_status{resource_name="third"} 1`, `upgrade_manager_resource_status{resource_name="second"} 0`,
		`upgrade_manager_total_nodes{group="third"} 1`, `upgrade_manager_nodes_processed{group="third"} 1`,
		`upgrade_manager_total_processing_time_seconds_count{group="third"} 1`, `upgrade_manager_node_drain_seconds_count{group="third"} 1`,
		`upgrade_manager_node_rotation_total_seconds_bucket{le="900"} 2`,
	} {
		s.Eventually("the metric "+line, func() bool { return strings.Contains(readPage(t, "http://"+metrics+"/metrics"), line) })
	}
	if !strings.Contains(s.OperatorLog(), `"msg":"batch 1 is done"`) {
		t.Error("the log should be JSON, with each step")
	}
}

func TestNodesOperatorEvictsItsOwnPod(t *testing.T) {
	t.Parallel()
	s := nodetest.New(t, 1)
	s.Deploy("davit", 1)
	own := s.Pods("davit")[0]
	s.Block(0)
	flags := []string{"--enable=nodes", "--node-scripts"}
	operator := s.StartOperatorProcess(flags...)
	log := filepath.Join(t.TempDir(), "log")
	s.Rotate("all", "{strategy: {mode: eager}, preDrain: {script: 'echo $INSTANCE_ID >> "+log+"'}}")
	s.Eventually("the operator's pod to go", func() bool { return !s.Exists(own.Name, &corev1.Pod{}) })
	operator.Stop()

	s.Budget("held", 0)
	s.StartOperatorProcess(flags...)
	s.Completes("all")
	expectReplaced(t, s, 1)
	expectSame(t, "the runs of the script", scriptLines(t, log), []string{s.Instances()[0].ID})
}

// TestNodesInTheSandbox types the first commands of docs/nodes.md.
func TestNodesInTheSandbox(t *testing.T) {
	t.Parallel()
	script := shellBlock.FindSubmatch(must(os.ReadFile("../../docs/nodes.md"))(t))[1]
	env := []string{"PATH=" + filepath.Dir(harness.Binary(t)) + ":" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	t.Cleanup(func() { _, _ = runShell(".", env, "davit sandbox down") }) // the script does so, unless it fails
	output, err := runShell(".", env, string(script))
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	expectParts(t, output, "Stale instances: 6 of 6", "3 node-6", "node-6 is replaced", "every node of group workers is current")
}
