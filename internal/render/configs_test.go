package render

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/davit-io/davit/internal/kube/manifest"
	"github.com/davit-io/davit/internal/render/values"
)

func configMap(name, text string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\ndata: {text: '" + text + "'}\n"
}

func valuesConfig(id, text string) Config {
	return Config{ID: id, StoredValues: values.Stack{Groups: [][]values.Layer{{set(text)}}}.Encode()}
}

func templateConfig(t *testing.T, id, text string, chart files) Config {
	t.Helper()
	config := valuesConfig(id, text)
	config.Chart, config.ReplaceKeys = requestFor(t, chart.chart().write(t)).Chart, true
	return config
}

// textsOf gives each ConfigMap as "name=text".
func textsOf(t *testing.T, result *Result) []string {
	t.Helper()
	docs, err := manifest.Parse("", result.Manifest)
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, doc := range docs {
		texts = append(texts, fmt.Sprint(doc.GetName(), "=", doc.Object["data"].(map[string]any)["text"]))
	}
	return texts
}

func TestConfigs(t *testing.T) {
	const show = `{{ range $k, $v := .Values.m }}{{ $k }}:{{ $v }} {{ end }}`
	own := files{
		"values.yaml":      "m: {chart: own}",
		"templates/a.yaml": configMap("a", show) + "---\n" + configMap("b", "own"),
		"templates/l.yaml": "kind: List\napiVersion: v1\nitems:\n- {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {text: own}}\n- {apiVersion: v1, kind: ConfigMap, metadata: {name: d}, data: {text: own}}",
	}
	const unchanged = "a=chart:own instance:i profile:p "
	replacing := valuesConfig("x", "m.config=c")
	replacing.ReplaceKeys = true
	plain := Config{ID: "x", Chart: requestFor(t, files{"e.yaml": configMap("e", "{{ plain }}")}.write(t)).Chart}
	tests := map[string]struct {
		configs []Config
		want    []string
	}{
		"values go over all others, and the last Config wins": {
			[]Config{valuesConfig("x", "m.instance=x,m.config=x"), {ID: "y", Values: []byte(`{"m":{"config":"y","chart":null}}`)}},
			[]string{"a=config:y instance:x profile:p ", "b=own", "c=own", "d=own"},
		},
		"a key may replace the Instance's, but not the Profile's": {
			[]Config{replacing}, []string{"a=chart:own config:c profile:p ", "b=own", "c=own", "d=own"},
		},
		"a template sees the release's values, and no other Config's": {
			[]Config{valuesConfig("x", "m.x=x"), templateConfig(t, "y", "", files{"values.yaml": "m: {chart: its}", "templates/e.yaml": configMap("e", show)})},
			[]string{unchanged + "x:x ", "b=own", "e=chart:its instance:i profile:p ", "c=own", "d=own"},
		},
		"a template's values replace whole keys": {
			[]Config{templateConfig(t, "y", "m.y=y", files{"templates/e.yaml": configMap("e", show)})},
			[]string{unchanged, "b=own", "e=profile:p y:y ", "c=own", "d=own"},
		},
		"objects are replaced, in a List too, and the last Config wins": {
			[]Config{
				templateConfig(t, "z", "", files{"templates/t.yaml": configMap("b", "first") + "---\n" + configMap("c, namespace: demo", "first")}),
				templateConfig(t, "y", "", files{"templates/t.yaml": configMap("b", "last")}),
			},
			[]string{unchanged, "d=own", "b=last", "c=first"},
		},
		"another namespace holds another object": {
			[]Config{templateConfig(t, "x", "", files{"templates/t.yaml": configMap("b, namespace: other", "extra")})},
			[]string{unchanged, "b=own", "b=extra", "c=own", "d=own"},
		},
		"a template's hooks and notes are ignored": {
			[]Config{templateConfig(t, "x", "", files{"templates/NOTES.txt": "hello", "templates/t.yaml": configMap("b, annotations: {helm.sh/hook: pre-upgrade}", "hook")})},
			[]string{unchanged, "b=own", "c=own", "d=own"},
		},
		"a template may be plain manifests": {[]Config{plain}, []string{unchanged, "b=own", "e={{ plain }}", "c=own", "d=own"}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			req := requestFor(t, own.chart().write(t))
			req.Values.Groups, req.ProfileGroups = [][]values.Layer{{set("m.profile=p")}, {set("m.instance=i")}}, 1
			req.Configs = EncodeConfigs(tt.configs)
			result := mustRender(t, shared, req, nil)
			if diff := cmp.Diff(tt.want, textsOf(t, result)); diff != "" || len(result.Hooks) > 0 || result.Notes != "" {
				t.Errorf("hooks %v, notes %q, objects (-want +got):\n%s", result.Hooks, result.Notes, diff)
			}
		})
	}
}

func TestATemplateBringsItsCRDsAndKeepsItsGeneratedValues(t *testing.T) {
	chart := files{
		"crds/w.yaml": "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.test.io}\n" +
			"spec: {group: test.io, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true}]}",
		"templates/t.yaml": configMap("{{ .Values.name }}", `{{ .Capabilities.APIVersions.Has "test.io/v1" }} {{ randAlpha 16 }}`),
	}
	req := templateRequest(t, "")
	req.Configs = EncodeConfigs([]Config{templateConfig(t, "x", "name=x", chart)})
	first := mustRender(t, shared, req, nil)
	chart["templates/t.yaml"] = "# edited\n" + chart["templates/t.yaml"]
	req.Replay, req.Configs = first.Generated, EncodeConfigs([]Config{templateConfig(t, "a", "name=a", chart), templateConfig(t, "x", "name=x", chart)})
	second := mustRender(t, shared, req, nil)
	before, after := textsOf(t, first), textsOf(t, second)
	if len(second.CRDs) != 1 || !strings.HasPrefix(before[0], "x=true ") || after[1] != before[0] || after[0][1:] == before[0][1:] {
		t.Errorf("%d CRDs; %q became %q", len(second.CRDs), before, after)
	}
}

func TestAFailureNamesItsConfig(t *testing.T) {
	req := templateRequest(t, "")
	req.Configs = EncodeConfigs([]Config{templateConfig(t, "x", "password=hunter22", files{"templates/t.yaml": `{{ uuidv4 }} {{ fail .Values.password }}`})})
	_, err := shared.Render(t.Context(), req, nil)
	const want = "Config x: execution error at (app/templates/t.yaml:1:16): [hidden]"
	if failure, ok := errors.AsType[*Error](err); !ok || failure.Message != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
