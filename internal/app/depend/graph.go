package depend

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/release"
)

const instanceKind = "Instance"

// A node is an object of one namespace. Its kind is never empty.
type node = v1alpha1.Dependency

func nodesOf(dependencies []v1alpha1.Dependency) []node {
	nodes := make([]node, len(dependencies))
	for i, d := range dependencies {
		nodes[i] = node{Kind: cmp.Or(d.Kind, instanceKind), Name: d.Name}
	}
	return nodes
}

// reach returns each node that edges lead to from start, with the node before it on a shortest way.
// It has start itself only if that is in a cycle.
func reach(start node, edges func(node) []node) map[node]node {
	before := map[node]node{}
	for queue := []node{start}; len(queue) > 0; queue = queue[1:] {
		for _, next := range edges(queue[0]) {
			if _, seen := before[next]; !seen {
				before[next], queue = queue[0], append(queue, next)
			}
		}
	}
	return before
}

// cycleHold names a shortest cycle through start, and is nil if there is none.
func cycleHold(start node, edges func(node) []node) *release.Hold {
	before := reach(start, edges)
	at, cyclic := before[start]
	if !cyclic {
		return nil
	}
	path := []string{start.String()}
	for ; at != start; at = before[at] {
		path = append(path, at.String())
	}
	path = append(path, start.String())
	slices.Reverse(path)
	return &release.Hold{Reason: v1alpha1.ReasonDependencyCycle, Lasting: true, Message: "dependsOn has a cycle: " + strings.Join(path, " → ")}
}

// uninstallHold says why an Instance must stay for its dependents, and is nil if it need not.
// It passes over those that the Instance itself depends on, since in a cycle none could go first.
func uninstallHold(self node, dependents []*v1alpha1.Instance, edges func(node) []node) *release.Hold {
	upstream := reach(self, edges)
	var staying, leaving []string
	for _, dependent := range dependents {
		switch _, cyclic := upstream[node{Kind: instanceKind, Name: dependent.Name}]; {
		case cyclic || !hasRelease(dependent):
		case dependent.DeletionTimestamp == nil:
			staying = append(staying, dependent.Name)
		default:
			leaving = append(leaving, dependent.Name)
		}
	}
	switch {
	case len(staying) > 0:
		return &release.Hold{Reason: v1alpha1.ReasonStillNeeded, Lasting: true, Message: fmt.Sprintf(
			"it is still needed by %s: uninstall that too, or take %s out of its dependsOn", instances(staying), self.Name)}
	case len(leaving) > 0:
		return &release.Hold{Reason: v1alpha1.ReasonWaiting, Message: "waiting for the uninstall of " + instances(leaving)}
	default:
		return nil
	}
}

// Needed says which of a namespace's Instances would keep one of them from being uninstalled for good, and is empty if none would.
func Needed(inst *v1alpha1.Instance, all []v1alpha1.Instance) string {
	var dependents []*v1alpha1.Instance
	edges := map[node][]node{}
	for i := range all {
		other := &all[i]
		if edges[nodeOf(other)] = edgesOf(other); slices.Contains(edgesOf(other), nodeOf(inst)) {
			dependents = append(dependents, other)
		}
	}
	if hold := uninstallHold(nodeOf(inst), dependents, func(n node) []node { return edges[n] }); hasRelease(inst) && hold != nil && hold.Lasting {
		return hold.Message
	}
	return ""
}

// hasRelease is false for an Instance that has put nothing on a cluster, and so needs nothing.
func hasRelease(inst *v1alpha1.Instance) bool {
	return inst.Status.FirstDeployed != nil || len(inst.Status.Former) > 0
}

func instances(names []string) string {
	const most = 5
	slices.Sort(names)
	switch {
	case len(names) == 1:
		return "Instance " + names[0]
	case len(names) > most:
		return fmt.Sprintf("Instances %s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	default:
		return "Instances " + strings.Join(names, ", ")
	}
}
