package e2e

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
)

func TestAdoptionWritesNothingAndAnUpgradeThenDropsFields(t *testing.T) {
	chart := []string{
		adding("image", "env: [{name: DROPPED, value: a}]", deployment("web", "one")),
		secret("login", "user: a, dropped: b"), configMap("dropped", "{{ randAlpha 9 }}"), deployment("untouched", "one"),
	}
	for _, serverSide := range []string{"true", "false"} {
		t.Run("server-side="+serverSide, func(t *testing.T) {
			s := parallelScene(t)
			s.helm("install --server-side="+serverSide, chart...)
			s.offer(chart...)
			s.fails(v1alpha1.ReasonReleaseExists, "davit adopt app")
			s.change(func(to *spec) { to.Adopt = true })
			s.ready()
			s.hasHistory("1 deployed")
			s.equal("the writes to the release", s.releaseWrites(), []string{})

			template := s.field("Deployment/untouched", ".spec.template")
			s.deploy(deployment("web", "one"), secret("login", "user: a"), deployment("untouched", "one"))
			s.hasField("Deployment/web", ".spec.template.spec.containers[0].env", "")
			s.hasField("Secret/login", ".data", `{"user":"YQ=="}`)
			s.hasField("Deployment/untouched", ".spec.template", template)
			s.lacks("ConfigMap/dropped")

			s.rollBack(1)
			s.has("ConfigMap/dropped")
		})
	}
}

func TestAdoptionOfObjectsWithNoHelmRecord(t *testing.T) {
	s := parallelScene(t)
	s.Apply(deployment("web", "one"))
	before, template := s.uid("Deployment/web"), s.field("Deployment/web", ".spec.template")
	s.settings.Adopt = true
	s.offer(deployment("web", "one"))
	s.fails(v1alpha1.ReasonNotOwned, "belongs to no release", "--take-ownership")

	s.change(func(to *spec) { to.TakeOwnership = true })
	s.ready()
	s.equal("the UID", s.uid("Deployment/web"), before)
	s.hasField("Deployment/web", ".spec.template", template)
	s.hasField("Deployment/web", `.metadata.annotations.meta\.helm\.sh/release-name`, "app")
}

// Flux does not run here: its CRD, its HelmRelease and its field manager's name are all there is of it.
func TestAdoptionFromFlux(t *testing.T) {
	s := parallelScene(t)
	s.put(object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "helmreleases.helm.toolkit.fluxcd.io", `spec:
  group: helm.toolkit.fluxcd.io
  scope: Namespaced
  names: {kind: HelmRelease, plural: helmreleases}
  versions:
    - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}`))
	s.helm("install --server-side=false", object("v1", "ConfigMap", "settings", "data: {stays: a, dropped: b}"))
	entries := s.field("ConfigMap/settings", ".metadata.managedFields")
	s.edit("ConfigMap/settings", "metadata: {managedFields: "+strings.ReplaceAll(entries, `"manager":"helm"`, `"manager":"helm-controller"`)+"}")
	s.hasField("ConfigMap/settings", ".metadata.managedFields[*].manager", "helm-controller")
	s.Eventually("the HelmRelease", func() bool {
		return s.tryPut(object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "by-flux", "spec: {releaseName: app}"), metav1.ApplyOptions{FieldManager: "someone"}) == nil
	})

	s.settings.Adopt = true
	s.offer(object("v1", "ConfigMap", "settings", "data: {stays: c}"))
	s.fails(v1alpha1.ReasonReleaseBusy, "HelmRelease "+s.Namespace+"/by-flux", "suspend")
	s.hasHistory("1 deployed")

	s.edit("HelmRelease/by-flux", "spec: {suspend: true}")
	s.retry()
	s.ready()
	s.hasField("ConfigMap/settings", ".data", `{"stays":"c"}`)
}

func TestAdoptionOfAnotherInstancesReleaseIsRefusedAndItsDeletionHarmless(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("settings", "1"))
	rival := s.neighbour("rival")
	rival.settings = spec{ReleaseName: s.name, Adopt: true}
	rival.offer(configMap("settings", "rival"))
	rival.fails(v1alpha1.ReasonReleaseExists, "managed by Instance "+s.Namespace+"/app")
	rival.uninstall()
	s.hasValue("settings", "1")
	s.hasHistory("1 deployed")
}

func TestAdoptionByTwoInstancesAtOnceHasOneWinner(t *testing.T) {
	a := parallelScene(t)
	a.helm("install", configMap("settings", "1"))
	a.kill()
	b := a.neighbour("b")
	for _, s := range []*scene{a, b} {
		s.Submit(s.name, spec{ReleaseName: a.name, Adopt: true})
	}
	a.start()
	winner, loser := a, b
	if !harness.IsReady(a.WaitSettled(a.name)) {
		winner, loser = b, a
	}
	winner.ready()
	loser.fails(v1alpha1.ReasonReleaseExists, "managed by Instance "+a.Namespace+"/"+winner.name)
}

func TestInstallOverAnotherInstancesObjectsWithRecordsElsewhereIsRefused(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("settings", "1"))
	rival := s.neighbour("rival")
	rival.settings = spec{ReleaseName: s.name, StorageNamespace: s.elsewhere().Namespace}
	rival.offer(configMap("settings", "rival"))
	rival.fails(v1alpha1.ReasonReleaseExists, "managed by Instance "+s.Namespace+"/app")
	rival.uninstall()
	s.hasValue("settings", "1")
}

func (s *scene) diverges(reason string) {
	s.t.Helper()
	s.until("diverge with "+reason, func(inst *instance) bool {
		return inst.Status.Divergence != nil && inst.Status.Divergence.Reason == reason
	})
	s.hasField("Instance/"+s.name, `.status.conditions[?(@.type=="Diverged")].status`, "True")
}

func TestForeignRevisionIsReportedAndLeftUntilAsked(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("settings", "1"), configMap("only-in-one", "1"))
	s.deploy(configMap("settings", "2"))
	s.Helm("rollback", s.name, "1")
	s.diverges(v1alpha1.ReasonForeignRevision)
	s.nudge()
	s.hasValue("settings", "1")
	s.has("ConfigMap/only-in-one")

	s.retry()
	s.ready()
	s.hasValue("settings", "2")
	s.lacks("ConfigMap/only-in-one")
	s.hasHistory("1 superseded", "2 superseded", "3 superseded", "4 deployed")
}

func TestForeignRevisionEndsARunningOperation(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("settings", "1"))
	s.offer(configMap("settings", "2"), deployment("web", "bad", neverReady))
	s.waitsFor("Deployment/web")
	s.Helm("rollback", s.name, "1")
	s.fails(v1alpha1.ReasonForeignRevision, "revision 3")
	s.nudge()
	s.hasValue("settings", "1")
	s.hasHistory("1 superseded", "2 failed", "3 deployed")
}

func TestOrphanLeavesAPlainHelmRelease(t *testing.T) {
	s := parallelScene(t)
	s.settings.DeletionPolicy = v1alpha1.DeletionOrphan
	s.deploy(configMap("settings", "1"), pod("farewell", on("pre-delete")))
	s.proxy.Reset()
	s.uninstall()
	s.equal("the writes to the release", s.releaseWrites(), []string{})

	s.helm("upgrade", configMap("settings", "2"))
	s.Submit(s.name, spec{Adopt: true})
	s.ready()
	s.awaitLease()
	s.Davit("disown", s.name)
	s.WaitGone(s.name)
	s.hasValue("settings", "2")
	s.hasHistory("1 superseded", "2 deployed")
	s.hasStarted()
}

func TestOrphanInMidOperationLeavesNoLockAndNoFinalizer(t *testing.T) {
	s := parallelScene(t)
	s.settings.DeletionPolicy = v1alpha1.DeletionOrphan
	s.deploy(configMap("settings", "1"))
	s.offer(configMap("settings", "2"), job("migrate", on("pre-upgrade"), held))
	s.pods.WaitStart("migrate", 1)
	s.uninstall()
	s.hasHistory("1 deployed", "2 failed")
	s.Eventually("the hook's finalizer to go", func() bool { return s.field("Job/migrate", ".metadata.finalizers") == "" })
	s.has("Job/migrate")
	s.helm("upgrade", configMap("settings", "3"))
	s.hasValue("settings", "3")
}
