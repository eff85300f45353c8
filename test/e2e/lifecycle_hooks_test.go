package e2e

import (
	"strings"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestHooksRunByWeightThenNameThenKind(t *testing.T) {
	s := parallelScene(t)
	hook := on("pre-install")
	s.deploy(
		configMap("ten", "", hook, weight("10")), configMap("nine", "", hook, weight("9")), configMap("negative", "", hook, weight("-5")),
		secret("c", "", hook), configMap("a", "", hook, weight("no number")), configMap("b", "", hook), secret("b", "", hook),
		configMap("after", "", on("post-install"), weight("-99")), configMap("object", ""),
	)
	s.equal("the order", s.writes("patch configmaps", "patch secrets"), []string{
		"patch configmaps negative", "patch configmaps a", "patch secrets b", "patch configmaps b", "patch secrets c",
		"patch configmaps nine", "patch configmaps ten", "patch configmaps object", "patch configmaps after",
	})
}

func TestHooksRunOneAtATimeAroundTheObjects(t *testing.T) {
	s := parallelScene(t)
	s.offer(pod("first", on("pre-install"), held), pod("second", on("pre-install")), pod("web", neverReady), pod("last", on("post-install")))
	s.pods.WaitStart("first", 1)
	s.nudge()
	s.hasStarted("first")

	s.finishHook("first", 1)
	s.waitsFor("Pod/web")
	s.hasStarted("first", "second", "web")

	s.Steer("web", "start-after", "0s")
	s.ready()
	s.hasStarted("first", "second", "web", "last")
	for _, stored := range s.Records(s.name)[0].Hooks {
		s.equal("the last run of "+stored.Name+" in Helm's record", stored.LastRun.Phase.String(), "Succeeded")
	}
}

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

func TestHookDeletedUnfinishedIsUnknown(t *testing.T) {
	for id, template := range map[string]func(string, ...string) string{"Job/migrate": job, "Pod/migrate": pod} {
		t.Run(id[:3], func(t *testing.T) {
			s := parallelScene(t)
			s.offer(template("migrate", on("pre-install"), held), configMap("settings", "1"))
			s.pods.WaitStart("migrate", 1)
			s.remove(id)
			s.fails(v1alpha1.ReasonHookFailed, "deleted before it finished")
			s.awaitGone(id)
			s.equal("the hooks", hookStates(s.nudge().Status.LastOperation), []string{"pre-install migrate Unknown"})
			s.hasStarted("migrate")
			s.lacks("ConfigMap/settings")

			s.retry()
			s.finishHook("migrate", 2)
			s.ready()
		})
	}
}

func TestHookThatTimesOutIsStoppedBeforeTheRollback(t *testing.T) {
	for kind, template := range map[string]func(string, ...string) string{"Job": job, "Pod": pod} {
		t.Run(kind, func(t *testing.T) {
			s := parallelScene(t)
			s.settings.RollbackOnFailure = v1alpha1.RollbackAlways
			s.deploy(configMap("settings", "1"))
			s.offer(configMap("settings", "2"), template("migrate", on("pre-upgrade"), held, logging("waiting for a lock")))
			running := "Pod/" + s.pods.WaitStart("migrate", 1)
			s.Eventually("the hook to run", func() bool { return s.field(running, ".status.phase") == "Running" })
			s.holdBack("create", "sh.helm.release.v1.app.v3", func() { s.change(func(to *spec) { to.Timeouts.Hook = seconds(1) }) })
			s.lacks(running)

			s.start()
			s.diagnoses(s.fails(v1alpha1.ReasonHookFailed, "migrate", "did not finish within 1s"), "waiting for a lock")
			s.hasHistory("1 superseded", "2 failed", "3 deployed")
			s.hasStarted("migrate")
		})
	}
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

func TestHookTestsMakeNoRevisionAndLeaveTheReleaseReady(t *testing.T) {
	s := parallelScene(t)
	s.deploy(pod("check", on("test"), held))
	for n, want := range []string{"True", "False"} {
		s.change(func(to *spec) { to.Requests.Test = want })
		running := s.pods.WaitStart("check", n+1)
		if want == "False" {
			s.Steer(running, "fail", "true")
		}
		s.Steer(running, "run-for", "0s")
		s.ready()
		s.hasField("Instance/app", `.status.conditions[?(@.type=="Tested")].status`, want)
	}
	s.hasHistory("1 deployed")
	s.hasOutcomes("Install Succeeded", "Test Succeeded", "Test Failed")
	s.equal("the last run in Helm's record", s.Records(s.name)[0].Hooks[0].LastRun.Phase.String(), "Failed")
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
