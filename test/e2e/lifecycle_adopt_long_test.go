//go:build long

package e2e

import (
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestAdoptionWithoutAChart(t *testing.T) {
	s := parallelScene(t)
	s.Submit(s.name, spec{Adopt: true})
	s.fails(v1alpha1.ReasonReleaseMissing)
	s.helm("install", configMap("settings", "1"), pod("farewell", on("pre-delete")))
	s.retry()
	s.ready()
	s.hasHistory("1 deployed")

	s.uninstall()
	s.hasStarted("farewell")
	s.lacks("ConfigMap/settings")
	s.hasHistory()
}

func TestForeignRevisionLetsARunningHookBeAccountedFor(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("settings", "1"))
	s.offer(configMap("settings", "2"), pod("migrate", on("pre-upgrade"), held, deletion("hook-succeeded")))
	s.pods.WaitStart("migrate", 1)
	s.Helm("rollback", s.name, "1")
	s.nudge()
	s.finishHook("migrate", 1)
	s.fails(v1alpha1.ReasonForeignRevision)
	s.equal("the hooks", hookStates(s.Instance(s.name).Status.LastOperation), []string{"pre-upgrade migrate Succeeded"})
	s.hasValue("settings", "1")
}

func TestForeignUninstallIsNotUndoneAndItsSuccessorNotHarmed(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("settings", "1"))
	s.Helm("uninstall", s.name)
	s.diverges(v1alpha1.ReasonReleaseMissing)
	s.nudge()
	s.lacks("ConfigMap/settings")

	s.helm("install", configMap("settings", "theirs"))
	s.offer(configMap("settings", "2"))
	s.fails(v1alpha1.ReasonReleaseExists)
	s.uninstall()
	s.hasValue("settings", "theirs")
	s.hasHistory("1 deployed")
}
