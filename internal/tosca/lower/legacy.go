package lower

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/function"
	"github.com/davit-io/davit/internal/tosca/manifest"
	"github.com/davit-io/davit/internal/tosca/model"
	"github.com/davit-io/davit/internal/tosca/names"
)

func (m *namer) identifyLegacy(r *reading, n *node) {
	n.local = m.workloads.Object(m.options.LegacyPrefix + n.Name)
	n.main = ref(manifest.Deployment, m.options.Namespace, n.local)
	n.Scaling = r.scaling(n.source)
	n.Scaling.PerInstance = true
	m.notePullSecret(r, n, n.source.Artifacts[model.Start])

	at := n.source.Properties["docker_ports"]
	for i, entry := range strings.Fields(strings.ReplaceAll(strings.Join(texts(r.fixed(at)), " "), `"`, "")) {
		number, target, mapped := strings.Cut(entry, ":")
		p := port{name: "port-" + strconv.Itoa(i), number: r.port(at, number), protocol: string(corev1.ProtocolTCP)}
		if mapped {
			p.target = r.port(at, target)
		}
		if n.hasPort(p) {
			r.fail(at, "the port %d is listed twice", p.number)
			return
		}
		n.ports = append(n.ports, p)
	}
	if len(n.ports) > 0 {
		n.service = ref(manifest.Service, m.options.Namespace, m.services.Object(n.local))
		n.declareLegacyService(r)
	}
	r.err = cmp.Or(r.err, m.claim(n, n.main))
}

func (n *node) hasPort(p port) bool {
	return slices.ContainsFunc(n.ports, func(other port) bool { return other.number == p.number && other.protocol == p.protocol })
}

func texts(value *document.Node) []string {
	var list []string
	for _, item := range value.AsList() {
		list = append(list, item.String())
	}
	return list
}

func (s *session) legacyObjects(n *node) ([]manifest.Object, error) {
	r, properties := s.read(n), n.source.Properties
	id := names.LabelValue(s.t.options.ID + "-" + strings.ReplaceAll(n.Name, "_", "-"))
	if n.local != names.Object(s.t.options.LegacyPrefix+n.Name) {
		// Two names that differ only in "_" and "-" must not select each other's pods.
		id = names.Hashed(s.t.options.ID + "-" + n.Name)
	}
	p := &pod{
		unit:     n,
		labels:   map[string]string{"name": names.LabelValue(strings.ToLower(n.Name)), "nodeId": id},
		selector: map[string]string{"nodeId": id},
		secrets:  map[string]string{},
	}
	variables, inputs := map[string]function.Value{}, n.source.Operations[model.Start].Inputs
	for _, name := range inputs.Names() {
		variables[name] = r.value(inputs[name])
	}
	container := r.container(p, n, model.Start, variables)
	container.Command = r.legacyCommand(properties["docker_run_cmd"])
	r.amount(&container.Resources.Requests, corev1.ResourceCPU, properties["cpu_share"], r.text(properties["cpu_share"]))
	r.amount(&container.Resources.Limits, corev1.ResourceMemory, properties["mem_limit"], quantityOf(r.text(properties["mem_limit"])))
	container.ImagePullPolicy = corev1.PullPolicy(r.text(properties["imagePullPolicy"]))
	if !slices.Contains([]corev1.PullPolicy{"", corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever}, container.ImagePullPolicy) {
		r.fail(properties["imagePullPolicy"], "must be Always, IfNotPresent or Never, not %s", container.ImagePullPolicy)
	}
	for _, req := range n.source.Requirements {
		if target := s.t.byName[req.Target.Name]; target.role == legacyVolume {
			container.VolumeMounts = append(container.VolumeMounts, r.mountLegacy(p, req, target))
		} else if req.Name == "use_volume" {
			r.fail(req.Source, "%s is not a yorc.nodes.KubernetesVolume", target.Name)
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	p.spec.Containers = []corev1.Container{container}
	return s.podObjects(p)
}

func (r *reading) legacyCommand(expr *document.Node) []string {
	command := r.value(expr)
	if command.Kind() == document.List {
		return texts(command.Node)
	}
	// A placeholder has spaces, and is one word all the same.
	words := strings.Fields(placeholders.ReplaceAllStringFunc(command.String(), func(text string) string {
		if _, isSecret := r.secrets[text]; isSecret || command.Pending {
			return strings.ReplaceAll(text, " ", "\x00")
		}
		return text
	}))
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "\x00", " ")
	}
	return words
}

var placeholders = regexp.MustCompile(`<(secret [^<>]+|[^<> ]+ of [^<>]+)>`)

func (r *reading) mountLegacy(p *pod, req *model.Requirement, target *node) corev1.VolumeMount {
	of := r.read(target)
	volume, properties := of.legacyVolume(), target.source.Capability("mount").Properties
	mount := corev1.VolumeMount{
		Name:      volume.Name,
		MountPath: of.mountPath(target.source.Source, properties, "mount_path"),
		SubPath:   of.text(properties["sub_path"]),
		ReadOnly:  of.flag(properties["read_only"]),
	}
	r.err = cmp.Or(r.err, of.err)
	if slices.ContainsFunc(p.spec.Volumes, func(other corev1.Volume) bool { return other.Name == volume.Name }) {
		r.fail(req.Source, "the node already uses a volume named %s", volume.Name)
	}
	p.spec.Volumes = append(p.spec.Volumes, volume)
	return mount
}

func (r *reading) legacyVolume() corev1.Volume {
	properties := r.self.Properties
	if kind := r.text(properties["volume_type"]); kind != "emptyDir" {
		r.fail(properties["volume_type"], "the volume_type %q is not supported: it must be emptyDir", kind)
	}
	medium := corev1.StorageMedium(r.text(properties["medium"]))
	if medium != corev1.StorageMediumDefault && medium != corev1.StorageMediumMemory {
		r.fail(properties["medium"], "must be empty or Memory, not %s", medium)
	}
	return corev1.Volume{
		Name:         names.Object(cmp.Or(r.text(properties["name"]), r.self.Name)),
		VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: medium}},
	}
}
