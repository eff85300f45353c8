package tosca_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/internal/tosca"
)

func TestFunctions(t *testing.T) {
	const template = `
inputs:
  both: {default: a, value: b}
  given: {type: string, value: a}
  tree: {type: map}
node_templates:
  Unit: {type: EXT.ContainerDeploymentUnit, properties: {zone: east}, attributes: {rack: r1}}
  Runtime: {type: EXT.ContainerRuntime, requirements: [host: Unit]}
  Db: {type: Db, properties: {size: 3}}
  A:
    type: Child
    requirements: [host: Runtime, label: {type_requirement: db, node: Db, capability: sql}]
    properties:
      <<: {merged: m, own: lost}
      own: 1.0
      word: yes
      inherited: ~
      nested: {a: {b: [x, y]}, c.d: z}
    attributes:
      written: w
      result: `
	types := []string{
		"  Db: {derived_from: App, capabilities: {sql: {type: Endpoint, properties: {port: {type: integer, default: 5432}}}}}",
		"  Parent: {derived_from: App, properties: {inherited: {default: p}, changed: {default: p}, unset: {type: string}}, attributes: {own: {type: string}}}",
		"  Child: {derived_from: Parent, properties: {inherited: {type: list}, changed: {default: c}}, requirements: [cache: {occurrences: [0, 1]}]}",
		"  Unused: {derived_from: Unused}",
	}
	for expression, want := range map[string]string{
		"get_input: both":                                         "b",
		"get_input_nf: given":                                     "007",
		"get_input: [tree, k, 1]":                                 "2",
		"get_input: tree":                                         `{"k":["1","2"]}`,
		"get_property: [SELF, own]":                               "1.0",
		"get_property: [SELF, word]":                              "yes",
		"get_property: [SELF, merged]":                            "m",
		"get_property: [SELF, inherited]":                         "p",
		"get_property: [SELF, changed]":                           "c",
		"get_property: [SELF, unset]":                             "",
		"get_property: [SELF, nested, a, b, 1]":                   "y",
		`get_property: [SELF, nested, "a.b[0]"]`:                  "x",
		`get_property: [SELF, "nested.a.b[0]"]`:                   "x",
		"get_property: [SELF, nested, c.d]":                       "z",
		"get_property: [HOST, zone]":                              "east",
		"get_property: [Db, sql, protocol]":                       "tcp",
		"get_property: [REQ_TARGET, db, size]":                    "3",
		"get_property: [TARGET, label, port]":                     "5432",
		"get_property: [REQ_TARGET, cache, size]":                 "",
		"get_attribute: [SELF, written]":                          "w",
		"get_attribute: [SELF, own]":                              "1.0",
		"get_attribute: [SELF, rack]":                             "r1",
		"get_attribute: [SELF, nothing]":                          "",
		"get_attribute: [Db, tosca_id]":                           "Db-0",
		"get_attribute: [TARGET, db, ip_address]":                 "10.0.0.1",
		"concat: [a, [b, <], get_input: both]":                    `a["b","<"]b`,
		"get_operation_output: [Db, Standard, start, X]":          "",
		"get_operation_output: [Db, Standard, create, NODE_PORT]": "30010",
	} {
		t.Run(expression, func(t *testing.T) {
			topology := compile(t, file(template+"{"+expression+"}", types...), tosca.Options{Inputs: map[string]string{"given": "007", "tree": "k: [1, 2]"}})
			equal(t, "result", must(topology.Attributes("A", 0, deployed(t, topology)))["result"], want)
		})
	}
}

func TestAttributesAndOutputsComeFromLiveObjects(t *testing.T) {
	type values = map[string]string
	tests := map[string]struct {
		node                string
		instance            int
		attributes, outputs values
	}{
		"resource": {
			node: "Web_Service",
			attributes: values{
				"tosca_name": "Web_Service", "tosca_id": "Web_Service-0", "state": "initial", "ip_address": "10.0.0.2", "port": "80", "node_port": "30020",
				"k8s_service_url": "http://192.0.2.1:30020", "node_url": "http://192.0.2.1:30020/shop",
			},
			outputs: values{"url": "http://192.0.2.1:30020/shop", "database": "10.0.0.1:5432", "replicas": "2"},
		},
		"legacy": {
			node: "Front", instance: 1,
			attributes: values{
				"tosca_name": "Front", "tosca_id": "Front-1", "state": "started", "ip_address": "front", "k8s_service_name": "front", "replicas": "2", "deployment_id": "front",
				"k8s_service_url": "80 ==> http://192.0.2.1:30020\n443 ==> http://192.0.2.1:30021",
			},
			outputs: values{"urls": "80 ==> http://192.0.2.1:30020\n443 ==> http://192.0.2.1:30021", "site": "192.0.2.1:30020"},
		},
		"editor": {
			node: "Site",
			attributes: values{
				"tosca_name": "Site", "tosca_id": "Site-0", "state": "started", "ip_address": "10.0.0.2", "port": "80", "node_port": "30020",
				"k8s_service_url": "http://192.0.2.1:30020", "node_url": "http://192.0.2.1:30020",
			},
			outputs: values{"url": "http://192.0.2.1:30020"},
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			topology := fixture(t, name)
			live := deployed(t, topology)
			live.States = values{"Front": "started"}
			equal(t, "attributes", must(topology.Attributes(tt.node, tt.instance, live)), tt.attributes)
			equal(t, "outputs", must(topology.Outputs(live)), tt.outputs)

			equal(t, "attributes before anything exists", len(must(topology.Attributes(tt.node, 0, tosca.Live{}))), 3)
			for name, value := range must(topology.Outputs(tosca.Live{})) {
				equal(t, name+" before anything exists", value, "")
			}
		})
	}
}

func TestAURLIsWholeOrAbsent(t *testing.T) {
	topology := fixture(t, "resource")
	live := deployed(t, topology)
	equal(t, "with no node port", must(topology.Attributes("Database_Service", 0, live))["k8s_service_url"], "")
	for address, want := range map[string]string{"": "", "2001:db8::1": "http://[2001:db8::1]:30020"} {
		live.Address = address
		equal(t, "at "+address, must(topology.Attributes("Web_Service", 0, live))["k8s_service_url"], want)
	}
}

func TestNodeAddress(t *testing.T) {
	node := func(name string, ready corev1.ConditionStatus, kind corev1.NodeAddressType) corev1.Node {
		return corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: corev1.NodeStatus{
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}},
			Addresses:  []corev1.NodeAddress{{Type: kind, Address: name}},
		}}
	}
	all := []corev1.Node{node("a", "False", "ExternalIP"), node("c", "True", "InternalIP"), node("b", "True", "InternalIP"), node("d", "True", "ExternalIP")}
	equal(t, "addresses", []string{tosca.NodeAddress(all[:1]), tosca.NodeAddress(all[:3]), tosca.NodeAddress(all)}, []string{"", "b", "d"})
}

func TestImports(t *testing.T) {
	library := func(name, imports string) string {
		return abbreviations.Replace(version + "imports: " + imports + "\nnode_types: {" + name + ": {derived_from: Box}}\n")
	}
	topology := compile(t, zipped(map[string]string{
		"main.YML": file(nodes("A: {type: One}", "B: {type: Two}", "C: {type: Three}"),
			"imports: [<any.yml>, {file: lib/one.yaml, repository: r}, 'docker-types:9', {yorc-types: 1.1.0}, 'mine:2']"),
		"lib/one.yaml":    library("One", "[{two: {file: sub/two.yml}}]"),
		"lib/sub/two.yml": library("Two", "[../one.yaml, ../../main.YML, two.yml]"),
		"mine/1/t.yml":    library("Old", "[]") + "metadata: {template_name: mine, template_version: 1}",
		"mine/2/t.yml":    library("Three", "[]") + "template_name: mine\ntemplate_version: 2",
	}), tosca.Options{})
	equal(t, "nodes, despite the cycles of imports", len(topology.Nodes), 3)
}

func TestInputsMustFitTheirDefinition(t *testing.T) {
	for definition, values := range map[string]struct{ fit, read, unfit string }{
		"type: boolean":                       {"Yes", "true", "2"},
		"type: float":                         {"1.50", "1.50", "1,5"},
		"type: list":                          {"[a, 1]", `["a","1"]`, "a"},
		"constraints: [equal: a]":             {"a", "a", "b"},
		"constraints: [valid_values: [a, b]]": {"b", "b", "c"},
		"constraints: [greater_than: 1]":      {"2", "2", "1"},
		"constraints: [greater_or_equal: 1]":  {"1", "1", "0"},
		"constraints: [less_than: 1]":         {"0", "0", "1"},
		"constraints: [less_or_equal: 1]":     {"1", "1", "2"},
		"constraints: [length: 2]":            {"éa", "éa", "é"},
		"constraints: [max_length: 1]":        {"a", "a", "ab"},
	} {
		text := file(nodes(box) + "inputs: {i: {" + definition + "}}\noutputs: {o: {value: {get_input: i}}}")
		topology := compile(t, text, tosca.Options{Inputs: map[string]string{"i": values.fit}})
		equal(t, definition, must(topology.Outputs(tosca.Live{}))["o"], values.read)
		_, err := try(text, tosca.Options{Inputs: map[string]string{"i": values.unfit}})
		holds(t, err, "the value given")
	}
}
