package depend

import (
	"cmp"
	"slices"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/release"
)

const (
	instanceKind = "Instance"
	configKind   = "Config"
	rolloutKind  = "Rollout"
)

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
