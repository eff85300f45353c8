//go:build long

package e2e

import (
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestConfigBesideAFailedUpgradeAndAPin(t *testing.T) {
	s := parallelScene(t)
	s.deploy(tunable...)
	s.offer(append([]string{failsAfterApply}, tunable...)...)
	s.fails(v1alpha1.ReasonHookFailed)
	s.configure("x", "{a: x}")
	s.hasValue("settings", "x-")
	s.deleteConfig("x")
	s.hasValue("settings", "--")
	s.hasStarted("smoke")

	s.configure("x", "{a: x}")
	s.rollBack(1)
	s.hasValue("settings", "--")
	s.untilConfig("x", func(c *v1alpha1.Config) bool {
		return meta.IsStatusConditionTrue(c.Status.Conditions, v1alpha1.ConditionStalled)
	})
	s.configSays("x", v1alpha1.ReasonSuperseded, "rolled back to revision 1")
	s.configure("x", "{a: z}")
	s.hasValue("settings", "z-")
}

func TestConfigThatGoesWithAnUpgradeSharesItsFate(t *testing.T) {
	s := parallelScene(t)
	s.settings.RollbackOnFailure = v1alpha1.RollbackNever
	s.deploy(tunable...)
	s.configure("x", "{a: x}")
	together := func(instanceValues, configValues string) {
		s.change(func(to *spec) { to.Suspend = true })
		s.until("be suspended", func(*instance) bool { return true })
		s.offerConfig("x", configValues)
		s.configSays("x", v1alpha1.ReasonSuspended)
		s.change(func(to *spec) { to.Values, to.Suspend = s.Values(instanceValues), false })
		s.untilConfig("x", func(c *v1alpha1.Config) bool { return c.Status.Pending == nil })
	}
	together("{broken: true}", "{a: z}")
	s.configSays("x", v1alpha1.ReasonRenderFailed, "version 1 stays in force", "went with an upgrade")
	s.hasValue("settings", "x-")
	together("{b: i}", "{a: w}")
	s.hasValue("settings", "wi")
	s.hasHistory("1 superseded", "2 superseded", "3 deployed")

	s.offer(append([]string{failsAfterApply}, tunable...)...)
	s.fails(v1alpha1.ReasonHookFailed)
	s.offerConfig("x", "{a: v}")
	s.configSays("x", v1alpha1.ReasonHookFailed, "was not rolled back")
	s.deploy(tunable...)
	s.hasValue("settings", "vi")
}

func TestConfigStaysInForceWhenItsNamespaceOrphansTheRelease(t *testing.T) {
	s := parallelScene(t)
	there := s.elsewhere()
	s.settings.TargetNamespace = there.Namespace
	s.deploy(tunable...)
	s.configure("x", "{a: x}")
	s.deleteNamespace()
	s.configGoes("x")
	s.WaitGone(s.name)
	there.hasValue("settings", "x-")
	there.hasHistory("1 superseded", "2 deployed")
}

func TestConfigCommandsWithTemplatesAndForgetting(t *testing.T) {
	u := newTerminal(t)
	chart := chartOf(configMap("{{ .Release.Name }}", "{{ .Values.a }}")).Write(t)
	template := func(text string) string {
		return chartOf(configMap("{{ .Release.Name }}-{{ .Values.name }}", text)).Write(t)
	}
	u.ok("config", "template", "add", "extra", template("first")).shows("Created ConfigTemplate")
	for _, name := range []string{"web", "db"} {
		u.ok("install", name, chart)
		u.ok("config", "set", name, "My_Extra", "--template", "extra", "--set", "name=one")
	}
	u.fails("config", "template", "add", "extra", template("second")).shows("--replace")
	u.ok("config", "template", "add", "extra", template("second"), "--replace")
	u.ok("config", "set", "web", "My_Extra").shows("is at version 2")
	u.wantValue(u.Env, "web-one", "second")
	u.wantValue(u.Env, "db-one", "first")
	u.ok("config", "template", "list").shows("extra", "Ready", "app", "1.0.0", "2")

	u.ok("config", "delete", "web", "My_Extra", "--forget").shows("stays in force")
	u.ok("config", "list", "web").shows("No Configs of web")
	u.ok("config", "set", "web", "My_Extra", "--template", "extra", "--set", "name=two").shows("is at version 1")
	u.ok("config", "template", "delete", "extra")
	u.ok("upgrade", "web", chart, "--set", "a=upgraded")
	u.ok("config", "delete", "web", "My_Extra")
	u.wantValue(u.Env, "web-one", "second")
	u.wantValue(u.Env, "web-two", "absent")
	u.ok("config", "list", "--forgotten").shows("db", "Ready", "web", "Forgotten")
	u.ok("config", "delete", "web", "My_Extra", "--forgotten")
	u.wantValue(u.Env, "web-one", "absent")
}
