package e2e

import (
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestFault20TheFixMustWait(t *testing.T) {
	s := parallelScene(t)
	s.settings.Timeouts.Ready = seconds(1800)
	s.deploy(deployment("web", "one"))
	s.offer(deployment("web", "bad", neverReady), configMap("of-the-bad-one", "2"))
	s.waitsFor("Deployment/web")

	outcomes := s.deploy(deployment("web", "three")).Status.Outcomes
	s.hasHistory("1 superseded", "2 failed", "3 deployed")
	s.hasOutcomes("Install Succeeded", "Upgrade Superseded", "Upgrade Succeeded")
	s.equal("the generation and revision that were superseded", []int{int(outcomes[1].Generation), outcomes[1].Revision}, []int{2, 2})
	s.mentions("Helm's description", s.Records(s.name)[1].Info.Description, "superseded by generation 3")
	s.lacks("ConfigMap/of-the-bad-one")
}

// blocked waits until an uninstall stalls.
func (s *scene) blocked(reason string, parts ...string) *v1alpha1.Failure {
	s.t.Helper()
	inst := s.until("stall", func(inst *instance) bool {
		return inst.DeletionTimestamp != nil && meta.IsStatusConditionTrue(inst.Status.Conditions, v1alpha1.ConditionStalled)
	})
	s.equal("the reason", inst.Status.Failure.Reason, reason)
	s.mentions("the failure", inst.Status.Failure.Message, parts...)
	s.mentions("the advice", inst.Status.Failure.Advice, "--abandon")
	return inst.Status.Failure
}

func TestFault21DeletionEndsTooEarly(t *testing.T) {
	s := parallelScene(t)
	s.settings.Timeouts.Delete = seconds(1)
	s.deploy(configMap("stubborn", "1"), pod("farewell", on("post-delete")))
	s.edit("ConfigMap/stubborn", "metadata: {finalizers: [example.test/hold]}")
	s.Delete(s.name)
	s.blocked(v1alpha1.ReasonDeletionBlocked, "ConfigMap "+s.Namespace+"/stubborn", "example.test/hold")
	s.hasHistory("1 uninstalling")
	s.hasStarted()

	s.edit("ConfigMap/stubborn", "metadata: {finalizers: null}")
	s.WaitGone(s.name)
	s.hasStarted("farewell")
	s.hasHistory()
}

func TestFault22StaleSuccess(t *testing.T) {
	s := parallelScene(t)
	s.deploy(deployment("web", "one"))
	s.kill()
	s.offer(deployment("web", "bad", neverReady))
	inst := s.Instance(s.name)
	stale := meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionReady)
	s.equal("the generations of the spec, the status and Ready", []int64{inst.Generation, inst.Status.ObservedGeneration, stale.ObservedGeneration}, []int64{2, 1, 1})
	s.equal("the exit code of kubectl wait", s.Try("kubectl", "wait", "instance/app", "--for=condition=Ready", "--timeout=0").Code, 1)

	// The Deployment is available all along, by its old pod.
	states := s.watchInstance()
	s.start()
	s.waitsFor("Deployment/web")
	s.change(func(to *spec) { to.Timeouts.Ready, to.RollbackOnFailure = seconds(1), v1alpha1.RollbackNever })
	last := s.WaitStalled(s.name)
	if slices.ContainsFunc(states(last), func(inst *instance) bool {
		return inst.Status.ObservedGeneration > 1 && meta.IsStatusConditionTrue(inst.Status.Conditions, v1alpha1.ConditionReady)
	}) {
		t.Error("a generation that never became ready was Ready for a moment")
	}
}
