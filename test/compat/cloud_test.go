package compat

import (
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/test/e2e/harness/nodetest"
)

// A nodeGroup is an Auto Scaling group.
type nodeGroup struct {
	Name     string    `json:"name"`
	Desired  int       `json:"desired"`
	Machines []machine `json:"machines"`
}

type machine struct {
	ID      string            `json:"id"`
	Node    string            `json:"node"`
	Zone    string            `json:"zone"`
	Image   string            `json:"image"`
	Version string            `json:"version"`
	State   string            `json:"state"`
	Tags    map[string]string `json:"tags,omitempty"`
}

// groupNames are those of the scene's groups.
var groupNames = []string{settled, unfinished}

// newGroup has Nodes that no pod tolerates.
func newGroup(name string, size int) autoscaling.Group {
	return autoscaling.Group{
		Name: name, Desired: size, Source: autoscaling.Source{Template: nodetest.Template, Version: "$Latest"},
		Taints: []corev1.Taint{{Key: "test.davit.io/rotated", Effect: corev1.TaintEffectNoSchedule}},
	}
}

func (w *world) holdLaunches() {
	delays := nodetest.Delays
	delays.Launch = time.Hour
	w.cloud.SetDelays(delays)
}

func (w *world) saveCloud() (groups []nodeGroup) {
	for _, name := range groupNames {
		group := nodeGroup{Name: name}
		w.cloud.Change(name, func(g *autoscaling.Group) { group.Desired = g.Desired })
		for _, i := range w.cloud.Instances(name) {
			if i.State != autoscaling.Terminated {
				group.Machines = append(group.Machines, machine{i.ID, i.Node, i.Zone, i.Image, i.Source.Version, i.State, i.Tags})
			}
		}
		groups = append(groups, group)
	}
	return groups
}

// loadCloud returns the old and the new id of each machine.
func (w *world) loadCloud(groups []nodeGroup) (pairs []string) {
	w.holdLaunches()
	w.cloud.Publish(nodetest.Template, nodetest.NewImage)
	for _, group := range groups {
		// It gets its cluster only once these machines have joined, as their Nodes are in the fixture.
		w.cloud.Add(newGroup(group.Name, len(group.Machines)))
		w.cloud.Change(group.Name, func(g *autoscaling.Group) {
			g.Desired, g.Cluster = group.Desired, w.Clientset
			for n, m := range group.Machines {
				i := g.Instances[n]
				i.Node, i.Zone, i.Image, i.Source.Version, i.State = m.Node, m.Zone, m.Image, m.Version, m.State
				maps.Copy(i.Tags, m.Tags)
				pairs = append(pairs, m.ID, i.ID)
			}
		})
	}
	return pairs
}
