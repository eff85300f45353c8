package e2e

import (
	"net/http"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestUninstallStallsAtAFailedHook(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("settings", "1"), pod("drain", on("pre-delete"), failing, logging("still in use")))
	s.Delete(s.name)
	s.diagnoses(s.blocked(v1alpha1.ReasonHookFailed, "pre-delete", "drain"), "still in use")
	s.nudge()
	s.hasStarted("drain")

	s.retry()
	s.blocked(v1alpha1.ReasonHookFailed, "drain")
	s.hasStarted("drain", "drain")
	s.has("ConfigMap/settings")
	s.hasHistory("1 deployed")

	s.change(func(to *spec) { to.SkipHooks = true })
	s.WaitGone(s.name)
	s.lacks("ConfigMap/settings")
	s.hasStarted("drain", "drain")
}

func TestUninstallLetsARunningHookEndFirst(t *testing.T) {
	s := parallelScene(t)
	s.offer(pod("migrate", on("pre-install"), held), configMap("settings", "1"), pod("farewell", on("pre-delete")))
	s.pods.WaitStart("migrate", 1)
	s.Delete(s.name)
	s.nudge()
	s.hasStarted("migrate")

	s.finishHook("migrate", 1)
	s.WaitGone(s.name)
	s.hasStarted("migrate", "farewell")
	s.equal("the writes of the object", s.writes("configmaps"), []string{})
	s.hasHistory()
}

func TestUninstallLeavesTheNamespaceThatItCreated(t *testing.T) {
	s := parallelScene(t)
	target := s.Namespace + "-target"
	s.settings.TargetNamespace = target
	s.deploy(object("v1", "Namespace", target, ""), configMap("settings", "1"))
	s.mentions("Helm's list", s.Helm("list", "-n", target), "deployed")
	s.uninstall()
	s.has("Namespace/" + target)
	s.equal("what is left in it", s.Kubectl("get", "secret,configmap", "-n", target, "-o", "name", "--field-selector", "metadata.name!=kube-root-ca.crt"), "")
}

func TestStrayObjectThatArrivesLateIsCollected(t *testing.T) {
	successors := map[string]func(*scene){
		"after an upgrade":   func(s *scene) { s.deploy(configMap("settings", "3")) },
		"after an uninstall": (*scene).uninstall,
	}
	for name, moveOn := range successors {
		t.Run(name, func(t *testing.T) {
			s := parallelScene(t)
			s.deploy(configMap("settings", "1"))
			deliver := s.holdBack("patch", "late", func() { s.offer(configMap("settings", "2"), configMap("late", "2")) })
			s.start()
			moveOn(s)
			s.equal("the answer to the late request", deliver(), http.StatusCreated)
			s.awaitGone("ConfigMap/late")
		})
	}
}

func TestLateWriteOfASupersededOperationChangesNothing(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("settings", "1"))
	deliver := s.holdBack("patch", "settings", func() { s.offer(configMap("settings", "late")) })
	// The successor has no change to make to the object, which must get a new resourceVersion all the same.
	s.offer(configMap("settings", "1"), configMap("added", "3"))
	s.start()
	s.ready()
	s.equal("the answer to the late request", deliver(), http.StatusConflict)
	s.hasValue("settings", "1")
}

func TestStrayHookThatArrivesLateNeverStarts(t *testing.T) {
	s := parallelScene(t)
	deliver := s.holdBack("patch", "migrate", func() { s.offer(job("migrate", on("pre-install"), deletion("hook-succeeded"))) })
	s.start()
	s.ready()
	s.awaitGone("Job/migrate")
	s.equal("the answer to the late request", deliver(), http.StatusCreated)
	s.awaitGone("Job/migrate")
	s.hasStarted("migrate")
}

func TestStrayCollectionSparesAUsersCopy(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("settings", "1"))
	backup := s.find("ConfigMap/settings")
	backup.SetName("backup")
	backup.SetResourceVersion("")
	s.Create(backup)
	s.deploy(configMap("settings", "2"))
	s.uninstall()
	s.has("ConfigMap/backup")
}
