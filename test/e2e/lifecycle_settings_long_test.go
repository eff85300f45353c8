//go:build long

package e2e

import (
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
)

func TestCRDPolicies(t *testing.T) {
	s := parallelScene(t)
	const schema = ".spec.versions[0].schema.openAPIV3Schema.properties.spec.properties"
	offer := func(fields string, templates ...string) {
		s.offerChart(chartOf(templates...).With(harness.Files{"crds/widgets.yaml": s.widgetCRD("v1", fields)}))
		s.ready()
	}
	served := configMap("served", `{{ .Capabilities.APIVersions.Has "`+s.group()+`/v1/Widget" }}`)
	s.settings.CRDs = v1alpha1.CRDsSkip
	offer("size", served)
	s.lacks(s.crd())
	s.hasValue("served", "false")

	s.change(func(to *spec) { to.CRDs = "" })
	offer("size", served, s.widget("v1", "w", "size: small"))
	s.hasValue("served", "true")
	offer("size colour", s.widget("v1", "w", "size: small"))
	s.hasField(s.crd(), schema+".colour.type", "")

	s.change(func(to *spec) { to.CRDs = v1alpha1.CRDsUpgrade })
	offer("size colour", s.widget("v1", "w", "colour: red"))
	s.hasField("Widget/w", ".spec.colour", "red")

	s.rollBack(2)
	s.hasField(s.crd(), schema+".colour.type", "string")
	s.deploy(served)
	s.uninstall()
	s.has(s.crd())
}

func TestHistoryLimit(t *testing.T) {
	s := parallelScene(t)
	s.settings.HistoryLimit = 2
	for _, value := range []string{"1", "2", "3"} {
		s.deploy(configMap("settings", value))
	}
	s.hasHistory("2 superseded", "3 deployed")
	s.change(func(to *spec) { to.RollbackTo = 1 })
	s.fails(v1alpha1.ReasonRevisionMissing)

	// The pin stays in force although the rollback trims the revision that it names.
	s.rollBack(2)
	s.equal("the revisions in the status", len(s.nudge().Status.History), 2)
	s.ready()
	s.hasHistory("3 superseded", "4 deployed")
	s.hasValue("settings", "2")
}

func TestKubectlApplyAndDelete(t *testing.T) {
	s := parallelScene(t)
	content := s.Chart(chartOf(configMap("settings", `{{ .Values.greeting | default "none" }}`))).Content
	apply := func(values string) {
		s.Apply("{apiVersion: davit.io/v1alpha1, kind: Instance, metadata: {name: app}, spec: {chart: {content: '" + string(content) + "'}" + values + "}}")
		s.Kubectl("wait", "instance/app", "--for=condition=Ready", "--timeout=3m")
	}
	apply(", values: {greeting: hello}")
	s.hasValue("settings", "hello")
	apply("")
	s.hasValue("settings", "none")
	s.Kubectl("delete", "instance/app", "--timeout=3m")
	s.lacks("ConfigMap/settings")
	s.hasHistory()
}

func TestSuspendPausesARunningOperation(t *testing.T) {
	s := parallelScene(t)
	s.offer(pod("migrate", on("pre-install"), held), configMap("settings", "1"))
	s.pods.WaitStart("migrate", 1)
	s.change(func(to *spec) { to.Suspend, to.Timeouts.Hook = true, seconds(1) })
	s.nudge()
	s.finishHook("migrate", 1)
	s.Eventually("the hook to end", func() bool { return s.field("Pod/migrate", ".status.phase") == "Succeeded" })
	s.nudge()
	s.lacks("ConfigMap/settings")

	s.change(func(to *spec) { to.Suspend = false })
	s.ready()
	s.hasHistory("1 deployed")
	s.hasStarted("migrate")
}
