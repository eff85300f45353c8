package topologytest

import (
	"fmt"
	"strings"
)

// Shop is the folder, seen from test/e2e, of a topology with a node of each resource type. Legacy and Editor are those of the other forms.
const (
	Shop   = "../../internal/tosca/testdata/resource"
	Legacy = "../../internal/tosca/testdata/legacy"
	Editor = "../../internal/tosca/testdata/editor"
)

// File is a topology of nodes. A part that is not indented is another key of the template, such as its workflows.
func File(parts ...string) string {
	return "tosca_definitions_version: alien_dsl_2_0_0\ntopology_template:\n node_templates:\n " + strings.Join(parts, "\n ") + "\n"
}

// Resource is a node of a type such as Deployment. manifest is the inside of a YAML map, and more are further properties or, after "needs ", a node that it requires.
func Resource(name, kind, manifest string, more ...string) string {
	properties, requirements := []string{fmt.Sprintf("resource_spec: %q", "{"+manifest+"}")}, []string{}
	for _, item := range more {
		if other, requires := strings.CutPrefix(item, "needs "); requires {
			requirements = append(requirements, "{dependency: "+other+"}")
		} else {
			properties = append(properties, item)
		}
	}
	return fmt.Sprintf(" %s: {type: yorc.nodes.kubernetes.api.types.%sResource, properties: {%s}, requirements: [%s]}",
		name, kind, strings.Join(properties, ", "), strings.Join(requirements, ", "))
}

// Pods is the manifest of a workload. steering is the inside of a map of the sandbox's annotations, without their prefix.
func Pods(name string, steering ...string) string {
	for i := range steering {
		steering[i] = "sandbox.davit.io/" + steering[i]
	}
	return fmt.Sprintf("metadata: {name: %s}, spec: {template: {metadata: {labels: {app: %[1]s}, annotations: {%s}}, spec: {containers: [{name: main, image: nginx}]}}}",
		strings.ToLower(name), strings.Join(steering, ", "))
}

// Web is a Deployment node.
func Web(name string, steering ...string) string {
	return Resource(name, "Deployment", Pods(name, steering...))
}

// Job is a node whose Job tries once.
func Job(name string, steering ...string) string {
	return Resource(name, "Job", strings.Replace(Pods(name, steering...), "spec: {", "spec: {backoffLimit: 0, ", 1))
}
