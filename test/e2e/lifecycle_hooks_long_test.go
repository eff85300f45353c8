//go:build long

package e2e

import (
	"strings"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestHookDeletePolicies(t *testing.T) {
	s := parallelScene(t)
	hook := on("pre-install,pre-upgrade")
	chart := func(last ...string) []string {
		return []string{
			configMap("default", "", hook), configMap("before", "", hook, deletion("before-hook-creation")),
			configMap("on-success", "", hook, deletion("hook-succeeded")), configMap("on-failure", "", hook, deletion("hook-failed")),
			configMap("always", "", hook, deletion("hook-failed, hook-succeeded")),
			pod("last", append(last, hook, weight("1"))...), configMap("unreached", "", on("pre-upgrade"), weight("2")),
		}
	}
	staying := []string{"ConfigMap/default", "ConfigMap/before", "ConfigMap/on-failure"}
	going := []string{"ConfigMap/on-success", "ConfigMap/always", "ConfigMap/unreached"}
	s.deploy(chart(deletion("hook-failed"))...)
	s.has(append(staying, "Pod/last")...)
	s.lacks(going...)

	s.offer(chart(failing, deletion("hook-succeeded"))...)
	s.fails(v1alpha1.ReasonHookFailed, "last")
	s.has(append(staying, "Pod/last")...)
	s.lacks(going...)

	s.offer(chart(failing, deletion("hook-failed"), logging("no such table"))...)
	s.diagnoses(s.fails(v1alpha1.ReasonHookFailed, "last"), "no such table")
	s.awaitGone("Pod/last")

	s.uninstall()
	s.has(staying...)
}

func TestHookWithAGeneratedNameRunsAnewForEachOperation(t *testing.T) {
	s := parallelScene(t)
	hook := strings.Replace(pod("notify-", on("post-install,post-upgrade")), "name: notify-", "generateName: notify-", 1)
	s.deploy(hook)
	s.deploy(hook, configMap("settings", "2"))
	if names := s.pods.Hooks(); len(names) != 2 || names[0] == names[1] || !strings.HasPrefix(names[1], "notify-") {
		t.Errorf("the hooks that started are %v, and should be two of different names", names)
	}

	s.offer(strings.Replace(configMap("x-", ""), "name: x-", "generateName: x-", 1))
	s.fails(v1alpha1.ReasonRenderFailed, "templates/0.yaml", "generateName")
}

func TestHooksOfARollbackAreTheTargets(t *testing.T) {
	s := parallelScene(t)
	s.deploy(pod("of-one", on("pre-rollback")))
	s.deploy(pod("of-two", on("pre-rollback")))
	s.rollBack(1)
	s.hasStarted("of-one")
}

func TestHooksCanBeSkippedButTestsRun(t *testing.T) {
	s := parallelScene(t)
	s.settings.SkipHooks = true
	s.deploy(pod("hook", on("pre-install,post-install,pre-delete,post-delete")), pod("old-spelling", on("test-success")))
	s.runTests()
	s.uninstall()
	s.hasStarted("old-spelling")
}

func TestHookThatRunsIsFinishedBeforeANewSpecTakesOver(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("settings", "1"))
	s.offer(configMap("superseded", "2"), configMap("helper", "", on("pre-upgrade"), deletion("hook-succeeded")),
		pod("migrate", on("pre-upgrade"), held), pod("never", on("pre-upgrade")))
	s.pods.WaitStart("migrate", 1)
	s.offer(configMap("settings", "3"), failsAfterApply)
	s.nudge()
	s.hasHistory("1 deployed", "2 pending-upgrade")
	s.has("Pod/migrate")

	s.finishHook("migrate", 1)
	s.mentions("the advice", s.fails(v1alpha1.ReasonHookFailed, "smoke").Advice, "may have migrated")
	s.hasHistory("1 deployed", "2 failed", "3 failed")
	s.hasStarted("migrate", "smoke")
	s.lacks("ConfigMap/helper")
	s.equal("the writes of the superseded object", s.writes("configmaps superseded"), []string{})
}
