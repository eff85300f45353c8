package lower

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/function"
	"github.com/davit-io/davit/internal/tosca/manifest"
	"github.com/davit-io/davit/internal/tosca/model"
)

func (m *namer) identifyEditor(r *reading, n *node) {
	switch n.role {
	case editorApplication:
		m.identifyApplication(r, n)
	case editorVolume:
		n.local = m.within(n.Unit, "volumes").Object(n.Name)
	}
	if n.Kind == Part {
		return
	}
	n.main = ref(string(n.Kind), m.options.Namespace, m.workloads.Object(n.Name))
	if n.Kind == Deployment {
		scaled := n
		if n.role == editorRuntime {
			scaled = n.applications()[0]
		}
		of := r.read(scaled)
		n.Scaling = of.scaling(scaled.source)
		r.err = cmp.Or(r.err, of.err)
	}
	r.err = cmp.Or(r.err, m.claim(n, n.main))
}

func (m *namer) identifyApplication(r *reading, n *node) {
	if !hasImage(n.source, model.Create) {
		r.fail(nil, "the type %s has no image: Standard.create needs an implementation of the type %s", n.Type, imageType)
		return
	}
	n.local = m.within(n.Unit, "containers").Object(n.Name)
	m.notePullSecret(r, n, n.source.Artifacts[model.Create])
	for _, endpoint := range n.source.CapabilitiesOf(endpointType) {
		at := endpoint.Properties["port"]
		if at == nil {
			r.fail(nil, "the capability %s needs a port", endpoint.Name)
		}
		p := port{name: m.within(n.Unit, "ports").Port(endpoint.Name), number: r.port(at, r.text(at)), protocol: string(corev1.ProtocolTCP)}
		// Other protocols, such as http, run over TCP.
		if protocol := strings.ToUpper(r.text(endpoint.Properties["protocol"])); protocol == "UDP" || protocol == "SCTP" {
			p.protocol = protocol
		}
		if !n.hasPort(p) {
			n.ports = append(n.ports, p)
		}
	}
	if len(n.ports) > 0 && m.byName[n.Unit].Kind != Job {
		n.service = ref(manifest.Service, m.options.Namespace, m.services.Object(n.Name))
	}
	n.declareApplication()
}

func (s *session) unitObjects(unit *node) ([]manifest.Object, error) {
	labels := map[string]string{"app": unit.main.Name}
	p := &pod{unit: unit, labels: labels, selector: labels, secrets: map[string]string{}}
	for _, n := range unit.applications() {
		r := s.read(n)
		if p.spec.Containers = append(p.spec.Containers, r.application(p, n)); r.err != nil {
			return nil, r.err
		}
	}
	for _, n := range unit.members {
		if n.role != editorVolume {
			continue
		}
		r := s.read(n)
		if r.mountVolume(p, n); r.err != nil {
			return nil, r.err
		}
	}
	return s.podObjects(p)
}

func (r *reading) application(p *pod, n *node) corev1.Container {
	properties := n.source.Properties
	container := r.container(p, n, model.Create, r.variables(n))
	for _, port := range n.ports {
		container.Ports = append(container.Ports, corev1.ContainerPort{Name: port.name, ContainerPort: port.number, Protocol: corev1.Protocol(port.protocol)})
	}
	if command := r.value(properties["docker_run_cmd"]); command.Kind() == document.List {
		container.Command = texts(command.Node)
	} else if command.String() != "" {
		container.Command = append(texts(r.value(properties["docker_bash_cmd"]).Node), command.String())
	}
	if args := r.value(properties["docker_run_args"]); args.String() != "" {
		container.Args = texts(args.Node)
	}
	for _, amounts := range []struct {
		list   *corev1.ResourceList
		suffix string
	}{{&container.Resources.Requests, ""}, {&container.Resources.Limits, "_limit"}} {
		cpu, memory := properties["cpu_share"+amounts.suffix], properties["mem_share"+amounts.suffix]
		r.amount(amounts.list, corev1.ResourceCPU, cpu, r.text(cpu))
		r.amount(amounts.list, corev1.ResourceMemory, memory, quantityOf(r.text(memory)))
	}
	return container
}

// variables are docker_env_vars, with the inputs named ENV_X laid over them.
func (r *reading) variables(n *node) map[string]function.Value {
	variables := map[string]function.Value{}
	written := n.source.Properties["docker_env_vars"]
	all := r.value(written)
	if all.Expect(document.Map) != nil {
		r.fail(written, "must be a map of variables")
	}
	for _, entry := range all.Entries() {
		value := function.Value{Node: entry, Secret: all.Secret}
		if !function.IsCall(written) {
			value = r.value(written.Get(entry.Key()))
		}
		if !value.IsNull() {
			variables[entry.Key()] = value
		}
	}
	inputs := n.source.Operations[model.Create].Inputs
	for _, input := range inputs.Names() {
		if name, isVariable := strings.CutPrefix(input, "ENV_"); isVariable {
			variables[name] = r.value(inputs[input])
		}
	}
	return variables
}

func isAttachment(req *model.Requirement) bool {
	return req.Name == "attachment" || req.Relationship.Is("org.alien4cloud.relationships.MountDockerVolume")
}

func (r *reading) mountVolume(p *pod, n *node) {
	p.spec.Volumes = append(p.spec.Volumes, corev1.Volume{Name: n.local, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}})
	for _, req := range n.source.Requirements {
		if !isAttachment(req) {
			continue
		}
		i := slices.IndexFunc(p.spec.Containers, func(c corev1.Container) bool { return c.Name == r.t.byName[req.Target.Name].local })
		p.spec.Containers[i].VolumeMounts = append(p.spec.Containers[i].VolumeMounts, corev1.VolumeMount{
			Name:      n.local,
			MountPath: r.mountPath(req.Source, req.Properties, "container_path"),
			SubPath:   r.text(req.Properties["container_subPath"]),
			ReadOnly:  r.flag(req.Properties["readonly"]),
		})
	}
}

var toscaSize = regexp.MustCompile(`(?i)^([0-9.]+)\s*([kmgt]?)(i?)b$`)

// quantityOf respells a TOSCA size for Kubernetes, and leaves other text as it is.
func quantityOf(size string) string {
	parts := toscaSize.FindStringSubmatch(size)
	if parts == nil {
		return size
	}
	unit := strings.ToUpper(parts[2]) + strings.ToLower(parts[3])
	if unit == "K" {
		unit = "k"
	}
	return parts[1] + unit
}
