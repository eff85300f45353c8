package topologies

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/internal/app/topology/member"
	"github.com/davit-io/davit/internal/kube/redact"
	"github.com/davit-io/davit/internal/tosca"
)

// A NodeRendering has the objects of a node or, without a name, those that all share.
type NodeRendering struct {
	Node string
	tosca.Rendering
}

func renderNode(compiled *tosca.Topology, node string, live tosca.Live) (tosca.Rendering, error) {
	if node == member.Shared {
		return compiled.RenderShared(live)
	}
	return compiled.Render(node, live)
}

// Render gives each node's objects behind those that they depend on, with placeholders for what only a cluster knows.
func Render(compiled *tosca.Topology) ([]NodeRendering, error) {
	all := []NodeRendering{{Node: member.Shared}}
	for _, node := range compiled.Nodes {
		if !node.Idle {
			all = append(all, NodeRendering{Node: node.Name})
		}
	}
	for i := range all {
		var err error
		if all[i].Rendering, err = renderNode(compiled, all[i].Node, tosca.Live{}); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(all, func(r NodeRendering) bool { return len(r.Objects) == 0 }), nil
}

func objectsOf(renderings []NodeRendering) (objects []*unstructured.Unstructured) {
	for _, r := range renderings {
		objects = append(objects, r.Objects...)
	}
	return objects
}

// MaskRenderings hides the values of their Secrets, there and in the other objects. It reports whether there are any.
func MaskRenderings(renderings []NodeRendering) bool {
	objects := objectsOf(renderings)
	masker := redact.New(objects...)
	for _, object := range objects {
		maskStrings(object.Object, masker.Text)
		if redact.IsSecret(object) {
			for _, field := range []string{"data", "stringData"} {
				maskStrings(object.Object[field], func(string) string { return redact.Mask })
			}
		}
	}
	return slices.ContainsFunc(objects, redact.IsSecret)
}

func maskStrings(value any, mask func(string) string) any {
	switch v := value.(type) {
	case string:
		return mask(v)
	case map[string]any:
		for key := range v {
			v[key] = maskStrings(v[key], mask)
		}
	case []any:
		for i := range v {
			v[i] = maskStrings(v[i], mask)
		}
	}
	return value
}
