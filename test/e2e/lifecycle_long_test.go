//go:build long

package e2e

import (
	"fmt"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
)

// Forty renewals outlast every timer of the operator's: discovery's age and the collector's grace are a minute.
func TestCornerIdleOperatorStaysQuiet(t *testing.T) {
	t.Parallel()
	sceneIn(t, harness.NewCluster(t).NewEnv(t)).staysIdle(40)
}

func TestCornerMoreWaitingReleasesThanWorkersDelayNoOther(t *testing.T) {
	s := parallelScene(t)
	const waiting = 40
	for i := range waiting {
		s.neighbour(fmt.Sprint("slow-", i)).offer(pod("{{ .Release.Name }}", on("pre-install"), held))
	}
	for i := range waiting {
		s.pods.WaitStart(fmt.Sprint("slow-", i), 1)
	}
	s.deploy(configMap("settings", "1"))
	s.hasValue("settings", "1")
}

func TestCornerDeletedInstanceCRDOrphans(t *testing.T) {
	t.Parallel()
	s := sceneIn(t, harness.NewCluster(t).NewEnv(t))
	s.deploy(configMap("settings", "1"), pod("farewell", on("pre-delete")))
	crd := "CustomResourceDefinition/instances." + v1alpha1.GroupVersion.Group
	s.remove(crd)
	s.awaitGone(crd)
	s.has("ConfigMap/settings")
	s.hasHistory("1 deployed")
	s.hasStarted()
}

func TestCornerChangesAroundDefaultsAfterClientSideHelm(t *testing.T) {
	changeAroundDefaults(t, func(s *scene, template string) {
		s.helm("install --server-side=false", template)
		s.settings.Adopt = true
	})
}

func TestDeletedReleaseNamespaceIsNotHeldByARunningHook(t *testing.T) {
	s := parallelScene(t)
	s.offer(job("migrate", on("pre-install"), held))
	s.pods.WaitStart("migrate", 1)
	s.deleteNamespace()
	s.awaitGone("Namespace/" + s.Namespace)
}
