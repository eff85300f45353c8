package lower

import (
	"cmp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/internal/tosca/function"
	"github.com/davit-io/davit/internal/tosca/manifest"
	"github.com/davit-io/davit/internal/tosca/names"
)

// Render gives a node's objects.
func (t *Topology) Render(name string, live Live) (Rendering, error) {
	n, err := t.node(name)
	if err != nil {
		return Rendering{}, err
	}
	if n.fault != nil {
		return Rendering{}, n.fault
	}
	return t.newSession(live, &function.Budget{}, nil).render(n)
}

// RenderShared gives the objects that belong to no one node.
func (t *Topology) RenderShared(live Live) (Rendering, error) {
	return t.newSession(live, &function.Budget{}, nil).renderShared()
}

func (s *session) render(n *node) (Rendering, error) {
	s.unit = n
	var objects []manifest.Object
	var err error
	switch {
	case n.Kind == Part:
	case n.role == resourceRole:
		objects, err = s.resourceObjects(n)
	case n.role == legacyContainer:
		objects, err = s.legacyObjects(n)
	default:
		objects, err = s.unitObjects(n)
	}
	if s.secretErr != nil {
		err = n.source.Source.Errorf("%v", s.secretErr)
	}
	if err != nil {
		return Rendering{}, err
	}
	return s.finish(objects, n.Name), nil
}

func (s *session) finish(objects []manifest.Object, node string) Rendering {
	rendering := Rendering{Needs: s.needs, Sensitive: s.sensitive}
	for _, object := range objects {
		for _, labelled := range []manifest.Object{object, manifest.Map(object, "spec", "template")} {
			if labelled == nil {
				continue
			}
			manifest.Set(labelled, names.LabelValue(s.t.options.ID), "metadata", "labels", DeploymentLabel)
			if node != "" {
				manifest.Set(labelled, names.LabelValue(node), "metadata", "labels", NodeLabel)
			}
		}
		manifest.Set(object, cmp.Or(manifest.String(object, "metadata", "namespace"), s.t.options.Namespace), "metadata", "namespace")
		rendering.Objects = append(rendering.Objects, &unstructured.Unstructured{Object: object})
	}
	return rendering
}

func refOf(object manifest.Object) ObjectRef {
	return ObjectRef{
		APIVersion: manifest.String(object, "apiVersion"),
		Kind:       manifest.String(object, "kind"),
		Namespace:  manifest.String(object, "metadata", "namespace"),
		Name:       manifest.String(object, "metadata", "name"),
	}
}

func ref(kind, namespace, name string) ObjectRef {
	return ObjectRef{APIVersion: manifest.APIVersion(kind), Kind: kind, Namespace: namespace, Name: name}
}
