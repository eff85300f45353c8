package e2e

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
)

// at looks at the release's objects in another namespace or on another cluster.
func (s *scene) at(e *harness.Env) *scene {
	there := *s
	there.Env, there.pods = e, e.WatchPods()
	return &there
}

func moveSpec(cluster, namespace string) func(*spec) {
	return func(to *spec) {
		to.Cluster, to.TargetNamespace, to.AllowMove = cluster, namespace, &v1alpha1.MoveConsent{Cluster: cluster, Namespace: namespace}
	}
}

// notReadyFor waits until the Instance is not ready for a reason, and returns the message.
func (s *scene) notReadyFor(reason string) string {
	s.t.Helper()
	inst := s.until("report "+reason, func(inst *instance) bool {
		return meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionReady).Reason == reason
	})
	return meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionReady).Message
}

// sharedRole is a cluster-scoped role for the release's account, whose name does not depend on the release's namespace.
func (s *scene) sharedRole() (role, binding string) {
	const rbac = "rbac.authorization.k8s.io/v1"
	return object(rbac, "ClusterRole", s.Namespace, "rules: [{apiGroups: [''], resources: [configmaps], verbs: [get], resourceNames: ['{{ .Release.Namespace }}']}]"),
		object(rbac, "ClusterRoleBinding", s.Namespace, "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "+s.Namespace+"}\n"+
			"subjects: [{kind: ServiceAccount, name: default, namespace: '{{ .Release.Namespace }}'}]")
}

// quotaOfNoPods keeps a namespace's workloads from becoming ready.
func quotaOfNoPods() *corev1.ResourceQuota {
	return &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{Name: "no-pods"},
		Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("0")}},
	}
}

// away gives a template that exists only outside the Instance's own namespace.
func (s *scene) away(template string) string {
	return `{{ if ne .Release.Namespace "` + s.Namespace + "\" }}\n" + template + "\n{{ end }}"
}

func TestMoveToAnotherClusterUninstallsOnlyOnceReady(t *testing.T) {
	s := parallelScene(t)
	edge := s.AddEdge(1, nil)
	there := s.at(edge.Env)
	s.settings.Wait = v1alpha1.WaitNone
	before := s.deploy(deployment("web", "one"), pod("seed", on("post-install")), pod("farewell", on("pre-delete")))
	edge.Create(quotaOfNoPods())

	s.change(func(to *spec) { to.Cluster = edge.Name })
	s.fails(v1alpha1.ReasonMoveNotAllowed, "allowMove")
	there.lacks("Deployment/web")

	s.change(moveSpec(edge.Name, s.Namespace))
	there.Eventually("the Deployment at the new place", func() bool { return there.find("Deployment/web") != nil })
	s.waitsFor("Deployment/web")
	s.has("Deployment/web")
	s.hasStarted("seed")

	there.remove("ResourceQuota/no-pods")
	there.edit("Deployment/web", "spec: {template: {metadata: {labels: {try: again}}}}")
	after := s.ready()
	s.equal("the Instance's UID", after.UID, before.UID)
	s.equal("the place", after.Status.Place.Cluster, edge.Name)
	s.equal("the former releases", len(after.Status.Former), 0)
	s.hasOutcomes("Install Succeeded", "Move Refused", "Install Succeeded", "Move Succeeded")
	s.lacks("Deployment/web")
	s.hasHistory()
	s.hasStarted("seed", "farewell")
	there.hasHistory("1 deployed")
	there.hasStarted("seed")
}

func TestMoveIsRefusedWhereItCannotInstall(t *testing.T) {
	s := parallelScene(t)
	there := s.at(s.NewEnv(t))
	s.deploy(configMap("settings", "1"))
	there.put(configMap("settings", "theirs"))

	s.change(moveSpec("", there.Namespace))
	s.fails(v1alpha1.ReasonNotOwned)
	s.equal("the place", s.Instance(s.name).Status.Place.Namespace, s.Namespace)

	// Two names for one server must not make davit uninstall what it has just moved to.
	s.change(moveSpec(s.AddCluster("alias", nil, s.KubeconfigFor(s.RESTConfig())), s.Namespace))
	s.fails(v1alpha1.ReasonReleaseExists, "a move replaces none")

	s.change(moveSpec("", s.Namespace))
	s.ready()
	s.hasValue("settings", "1")
	s.hasHistory("1 deployed")
}

func TestMoveWithClaimsTakesMoreConsentAndLeavesThem(t *testing.T) {
	s := parallelScene(t)
	there := s.at(s.NewEnv(t))
	s.deploy(claim("data"), configMap("settings", "1"))

	s.change(moveSpec("", there.Namespace))
	s.fails(v1alpha1.ReasonMoveNotAllowed, "PersistentVolumeClaim", "withoutData")
	s.change(func(to *spec) { to.AllowMove.WithoutData = true })
	s.ready()
	s.has("PersistentVolumeClaim/data")
	s.lacks("ConfigMap/settings")
	there.has("PersistentVolumeClaim/data")
}
