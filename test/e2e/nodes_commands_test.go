package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness/nodetest"
)

func expectParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestNodesCommands(t *testing.T) {
	t.Parallel()
	s := nodetest.New(t, 3)
	old, pod := s.Instances(), s.Block(1)
	s.StartOperator()

	var plan upgrademgr.Plan
	if err := json.Unmarshal([]byte(s.Davit("node", "rotate", s.Group, "--plan", "--canary", "--max-unavailable=100%", "-o", "json")), &plan); err != nil {
		t.Fatal(err)
	}
	stale := func(n int) upgrademgr.StaleNode {
		return upgrademgr.StaleNode{InstanceID: old[n].ID, NodeName: old[n].Node, Zone: old[n].Zone, Why: "template workers version 1, not 2"}
	}
	expectSame(t, "the plan", plan, upgrademgr.Plan{
		Group: s.Group, Target: "template workers version 2", Mode: "eager", Instances: 3,
		Batches: []upgrademgr.PlannedBatch{{Nodes: []upgrademgr.StaleNode{stale(0)}}, {Nodes: []upgrademgr.StaleNode{stale(1), stale(2)}}},
		Blocked: []upgrademgr.BlockedPod{{Pod: pod, Node: old[1].Node, Budgets: []string{"held"}, Why: "it needs 100 healthy pods and has 1"}},
	})
	expectParts(t, s.Try("davit", "node", "rotate", "nowhere", "--plan").Stderr, `"nowhere" was not found`)
	s.ExpectUntouched()
	expectSame(t, "what a plan leaves", s.Kubectl("get", "ru", "-o", "name"), "")

	failed := s.Try("davit", "node", "rotate", s.Group, "--drain-timeout=1s")
	expectSame(t, "the exit code", failed.Code, 1)
	expectParts(t, failed.Stderr, old[0].Node+" is replaced", "pod "+pod+" is held by PodDisruptionBudget held", "davit node resume")
	expectParts(t, s.Davit("node", "status", s.Group), "Status: error", "Standby: "+old[1].ID, old[1].Zone+" stopped at drain", old[2].Zone+" waiting")

	name := strings.Fields(s.Davit("node", "status"))[8]
	s.Edit(name, "strategy: {drainTimeout: 0}")
	s.Davit("node", "resume", name, "--wait=false")
	s.Await(name, "is held by")
	s.Davit("node", "pause", s.Group)
	s.Budget("held", 0)
	s.Await(name, "running Paused")
	expectSame(t, "the instances in the pause", s.States(), map[string]int{"ami-old Terminated": 2, "ami-old InService": 1, "ami-new InService": 2})
	expectParts(t, s.Davit("node", "resume", s.Group), old[2].Zone+" completed", "every node of group "+s.Group+" is current")
	expectReplaced(t, s, 3)
}
