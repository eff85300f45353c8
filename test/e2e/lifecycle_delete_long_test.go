//go:build long

package e2e

import (
	"net/http"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestDeletedReleaseNamespaceTakesTheRestOfTheReleaseButNoData(t *testing.T) {
	s := parallelScene(t)
	outside := s.elsewhere()
	s.deploy(
		configMap("inside", "1"), object("rbac.authorization.k8s.io/v1", "ClusterRole", s.Namespace, ""),
		placed(outside.Namespace, configMap("outside", "1")), placed(outside.Namespace, claim("data")), job("drain", on("pre-delete")),
	)
	s.deleteNamespace()
	s.WaitGone(s.name)
	s.lacks("ClusterRole/" + s.Namespace)
	outside.lacks("ConfigMap/outside")
	outside.has("PersistentVolumeClaim/data")
	s.awaitGone("Namespace/" + s.Namespace)
}

func TestDeletedTargetNamespaceIsUninstalledFromTheInventory(t *testing.T) {
	s := parallelScene(t)
	target := s.elsewhere()
	s.settings.TargetNamespace = target.Namespace
	s.deploy(object("rbac.authorization.k8s.io/v1", "ClusterRole", s.Namespace, ""), job("drain", on("pre-delete")), job("farewell", on("post-delete")))
	target.deleteNamespace()
	s.diverges(v1alpha1.ReasonReleaseMissing)

	// This finalizer keeps the Instance, so that its last status can be read.
	s.edit("Instance/app", "metadata: {finalizers: [example.test/hold, "+v1alpha1.Finalizer+"]}")
	s.Delete(s.name)
	inst := s.until("be released", func(inst *instance) bool { return len(inst.Finalizers) == 1 })
	s.equal("the hooks", hookStates(inst.Status.Operation), []string{"pre-delete drain Skipped", "post-delete farewell Skipped"})
	s.lacks("ClusterRole/" + s.Namespace)
	s.lacks("Namespace/" + target.Namespace)
}

func TestStrayObjectOfAKindThatTheSuccessorNeverSawIsCollected(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("settings", "1"))
	deliver := s.holdBack("patch", "late", func() { s.offer(configMap("settings", "2"), service("late", "ports: [{port: 80}]")) })
	s.offer(configMap("settings", "3"))
	s.start()
	s.ready()
	s.equal("the answer to the late request", deliver(), http.StatusCreated)
	s.awaitGone("Service/late")
}

func TestDeletedHubNamespaceOrphansUnlessToldOtherwise(t *testing.T) {
	s := parallelScene(t)
	target, told := s.elsewhere(), s.neighbour("told")
	s.settings = spec{TargetNamespace: target.Namespace}
	told.settings = spec{TargetNamespace: target.Namespace, DeletionPolicy: v1alpha1.DeletionDelete}
	s.deploy(configMap("orphaned", "1"))
	told.deploy(configMap("uninstalled", "1"))
	s.deleteNamespace()
	s.WaitGone(s.name)
	s.WaitGone(told.name)
	target.has("ConfigMap/orphaned")
	target.hasHistory("1 deployed")
	target.lacks("ConfigMap/uninstalled")
}
