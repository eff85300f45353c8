package tosca_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	"github.com/davit-io/davit/internal/tosca"
	"github.com/davit-io/davit/internal/tosca/manifest"
	"github.com/davit-io/davit/internal/tosca/toscatest"
)

func TestMain(m *testing.M) { os.Exit(sandboxtest.Main(m)) }

var fixtures = []string{"resource", "legacy", "editor", "workflows"}

const version = "tosca_definitions_version: alien_dsl_2_0_0\n"

var abbreviations = strings.NewReplacer(
	"Y.", "yorc.nodes.kubernetes.api.types.",
	"A4C.", "org.alien4cloud.kubernetes.api.types.",
	"EXT.", "org.alien4cloud.extended.container.types.",
	"IMAGE", "{file: img, type: tosca.artifacts.Deployment.Image.Container.Docker}",
	"PODS", "template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: img}]}}",
)

// file makes a topology from the lines of its template, then those of its top level. It has the types Box (legacy) and App (editor).
func file(template string, types ...string) string {
	return abbreviations.Replace(version + "topology_template:\n  " + strings.ReplaceAll(strings.TrimSpace(template), "\n", "\n  ") + `
node_types:
  Box: {derived_from: yorc.nodes.DockerContainer, interfaces: {Standard: {start: {implementation: IMAGE}}}}
  App: {derived_from: tosca.nodes.Container.Application.DockerContainer, interfaces: {Standard: {create: {implementation: IMAGE}}}}
` + strings.Join(types, "\n"))
}

// nodes is the node_templates of one line each. The first is on line 4 of a file.
func nodes(lines ...string) string { return "node_templates:\n  " + strings.Join(lines, "\n  ") + "\n" }

// resource is a node's line. The extras are further properties.
func resource(name, kind, spec string, extras ...string) string {
	return fmt.Sprintf("%s: {type: Y.%sResource, properties: {resource_spec: '%s', %s}}", name, kind, spec, strings.Join(extras, ", "))
}

func zipped(files map[string]string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, _ := w.Create(name)
		_, _ = entry.Write([]byte(files[name]))
	}
	_ = w.Close()
	return out.Bytes()
}

func try[T string | []byte](data T, options tosca.Options) (*tosca.Topology, error) {
	archive, err := tosca.ParseArchive([]byte(data))
	if err != nil {
		return nil, err
	}
	if options.ID == "" {
		options.ID = "Demo"
	}
	return tosca.Compile(archive, options)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func compile[T string | []byte](t testing.TB, data T, options tosca.Options) *tosca.Topology {
	t.Helper()
	topology, err := try(data, options)
	if err != nil {
		t.Fatal(err)
	}
	return topology
}

func stored(dir string) []byte { return must(tosca.ReadArchive(dir)).Zip() }

func fixture(t testing.TB, name string) *tosca.Topology {
	t.Helper()
	return compile(t, stored("testdata/"+name), tosca.Options{})
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func holds(t testing.TB, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text := fmt.Sprint(got); !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// deployed plays a cluster that gives Services their addresses and node ports.
func deployed(t testing.TB, topology *tosca.Topology) tosca.Live {
	t.Helper()
	live := tosca.Live{Objects: map[tosca.ObjectRef]*unstructured.Unstructured{}, Address: "192.0.2.1"}
	services := int64(0)
	for _, node := range topology.Nodes {
		if node.Idle {
			continue
		}
		rendering := must(topology.Render(node.Name, live))
		if len(rendering.Needs) > 0 {
			t.Fatalf("%s still needs %v in its turn", node.Name, rendering.Needs)
		}
		for i, object := range rendering.Objects {
			if object.GetKind() == "Service" {
				services++
				manifest.Default(object.Object, fmt.Sprint("10.0.0.", services), "spec", "clusterIP")
			}
			for j, port := range manifest.Maps(object.Object, "spec", "ports") {
				if manifest.String(object.Object, "spec", "type") == "NodePort" {
					port["nodePort"] = 30000 + 10*services + int64(j)
				}
			}
			live.Objects[node.Objects[i]] = object
		}
	}
	return live
}

// objectsOf is a node's objects as YAML.
func objectsOf(topology *tosca.Topology, node string, live tosca.Live) string {
	return toscatest.YAML(must(topology.Render(node, live)))
}
