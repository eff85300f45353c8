package tosca_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/internal/tosca"
	"github.com/davit-io/davit/internal/tosca/manifest"
)

var (
	service1   = resource("S", "Service", "{metadata: {name: s}, spec: {ports: [{port: 80}]}}")
	client1    = resource("C", "Deployment", `{metadata: {name: c, annotations: {at: "${K}"}}, spec: {PODS}}`, "service_dependency_lookups: 'bare, K:s'")
	workload   = resource("W", "Deployment", "{metadata: {name: w}, spec: {PODS}}")
	autoscaled = file(nodes(workload, resource("H", "Simple", `{apiVersion: autoscaling/v2alpha1, metadata: {name: h}, spec: {maxReplicas: 3,
    scaleTargetRef: {apiVersion: apps/v1beta1, kind: Deployment, name: w},
    metrics: [{type: Resource, resource: {name: cpu, targetAverageUtilization: 50}}]}}`, "resource_type: hpa")))
)

func TestLookUps(t *testing.T) {
	ref := tosca.ObjectRef{APIVersion: "v1", Kind: "Service", Namespace: "demo", Name: "s"}
	with := func(service *unstructured.Unstructured) tosca.Live {
		return tosca.Live{Objects: map[tosca.ObjectRef]*unstructured.Unstructured{ref: service}}
	}
	at := func(address string) tosca.Live {
		return with(&unstructured.Unstructured{Object: manifest.Object{"spec": manifest.Object{"clusterIP": address}}})
	}

	own := compile(t, file(nodes(service1, client1)), tosca.Options{})
	equal(t, "dependencies", own.Node("C").DependsOn, []string{"S"})
	equal(t, "needs", must(own.Render("C", tosca.Live{})).Needs, []tosca.Need{{Kind: tosca.NeedObject, Object: ref, Node: "S"}})

	foreign := compile(t, file(nodes(client1)), tosca.Options{})
	equal(t, "needs", must(foreign.Render("C", tosca.Live{})).Needs, []tosca.Need{{Kind: tosca.NeedObject, Object: ref}})
	holds(t, objectsOf(foreign, "C", tosca.Live{}), "at: <cluster IP of s>")
	holds(t, objectsOf(foreign, "C", at("fd00::1")), "at: fd00::1")
	_, err := foreign.Render("C", with(nil))
	holds(t, err, "service_dependency_lookups: the Service demo/s does not exist")
	_, err = foreign.Render("C", at("None"))
	holds(t, err, "the Service demo/s is headless")
	// Deleting goes by these names, with no look-up.
	equal(t, "objects", foreign.Node("C").Objects, []tosca.ObjectRef{{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "demo", Name: "c"}})
}

func TestResourceManifests(t *testing.T) {
	claims := "{metadata: {name: a}, spec: {PODS, volumeClaimTemplates: [{metadata: {name: d}}]}}"
	tests := map[string]struct {
		text          string
		want, warning string
		keepsClaims   bool
	}{
		"replicas and the selector have defaults": {
			text: file(nodes(resource("A", "Deployment", "{metadata: {name: a}, spec: {PODS}}"))),
			want: "spec:\n  replicas: 1\n  selector:\n    matchLabels:\n      app: a\n  template:",
		},
		"a derived type is its parent": {
			text: file(nodes("A: {type: T}"), "  T: {derived_from: A4C.ServiceResource, properties: {resource_spec: {default: 'metadata: {name: a}'}}}"),
			want: "kind: Service",
		},
		"an archive's copy of a built-in type gives defaults, and no behaviour": {
			text: file(nodes(resource("A", "Service", "metadata: {name: a}")),
				"  A4C.ServiceResource: {derived_from: Nope, properties: {namespace: {default: other}}, interfaces: {Standard: {create: kubectl.sh}}}"),
			want: "namespace: other",
		},
		"an unknown field is dropped": {
			text: file(nodes(resource("A", "Service", "{metadata: {name: a}, spec: {type: NodePort, zone: b}, status: {}}"))),
			want: "spec:\n  type: NodePort\n.", warning: `unknown field "spec.zone" is ignored`,
		},
		"a manifest may be a map": {
			text: file(nodes("A: {type: Y.ServiceResource, properties: {resource_spec: {metadata: {name: a}, spec: {ports: [{port: {get_input: p}}]}}}}") + "inputs: {p: {default: 81}}"),
			want: "- port: 81",
		},
		"a number may wait for the cluster": {
			text: file(nodes(service1, `A: {type: Y.ServiceResource, properties: {resource_spec: {concat: ['{"metadata": {"name": "a"}, "spec": {"ports": [{"port": ', get_attribute: [S, port], '}]}}']}}}`)),
			want: "- port: <port of S>",
		},
		"a job is not restarted":           {text: file(nodes(resource("A", "Job", "{metadata: {name: a}, spec: {template: {spec: {restartPolicy: Always}}}}"))), want: "restartPolicy: Never"},
		"claims survive unless deletable":  {text: file(nodes(resource("A", "StatefulSet", claims))), want: "spec:\n  replicas", keepsClaims: true},
		"deletable claims go with the set": {text: file(nodes(resource("A", "StatefulSet", claims, "volumeDeletable: yes"))), want: "whenDeleted: Delete"},
		"a policy has no effect": {
			text: file(nodes(box) + "policies: [Grow: {type: tosca.policies.Scaling, targets: [A]}]"), warning: "the policy Grow (tosca.policies.Scaling) has no effect",
		},
		"a repeated key is pointed out": {text: file(nodes(strings.Replace(box, "{type:", "{type: Nope, type:", 1))), warning: "repeats the key on line 4"},
		"a look-up without an entry is pointed out": {
			text: file(nodes(resource("A", "Simple", `{kind: ConfigMap, metadata: {name: a}, data: {db: "${SERVICE_IP_LOOKUP0}"}}`))), warning: "does not name",
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			topology := compile(t, tt.text, tosca.Options{})
			holds(t, objectsOf(topology, "A", tosca.Live{})+".", tt.want)
			holds(t, topology.Warnings, tt.warning)
			equal(t, "has warnings", len(topology.Warnings) > 0, tt.warning != "")
			equal(t, "KeepsClaims", topology.Node("A").KeepsClaims, tt.keepsClaims)
		})
	}
}

func TestNamespaces(t *testing.T) {
	topology := compile(t, file(nodes(
		resource("Plain", "Service", "metadata: {name: a}"),
		resource("ByProperty", "Service", "metadata: {name: a}", "namespace: one"),
		resource("ByManifest", "Service", "metadata: {name: a, namespace: two}", "namespace: one"),
	)), tosca.Options{ID: "Shop-Test"})
	for name, want := range map[string]string{"Plain": "shop-test", "ByProperty": "one", "ByManifest": "two"} {
		node := topology.Node(name)
		equal(t, name, []any{node.Namespace, node.Objects[0].Namespace, node.NamedNamespace}, []any{want, want, name != "Plain"})
	}
	seen := map[string]bool{}
	for _, id := range []string{"a-b", "a_b", "A_b", "-a-b", "_", strings.Repeat("a", 64), strings.Repeat("a", 65)} {
		seen[compile(t, file(nodes(box)), tosca.Options{ID: id, Namespace: tosca.Namespace(id)}).Namespace] = true
	}
	equal(t, "distinct namespaces", len(seen), 7)
}

func TestScaling(t *testing.T) {
	equal(t, "bounds that the template sets", *fixture(t, "resource").Node("Web").Scaling, tosca.Scaling{Replicas: 2, Min: 1, Max: 5})
	equal(t, "a legacy container's", *fixture(t, "legacy").Node("Front").Scaling, tosca.Scaling{Replicas: 2, Min: 1, Max: 4, PerInstance: true})
	equal(t, "a runtime's", *fixture(t, "editor").Node("Store_Runtime").Scaling, tosca.Scaling{Replicas: 1, Min: 1, Max: 1})
	equal(t, "with an autoscaler", *compile(t, autoscaled, tosca.Options{}).Node("W").Scaling, tosca.Scaling{Replicas: 1, Max: tosca.Unbounded, Autoscaled: true})

	bounds := tosca.Scaling{Min: 1, Max: 5}
	equal(t, "a large scale-in", must(bounds.Add(3, -1<<31)), 1)
	equal(t, "a large scale-out", must(bounds.Add(3, 1<<31-1)), 5)
	_, err := bounds.Add(5, 1)
	holds(t, err, "the maximum is 5")
	_, err = bounds.Add(0, -1)
	holds(t, err, "the minimum is 1")
}
