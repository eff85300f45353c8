package e2e

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
)

type configSpec = v1alpha1.ConfigSpec

// tunable has the ConfigMap "settings", which shows the values a and b, and one that is there only with the value extra.
var tunable = []string{
	configMap("settings", `{{ .Values.a | default "-" }}{{ .Values.b | default "-" }}`),
	"{{ if .Values.extra }}\n" + configMap("extra", "{{ randAlphaNum 12 }}") + "{{ end }}",
	`{{ if .Values.broken }}{{ fail "on purpose" }}{{ end }}`,
}

// writeConfig creates or changes a Config as kubectl would, and does not wait.
func writeConfig(e *harness.Env, instance, name string, change func(*configSpec)) {
	config := &v1alpha1.Config{}
	if e.Exists(name, config) {
		e.Patch(name, config, func() { change(&config.Spec) })
		return
	}
	config = &v1alpha1.Config{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: configSpec{Instance: instance}}
	change(&config.Spec)
	e.Create(config)
}

// configRests reports whether a Config is ready or stalled at its present generation.
func configRests(c *v1alpha1.Config) bool {
	return c.Status.ObservedGeneration == c.Generation && meta.IsStatusConditionFalse(c.Status.Conditions, v1alpha1.ConditionReconciling)
}

func (s *scene) offerConfig(name, values string, more ...func(*configSpec)) {
	s.t.Helper()
	writeConfig(s.Env, s.name, name, func(to *configSpec) {
		to.Values, to.Rollback = s.Values(values), nil
		for _, change := range more {
			change(to)
		}
	})
}

// configure is offerConfig, and waits for success.
func (s *scene) configure(name, values string, more ...func(*configSpec)) *v1alpha1.Config {
	s.t.Helper()
	s.offerConfig(name, values, more...)
	return s.configSays(name, v1alpha1.ReasonSucceeded)
}

// configSays waits until a Config is at rest, and checks the reason and that the message has these parts.
func (s *scene) configSays(name, reason string, parts ...string) *v1alpha1.Config {
	s.t.Helper()
	config := s.untilConfig(name, configRests)
	ready := meta.FindStatusCondition(config.Status.Conditions, v1alpha1.ConditionReady)
	if ready.Reason != reason {
		s.t.Fatalf("Config %s says %s: %s, and its reason should be %s", name, ready.Reason, ready.Message, reason)
	}
	s.mentions("Config "+name, ready.Message, parts...)
	return config
}

func (s *scene) untilConfig(name string, done func(*v1alpha1.Config) bool) (config *v1alpha1.Config) {
	s.t.Helper()
	s.Eventually("Config "+name, func() bool {
		config = &v1alpha1.Config{}
		s.Get(name, config)
		return config.Status.ObservedGeneration == config.Generation && done(config)
	})
	return config
}

func (s *scene) deleteConfig(name string) {
	s.t.Helper()
	s.must(s.Client.Delete(s.t.Context(), &v1alpha1.Config{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: name}}))
	s.configGoes(name)
}

func (s *scene) configGoes(name string) {
	s.t.Helper()
	s.Eventually("Config "+name+" to go", func() bool { return !s.Exists(name, &v1alpha1.Config{}) })
}

// template creates or changes a ConfigTemplate, and returns what makes a Config name it.
func (s *scene) template(name string, files harness.Files) func(*configSpec) {
	s.t.Helper()
	template, chart := &v1alpha1.ConfigTemplate{ObjectMeta: metav1.ObjectMeta{Name: name}}, s.Chart(files)
	if s.Exists(name, template) {
		s.Patch(name, template, func() { template.Spec.Chart = chart })
	} else {
		template.Spec.Chart = chart
		s.Create(template)
	}
	s.Eventually("the template", func() bool { s.Get(name, template); return template.Status.ObservedGeneration == template.Generation })
	return func(to *configSpec) { to.Template = name }
}

// valueIn reads a ConfigMap that configMap has made, or is "absent".
func valueIn(e *harness.Env, name string) string {
	var found corev1.ConfigMap
	if !e.Exists(name, &found) {
		return "absent"
	}
	return found.Data["value"]
}

func TestConfigChangesOnlyWhatItsValuesChange(t *testing.T) {
	s := parallelScene(t)
	chart := append([]string{
		configMap("generated", `{{ randAlphaNum 20 }} {{ now.UnixNano }} {{ .Release.Revision }} {{ .Release.IsInstall }}`),
		pod("migrate", on("pre-install,pre-upgrade,pre-rollback")),
	}, tunable...)
	s.settings.Values = s.Values("{a: i, b: i}")
	s.deploy(chart...)
	generated := valueIn(s.Env, "generated")

	s.configure("x", "{a: x, extra: true}")
	s.hasValue("settings", "xi")
	extra := valueIn(s.Env, "extra")
	s.configure("x", "{a: z}")
	s.lacks("ConfigMap/extra")
	writeConfig(s.Env, s.name, "x", func(to *configSpec) { to.Rollback = &v1alpha1.ConfigRollback{To: "1"} })
	s.configSays("x", v1alpha1.ReasonSucceeded, "version 3 is in force")
	s.hasValue("extra", extra)
	s.hasValue("generated", generated)
	s.hasStarted("migrate")

	s.change(func(to *spec) { to.Values = s.Values("{a: j, b: j}") })
	s.ready()
	s.hasValue("settings", "xj")
	generated = valueIn(s.Env, "generated")
	s.deleteConfig("x")
	s.hasValue("settings", "jj")
	s.lacks("ConfigMap/extra")
	s.hasValue("generated", generated)
	s.hasStarted("migrate", "migrate")
}

func TestConfigTemplateAddsAndReplacesObjectsOnItsOwnCluster(t *testing.T) {
	s := parallelScene(t)
	edge, other := s.AddEdge(1, nil), s.neighbour("other")
	s.settings.Cluster, s.settings.Values = edge.Name, s.Values("{a: i}")
	s.settings.PostRender = &v1alpha1.PostRender{CommonLabels: map[string]string{"site": "north"}}
	s.deploy(tunable...)
	other.deploy(tunable...)
	group := s.Namespace + ".test"
	files := chartOf(configMap("settings", "replaced by {{ .Values.a }}"), object(group+"/v1", "Route", "{{ .Values.route }}", ""), pod("hook", on("post-install,post-upgrade")))
	files["crds/route.yaml"] = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "routes."+group, fmt.Sprintf(
		"spec: {group: %s, scope: Namespaced, names: {kind: Route, plural: routes}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}", group))
	routes := func() string {
		return strings.TrimSpace(edge.Kubectl("get", "routes."+group, "--selector", "site=north", "--output", "jsonpath={.items[*].metadata.name}"))
	}

	s.offerConfig("x", "{route: one}", func(to *configSpec) { to.Template = "routes" })
	s.configSays("x", v1alpha1.ReasonSourceFailed, "there is no ConfigTemplate routes")
	s.template("routes", files)
	s.untilConfig("x", func(c *v1alpha1.Config) bool { return c.Status.Version == 1 })
	s.equal("what the cluster has", []string{valueIn(edge.Env, "settings"), routes()}, []string{"replaced by i", "one"})
	s.hasValue("settings", "--")

	s.template("routes", files.With(chartOf(configMap("settings", "second chart"))))
	s.configure("x", "{route: two}")
	s.equal("the next version", []string{valueIn(edge.Env, "settings"), routes()}, []string{"second chart", "two"})
	s.configure("x", "{route: two}", func(to *configSpec) { to.Disabled = true })
	s.equal("a version that is switched off", []string{valueIn(edge.Env, "settings"), routes()}, []string{"i-", ""})

	s.Kubectl("delete", "configtemplate", "routes")
	writeConfig(s.Env, s.name, "x", func(to *configSpec) {
		to.Tags, to.Rollback = []v1alpha1.ConfigTag{{Name: "first", Version: 1}}, &v1alpha1.ConfigRollback{To: "first"}
	})
	s.configSays("x", v1alpha1.ReasonSucceeded, "version 4")
	s.equal("the rollback", []string{valueIn(edge.Env, "settings"), routes()}, []string{"replaced by i", "one"})
	s.deleteConfig("x")
	s.equal("what is left", []string{valueIn(edge.Env, "settings"), routes(), edge.Kubectl("get", "pods", "--output", "name")}, []string{"i-", "", ""})
	other.hasHistory("1 deployed")
}

func TestConfigThatIsRefusedOrFailsLeavesThePreviousVersion(t *testing.T) {
	s := parallelScene(t)
	s.neighbour("other").deploy(configMap("theirs", "theirs"))
	s.settings.TakeOwnership, s.settings.RollbackOnFailure = true, v1alpha1.RollbackNever
	chart := append([]string{
		service("web", "ports: [{port: {{ .Values.port | default 80 }} }]"),
		"{{ if .Values.crash }}\n" + pod("crash", failing) + "{{ end }}",
		"{{ if .Values.steal }}\n" + configMap("theirs", "mine") + "{{ end }}",
	}, tunable...)
	s.deploy(chart...)
	s.configure("x", "{a: x}")

	for _, bad := range []struct{ values, reason, message string }{
		{"{a: bad, broken: true}", v1alpha1.ReasonRenderFailed, "on purpose"},
		{"{a: bad, port: 99999}", v1alpha1.ReasonObjectRefused, "99999"},
		{"{a: bad, steal: true}", v1alpha1.ReasonNotOwned, "theirs"},
		{"{a: bad, crash: true}", v1alpha1.ReasonNotReady, "crash"},
	} {
		s.offerConfig("x", bad.values)
		config := s.configSays("x", bad.reason, "version 1 stays in force", bad.message)
		s.equal("the versions", len(config.Status.Versions), 1)
		s.until("be ready again", harness.IsReady)
		s.hasValue("settings", "x-")
	}
	s.hasValue("theirs", "theirs")

	s.configure("y", "{b: z}")
	s.deploy(append(chart, configMap("upgraded", "yes"))...)
	s.hasValue("settings", "xz")
	s.configSays("x", v1alpha1.ReasonNotReady)
	s.equal("the next version's number", s.configure("x", "{a: w}").Status.Version, 2)
}

func TestConfigsThatFailTogetherAreToldApart(t *testing.T) {
	s := parallelScene(t)
	s.deploy(tunable...)
	s.change(func(to *spec) { to.Suspend = true })
	s.WaitFor(s.name, "be suspended", func(inst *instance) bool { return inst.Status.ObservedGeneration == inst.Generation })
	for name, values := range map[string]string{"w": "{a: w, b: w}", "x": "{broken: true}", "y": "{b: z}"} {
		s.offerConfig(name, values)
		s.configSays(name, v1alpha1.ReasonSuspended)
	}
	s.change(func(to *spec) { to.Suspend = false })
	s.untilConfig("x", func(c *v1alpha1.Config) bool { return c.Status.Failure != nil })
	s.untilConfig("y", func(c *v1alpha1.Config) bool { return c.Status.Version == 1 })
	s.configSays("w", v1alpha1.ReasonSucceeded)
	s.hasValue("settings", "wz")

	s.configure("w", "{a: w, b: w}", func(to *configSpec) { to.Order = 1 })
	s.hasValue("settings", "ww")
}

func TestConfigIsInTheFirstInstallAndGoesWithItsInstance(t *testing.T) {
	s := parallelScene(t)
	s.offerConfig("x", "{broken: true}")
	s.untilConfig("x", func(c *v1alpha1.Config) bool { return c.Status.Pending != nil })
	s.offer(tunable...)
	s.configSays("x", v1alpha1.ReasonRenderFailed, "could not be installed", "on purpose")
	s.configure("x", "{a: x}")
	s.hasHistory("1 deployed")
	s.hasValue("settings", "x-")

	s.uninstall()
	s.configGoes("x")
	s.deploy(tunable...)
	s.hasValue("settings", "--")
}

func TestConfigSaysThatARollbackPinsIt(t *testing.T) {
	s := parallelScene(t)
	s.deploy(tunable...)
	s.configure("x", "{a: x}")
	s.offerConfig("x", "{a: z}", func(to *configSpec) { to.Rollback = &v1alpha1.ConfigRollback{To: "1"} })
	s.configSays("x", v1alpha1.ReasonSucceeded, "ignored until spec.rollback is removed")
	s.hasValue("settings", "x-")
}

func TestConfigThatIsReplacedStaysInForce(t *testing.T) {
	s := parallelScene(t)
	s.offerConfig("x", "{a: x}")
	s.deploy(tunable...)
	config := s.configSays("x", v1alpha1.ReasonSucceeded)

	// As `kubectl replace` does.
	s.Patch("x", config, func() { config.Finalizers = nil })
	s.untilConfig("x", func(c *v1alpha1.Config) bool { return len(c.Finalizers) > 0 })
	s.configure("y", "{b: z}")
	s.hasValue("settings", "xz")
	s.hasHistory("1 superseded", "2 deployed")
}
