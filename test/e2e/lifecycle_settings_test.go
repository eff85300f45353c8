package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
)

func TestKeepIsHonouredInTheManifestAndOnTheObject(t *testing.T) {
	s := parallelScene(t)
	last := []string{configMap("u-manifest", "", "helm.sh/resource-policy: Keep"), configMap("u-live", ""), configMap("u-stripped", "", keep), configMap("u-plain", "")}
	s.deploy(append(last, configMap("manifest", "", keep), configMap("live", ""), configMap("stripped", "", keep), configMap("plain", ""), configMap("unmarked", "", keep))...)
	for _, prefix := range []string{"ConfigMap/", "ConfigMap/u-"} {
		s.edit(prefix+"live", "metadata: {annotations: {"+keep+"}}")
	}
	s.edit("ConfigMap/stripped", "metadata: {annotations: {helm.sh/resource-policy: null}}")
	s.deploy(append(last, configMap("unmarked", ""))...)
	s.edit("ConfigMap/u-stripped", "metadata: {annotations: {helm.sh/resource-policy: null}}")
	s.uninstall()
	s.lacks("ConfigMap/plain", "ConfigMap/u-plain", "ConfigMap/unmarked")

	// A release of the same name takes its kept objects back.
	s.deploy(configMap("manifest", "again"))
	s.hasValue("manifest", "again")
	s.has("ConfigMap/live", "ConfigMap/stripped", "ConfigMap/u-manifest", "ConfigMap/u-live", "ConfigMap/u-stripped")
}

func TestLookupReadsListsAndFindsNothing(t *testing.T) {
	s := parallelScene(t)
	s.put(secret("a", "key: one"))
	s.put(service("web", "ports: [{port: 80}]"))
	s.deploy(
		configMap("one", `{{ (lookup "v1" "Secret" .Release.Namespace "a").data.key | b64dec }}`),
		configMap("list", `{{ range (lookup "v1" "Service" .Release.Namespace "").items }}{{ .metadata.name }}{{ end }}`),
		configMap("cluster", `{{ (lookup "v1" "Namespace" "" .Release.Namespace).status.phase }}`),
		configMap("absent", `{{ lookup "v1" "Secret" .Release.Namespace "absent" | len }}`),
	)
	s.put(secret("a", "key: two"))
	s.nudge()
	for name, want := range map[string]string{"one": "one", "list": "web", "cluster": "Active", "absent": "0"} {
		s.hasValue(name, want)
	}
	s.hasHistory("1 deployed")
}

func TestSubchartsAndSchemas(t *testing.T) {
	s := parallelScene(t)
	s.offerChart(harness.Files{
		"Chart.yaml":                   "apiVersion: v2\nname: app\nversion: 1.0.0\ndependencies: [{name: db, version: 1.0.0, condition: db.enabled}]",
		"charts/db/Chart.yaml":         "apiVersion: v2\nname: db\nversion: 1.0.0",
		"charts/db/values.yaml":        "port: 5432",
		"charts/db/values.schema.json": `{"properties": {"port": {"type": "integer"}}}`,
		"charts/db/templates/db.yaml":  configMap("db", "{{ .Values.port }}"),
	})
	set := func(values string) { s.change(func(to *spec) { to.Values = s.Values(values) }) }
	s.ready()
	s.hasValue("db", "5432")
	set("db: {port: high}")
	s.fails(v1alpha1.ReasonRenderFailed, "port", "integer")
	set("db: {enabled: false}")
	s.ready()
	s.lacks("ConfigMap/db")
	s.hasHistory("1 superseded", "2 deployed")
}

func TestSuspendStartsNothingButAnUninstall(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("settings", "1"))
	s.change(func(to *spec) { to.Suspend = true })
	s.ready()
	s.offer(configMap("settings", "2"))
	s.WaitStalled(s.name)
	s.hasField("Instance/app", `.status.conditions[?(@.type=="Ready")].reason`, v1alpha1.ReasonSuspended)
	s.hasHistory("1 deployed")

	s.change(func(to *spec) { to.Suspend = false })
	s.ready()
	s.hasValue("settings", "2")
	s.change(func(to *spec) { to.Suspend = true })
	s.uninstall()
	s.lacks("ConfigMap/settings")
}

func TestWaitNoneAppliesAndIsDone(t *testing.T) {
	s := parallelScene(t)
	s.settings.Wait = v1alpha1.WaitNone
	s.offer(deployment("web", "one", neverReady))
	s.mentions("the condition", s.notReadyFor(v1alpha1.ReasonUnhealthy), "revision 1 is deployed", "web is not ready")
	s.hasHistory("1 deployed")
}

func TestWaitReportsAppliedBeforeReady(t *testing.T) {
	s := parallelScene(t)
	s.offer(deployment("web", "one", neverReady), adding("replicas", "paused: true", deployment("paused", "one")))
	s.waitsFor("Deployment/web")
	s.hasField("Instance/app", `.status.conditions[?(@.type=="Applied")].status`, "True")
	s.hasField("Instance/app", `.status.conditions[?(@.type=="Ready")].status`, "False")
	s.Steer(s.pods.WaitStart("", 1), "start-after", "0s")
	s.ready()
}

func TestBundleIsSharedByItsInstances(t *testing.T) {
	a := parallelScene(t)
	b := a.neighbour("b")
	chart := func(value string) *v1alpha1.ChartSource {
		return a.Chart(chartOf(configMap("{{ .Release.Name }}", value+"{{ .Values.x }}")))
	}
	a.Submit(a.name, spec{Bundle: "shared"})
	a.mentions("the condition", a.notReadyFor(v1alpha1.ReasonInputMissing), "no Bundle shared")
	a.Bundle("shared", chart("1"))
	b.Submit(b.name, spec{Bundle: "shared"})
	a.ready()
	b.ready()

	a.edit("Bundle/shared", "spec: {chart: {content: '"+string(chart("2").Content)+"'}}")
	for _, s := range []*scene{a, b} {
		s.until("reach revision 2", func(inst *instance) bool { return inst.Status.Revision == 2 })
		s.hasValue(s.name, "2")
	}

	a.remove("Bundle/shared")
	a.change(func(to *spec) { to.Values = a.Values("x: more") })
	a.ready()
	a.hasValue(a.name, "2more")
	b.hasHistory("1 superseded", "2 deployed")
}

func TestPlainManifestsAreNoTemplates(t *testing.T) {
	s := parallelScene(t)
	dir := t.TempDir()
	write := func(name, text string) { s.must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)) }
	write("a.yaml", configMap("literal", "{{ .Values.x }}")+"---\n"+pod("seed", on("post-install")))
	write("b.json", `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "json"}}`)
	s.Submit(s.name, spec{Chart: s.ChartAt(dir)})
	s.ready()
	s.hasValue("literal", "{{ .Values.x }}")
	s.has("ConfigMap/json")
	s.hasStarted("seed")

	s.must(os.Remove(filepath.Join(dir, "b.json")))
	s.change(func(to *spec) { to.Chart = s.ChartAt(dir) })
	s.ready()
	s.lacks("ConfigMap/json")
	s.rollBack(1)
	s.has("ConfigMap/json")
}
