package compat

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/cli"
	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/test/e2e/harness/nodetest"
	tt "github.com/davit-io/davit/test/e2e/harness/topologytest"
)

// Only a recording uses this file and that folder. A fixture needs neither, so both may change with the product.
const sceneDir = "testdata/scene"

var stages = []stage{
	{Name: "the operator comes back", Waiting: []string{"Rollout unfinished/fleet"}},
	{Name: "the soak is ended", Kubectl: []string{`-n unfinished patch rollout fleet --type merge -p {"spec":{"soak":null}}`}},
	{Name: "settled objects are used again", Kubectl: []string{
		`-n settled patch config tuning --type merge -p {"spec":{"values":{"show":{"config":2}}}}`,
		`-n settled patch instance twice --type merge -p {"spec":{"rollbackTo":1}}`,
		`-n settled patch rollout fleet --type merge -p {"spec":{"template":{"values":{"show":{"version":2}}}}}`,
		`-n settled patch serviceinstance db --type merge -p {"spec":{"servicePlanName":"large"}}`,
		`-n settled delete servicebinding db --wait=false`,
	}},
}

// settle makes objects of every kind, and brings them to rest.
func (w *world) settle() {
	w.t.Helper()
	for size, name := range groupNames {
		group := newGroup(name, size+1)
		group.Cluster = w.Clientset
		w.cloud.Add(group)
		for _, instance := range w.cloud.Instances(name) {
			w.Kubectl("wait", "node/"+instance.Node, "--for=create", "--timeout=3m")
			w.Kubectl("wait", "node/"+instance.Node, "--for=condition=Ready", "--timeout=3m")
		}
	}
	w.cloud.Publish(nodetest.Template, nodetest.NewImage)

	w.create("", "hub.yaml")
	for _, namespace := range []string{settled, unfinished} {
		w.create(namespace, "both.yaml")
		w.create(namespace, namespace+".yaml")
	}
	// The commands store values as content.
	w.davit("install", "twice", filepath.Join(sceneDir, "app"), "--set", "random=true,show.version=1")
	w.davit("upgrade", "twice", filepath.Join(sceneDir, "app"), "--set", "random=true,show.version=2", "--set-string", "show.text=007")
	w.await(settled, "instance/web", "condition=Ready")
	w.davit("config", "set", "web", "extra", "--template", "extra", "--set", "show=stored")
	w.create(settled, "config.yaml")

	tt.In(w.t, w.In(settled)).Beside("settled-shop").Deploy(tt.File(tt.Web("Web")))
	tt.In(w.t, w.In(unfinished)).Beside("unfinished-shop").Deploy(tt.File(tt.Job("Report", "run-for: 1h")))
	w.awaitRest()
	for _, namespace := range []string{settled, unfinished} {
		w.create(namespace, "subscription.yaml")
		w.await(namespace, "subscription/news", "jsonpath={.status.known}")
	}
}

// unsettle begins an operation of every kind that has a journal, and holds each in its middle.
func (w *world) unsettle() {
	w.t.Helper()
	w.receiver.Code.Store(http.StatusServiceUnavailable)
	w.broker.SetDelay(time.Hour)
	w.holdLaunches()
	e := w.In(unfinished)
	patch := func(object, spec string) { e.Kubectl("patch", object, "--type", "merge", "-p", "spec: {"+spec+"}") }

	w.create(unfinished, "operations.yaml")
	patch("instance/upgraded", "values: {show: 2}")
	patch("instance/watched", "values: {show: 2}")
	patch("rollout/fleet", "soak: 1h, template: {values: {show: {version: 2}}}")
	e.Delete("removed")
	tt.In(w.t, e).Beside("unfinished-shop").Ask("action: Run, workflow: run")

	w.await(unfinished, "instance/upgraded", "jsonpath={.status.operation.hooks[0].state}=Running")
	w.await(unfinished, "instance/removed", "jsonpath={.status.operation.hooks[0].state}=Running")
	w.await(unfinished, "instance/installed", "jsonpath={.status.operation.phase}=Waiting")
	w.await(unfinished, "instance/configured", "jsonpath={.status.operation.phase}=Waiting")
	w.await(unfinished, "instance/fleet-edge-a", "jsonpath={.status.revision}=2")
	w.await(unfinished, "serviceinstance/slow", "jsonpath={.status.journal.call.accepted}")
	w.await(unfinished, "servicebinding/slow", "jsonpath={.status.journal.call.accepted}")
	w.await(unfinished, "subscription/news", "jsonpath={.status.failures}")
	w.await(unfinished, "deployment/installed", "jsonpath={.status.updatedReplicas}=1")
	w.await(unfinished, "deployment/configured", "jsonpath={.status.updatedReplicas}=1")
	w.await(unfinished, "job/upgraded-held", "jsonpath={.status.ready}=1")
	w.await("unfinished-shop", "job/report", "jsonpath={.status.ready}=1")
	w.Eventually("a machine in standby", func() bool {
		return slices.ContainsFunc(w.cloud.Instances(unfinished), func(i autoscaling.Instance) bool { return i.State == autoscaling.Standby })
	})
	e.WaitReady("watched")
	e.WaitReady("fleet-edge-a")
}

// create fills in a file of the scene, and creates its objects.
func (w *world) create(namespace, file string) {
	w.t.Helper()
	text, err := os.ReadFile(filepath.Join(sceneDir, file))
	check(w.t, err)
	e, path := w.In(namespace), filepath.Join(w.t.TempDir(), file)
	check(w.t, os.WriteFile(path, []byte(os.Expand(string(text), func(name string) string {
		if chart, ok := strings.CutPrefix(name, "chart "); ok {
			return string(e.ChartAt(filepath.Join(sceneDir, chart)).Content)
		}
		return map[string]string{
			"namespace": namespace, "broker": w.broker.URL, "receiver": w.receiver.URL,
			"access": fmt.Sprintf("{namespace: %s, name: %s}", v1alpha1.LeaseNamespace, accessSecret),
		}[name]
	})), 0o600))
	e.Kubectl("create", "-f", path)
}

func (w *world) await(namespace, object, condition string) {
	w.t.Helper()
	for _, what := range []string{"create", condition} {
		w.In(namespace).Kubectl("wait", object, "--for="+what, "--timeout=3m")
	}
}

func (w *world) davit(args ...string) {
	w.t.Helper()
	var output strings.Builder
	if cli.Run(w.t.Context(), append(args, "--kubeconfig", w.Kubeconfig(), "-n", settled), strings.NewReader(""), &output, &output) != 0 {
		w.t.Fatalf("davit %s:\n%s", strings.Join(args, " "), &output)
	}
}
