package tosca_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/davit-io/davit/internal/tosca"
)

const box = "A: {type: Box}"

func withProperty(value string) string {
	return file(nodes("A: {type: Box, properties: {p: " + value + "}}"))
}

func withSteps(steps string) string {
	return file(nodes(box) + "workflows: {w: {steps: {" + steps + "}}}")
}

func repeated(count int, line func(i int) string) []string {
	all := make([]string, count)
	for i := range all {
		all[i] = line(i)
	}
	return all
}

// refusals holds, for each faulty file, a part of its error.
var refusals = map[string]struct{ text, want string }{
	"bad YAML":        {version + "a: b\n c: d\n", "topology.yaml:3: not valid YAML"},
	"two documents":   {version + "---\na: b\n", "a second YAML document"},
	"an empty file":   {"", "tosca_definitions_version is missing"},
	"TOSCA 2":         {"tosca_definitions_version: tosca_2_0", "topology.yaml:1: tosca_definitions_version: tosca_2_0 is not supported"},
	"Cloudify":        {"tosca_definitions_version: cloudify_dsl_1_3", "cloudify_dsl_1_3 is not supported"},
	"no nodes":        {version + "topology_template: {}", "no node_templates"},
	"nodes in a list": {file("node_templates: [a]"), "node_templates: must be a map, not a list"},
	"too many nodes":  {file(nodes(repeated(2001, func(i int) string { return fmt.Sprintf("N%d: {type: Box}", i) })...)), "over the limit of 2000"},

	"an import by URL":          {file(nodes(box), "imports: [https://types.example/t.yml]"), "imports[0]: davit fetches nothing"},
	"an import from outside":    {file(nodes(box), "imports: [a/../../t.yml]"), "a/../../t.yml leaves the archive"},
	"an absolute import":        {file(nodes(box), "imports: [{t: {file: /t.yml}}]"), "/t.yml leaves the archive"},
	"a missing import":          {file(nodes(box), "imports: [t.yml]"), "has no file t.yml: give the folder"},
	"a missing catalogue entry": {file(nodes(box), "imports: ['my.types:1.0']"), "template_name my.types"},

	"an alias bomb": {version + "a0: &a0 [x]\n" + strings.Join(repeated(30, func(i int) string {
		return fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]", i+1, i)
	}), "\n"), "the alias *a9 expands"},
	"an alias in itself": {version + "a: &a [*a]", "the alias *a contains itself"},
	"deep nesting":       {version + "a: " + strings.Repeat("[", 500) + strings.Repeat("]", 500), "nested over 100 levels"},
	"a concat bomb": {file(nodes("A: {type: Box, properties: {p0: x, " + strings.Join(repeated(60, func(i int) string {
		return fmt.Sprintf("p%d: {concat: [get_property: [SELF, p%d], get_property: [SELF, p%[2]d]]}", i+1, i)
	}), ", ") + "}}")), "functions expand the topology's values over the limit"},
	"an inline bomb": {file(nodes(box) + "workflows: {w9: {}, " + strings.Join(repeated(9, func(i int) string {
		return fmt.Sprintf("w%d: {steps: {s: {activities: [%s]}}}", i, strings.Repeat(fmt.Sprintf("inline: w%d, ", i+1), 9))
	}), ", ") + "}"), "the workflow w0 expands to over 25000 steps"},
	"an endless quantity":              {file(nodes("A: {type: Box, properties: {cpu_share: 1e-999999999}}")), "is not an amount of cpu"},
	"an endless quantity in a claim":   {file(nodes(resource("A", "Simple", `{metadata: {name: a}, spec: {resources: {requests: {storage: "1e-999999999"}}}}`, "resource_type: pvc"))), "out of range"},
	"a cycle of types":                 {file(nodes("A: {type: T}"), "  T: {derived_from: U}", "  U: {derived_from: T}"), "cycle: T -> U -> T"},
	"a cycle of requirements":          {file(nodes("A: {type: Box, requirements: [dependency: B]}", "B: {type: Box, requirements: [dependency: A]}")), "cycle, by requirements, look-ups or attributes: A -> B -> A"},
	"a node that requires itself":      {file(nodes("A: {type: Box, requirements: [dependency: A]}")), "A -> A"},
	"a cycle of hosts":                 {file(nodes("A: {type: App, requirements: [host: B]}", "B: {type: App, requirements: [host: A]}")), "hosted on each other in a cycle: A -> B -> A"},
	"a cycle of functions":             {withProperty("{get_property: [SELF, q]}, q: {get_attribute: [A, p]}"), "cycle: A.properties.p -> A.properties.q -> A.properties.p"},
	"a cycle of inputs":                {file(nodes(box) + "inputs: {i: {default: {get_input: i}}}\noutputs: {o: {value: {get_input: i}}}"), "functions refer to each other in a cycle"},
	"a cycle through a node's address": {file(nodes(resource("S", "Service", "metadata: {name: s}", "node_address: {get_attribute: [SELF, node_url]}"))), "functions refer to each other in a cycle"},
	"a cycle of steps":                 {withSteps("a: {on_success: [b]}, b: {on_failure: [a]}"), "cycle: a -> b -> a"},
	"a cycle of inline":                {withSteps("a: {activities: [inline: w]}"), "cycle: w -> w"},

	"an unknown type":                  {file(nodes("A: {type: Nope}")), "topology.yaml:4: topology_template.node_templates.A.type: the type Nope is not defined"},
	"an unknown parent":                {file(nodes("A: {type: T}"), "  T: {derived_from: Nope}"), "node_types.T.derived_from: the type Nope is not defined"},
	"a machine":                        {file(nodes("A: {type: tosca.nodes.Compute}")), "cannot deploy a tosca.nodes.Compute"},
	"a factory":                        {file(nodes("A: {type: A4C.ConfigMapFactory}")), "ConfigMapFactory is not supported"},
	"a configurable container":         {file(nodes("A: {type: tosca.nodes.Container.Application.ConfigurableDockerContainer}")), "ConfigurableDockerContainer is not supported"},
	"a type of scripts":                {file(nodes("A: {type: T}"), "  T: {derived_from: tosca.nodes.SoftwareComponent, interfaces: {Standard: {create: make.sh}}}"), "Standard.create of the node A, which is implemented by make.sh"},
	"a script beside a container":      {file(nodes("A: {type: Box, interfaces: {Standard: {configure: {implementation: {primary: tune.sh}}}}}")), "Standard.configure of the node A, which is implemented by tune.sh"},
	"a script on a relationship":       {file(nodes(box, "B: {type: Box, requirements: [dependency: {node: A, relationship: R}]}"), "relationship_types: {R: {interfaces: {Configure: {add_target: join.sh}}}}"), "Configure.add_target on the requirement dependency"},
	"a script that a workflow calls":   {file(nodes("A: {type: Box, interfaces: {Admin: {backup: b.sh}}}") + "workflows: {w: {steps: {s: {target: A, activities: [call_operation: admin.backup]}}}}"), "cannot run the operation Admin.backup"},
	"a requirement on a missing node":  {file(nodes("A: {type: Box, requirements: [dependency: {node: B}]}")), "A.requirements[0].dependency.node: there is no node B"},
	"an undeclared input":              {withProperty("{get_input: i}"), "A.properties.p.get_input: the input i is not declared"},
	"an input without a value":         {file(nodes("A: {type: Box, properties: {p: {get_input: i}}}") + "inputs: {i: {type: string}}"), "the input i has no value"},
	"a missing property":               {withProperty("{get_property: [SELF, q]}"), "A has no property q"},
	"an unassigned requirement":        {withProperty("{get_property: [REQ_TARGET, db, q]}"), "does not assign the requirement db"},
	"another function, as a string":    {withProperty("{concat: [token: [a, b, 0]]}"), "the function token is not supported"},
	"a vault's path":                   {withProperty("{get_secret: [/secret/db]}"), "not a vault"},
	"SELF in an output":                {file(nodes(box) + "outputs: {o: {value: {get_attribute: [SELF, state]}}}"), "outputs.o.value.get_attribute: SELF means nothing"},
	"a port that waits for a cluster":  {file(nodes(box, "B: {type: Box, properties: {docker_ports: {get_attribute: [A, replicas]}}}")), "must be known before the deployment starts"},
	"an object that is made of itself": {file(nodes("A: {type: Box, interfaces: {Standard: {start: {inputs: {N: {get_attribute: [SELF, replicas]}}}}}}")), "its own Deployment demo/a"},

	"no manifest":                {file(nodes("A: {type: Y.JobResource}")), "resource_spec must hold"},
	"bad JSON":                   {file(nodes(resource("A", "Job", `{"a": [}`))), "A.properties.resource_spec: line 1 of the manifest: not valid JSON"},
	"another kind":               {file(nodes(resource("A", "Job", "kind: Pod"))), "the manifest is a Pod, but the node's type makes a Job"},
	"a namespace as a resource":  {file(nodes(resource("A", "Simple", "metadata: {name: a}", "resource_type: namespaces"))), `cannot be of the kind "namespaces"`},
	"a kubeconfig":               {file(nodes(resource("A", "Service", "metadata: {name: a}", "kube_config: x"))), "remove kube_config"},
	"no name":                    {file(nodes(resource("A", "Service", "spec: {}"))), "no metadata.name"},
	"a bad namespace":            {file(nodes(resource("A", "Service", "metadata: {name: a}", "namespace: Big"))), `"Big" is not a valid name for a namespace`},
	"a field of the wrong type":  {file(nodes(resource("A", "Service", "{metadata: {name: a}, spec: {ports: [{port: web}]}}"))), "spec.ports.port"},
	"no labels to select":        {file(nodes(resource("A", "Deployment", "metadata: {name: a}"))), "no spec.selector"},
	"one node twice":             {file(nodes(resource("A", "Service", "metadata: {name: s}"), resource("A", "Service", "metadata: {name: t}"))), "repeats the node"},
	"one object twice":           {file(nodes(resource("A", "Service", "metadata: {name: s}"), resource("B", "Service", "metadata: {name: s}"))), "A and B both make the Service demo/s"},
	"an old metric":              {file(nodes(resource("A", "Simple", "{apiVersion: autoscaling/v2beta1, metadata: {name: a}, spec: {metrics: [{type: Pods}]}}", "resource_type: hpa"))), `"Pods" cannot be converted`},
	"a look-up with no address":  {file(nodes(resource("S", "Service", "{metadata: {name: s}, spec: {clusterIP: None}}"), client1)), "the Service demo/s is headless"},
	"a look-up before its turn":  {file(nodes(service1, client1) + "workflows: {install: {steps: {c: {target: C, activity: {delegate: install}, on_success: [s]}, s: {target: S, activity: {delegate: install}}}}}"), "these steps wait for each other"},
	"a bad port":                 {file(nodes("A: {type: Box, properties: {docker_ports: '80:http'}}")), `A.properties.docker_ports: "http" is not a port`},
	"an unknown type of volume":  {file(nodes("V: {type: yorc.nodes.KubernetesVolume.EmptyDir, properties: {volume_type: hostPath}}")), `"hostPath" is not supported`},
	"a volume with no path":      {file(nodes("V: {type: yorc.nodes.KubernetesVolume.EmptyDir}", "A: {type: Box, requirements: [use_volume: V]}")), "mount_path must say where"},
	"bounds that cross":          {file(nodes("A: {type: App, capabilities: {scalable: {properties: {min_instances: 3}}}}")), "over max_instances"},
	"a unit with no container":   {file(nodes("U: {type: EXT.ContainerDeploymentUnit}")), "no application is hosted"},
	"an endpoint with no port":   {file(nodes("A: {type: T}"), "  T: {derived_from: App, capabilities: {web: Endpoint}}"), "the capability web needs a port"},
	"a volume across two units":  {file(nodes("A: {type: App}", "B: {type: App}", "V: {type: org.alien4cloud.nodes.DockerExtVolume, requirements: [attachment: A, attachment: B]}")), "the units A and B cannot share"},
	"a missing successor":        {withSteps("a: {on-success: [b]}"), "steps.a: its successor b is not a step"},
	"a missing target":           {withSteps("a: {target: B}"), "steps.a.target: there is no node B"},
	"a state with no target":     {withSteps("a: {activities: [set_state: x]}"), "needs a target"},
	"an unknown activity":        {withSteps("a: {target: A, activities: [sleep: 3]}"), "the activity sleep is unknown"},
	"a missing inlined workflow": {withSteps("a: {activities: [inline: v]}"), "there is no workflow v"},
	"scaling to no count":        {withSteps("a: {target: A, activities: [call_operation: ClusterControl.scale]}"), "needs the input EXPECTED_INSTANCES"},
}

func TestRefusals(t *testing.T) {
	for name, tt := range refusals {
		t.Run(name, func(t *testing.T) {
			_, err := try(tt.text, tosca.Options{})
			holds(t, err, tt.want)
			if fault, is := errors.AsType[*tosca.Error](err); !is || fault.File == "" || fault.Line == 0 {
				t.Errorf("the error has no place: %v", err)
			}
		})
	}
}

func TestOptionsAreChecked(t *testing.T) {
	text := file(nodes(box) + `inputs:
  count: {type: integer, constraints: [in_range: [1, 5]]}
  word: {type: string, constraints: [min_length: 8, pattern: "[a-z]+"]}
  hosts: {type: list}`)
	for want, options := range map[string]tosca.Options{
		"there is no input cuont; the inputs are: count, hosts, word": {Inputs: map[string]string{"cuont": "1"}},
		"inputs.count: the value given is not of the type integer":    {Inputs: map[string]string{"count": "hunter2"}},
		"is not of the type list":                                     {Inputs: map[string]string{"hosts": "hunter2"}},
		"the input count breaks the constraint in_range":              {Inputs: map[string]string{"count": "6"}},
		"the input word breaks the constraint min_length":             {Inputs: map[string]string{"word": "hunter2"}},
		"the input word breaks the constraint pattern":                {Inputs: map[string]string{"word": "hunter22"}},
		`the prefix "X_"`:                  {LegacyPrefix: "X_"},
		"not a valid name for a namespace": {Namespace: "a.b"},
	} {
		_, err := try(text, options)
		if holds(t, err, want); strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("the error shows an input: %v", err)
		}
	}
}
