//go:build long

package e2e

import (
	"fmt"
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/internal/sandbox/simulation"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/nodetest"
)

func TestNodesOfAnotherClusterWaitForItsInstances(t *testing.T) {
	t.Parallel()
	// The Nodes are in the sandbox that is kept for them, and the hub is the other one.
	edge := nodetest.New(t, 2)
	hub := nodetest.Empty(t, harness.New(t))
	hub.Nodes, hub.Group = edge.Nodes, edge.Group
	hub.StartOperator()
	hub.Eventually("the CRD", func() bool { return hub.Try("kubectl", "get", "ru").Code == 0 })
	hub.Rotate("missing", "cluster: missing")
	hub.Fails("missing", upgrademgr.ReasonClusterUnusable, "there is no Cluster missing")

	cluster := hub.AddCluster("nodes", nil, hub.KubeconfigFor(edge.RESTConfig()))
	hub.Submit("web", v1alpha1.InstanceSpec{Cluster: cluster, TargetNamespace: edge.Namespace, Chart: hub.Chart(harness.Files{"templates/web.yaml": fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: web}]
      tolerations: [{key: %s, value: %s}]
      nodeSelector: {%s: %s}
`, harness.TestLabel, edge.Namespace, autoscaling.GroupLabel, edge.Group)})})
	hub.WaitReady("web")
	hub.Rotate("gated", "{cluster: "+cluster+", waitForInstances: true, nodeIntervalSeconds: 3600, strategy: {mode: eager}}")
	hub.Await("gated", "nodeIntervalSeconds")

	var web appsv1.Deployment
	startAfter := func(delay string) {
		edge.Patch("web", &web, func() {
			web.Spec.Strategy = appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}
			web.Spec.Template.Annotations = map[string]string{simulation.StartAfter: delay}
		})
	}
	startAfter("1h")
	hub.WaitFor("web", "to be unready", func(inst *v1alpha1.Instance) bool { return !harness.IsReady(inst) })
	hub.Edit("gated", "nodeIntervalSeconds: 0")
	hub.Await("gated", "running AwaitsInstances", "Instance "+hub.Namespace+"/web is not ready")
	expectSame(t, "the terminations", len(edge.Terminated()), 1)
	startAfter("0s")
	hub.Completes("gated")
	expectReplaced(t, edge, 2)
}
