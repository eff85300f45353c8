//go:build long

package e2e

import (
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestMoveAwayFromAClusterThatIsGone(t *testing.T) {
	s := parallelScene(t)
	edge, proxy := s.AddEdgeBehindProxy(2, nil)
	s.settings.Cluster = edge.Name
	s.deploy(configMap("settings", "1"))
	proxy.Close()
	edge.Route(&rest.Config{Host: proxy.RESTConfig().Host})

	s.change(moveSpec("", s.Namespace))
	s.Eventually("the advice to abandon the former release", func() bool {
		return strings.Contains(s.notReadyFor(v1alpha1.ReasonMoving), "--abandon-former")
	})
	s.hasValue("settings", "1")

	s.change(func(to *spec) { to.Requests.AbandonFormer = "now" })
	s.ready()
	s.at(edge.Env).hasHistory("1 deployed")
}

func TestMoveThatIsDeletedHalfwayUninstallsBoth(t *testing.T) {
	s := parallelScene(t)
	there := s.at(s.NewEnv(t))
	role, binding := s.sharedRole()
	s.deploy(role, binding, configMap("settings", "1"), s.away(deployment("web", "one", neverReady)))
	s.change(moveSpec("", there.Namespace))
	s.waitsFor("Deployment/web")

	s.uninstall()
	s.lacks("ConfigMap/settings", "ClusterRole/"+s.Namespace, "ClusterRoleBinding/"+s.Namespace)
	there.lacks("ConfigMap/settings", "Deployment/web")
	s.hasHistory()
	there.hasHistory()
}

func TestMoveBackFromAnIllReleaseKeepsWhatTheyShare(t *testing.T) {
	s := parallelScene(t)
	there := s.at(s.NewEnv(t))
	role, binding := s.sharedRole()
	roleID := "ClusterRole/" + s.Namespace
	s.deploy(role, binding, configMap("settings", "1"), deployment("web", "one"), s.away(pod("smoke", on("post-install"), "sandbox.davit.io/run-for: 1h")))
	uid := s.uid(roleID)

	s.change(moveSpec("", there.Namespace))
	web, smoke := there.pods.WaitStart("", 1), there.pods.WaitStart("smoke", 1)
	there.Steer(web, "fail", "true")
	there.Eventually("the new pod to crash", func() bool { return there.field("Deployment/web", ".status.readyReplicas") == "" })
	there.Steer(smoke, "run-for", "0s")
	s.notReadyFor(v1alpha1.ReasonUnhealthy)

	// The spec names the old place, so that is not uninstalled even if the new one recovers.
	s.change(func(to *spec) { to.TargetNamespace, to.AllowMove = "", nil })
	s.fails(v1alpha1.ReasonMoveNotAllowed)
	there.remove("Pod/" + web)
	s.until("see the new release recover", func(inst *instance) bool { return len(inst.Status.Unhealthy) == 0 })
	s.has("ConfigMap/settings")

	s.change(moveSpec("", s.Namespace))
	s.ready()
	s.hasHistory("1 deployed")
	s.equal("the role's UID", s.uid(roleID), uid)
	s.hasField(roleID, ".rules[0].resourceNames[0]", s.Namespace)
	there.lacks("ConfigMap/settings")
}

func TestMoveThatIsGivenUpRunsNoFailedUpgradeAgain(t *testing.T) {
	s := parallelScene(t)
	there := s.at(s.NewEnv(t))
	s.deploy(configMap("settings", "1"))
	s.offer(configMap("settings", "2"), pod("migrate", on("pre-upgrade"), failing), s.away(pod("smoke", on("post-install"), failing)))
	s.fails(v1alpha1.ReasonHookFailed, "migrate")
	stays := func() {
		t.Helper()
		s.change(func(to *spec) { to.TargetNamespace, to.AllowMove = "", nil })
		s.fails(v1alpha1.ReasonHookFailed, "migrate")
		s.hasHistory("1 deployed", "2 failed")
	}

	s.change(func(to *spec) { to.TargetNamespace = there.Namespace })
	s.fails(v1alpha1.ReasonMoveNotAllowed)
	stays()

	s.change(moveSpec("", there.Namespace))
	s.fails(v1alpha1.ReasonHookFailed, "smoke")
	stays()
	s.hasStarted("migrate")
}

func TestMovePassesClusterScopedObjects(t *testing.T) {
	s := parallelScene(t)
	there := s.at(s.NewEnv(t))
	role, binding := s.sharedRole()
	roleID, bindingID := "ClusterRole/"+s.Namespace, "ClusterRoleBinding/"+s.Namespace
	s.deploy(role, binding, configMap("settings", "1"), deployment("web", "one"))
	uid := s.uid(bindingID)
	there.Create(quotaOfNoPods())

	s.change(moveSpec("", there.Namespace))
	s.waitsFor("Deployment/web")
	s.hasField(bindingID, ".subjects[*].namespace", s.Namespace+" "+there.Namespace)
	s.hasField(roleID, ".rules[0].resourceNames[0]", s.Namespace)

	there.remove("ResourceQuota/no-pods")
	there.edit("Deployment/web", "spec: {template: {metadata: {labels: {try: again}}}}")
	s.ready()
	s.equal("the binding's UID", s.uid(bindingID), uid)
	s.hasField(bindingID, ".subjects[*].namespace", there.Namespace)
	s.hasField(roleID, ".rules[0].resourceNames[0]", there.Namespace)
	s.lacks("ConfigMap/settings")

	s.uninstall()
	s.lacks(roleID, bindingID)
}

func TestMoveThatFailsLeavesTheOldReleaseAndCanBeTakenBack(t *testing.T) {
	s := parallelScene(t)
	there := s.at(s.NewEnv(t))
	role, binding := s.sharedRole()
	roleID, bindingID := "ClusterRole/"+s.Namespace, "ClusterRoleBinding/"+s.Namespace
	s.deploy(role, binding, configMap("password", "{{ randAlphaNum 20 }}"), s.away(pod("smoke", on("post-install"), failing)))
	version := s.field("ConfigMap/password", ".metadata.resourceVersion")

	s.change(moveSpec("", there.Namespace))
	s.mentions("the advice", s.fails(v1alpha1.ReasonHookFailed).Advice, "is untouched")
	s.hasField(bindingID, ".subjects[*].namespace", s.Namespace)
	s.hasField(roleID, `.metadata.annotations.meta\.helm\.sh/release-namespace`, s.Namespace)
	there.has("ConfigMap/password")

	s.change(func(to *spec) { to.TargetNamespace, to.AllowMove = "", nil })
	s.equal("the place", s.ready().Status.Place.Namespace, s.Namespace)
	s.hasHistory("1 deployed")
	s.hasField("ConfigMap/password", ".metadata.resourceVersion", version)
	s.has(roleID, bindingID)
	there.lacks("ConfigMap/password")
	there.hasHistory()
}
