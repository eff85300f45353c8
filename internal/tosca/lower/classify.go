package lower

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/davit-io/davit/internal/tosca/model"
)

const (
	a4c             = "org.alien4cloud.kubernetes.api.types."
	extended        = "org.alien4cloud.extended.container.types."
	applicationType = "tosca.nodes.Container.Application.DockerContainer"
	imageType       = "tosca.artifacts.Deployment.Image.Container.Docker"
	embeddedType    = "yorc.artifacts.Deployment.Kubernetes"
	endpointType    = "tosca.capabilities.Endpoint"
	scalableType    = "tosca.capabilities.Scalable"
)

var roles = []struct {
	typeName string
	role     role
	kind     Kind
}{
	{a4c + "DeploymentResource", resourceRole, Deployment},
	{a4c + "StatefulSetResource", resourceRole, StatefulSet},
	{a4c + "ServiceResource", resourceRole, Service},
	{a4c + "JobResource", resourceRole, Job},
	{a4c + "SimpleResource", resourceRole, Simple},
	{extended + "ContainerDeploymentUnit", editorUnit, Deployment},
	{extended + "ContainerJobUnit", editorUnit, Job},
	{extended + "ContainerRuntime", editorRuntime, Part},
	{applicationType, editorApplication, Part},
	{"org.alien4cloud.nodes.DockerExtVolume", editorVolume, Part},
	{"yorc.nodes.DockerVolume", legacyVolume, Part},
}

// IsEditorForm reports whether a topology has nodes of the editor form.
func IsEditorForm(topology *model.Topology) bool {
	return slices.ContainsFunc(topology.Nodes, func(source *model.Node) bool {
		n, err := classify(source)
		return err == nil && n.inEditorForm()
	})
}

func (n *node) inEditorForm() bool { return n.role >= editorUnit }

func classify(source *model.Node) (*node, error) {
	written := source.Source.Get("type")
	for _, name := range source.Type.Lineage {
		if why := refusal(name); why != "" && name == source.Type.Name() {
			return nil, written.Errorf("the type %s is not supported: %s", name, why)
		} else if why != "" {
			return nil, written.Errorf("the type %s derives from %s, which is not supported: %s", written, name, why)
		}
	}
	if err := source.Type.Undefined(); err != nil {
		return nil, err
	}
	n := &node{Node: Node{Name: source.Name, Type: written.Text(), Unit: source.Name}, source: source}
	if hasImage(source, model.Start) && !hasImage(source, model.Create) {
		n.role, n.Kind = legacyContainer, Deployment
		return n, nil
	}
	for _, known := range roles {
		if source.Type.Is(known.typeName) {
			n.role, n.Kind = known.role, known.kind
			return n, nil
		}
	}
	for _, key := range slices.Sorted(maps.Keys(source.Artifacts)) {
		if !hasImage(source, key) {
			return nil, cannotRun(source.Name, source.Operations[key])
		}
	}
	return nil, written.Errorf("davit cannot deploy a %s: it is not a Kubernetes resource, a container, or a unit or volume of containers", written)
}

func refusal(typeName string) string {
	switch rest, isA4C := strings.CutPrefix(typeName, a4c); {
	case isA4C && (strings.HasPrefix(rest, "Kube") || rest == "nodes.KubeCluster"):
		return "use a DockerContainer on a ContainerRuntime, or resource nodes"
	case isA4C && slices.Contains([]string{"ConfigMapFactory", "SecretFactory", "EndpointResource"}, rest):
		return "it works through shell scripts; a SimpleResource can hold a ConfigMap or a Secret"
	case typeName == "tosca.nodes.Container.Application.ConfigurableDockerContainer", typeName == "org.alien4cloud.nodes.DockerArtifactVolume":
		return "it mounts files from the archive; use resource nodes with a ConfigMap or a Secret"
	}
	return ""
}

func hasImage(source *model.Node, operation string) bool {
	artifact, implemented := source.Artifacts[operation]
	return implemented && artifact.Type.Is(imageType)
}

func cannotRun(node string, op model.Operation) error {
	written := op.Implementation
	file := cmp.Or(written.Get("file"), written.Get("primary").Get("file"), written.Get("primary"), written)
	return written.Errorf("davit cannot run the operation %s of the node %s, which is implemented by %s: it runs no scripts", op.Name, node, file)
}
