//go:build long

package e2e

import (
	"testing"

	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/test/e2e/harness/nodetest"
)

func TestNodesRetriesLoseNoNodeToAFailedGate(t *testing.T) {
	t.Parallel()
	s := nodetest.New(t, 1)
	s.StartOperator()
	const spec = "{forceRefresh: true, replacementTimeoutSeconds: 3600, readinessGates: [{matchLabels: {warm: 'yes'}}], strategy: {mode: eager}}"
	for n, name := range []string{"first", "second"} {
		awaitNextSecond(s)
		s.Rotate(name, spec)
		s.Eventually("a replacement", func() bool { return len(s.Instances()) > n+1 })
		s.Await(name, s.Instances()[n+1].Node+" lacks the label")
		s.Edit(name, "replacementTimeoutSeconds: 1")
		s.Fails(name, upgrademgr.ReasonNoCapacity)
	}
	expectSame(t, "the terminations", s.Terminated(), nil)
}

func TestNodesGoodImageEndsTheWaitForABadOne(t *testing.T) {
	t.Parallel()
	s := nodetest.New(t, 1)
	s.Cloud.Publish(nodetest.Template, autoscaling.NeverReady)
	s.StartOperator()
	s.Rotate("all", "strategy: {mode: eager}")
	s.Await("all", "is not Ready")
	s.Cloud.Publish(nodetest.Template, nodetest.NewImage)
	s.Completes("all")
	expectSame(t, "the terminations", s.Terminated(), []string{s.Instances()[1].ID, s.Instances()[0].ID})
}

func TestNodesFault25TemplateChangesMidRun(t *testing.T) {
	t.Parallel()
	s := nodetest.New(t, 2)
	s.StartOperator()
	s.Rotate("all", "nodeIntervalSeconds: 3600")
	s.Await("all", "nodeIntervalSeconds")
	s.Cloud.Publish(nodetest.Template, "ami-newer")
	s.Edit("all", "nodeIntervalSeconds: 0")
	s.Completes("all")
	expectSame(t, "the instances", s.States(), map[string]int{"ami-old Terminated": 2, "ami-new Terminated": 1, "ami-newer InService": 2})
}
