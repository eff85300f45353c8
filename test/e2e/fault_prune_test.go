package e2e

import (
	"fmt"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/cut"
)

// failTwice leaves two failed upgrades, each with an object of its own. The second never reaches its objects.
func (s *scene) failTwice() {
	s.t.Helper()
	s.settings.RollbackOnFailure, s.settings.HistoryLimit = v1alpha1.RollbackNever, 1
	s.deploy(configMap("always", "1"), claim("first"))
	s.offer(configMap("always", "2"), configMap("second", "2"), failsAfterApply)
	s.fails(v1alpha1.ReasonHookFailed)
	s.offer(configMap("always", "3"), configMap("third", "3"), pod("check", on("pre-upgrade"), failing))
	s.fails(v1alpha1.ReasonHookFailed)
	s.has("PersistentVolumeClaim/first", "ConfigMap/second")
	s.hasHistory("1 deployed", "3 failed")
}

func TestFault06OrphansOfAFailedUpgrade(t *testing.T) {
	s := parallelScene(t)
	s.failTwice()
	s.deploy(configMap("always", "4"))
	s.lacks("PersistentVolumeClaim/first", "ConfigMap/second", "ConfigMap/third")
	s.hasValue("always", "4")
}

func TestFault07PruningAnotherReleasesObject(t *testing.T) {
	a := parallelScene(t)
	a.deploy(configMap("pruned", "a"), configMap("uninstalled", "a"))
	b := a.neighbour("b")
	b.offer(configMap("pruned", "b"), configMap("uninstalled", "b"))
	b.fails(v1alpha1.ReasonNotOwned, "belongs to release "+a.Namespace+"/app")
	b.change(func(to *spec) { to.TakeOwnership = true })
	b.ready()

	a.offer(configMap("uninstalled", "a again"))
	a.fails(v1alpha1.ReasonNotOwned, "belongs to release "+a.Namespace+"/b")
	a.deploy(configMap("own", "a"))
	a.uninstall()
	b.hasValue("pruned", "b")
	b.hasValue("uninstalled", "b")
}

// holdBack kills the operator at a write that cause leads to. The write reaches the server when deliver is called.
func (s *scene) holdBack(verb, name string, cause func()) (deliver func() (status int)) {
	s.t.Helper()
	proxy := s.proxy
	fired := proxy.ArmAt(func(r cut.Request) bool { return r.IsWrite() && r.Verb == verb && r.Name == name }, cut.Hold)
	cause()
	s.Eventually(fmt.Sprintf("the operator to %s %s", verb, name), func() bool { return len(fired) > 0 })
	s.operator.Stop()
	return func() int {
		status, err := proxy.Deliver(s.t.Context())
		s.must(err)
		return status
	}
}

func TestFault08VersionChangeDeletes(t *testing.T) {
	s := parallelScene(t)
	s.deploy(autoscaler("autoscaling/v1", "web"))
	before := s.uid("HorizontalPodAutoscaler/web")
	s.deploy(autoscaler("autoscaling/v2", "web"))
	s.rollBack(1)
	s.equal("the UID", s.uid("HorizontalPodAutoscaler/web"), before)
	s.equal("the deletions", s.writes("delete"), []string{})
}

func TestFault09RemovedAPI(t *testing.T) {
	s := parallelScene(t)
	s.define("v1 v1beta1")
	s.deploy(s.widget("v1beta1", "stays", "size: small"), s.widget("v1beta1", "dropped", "size: small"))
	before := s.uid("Widget/stays")
	s.define("v1 -v1beta1")

	s.deploy(s.widget("v1", "stays", "size: large"))
	s.lacks("Widget/dropped")
	s.hasField("Widget/stays", ".spec.size", "large")

	warnings := s.rollBack(1).Status.LastOperation.Warnings
	s.mentions("the warnings", fmt.Sprint(warnings), "v1beta1 is no longer served")
	s.hasField("Widget/stays", ".spec.size", "small")
	s.equal("the UID", s.uid("Widget/stays"), before)
	s.uninstall()
	s.lacks("Widget/stays", "Widget/dropped")
}

func TestFault09RemovedAPIInANewManifestIsRefused(t *testing.T) {
	s := parallelScene(t)
	s.offer(configMap("settings", "1"), object("policy/v1beta1", "PodDisruptionBudget", "web", ""))
	s.fails(v1alpha1.ReasonUnknownKind, "templates/1.yaml", "policy/v1beta1")
	s.lacks("ConfigMap/settings")
	s.hasHistory()
}
