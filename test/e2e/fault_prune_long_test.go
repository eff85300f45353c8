//go:build long

package e2e

import (
	"testing"

	"github.com/davit-io/davit/test/e2e/harness"
)

func TestFault06OrphansOfAFailedUpgradeByHelm(t *testing.T) {
	s := parallelScene(t)
	s.helm("install", configMap("always", "1"))
	failed := s.Try("helm", "upgrade", s.name, chartOf(configMap("always", "2"), configMap("second", "2"), failsAfterApply).Write(t))
	s.equal("Helm's exit code", failed.Code, 1)
	s.has("ConfigMap/second")

	s.settings.Adopt = true
	s.deploy(configMap("always", "3"))
	s.lacks("ConfigMap/second")
}

func TestFault08OtherChangesOfSpellingDeleteNothing(t *testing.T) {
	s := parallelScene(t)
	role := object("rbac.authorization.k8s.io/v1", "ClusterRole", s.Namespace, "")
	s.deploy(configMap("named", "1"), role, configMap("listed", "1"))
	s.deploy(
		"apiVersion: v1\nkind: List\nitems:\n  - {apiVersion: v1, kind: ConfigMap, metadata: {name: listed}, data: {value: '2'}}\n",
		placed(s.Namespace, configMap("named", "2")),
		placed("ignored", role),
	)
	s.equal("the deletions", s.writes("delete"), []string{})
	s.hasValue("listed", "2")
	s.hasValue("named", "2")
}

func TestFault08AnObjectThatBecomesAHookAndBack(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("early", "1"), configMap("late", "1"))
	s.deploy(configMap("early", "2", on("pre-upgrade"), deletion("hook-failed")), configMap("late", "2", on("post-upgrade")))
	s.hasValue("early", "2")
	s.hasValue("late", "2")

	s.deploy(configMap("early", "3"), configMap("late", "3"))
	s.hasValue("early", "3")
	s.hasValue("late", "3")
	s.uninstall()
	s.lacks("ConfigMap/early", "ConfigMap/late")
}

func TestFault08ACRDThatMovesToTheCRDsFolderKeepsItsResources(t *testing.T) {
	s := parallelScene(t)
	crd, widget := s.widgetCRD("v1", "size"), s.widget("v1", "w", "size: small")
	s.deploy(crd, widget)
	before := s.uid("Widget/w")
	s.offerChart(chartOf(widget).With(harness.Files{"crds/widgets.yaml": crd}))
	s.ready()
	s.has(s.crd())
	s.equal("the UID of the Widget", s.uid("Widget/w"), before)
}

func TestFault09RemovedAPIWhoseKindIsGone(t *testing.T) {
	upgraded := parallelScene(t)
	uninstalled := upgraded.neighbour("b")
	upgraded.define("v1")
	upgraded.deploy(upgraded.widget("v1", "a", "size: small"), configMap("a", "1"))
	uninstalled.deploy(upgraded.widget("v1", "b", "size: small"), configMap("b", "1"))
	upgraded.remove(upgraded.crd())
	upgraded.awaitGone(upgraded.crd())

	inventory := upgraded.deploy(configMap("a", "2")).Status.Inventory
	upgraded.equal("the objects in the inventory", len(inventory), 1)
	uninstalled.uninstall()
	uninstalled.lacks("ConfigMap/b")
}

func TestFault06OrphansOfAFailedUpgradeGoWithTheUninstall(t *testing.T) {
	s := parallelScene(t)
	s.failTwice()
	s.uninstall()
	s.lacks("ConfigMap/always", "PersistentVolumeClaim/first", "ConfigMap/second")
	s.hasHistory()
}

func TestFault07PruningAnObjectThatChangesHandsAtTheLastMoment(t *testing.T) {
	changes := map[string]func(*scene){
		"it is taken over": func(s *scene) {
			s.edit("ConfigMap/moved", "metadata: {annotations: {meta.helm.sh/release-name: b}}")
		},
		"it is replaced": func(s *scene) {
			s.remove("ConfigMap/moved")
			s.put(configMap("moved", "1"))
		},
		"it is marked keep": func(s *scene) { s.edit("ConfigMap/moved", "metadata: {annotations: {"+keep+"}}") },
	}
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			s := parallelScene(t)
			s.deploy(configMap("stays", "1"), configMap("moved", "1"))
			deliver := s.holdBack("delete", "moved", func() { s.offer(configMap("stays", "2")) })
			change(s)
			s.equal("the answer to the deletion", deliver(), 409)
			s.start()
			s.ready()
			s.has("ConfigMap/moved")
		})
	}
}

func TestFault08TheSameNameInAnotherKindOrNamespaceIsAnotherObject(t *testing.T) {
	s := parallelScene(t)
	other := s.elsewhere()
	s.deploy(configMap("retyped", "1"), configMap("moved", "1"))
	s.deploy(secret("retyped", "a: b"), placed(other.Namespace, configMap("moved", "1")))
	s.lacks("ConfigMap/retyped", "ConfigMap/moved")
	s.has("Secret/retyped")
	other.has("ConfigMap/moved")

	s.uninstall()
	other.lacks("ConfigMap/moved")
}
