package e2e

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/test/e2e/harness/crash"
	"github.com/davit-io/davit/test/e2e/harness/nodetest"
)

func expectSame[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// expectReplaced checks that each of so many old instances has had exactly one successor, and that no mark is left.
func expectReplaced(t *testing.T, s *nodetest.Scene, nodes int) {
	t.Helper()
	expectSame(t, "the instances", s.States(), map[string]int{"ami-old Terminated": nodes, "ami-new InService": nodes})
	expectSame(t, "the marks", s.Marks(), nil)
}

// A wholeRotation is of 12 nodes in 3 zones, 3 at a time, under two Deployments with budgets.
type wholeRotation struct {
	*nodetest.Scene
	watcher  *nodetest.Watcher
	promises nodetest.Promises
}

func startWholeRotation(t *testing.T, mode string) wholeRotation {
	t.Helper()
	r := wholeRotation{Scene: nodetest.New(t, 12), promises: nodetest.Promises{MinServing: 12, MaxOut: 3, Budgets: map[string]int{"web": 10, "db": 2}}}
	if mode == upgrademgr.ModeLazy {
		r.promises.MinServing = 9
	}
	r.Deploy("web", 12)
	r.Deploy("db", 3)
	for app, least := range r.promises.Budgets {
		r.Budget(app, least)
	}
	r.watcher = r.Watch()
	r.Rotate("all", fmt.Sprintf("strategy: {mode: %s, type: uniformAcrossAzUpdate, maxUnavailable: 25%%}", mode))
	return r
}

func (r wholeRotation) expectKept(t *testing.T) {
	t.Helper()
	ru := r.Completes("all")
	expectSame(t, "the broken promises", r.watcher.Broken(r.promises), []string{})
	expectReplaced(t, r.Scene, 12)
	for _, instance := range r.Instances()[:12] {
		expectSame(t, "the tag", instance.Tags[upgrademgr.StateTag], "completed")
	}
	for reason, count := range map[string]int{upgrademgr.EventStarted: 1, upgrademgr.EventInstanceStarted: 12, upgrademgr.EventInstanceFinished: 12, upgrademgr.EventFinished: 1} {
		expectSame(t, "the events "+reason, len(r.Events(ru, reason)), count)
	}
	for _, statistic := range ru.Status.Statistics {
		expectSame(t, "the nodes in step "+string(statistic.StepName), statistic.DurationCount, 12)
	}
}

func TestNodesWholeRotation(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{upgrademgr.ModeEager, upgrademgr.ModeLazy} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			r := startWholeRotation(t, mode)
			r.StartOperator()
			r.expectKept(t)

			zoneOf := map[string]string{}
			for _, instance := range r.Instances() {
				zoneOf[instance.ID] = instance.Zone
			}
			for _, batch := range r.Calls(nodetest.Terminate) {
				zones := map[string]bool{}
				for _, id := range batch {
					zones[zoneOf[id]] = true
				}
				expectSame(t, "the zones of a batch", len(zones), 3)
			}
			ru := r.Rotation("all")
			expectSame(t, "the status", fmt.Sprint(ru.Status.TotalNodes, ru.Status.NodesProcessed, " ", ru.Status.CompletePercentage, " ", ru.Labels[upgrademgr.StatusLabel], ru.Status.NodeInProcessing),
				"12 12 100% completedmap[]")
			r.Kubectl("wait", "--for=condition=complete", "ru/all")
		})
	}
}

func TestNodesWatcherSeesBrokenPromises(t *testing.T) {
	t.Parallel()
	s := nodetest.New(t, 2)
	s.Deploy("web", 2)
	s.Block(0)
	watcher := s.Watch()
	s.StartOperator()
	s.Rotate("rough", "{ignoreDrainFailures: true, leaveLoadBalancers: false, strategy: {maxUnavailable: 2, drainTimeout: 1}}")
	s.Completes("rough")
	expectSame(t, "the broken promises", watcher.Broken(nodetest.Promises{MinServing: 2, MaxOut: 1, Budgets: map[string]int{"web": 1}}), []string{
		"a Node went with pods on it", "a pod was evicted from a Node that was not cordoned and out of its load balancers",
		"the budget of web was broken", "too few Nodes served", "too many Nodes were cordoned",
	})
}

func crashRotation(t *testing.T, mode string, how cut.Mode, every int) (kinds []string) {
	t.Helper()
	r := startWholeRotation(t, mode)
	r.promises.LateCalls = how == cut.Hold
	operators := crash.NewSuccession(r.CrashStage(), how, every)
	operators.RunUntil(func() bool { return r.Rotation("all").Status.CurrentStatus.Ended() })
	t.Logf("cuts: %v", operators.Cuts)
	r.expectKept(t)
	return slices.Sorted(maps.Keys(operators.Cuts))
}
