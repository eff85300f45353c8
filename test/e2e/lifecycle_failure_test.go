package e2e

import (
	"strings"
	"testing"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/cut"
)

func TestFailedFirstInstallIsKeptAndRetriedAsAnInstall(t *testing.T) {
	s := parallelScene(t)
	chart := []string{
		claim("data"), configMap("is-install", "{{ .Release.IsInstall }}"), pod("upgrading", on("pre-upgrade,post-upgrade")),
		pod("seed", on("post-install"), `sandbox.davit.io/fail: "{{ eq .Release.Revision 1 }}"`),
	}
	s.offer(chart...)
	s.mentions("the advice", s.fails(v1alpha1.ReasonHookFailed, "seed").Advice, "davit retry app")
	data := s.uid("PersistentVolumeClaim/data")
	s.kill()
	s.start()
	s.nudge()
	s.hasHistory("1 failed")

	s.retry()
	s.ready()
	s.hasHistory("1 failed", "2 deployed")
	s.hasStarted("seed", "seed")
	s.hasValue("is-install", "true")
	s.equal("the UID of the claim", s.uid("PersistentVolumeClaim/data"), data)
}

func TestFailedUpgradeIsRolledBackAndNotTriedAgainUnasked(t *testing.T) {
	s := parallelScene(t)
	good := []string{configMap("settings", "1"), configMap("dropped", "1"), pod("undo", on("pre-rollback"))}
	s.deploy(good...)
	s.offer(configMap("settings", "2"), configMap("added", "2"), configMap("no-job", "", on("pre-upgrade")), failsAfterApply)
	s.mentions("the advice", s.fails(v1alpha1.ReasonHookFailed, "smoke").Advice, "rolled back to revision 1")
	s.nudge()
	s.hasHistory("1 superseded", "2 failed", "3 deployed")
	s.hasValue("settings", "1")
	s.has("ConfigMap/dropped")
	s.lacks("ConfigMap/added")

	s.retry()
	s.fails(v1alpha1.ReasonHookFailed)
	s.hasStarted("smoke", "undo", "smoke", "undo")

	// The earlier inputs are in force already.
	s.deploy(good...)
	s.hasHistory("1 superseded", "2 failed", "3 superseded", "4 failed", "5 deployed")
}

func TestFailedUpgradeDestroysNoData(t *testing.T) {
	s := parallelScene(t)
	s.deploy(claim("old"))
	old := s.uid("PersistentVolumeClaim/old")
	s.put(configMap("adopted", "theirs"))
	s.change(func(to *spec) { to.TakeOwnership = true })
	namespace := s.Namespace + "-more"
	spared := []string{"PersistentVolumeClaim/new", "Namespace/" + namespace, s.crd(), "ConfigMap/adopted"}
	s.offer(claim("new"), object("v1", "Namespace", namespace, ""), s.widgetCRD("v1", "size"), configMap("adopted", "ours"), failsAfterApply)
	s.fails(v1alpha1.ReasonHookFailed)
	s.hasHistory("1 superseded", "2 failed", "3 deployed")
	s.has(append(spared, "PersistentVolumeClaim/old")...)
	s.equal("the UID of the claim that the upgrade dropped", s.uid("PersistentVolumeClaim/old"), old)

	s.deploy(claim("old"), configMap("settings", "4"))
	s.lacks(spared...)
}

func TestFailedWaitNamesObjectPodReasonEventsAndLogs(t *testing.T) {
	s := parallelScene(t)
	s.offer(deployment("web", "one", failing, logging("cannot reach the database")))
	crashing := s.pods.WaitStart("", 1)
	s.Eventually("an event of the crash", func() bool { return strings.Contains(s.published(), "Back-off") })
	s.change(func(to *spec) { to.Timeouts.Ready = seconds(1) })
	failure := s.fails(v1alpha1.ReasonNotReady, "not ready within 1s", "Deployment "+s.Namespace+"/web")
	s.diagnoses(failure, crashing, "exit code 1", "Back-off", "cannot reach the database")
}

func TestFailedJobCountsOnlyIfJobsAreAwaited(t *testing.T) {
	s := parallelScene(t)
	s.deploy(job("unawaited", failing))
	s.change(func(to *spec) { to.Wait, to.RollbackOnFailure = v1alpha1.WaitJobs, v1alpha1.RollbackNever })
	s.offer(job("awaited", failing, logging("bad row")))
	s.diagnoses(s.fails(v1alpha1.ReasonNotReady, "Job "+s.Namespace+"/awaited"), "bad row")
}

func TestFailedJobWithNoTimeToLiveCannotVanishUnseen(t *testing.T) {
	s := parallelScene(t)
	s.settings.Wait = v1alpha1.WaitJobs
	s.offer(adding("backoffLimit", "ttlSecondsAfterFinished: 0", job("import", failing, held, logging("bad row"))))
	s.waitsFor("Job/import")
	s.pods.WaitStart("import", 1)
	s.kill()
	s.finishHook("import", 1)
	s.Eventually("the Job to fail", func() bool { return s.field("Job/import", ".status.failed") == "1" })
	s.start()
	s.diagnoses(s.fails(v1alpha1.ReasonNotReady, "Job "+s.Namespace+"/import"), "bad row")
	s.awaitGone("Job/import")
	s.hasStarted("import")
}

func TestFailedChecksChangeNothing(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("settings", "1"))
	s.put(configMap("stranger", "theirs"))
	s.proxy.Reset()
	for _, c := range []struct{ template, reason, says string }{
		{"# one\n{{ fail \"on purpose\" }}", v1alpha1.ReasonRenderFailed, "templates/2.yaml:2"},
		{configMap("stranger", "ours"), v1alpha1.ReasonNotOwned, "ConfigMap " + s.Namespace + "/stranger"},
		{s.widget("v1", "w", ""), v1alpha1.ReasonUnknownKind, "Widget"},
		{service("web", "ports: [{port: 99999}]"), v1alpha1.ReasonObjectRefused, "spec.ports[0].port"},
	} {
		s.offer(configMap("settings", "2"), pod("migrate", on("pre-upgrade")), c.template)
		s.equal("it is a refusal", s.fails(c.reason, c.says).Refused, true)
	}
	s.change(func(to *spec) { to.RollbackTo = 7 })
	s.fails(v1alpha1.ReasonRevisionMissing, "revision 7")
	s.equal("the writes to the release", s.releaseWrites(), []string{})

	s.deploy(configMap("settings", "1"))
	s.hasHistory("1 deployed")
}

func TestFailedRequestsAreRetried(t *testing.T) {
	for name, status := range map[string]metav1.Status{
		"internal error": {Code: 500, Reason: metav1.StatusReasonInternalError, Message: "etcdserver: leader changed"},
		"overload":       {Code: 429, Reason: metav1.StatusReasonTooManyRequests, Message: "too many requests"},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallelScene(t)
			s.awaitLease()
			seen := map[string]bool{}
			s.proxy.Inject(func(r cut.Request) *metav1.Status {
				if r.Namespace != s.Namespace || r.Watch || seen[r.String()] {
					return nil
				}
				seen[r.String()] = true
				return &status
			})
			chart := func(name string) []string {
				return []string{configMap(name, ""), pod("hook", on("pre-install,post-upgrade,pre-delete"), deletion("hook-succeeded"))}
			}
			s.deploy(chart("one")...)
			s.deploy(chart("two")...)
			s.hasHistory("1 superseded", "2 deployed")
			s.uninstall()
			s.hasStarted("hook", "hook", "hook")
			s.lacks("ConfigMap/one", "ConfigMap/two")
		})
	}
}

func TestFailedCheckOfAnAlteredRecordAppliesNothing(t *testing.T) {
	s := parallelScene(t)
	s.offer(configMap("settings", "intended"), pod("migrate", on("pre-install"), held))
	s.pods.WaitStart("migrate", 1)
	s.rewriteRecord(1, func(r *releasev1.Release) { r.Manifest = strings.ReplaceAll(r.Manifest, "intended", "altered") })
	s.finishHook("migrate", 1)
	s.fails(v1alpha1.ReasonRecordCorrupt, "altered")
	s.lacks("ConfigMap/settings")
}
