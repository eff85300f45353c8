package e2e

import (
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
