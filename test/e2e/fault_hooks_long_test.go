//go:build long

package e2e

import (
	"testing"
)

func TestFault01StuckPendingWithNewInputsWaiting(t *testing.T) {
	s := parallelScene(t)
	s.offer(deployment("web", "bad", neverReady))
	s.waitsFor("Deployment/web")
	s.kill()
	s.offer(deployment("web", "good"))

	s.start()
	s.ready()
	s.hasHistory("1 failed", "2 deployed")
}

func TestFault02LeftoverHookOfHelm(t *testing.T) {
	s := parallelScene(t)
	migrate := pod("migrate", on("pre-install,pre-upgrade"), deletion("hook-failed"))
	s.helm("install", configMap("settings", "old"), migrate)
	s.settings.Adopt = true
	s.deploy(configMap("settings", "new"), migrate)
	s.hasStarted("migrate", "migrate")
}

func TestFault02LeftoverHookOfAnotherKindGetsTheNewContent(t *testing.T) {
	s := parallelScene(t)
	hooks := func(value string) []string {
		return []string{
			configMap("replaced", value, on("pre-install,pre-upgrade")),
			configMap("updated", value, on("pre-install,pre-upgrade"), deletion("hook-failed")),
			claim("data", on("pre-install,pre-upgrade")),
		}
	}
	s.deploy(hooks("old")...)
	replaced, updated, data := s.uid("ConfigMap/replaced"), s.uid("ConfigMap/updated"), s.uid("PersistentVolumeClaim/data")

	s.deploy(hooks("new")...)
	s.hasValue("replaced", "new")
	s.hasValue("updated", "new")
	s.equal("the hook with the default policy is the same object", s.uid("ConfigMap/replaced") == replaced, false)
	s.equal("the UID of the hook without before-hook-creation", s.uid("ConfigMap/updated"), updated)
	s.equal("the UID of the claim", s.uid("PersistentVolumeClaim/data"), data)
}

func TestFault03VanishingHookThatSomeoneDeletedOnceItHadFinished(t *testing.T) {
	s := parallelScene(t)
	s.offer(pod("migrate", on("pre-install"), held))
	s.pods.WaitStart("migrate", 1)
	s.kill()
	s.finishHook("migrate", 1)
	s.Eventually("the Pod to end", func() bool { return s.field("Pod/migrate", ".status.phase") == "Succeeded" })
	s.remove("Pod/migrate")

	s.start()
	s.ready()
	s.awaitGone("Pod/migrate")
	s.hasStarted("migrate")
}

func TestFault04WrongEventOfAHookWithSeveral(t *testing.T) {
	s := parallelScene(t)
	hooks := []string{
		pod("both-ends", on("pre-install, post-install")),
		pod("said-twice", on("post-install,post-install,pre-upgrade")),
		pod("unknown-event", on("pre-install,crd-install")),
	}
	s.deploy(hooks...)
	s.hasStarted("both-ends", "both-ends", "said-twice")
	s.deploy(append(hooks, configMap("settings", "2"))...)
	s.hasStarted("both-ends", "both-ends", "said-twice", "said-twice")
}
