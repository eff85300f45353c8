package lower

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/manifest"
)

// simpleKinds holds the kinds of a SimpleResource, by the names that resource_type has for them.
var simpleKinds = map[string][]string{
	manifest.Claim:      {"pvc", "persistentvolumeclaim", "persistentvolumeclaims"},
	manifest.ConfigMap:  {"cm", "configmap", "configmaps"},
	manifest.Secret:     {"secret", "secrets"},
	manifest.Ingress:    {"ing", "ingress", "ingresses"},
	manifest.Autoscaler: {"hpa", "horizontalpodautoscaler", "horizontalpodautoscalers"},
}

// A spec is a resource_spec, converted, with placeholders for look-ups and secrets.
type spec struct {
	at     *document.Node
	object manifest.Object
	// lookups are the Services whose address is used.
	lookups []string
}

func (s *session) readSpec(n *node) (spec, error) {
	r, properties := s.read(n), n.source.Properties
	sp := spec{at: cmp.Or(properties["resource_spec"], n.source.Source)}
	value := r.value(properties["resource_spec"])
	text := value.String()
	if value.Kind() == document.Map {
		data, err := json.Marshal(value.Typed())
		if err != nil {
			return sp, sp.at.Errorf("%v", err)
		}
		text = string(data)
	}
	if strings.TrimSpace(text) == "" {
		r.fail(sp.at, "the property resource_spec must hold the object's manifest")
	}
	if len(text) > manifest.MaxSize {
		return sp, sp.at.Errorf("the manifest is over the limit of %d MiB", manifest.MaxSize>>20)
	}
	if r.value(properties["kube_config"]).String() != "" {
		r.fail(properties["kube_config"], "a node cannot choose its own cluster: remove kube_config, and name the cluster when you deploy")
	}
	var err error
	if text, sp.lookups, err = markLookups(text, r.text(properties["service_dependency_lookups"])); err != nil {
		r.fail(properties["service_dependency_lookups"], "%v", err)
	}
	// That is how Alien4Cloud names its keys. Any other ${...} may be the container's own.
	if strings.Contains(text, "${SERVICE_IP_LOOKUP") {
		s.Warnings.Add(sp.at, "has a ${SERVICE_IP_LOOKUP...} that service_dependency_lookups does not name, which stays as it is")
	}
	resourceType, namespace := r.text(properties["resource_type"]), r.text(properties["namespace"])
	if r.err != nil {
		return sp, r.err
	}
	if sp.object, err = manifest.Parse(text); err != nil {
		return sp, sp.at.Errorf("%v", err)
	}
	if sp.object["kind"], err = kindOf(n, manifest.String(sp.object, "kind"), resourceType); err != nil {
		return sp, sp.at.Errorf("%v", err)
	}
	from, err := manifest.Convert(sp.object)
	if err != nil {
		return sp, sp.at.Errorf("%v", err)
	}
	if from != "" {
		s.Warnings.Add(sp.at, "the %s is converted from %s, which Kubernetes has removed, to %s", sp.object["kind"], from, sp.object["apiVersion"])
	}
	if written := manifest.Get(sp.object, "metadata", "namespace"); namespace != "" && (written == nil || written == "") {
		manifest.Set(sp.object, namespace, "metadata", "namespace")
	}
	return sp, nil
}

func kindOf(n *node, written, resourceType string) (string, error) {
	if n.Kind != Simple {
		if written != "" && written != string(n.Kind) {
			return "", fmt.Errorf("the manifest is a %s, but the node's type makes a %s", written, n.Kind)
		}
		return string(n.Kind), nil
	}
	for kind, aliases := range simpleKinds {
		if written == kind || (written == "" && slices.Contains(aliases, strings.ToLower(resourceType))) {
			return kind, nil
		}
	}
	return "", fmt.Errorf("a SimpleResource cannot be of the kind %q: it may be a PersistentVolumeClaim, ConfigMap, Secret, Ingress or HorizontalPodAutoscaler",
		cmp.Or(written, resourceType))
}

func (c *compilation) identifyResource(n *node) error {
	if n.role != resourceRole {
		return nil
	}
	s := c.session()
	s.unit, s.Warnings = n, nil
	sp, err := s.readSpec(n)
	if err != nil {
		return err
	}
	n.main = refOf(sp.object)
	if err := checkNames(n.main, manifest.String(sp.object, "metadata", "generateName")); err != nil {
		return sp.at.Errorf("%v", err)
	}
	n.NamedNamespace = n.main.Namespace != ""
	n.main.Namespace = cmp.Or(n.main.Namespace, c.options.Namespace)
	n.Namespace = n.main.Namespace
	r, body := s.read(n), manifest.Map(sp.object, "spec")
	switch n.main.Kind {
	case manifest.Service:
		n.service, n.headless = n.main, !hasClusterIP(sp.object, true)
	case manifest.Autoscaler:
		n.scales = ref(manifest.String(body, "scaleTargetRef", "kind"), n.Namespace, manifest.String(body, "scaleTargetRef", "name"))
	case manifest.StatefulSet:
		n.KeepsClaims = !r.flag(n.source.Properties["volumeDeletable"]) && len(manifest.Maps(body, "volumeClaimTemplates")) > 0 &&
			manifest.String(body, "persistentVolumeClaimRetentionPolicy", "whenDeleted") != "Delete"
	}
	if n.isWorkload() {
		n.Scaling = r.scaling(n.source)
		n.Scaling.Replicas = r.replicas(sp.at, body["replicas"])
	}
	return cmp.Or(r.err, c.claim(n, n.main))
}

func checkNames(object ObjectRef, generateName string) error {
	valid, name := validation.IsDNS1123Subdomain, object.Name
	if object.Kind == manifest.Service {
		valid = validation.IsDNS1123Label
	}
	if name == "" && generateName != "" && object.Kind == manifest.Job {
		name = generateName + "x"
	}
	switch {
	case name == "":
		return errors.New("the manifest has no metadata.name")
	case len(valid(name)) > 0:
		return fmt.Errorf("%q is not a valid name for a %s: use lower-case letters, digits and \"-\"", name, object.Kind)
	case object.Namespace != "" && len(validation.IsDNS1123Label(object.Namespace)) > 0:
		return fmt.Errorf("%q is not a valid name for a namespace: use lower-case letters, digits and \"-\"", object.Namespace)
	}
	return nil
}

func (s *session) resourceObjects(n *node) ([]manifest.Object, error) {
	sp, err := s.readSpec(n)
	if err != nil {
		return nil, err
	}
	// A placeholder may stand where a number or base64 belongs, but not that of a look-up.
	incomplete := len(s.needs) > 0
	if err := s.resolveLookups(n, sp); err != nil {
		return nil, err
	}
	if n.Scaling != nil {
		manifest.Set(sp.object, int64(n.Scaling.Replicas), "spec", "replicas")
	}
	if n.Kind == StatefulSet && !n.KeepsClaims && len(manifest.Maps(sp.object, "spec", "volumeClaimTemplates")) > 0 {
		// The cluster then deletes the claims with their StatefulSet.
		manifest.Set(sp.object, "Delete", "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted")
	}
	s.reveal(sp.object)
	object, unknown, err := manifest.Normalize(sp.object)
	switch {
	case err != nil && incomplete:
		object = sp.object
	case err != nil && len(s.secrets) > 0:
		return nil, sp.at.Errorf("the manifest is not a valid %s once its secrets are in it", n.main.Kind)
	case err != nil:
		return nil, sp.at.Errorf("the manifest is not a valid %s: %v", n.main.Kind, err)
	}
	for _, field := range unknown {
		s.Warnings.Add(sp.at, "%v is ignored", field)
	}
	return []manifest.Object{object}, nil
}
