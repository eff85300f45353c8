package e2e

import (
	"fmt"
	"net/http"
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

func TestSourceThatFailsIsNotPulledAtEveryStepOfARunningOperation(t *testing.T) {
	s := parallelScene(t)
	repository := remotetest.NewRepository(t, remotetest.Options{})
	repository.Fail(http.StatusNotFound)
	chart := []string{pod("first", on("pre-install"), weight("-1"), held)}
	for i := range 4 {
		chart = append(chart, pod(fmt.Sprint("then-", i), on("pre-install")))
	}
	s.offer(chart...)
	s.pods.WaitStart("first", 1)
	s.change(func(to *spec) { to.Chart = &v1alpha1.ChartSource{URL: repository.URL(), Name: "web"} })
	s.Eventually("a pull", func() bool { return repository.Requests() > 0 })
	s.finishHook("first", 1)
	s.fails(v1alpha1.ReasonSourceFailed)
	s.hasHistory("1 deployed")
	if pulls := repository.Requests(); pulls > 3 {
		t.Errorf("the source was pulled %d times beside five hooks", pulls)
	}
}

func TestSourceBundleThatBreaksAnewReportsTheNewFailure(t *testing.T) {
	s := parallelScene(t)
	s.Bundle("shared", s.Chart(chartOf(`{{ fail "on purpose" }}`)))
	s.Submit(s.name, spec{Bundle: "shared"})
	s.fails(v1alpha1.ReasonRenderFailed, "on purpose")
	s.setBundle(s.Chart(chartOf(s.widget("v1", "w", ""))))
	s.failsAgain(v1alpha1.ReasonUnknownKind)
}

func TestSourceBundleThatWasAwayRunsNoFailedInputsAgain(t *testing.T) {
	s := parallelScene(t)
	broken := s.Chart(chartOf(pod("seed", on("post-install"), failing)))
	s.Bundle("shared", broken)
	s.Submit(s.name, spec{Bundle: "shared"})
	s.fails(v1alpha1.ReasonHookFailed)

	repository := remotetest.NewRepository(t, remotetest.Options{})
	for _, step := range []struct {
		chart *v1alpha1.ChartSource
		state string
	}{{&v1alpha1.ChartSource{URL: repository.URL(), Name: "web"}, "Stalled"}, {broken, "Ready"}} {
		s.setBundle(step.chart)
		s.Eventually("the Bundle to be "+step.state, func() bool {
			return s.field("Bundle/shared", `.status.conditions[?(@.type=="`+step.state+`")].status`) == "True"
		})
	}
	s.nudge()
	s.fails(v1alpha1.ReasonHookFailed)
	s.hasStarted("seed")
}
