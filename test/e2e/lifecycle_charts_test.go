package e2e

import (
	"fmt"
	"slices"
	"strings"

	"github.com/davit-io/davit/test/e2e/harness"
)

// Annotations for the templates below. Those of the sandbox go to the pod, and the others to the object itself.
const (
	keep       = `helm.sh/resource-policy: keep`
	held       = `sandbox.davit.io/run-for: 1h`
	failing    = `sandbox.davit.io/fail: "true"`
	neverReady = `sandbox.davit.io/start-after: 1h`
)

func on(events string) string         { return fmt.Sprintf("helm.sh/hook: %q", events) }
func weight(value string) string      { return fmt.Sprintf("helm.sh/hook-weight: %q", value) }
func deletion(policies string) string { return fmt.Sprintf("helm.sh/hook-delete-policy: %q", policies) }
func logging(text string) string      { return fmt.Sprintf("sandbox.davit.io/log: %q", text) }

// chartOf makes a chart whose templates are 0.yaml, 1.yaml and so on.
func chartOf(templates ...string) harness.Files {
	files := harness.Files{}
	for i, text := range templates {
		files[fmt.Sprintf("templates/%d.yaml", i)] = text
	}
	return files
}

func object(apiVersion, kind, name, body string, annotations ...string) string {
	own, _ := splitAnnotations(annotations)
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n  annotations: { %s }\n%s\n", apiVersion, kind, name, own, body)
}

func splitAnnotations(all []string) (own, pod string) {
	forPod := func(text string) bool { return strings.HasPrefix(text, "sandbox.davit.io/") }
	return strings.Join(slices.DeleteFunc(slices.Clone(all), forPod), ", "),
		strings.Join(slices.DeleteFunc(slices.Clone(all), func(text string) bool { return !forPod(text) }), ", ")
}

// placed moves a template's object to another namespace.
func placed(namespace, template string) string {
	return strings.Replace(template, "\nmetadata:\n", "\nmetadata:\n  namespace: "+namespace+"\n", 1)
}

// adding gives a template's pod or container one more field, which stands beside its image or restart policy.
func adding(beside, field, template string) string {
	for line := range strings.Lines(template) {
		if indent, _, found := strings.Cut(line, beside+":"); found {
			return strings.Replace(template, line, line+indent+field+"\n", 1)
		}
	}
	panic("the template has no " + beside)
}

func configMap(name, value string, annotations ...string) string {
	return object("v1", "ConfigMap", name, fmt.Sprintf("data:\n  value: '%s'", value), annotations...)
}

func secret(name, stringData string, annotations ...string) string {
	return object("v1", "Secret", name, "stringData: { "+stringData+" }", annotations...)
}

func claim(name string, annotations ...string) string {
	return object("v1", "PersistentVolumeClaim", name, "spec:\n  accessModes: [ReadWriteOnce]\n  resources: {requests: {storage: 1Gi}}", annotations...)
}

func service(name, spec string) string { return object("v1", "Service", name, "spec: { "+spec+" }") }

func pod(name string, annotations ...string) string {
	return fmt.Sprintf(`apiVersion: v1
kind: Pod
metadata:
  name: %s
  annotations: { %s }
spec:
  restartPolicy: Never
  containers:
    - name: main
      image: task
`, name, strings.Join(annotations, ", "))
}

func job(name string, annotations ...string) string {
	_, forPod := splitAnnotations(annotations)
	return object("batch/v1", "Job", name, fmt.Sprintf(`spec:
  backoffLimit: 0
  template:
    metadata:
      annotations: { %s }
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: task`, forPod), annotations...)
}

func deployment(name, image string, annotations ...string) string {
	_, forPod := splitAnnotations(annotations)
	return object("apps/v1", "Deployment", name, fmt.Sprintf(`spec:
  replicas: 1
  selector:
    matchLabels: {app: %s}
  template:
    metadata:
      labels: {app: %[1]s}
      annotations: { %s }
    spec:
      restartPolicy: Always
      containers:
        - name: main
          image: %s`, name, forPod, image), annotations...)
}

func autoscaler(apiVersion, target string) string {
	return object(apiVersion, "HorizontalPodAutoscaler", target,
		"spec:\n  maxReplicas: 9\n  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: "+target+"}")
}

// failsAfterApply fails an upgrade once all its objects are applied and pruned.
var failsAfterApply = pod("smoke", on("post-upgrade"), failing)

// group is the test's own API group, since CRDs are shared by the whole sandbox.
func (s *scene) group() string { return s.Namespace + ".test" }

// widgetCRD defines Widgets with these string fields in their spec. The first version is the stored one.
func (s *scene) widgetCRD(versions, fields string, annotations ...string) string {
	var properties []string
	for field := range strings.FieldsSeq(fields) {
		properties = append(properties, field+": {type: string}")
	}
	body := fmt.Sprintf("spec:\n  group: %s\n  scope: Namespaced\n  names: {kind: Widget, plural: widgets}\n  versions:", s.group())
	for i, version := range strings.Fields(versions) {
		name, unserved := strings.CutPrefix(version, "-")
		body += fmt.Sprintf(`
    - name: %s
      served: %t
      storage: %t
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties: { %s }`, name, !unserved, i == 0, strings.Join(properties, ", "))
	}
	return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", s.crdName(), body, annotations...)
}

func (s *scene) crdName() string { return "widgets." + s.group() }

func (s *scene) widget(version, name, spec string, annotations ...string) string {
	return object(s.group()+"/"+version, "Widget", name, "spec: { "+spec+" }", annotations...)
}
