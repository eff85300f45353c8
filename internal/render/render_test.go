package render

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/davit-io/davit/internal/render/values"
)

func TestWhatTemplatesSee(t *testing.T) {
	const (
		version = `{{ with .Capabilities.KubeVersion }}{{ .Version }} {{ .Major }} {{ .Minor }}{{ end }}`
		apis    = `{{ range list "apps/v1" "x/v1" "example.com/v1" "example.com/v1/Widget" "example.com/v0" }}{{ $.Capabilities.APIVersions.Has . }} {{ end }}`
	)
	tests := map[string]struct {
		template string
		change   func(*Request)
		want     string
	}{
		"the offline version is a current one": {version, func(*Request) {}, "v1.37.0 1 37"},
		"a vendor's suffix stays": {version, func(r *Request) {
			r.Capabilities = Capabilities{KubeVersion: "v1.33.4-eks-1", KubeMinor: "33+"}
		}, "v1.33.4-eks-1 1 33+"},
		"crds/ counts as served":       {apis, func(*Request) {}, "true false true true false"},
		"skipped crds/ does not":       {apis, func(r *Request) { r.SkipCRDs = true }, "true false false false false"},
		"extra APIs add to the others": {apis, func(r *Request) { r.Capabilities.ExtraAPIVersions = []string{"x/v1"} }, "true true true true false"},
		"an empty list of APIs is not the default": {apis, func(r *Request) {
			r.Capabilities.APIVersions = []string{}
		}, "false false true true false"},
		"an upgrade": {`{{ .Release.Revision }} {{ .Release.IsInstall }} {{ .Release.IsUpgrade }}`, func(r *Request) {
			r.Release.Revision, r.Release.IsInstall = 7, false
		}, "7 false true"},
		"reused defaults replace the chart's": {`x{{ toJson .Values }}`, func(r *Request) {
			r.Values = values.Stack{Defaults: `{"old":1,"b":2}`, Groups: [][]values.Layer{{set("b=3")}}}
		}, `x{"b":3,"old":1}`},
		"bytes that are not UTF-8": {`{{ b64enc .Values.key }}`, func(r *Request) {
			r.Values.Groups = [][]values.Layer{{{Kind: values.SetFile, Name: "key", Text: "\xff\x00"}}}
		}, "/wA="},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			req := requestFor(t, files{
				"Chart.yaml": chartYAML("app", "kubeVersion: '>=1.30.0'"), "values.yaml": "new: 1", "crds/w.yaml": widgetCRD, "templates/t.yaml": "v: " + tt.template,
			}.write(t))
			tt.change(&req)
			if got := printed(t, shared, req, nil); got != "v: "+tt.want {
				t.Errorf("got %q, want %q", got, "v: "+tt.want)
			}
		})
	}
}

func TestConfigKeepsTypesAndNulls(t *testing.T) {
	req := requestFor(t, files{}.chart().write(t), valuesFile("f: 1\nempty: {}\nlist: []"), set("i=1,gone=null"))
	want := map[string]any{"f": 1.0, "i": int64(1), "gone": nil, "empty": map[string]any{}, "list": []any{}}
	if diff := cmp.Diff(want, mustRender(t, shared, req, nil).Config); diff != "" {
		t.Errorf("config (-want +got):\n%s", diff)
	}
}

func TestWarnings(t *testing.T) {
	req := requestFor(t, files{
		"Chart.yaml":       chartYAML("app", "deprecated: true"),
		"values.yaml":      "a: {b: {c: hunter2}}",
		"templates/h.yaml": hookYAML("Job", "old", "helm.sh/hook: crd-install"),
	}.write(t), set("a.b=hunter2"))
	want := []string{
		`app/templates/h.yaml: Job old is left out, because helm.sh/hook: "crd-install" names an unknown event`,
		"chart app is deprecated",
		"value app.a.b is not a map, and replaces a map of the chart's",
	}
	if diff := cmp.Diff(want, mustRender(t, shared, req, nil).Warnings); diff != "" {
		t.Errorf("warnings (-want +got):\n%s", diff)
	}
	if got := mustRender(t, shared, templateRequest(t, "kind: A"), nil).Warnings; got != nil {
		t.Errorf("the next render has the warnings %q", got)
	}
}

func TestPlainManifests(t *testing.T) {
	dir := files{
		"b.yaml":     "\ufeffkind: Service\r\nnote: '{{ .Values.x }}'\r\n---\r\n" + hookYAML("Job", "j", "helm.sh/hook: pre-install"),
		"_first.yml": "---\n  kind: Namespace\n  kept: |+\n    text\n\n---\n",
		"sub/c.json": "{\n\t\"kind\": \"Secret\"\n}\n" + `{"kind": "Zebra", "n": 12345678901234567890, "s": "\ud83d\ude00\/"}`,
	}.write(t)
	result := mustRender(t, shared, requestFor(t, dir, valuesFile("# nothing")), nil)
	want := `---
# Source: manifests/manifests/_first.yml
  kind: Namespace
  kept: |+
    text

---
# Source: manifests/manifests/sub/c.json
{
	"kind": "Secret"
}
---
# Source: manifests/manifests/b.yaml
kind: Service
note: '{{ .Values.x }}'
---
# Source: manifests/manifests/sub/c.json
{
  "kind": "Zebra",
  "n": 12345678901234567890,
  "s": "😀/"
}
`
	if diff := cmp.Diff(want, result.Manifest); diff != "" {
		t.Errorf("manifest (-want +got):\n%s", diff)
	}
	if len(result.Hooks) != 1 || result.Hooks[0].Name != "j" {
		t.Errorf("hooks = %v, want the Job j", result.Hooks)
	}
	_, err := shared.Render(t.Context(), requestFor(t, dir, set("x=1")), nil)
	wantError(t, err, InvalidValues, "take no values")
	_, err = shared.Render(t.Context(), requestFor(t, files{"a.yaml": "kind: A\n---\nkind: B\n c: d\n"}.write(t)), nil)
	wantError(t, err, InvalidYAML, "a.yaml: line 4: mapping values are not allowed")
}

func TestLookup(t *testing.T) {
	req := requestFor(t, files{"crds/w.yaml": widgetCRD, "templates/t.yaml": `
{{- $s := lookup "v1" "Service" "demo" "web" }}{{ $_ := set $s "name" "changed" }}
{{- $s = lookup "v1" "Service" "demo" "web" -}}
v: {{ $s.name }} {{ $s.port }} {{ typeOf $s.port }} {{ typeOf $s.share }} {{ len (lookup "v1" "Service" "" "").items }}
{{- " " }}{{ lookup "v1" "Service" "demo" "absent" }} {{ lookup "example.com/v1" "Widget" "demo" "w" }}`}.chart().write(t))
	var asked []string
	lookup := func(_ context.Context, apiVersion, kind, namespace, name string) (map[string]any, error) {
		asked = append(asked, strings.Join([]string{apiVersion, kind, namespace, name}, "|"))
		return map[string]map[string]any{
			"web": {"name": "web", "port": 12345678.0, "share": 0.5},
			"":    {"items": []any{map[string]any{}, map[string]any{}}},
			"w":   {"found": true},
		}[name], nil
	}
	req.Capabilities.APIVersions = []string{"v1", "v1/Service"}
	if got, want := printed(t, shared, req, lookup), "v: web 12345678 int64 float64 2 map[] map[]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if diff := cmp.Diff([]string{"v1|Service|demo|web", "v1|Service||", "v1|Service|demo|absent"}, asked); diff != "" {
		t.Errorf("lookups (-want +got):\n%s", diff)
	}
	req.Capabilities.ExtraAPIVersions, req.Capabilities.APIVersions = nil, []string{"example.com/v1/Widget"}
	if got := printed(t, shared, req, lookup); !strings.HasSuffix(got, "map[found:true]") {
		t.Errorf("once the kind is served, got %q", got)
	}
}

func TestLookupErrorComesBackAsItWas(t *testing.T) {
	cause := apierrors.NewServiceUnavailable("later")
	_, err := shared.Render(t.Context(), templateRequest(t, `{{ lookup "v1" "Secret" "a" "b" }}`),
		func(context.Context, string, string, string, string) (map[string]any, error) { return nil, cause })
	if !errors.Is(err, cause) || !apierrors.IsServiceUnavailable(err) {
		t.Errorf("got %v, want it to wrap %v", err, cause)
	}
	wantPassing(t, err)
}

func TestLookedUpSecretsStayOutOfErrors(t *testing.T) {
	_, err := shared.Render(t.Context(), templateRequest(t, `{{ $p := (lookup "v1" "Secret" "a" "b").data.p }}{{ fail (cat "was" $p (b64dec $p)) }}`),
		func(context.Context, string, string, string, string) (map[string]any, error) {
			return map[string]any{"data": map[string]any{"p": "aHVudGVyMg=="}}, nil
		})
	wantError(t, err, TemplateFailed, "was [hidden] [hidden]")
}
