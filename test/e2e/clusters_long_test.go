//go:build long

package e2e

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestClusterUnderTwoNamesLosesNothing(t *testing.T) {
	s := parallelScene(t)
	edge := s.AddEdge(1, nil)
	alias := s.AddCluster("alias", nil, s.KubeconfigFor(edge.RESTConfig()))
	moveTo := func(cluster string) {
		s.change(func(to *spec) {
			to.Cluster, to.AllowMove = cluster, &v1alpha1.MoveConsent{Cluster: cluster, Namespace: s.Namespace}
		})
	}
	s.settings.Cluster = edge.Name
	s.deploy(configMap("stays", "1"), configMap("late", "1"))
	late := &corev1.ConfigMap{}
	edge.Get("late", late)
	late.ResourceVersion, late.UID = "", ""
	s.deploy(configMap("stays", "1"))

	moveTo(alias)
	s.fails(v1alpha1.ReasonReleaseExists)
	s.equal("the history after a move onto itself", edge.History(s.name), []string{"1 superseded", "2 deployed"})

	// The operator now remembers that the release under the first name was uninstalled.
	for _, back := range []string{alias, edge.Name} {
		moveTo("")
		s.ready()
		moveTo(back)
		s.ready()
		edge.Create(late.DeepCopy())
		s.Eventually("the stray to go", func() bool { return !edge.Exists("late", &corev1.ConfigMap{}) })
		s.equal("whether the release's object exists", edge.Exists("stays", &corev1.ConfigMap{}), true)
	}
}
