package e2e

import (
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content/remote/remotetest"
	"github.com/davit-io/davit/internal/sandbox/cut"
)

// setBundle gives the Bundle "shared" another chart.
func (s *scene) setBundle(chart *v1alpha1.ChartSource) {
	s.t.Helper()
	bundle := &v1alpha1.Bundle{}
	s.Patch("shared", bundle, func() { bundle.Spec.Chart = *chart })
}

// failsAgain waits for a failure that no change of the spec announces.
func (s *scene) failsAgain(reason string) {
	s.t.Helper()
	s.until("fail with "+reason, func(inst *instance) bool {
		return inst.Status.Operation == nil && inst.Status.Failure != nil && inst.Status.Failure.Reason == reason
	})
}

func TestSourceRangeStaysPinnedThroughAKillBeforeTheRecord(t *testing.T) {
	s := parallelScene(t)
	repository := remotetest.NewRepository(t, remotetest.Options{})
	repository.Add(t, remotetest.Chart(t, "web", "1.0.0"))
	fired := s.proxy.ArmAt(func(r cut.Request) bool { return r.IsWrite() && r.Name == "sh.helm.release.v1.app.v1" }, cut.LoseRequest)
	s.Submit(s.name, spec{Chart: &v1alpha1.ChartSource{URL: repository.URL(), Name: "web", Version: "1.x"}})
	s.Eventually("the operator to store its record", func() bool { return len(fired) > 0 })
	s.kill()

	repository.Add(t, remotetest.Chart(t, "web", "1.1.0"))
	s.start()
	s.ready()
	s.hasField("ConfigMap/app", ".data.version", "1.0.0")

	s.retry()
	s.ready()
	s.hasField("ConfigMap/app", ".data.version", "1.1.0")
}

func TestSourceBundleThatBreaksAnewReportsTheNewFailure(t *testing.T) {
	s := parallelScene(t)
	s.Bundle("shared", s.Chart(chartOf(`{{ fail "on purpose" }}`)))
	s.Submit(s.name, spec{Bundle: "shared"})
	s.fails(v1alpha1.ReasonRenderFailed, "on purpose")
	s.setBundle(s.Chart(chartOf(s.widget("v1", "w", ""))))
	s.failsAgain(v1alpha1.ReasonUnknownKind)
}
