package render

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

const widgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  versions:
  - name: v0
    served: false
  - schema:
      openAPIV3Schema:
        type: object

# A comment does not end the schema.
        description: |
          {{ not a template }}
          served: false
    name: v1
    served: true
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
`

func TestCRDs(t *testing.T) {
	widget := func(text string) CRD {
		return CRD{
			Source: "app/crds/a.yaml", Text: text, APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: "widgets.example.com",
			Defines: &Definition{Group: "example.com", Kind: "Widget", Plural: "widgets", Namespaced: true, Versions: []string{"v1"}},
		}
	}
	data, err := yaml.YAMLToJSON([]byte(widgetCRD))
	if err != nil {
		t.Fatal(err)
	}
	asJSON := string(data) + "\n"
	anchored := strings.NewReplacer("type: object", "title: &g example.com", "group: example.com", "group: *g").Replace(widgetCRD)
	const other = "apiVersion: v1\nkind: Other\nmetadata: {name: o, namespace: ns}\nspec: {versions: 3}\n"
	tests := map[string]struct {
		file string
		want []CRD
	}{
		"a definition is not templated": {widgetCRD, []CRD{widget(widgetCRD)}},
		"CRLF and a byte-order mark":    {"\ufeff" + strings.ReplaceAll(widgetCRD, "\n", "\r\n"), []CRD{widget(widgetCRD)}},
		"an anchor inside a schema":     {anchored, []CRD{widget(anchored)}},
		"a series of JSON objects":      {asJSON + asJSON, []CRD{widget(asJSON), widget(asJSON)}},
		"a List gives its whole items":  {"apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(widgetCRD, "\n", "\n  "), []CRD{widget(asJSON)}},
		"nothing but comments":          {"# none\n---\n", nil},
		"other kinds and empty documents": {"# licence\n---\n" + widgetCRD + "---\n---\n" + other, []CRD{
			widget(widgetCRD), {Source: "app/crds/a.yaml", Text: other, APIVersion: "v1", Kind: "Other", Name: "o", Namespace: "ns"},
		}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			req := requestFor(t, files{"crds/a.yaml": tt.file, "crds/README.md": "a: b: c"}.chart().write(t))
			if diff := cmp.Diff(tt.want, mustRender(t, shared, req, nil).CRDs); diff != "" {
				t.Errorf("CRDs (-want +got):\n%s", diff)
			}
		})
	}
}

func TestOnlyCRDs(t *testing.T) {
	req := requestFor(t, files{
		"Chart.yaml":           chartYAML("app", "dependencies: [{name: a, version: 1.0.0}, {name: b, version: 1.0.0, condition: b.use}]"),
		"templates/t.yaml":     `{{ fail "rendered" }}`,
		"charts/a/Chart.yaml":  chartYAML("a", ""),
		"charts/a/crds/w.yaml": widgetCRD,
		"charts/b/Chart.yaml":  chartYAML("b", ""),
		"charts/b/crds/w.yaml": widgetCRD,
	}.write(t), set("b.use=false"))
	req.OnlyCRDs = true
	if got := mustRender(t, shared, req, nil).CRDs; len(got) != 1 || got[0].Source != "app/charts/a/crds/w.yaml" {
		t.Errorf("CRDs = %v, want only that of the enabled subchart", got)
	}
	req.SkipCRDs = true
	if got := mustRender(t, shared, req, nil).CRDs; got != nil {
		t.Errorf("with SkipCRDs, CRDs = %v", got)
	}
}

func TestSchemasAreNotParsed(t *testing.T) {
	if got := withoutSchemas(widgetCRD); strings.Contains(got, "type: object") || strings.Contains(got, "template") {
		t.Errorf("the schema is still there:\n%s", got)
	}
}
