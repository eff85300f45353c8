//go:build long

package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content/remote/remotetest"
)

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
