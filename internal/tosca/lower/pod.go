package lower

import (
	"cmp"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/function"
	"github.com/davit-io/davit/internal/tosca/manifest"
	"github.com/davit-io/davit/internal/tosca/model"
	"github.com/davit-io/davit/internal/tosca/names"
)

// A namer fixes the names and ports of the two forms whose objects davit writes.
type namer struct {
	*compilation
	workloads, services names.Set
	// inPod holds the names of containers, volumes and ports, by unit.
	inPod map[[2]string]names.Set
}

func newNamer(c *compilation) *namer {
	return &namer{compilation: c, workloads: names.Set{}, services: names.Set{}, inPod: map[[2]string]names.Set{}}
}

func (m *namer) within(unit, what string) names.Set {
	key := [2]string{unit, what}
	if m.inPod[key] == nil {
		m.inPod[key] = names.Set{}
	}
	return m.inPod[key]
}

func (m *namer) identify(n *node) error {
	r := m.session().read(n)
	switch {
	case n.role == legacyContainer:
		m.identifyLegacy(r, n)
	case n.role == legacyVolume:
		r.legacyVolume()
	case n.inEditorForm():
		m.identifyEditor(r, n)
	}
	if r.err != nil || n.service.Name == "" {
		return r.err
	}
	return m.claim(m.byName[n.Unit], n.service)
}

// A pod gathers the objects of one workload.
type pod struct {
	unit             *node
	labels, selector map[string]string
	spec             corev1.PodSpec
	services         []*node
	// secrets holds the secret variables of all containers.
	secrets map[string]string
}

func (p *pod) secretName() string { return names.Object(p.unit.main.Name + "-env") }

func (r *reading) container(p *pod, n *node, operation string, variables map[string]function.Value) corev1.Container {
	artifact := n.source.Artifacts[operation]
	container := corev1.Container{Name: n.local, Image: r.value(artifact.File).String()}
	if container.Image == "" {
		r.fail(n.source.Operations[operation].Implementation, "the implementation's file must name an image")
	}
	if secret := r.t.pullSecretOf(n, artifact); secret != "" {
		if reference := (corev1.LocalObjectReference{Name: secret}); !slices.Contains(p.spec.ImagePullSecrets, reference) {
			p.spec.ImagePullSecrets = append(p.spec.ImagePullSecrets, reference)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if len(validation.IsRelaxedEnvVarName(name)) > 0 {
			r.fail(n.source.Operations[operation].Inputs[name], "%q cannot be the name of an environment variable", name)
		}
		variable := corev1.EnvVar{Name: name, Value: variables[name].String()}
		if variables[name].Secret {
			key := n.local + "." + name
			if len(validation.IsConfigMapKey(key)) > 0 {
				key = names.Hashed(key)
			}
			p.secrets[key] = variable.Value
			variable = corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
				LocalObjectReference: corev1.LocalObjectReference{Name: p.secretName()}, Key: key,
			}}}
		}
		container.Env = append(container.Env, variable)
	}
	if len(n.ports) > 0 && n.service.Name != "" {
		p.services = append(p.services, n)
	}
	return container
}

// amount adds a request or a limit, if it is set. The text is a Kubernetes quantity.
func (r *reading) amount(list *corev1.ResourceList, name corev1.ResourceName, at *document.Node, text string) {
	if text == "" {
		return
	}
	quantity, err := manifest.Quantity(text)
	if err != nil || quantity.Sign() < 0 {
		r.fail(at, "%q is not an amount of %s", text, name)
	}
	if *list == nil {
		*list = corev1.ResourceList{}
	}
	(*list)[name] = quantity
}

func (r *reading) mountPath(at *document.Node, properties model.Values, key string) string {
	path := r.text(properties[key])
	if path == "" {
		r.fail(at, "the property %s must say where the volume is mounted", key)
	}
	return path
}

func (s *session) podObjects(p *pod) ([]manifest.Object, error) {
	var typed []runtime.Object
	if len(p.secrets) > 0 {
		revealer := s.revealer()
		for key, value := range p.secrets {
			p.secrets[key] = revealer.Replace(value)
		}
		typed = append(typed, s.secret(p.secretName(), corev1.SecretTypeOpaque, p.secrets))
	}
	for _, n := range p.services {
		typed = append(typed, p.service(n))
	}
	objects, err := toObjects(append(typed, p.workload())...)
	if err == nil {
		s.reveal(objects[len(objects)-1])
	}
	return objects, err
}

func (p *pod) workload() runtime.Object {
	n := p.unit
	meta := metav1.ObjectMeta{Name: n.main.Name, Labels: p.labels}
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: p.labels}, Spec: p.spec}
	if n.Kind == Job {
		template.Spec.RestartPolicy = corev1.RestartPolicyNever
		return &batchv1.Job{TypeMeta: typeMeta(manifest.Job), ObjectMeta: meta, Spec: batchv1.JobSpec{Template: template}}
	}
	return &appsv1.Deployment{TypeMeta: typeMeta(manifest.Deployment), ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
		Replicas: &n.Scaling.Replicas, Selector: &metav1.LabelSelector{MatchLabels: p.selector}, Template: template,
	}}
}

func (p *pod) service(n *node) *corev1.Service {
	service := &corev1.Service{
		TypeMeta:   typeMeta(manifest.Service),
		ObjectMeta: metav1.ObjectMeta{Name: n.service.Name, Labels: p.labels},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeNodePort, Selector: p.selector},
	}
	for _, port := range n.ports {
		service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{
			Name: port.name, Port: port.number, TargetPort: intstr.FromInt32(cmp.Or(port.target, port.number)), Protocol: corev1.Protocol(port.protocol),
		})
	}
	return service
}

// secret keeps the values readable while they are placeholders.
func (s *session) secret(name string, kind corev1.SecretType, values map[string]string) *corev1.Secret {
	secret := &corev1.Secret{TypeMeta: typeMeta(manifest.Secret), ObjectMeta: metav1.ObjectMeta{Name: name}, Type: kind}
	if slices.ContainsFunc(s.needs, func(need Need) bool { return need.Kind == NeedSecret }) {
		secret.StringData = values
		return secret
	}
	secret.Data = map[string][]byte{}
	for key, value := range values {
		secret.Data[key] = []byte(value)
	}
	return secret
}

func typeMeta(kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: manifest.APIVersion(kind), Kind: kind}
}

func toObjects(typed ...runtime.Object) ([]manifest.Object, error) {
	var objects []manifest.Object
	for _, item := range typed {
		object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(item)
		if err != nil {
			return nil, err
		}
		delete(object, "status")
		delete(manifest.Map(object, "spec"), "strategy")
		objects = append(objects, object)
	}
	return objects, nil
}
