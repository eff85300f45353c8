package render

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/davit-io/davit/internal/render/values"
)

// wantError also checks that the tests' one password, hunter2, is not shown.
func wantError(t *testing.T, err error, reason Reason, text string) {
	t.Helper()
	failure, ok := errors.AsType[*Error](err)
	if !ok || failure.Reason != reason || !strings.Contains(failure.Message, text) || strings.Contains(failure.Message, "hunter2") {
		t.Errorf("got %#v\nwant %s with %q and no password", err, reason, text)
	}
}

func wantPassing(t *testing.T, err error) {
	t.Helper()
	if _, permanent := errors.AsType[*Error](err); permanent || err == nil {
		t.Errorf("got %#v, want an error that is worth a retry", err)
	}
}

func TestBadInput(t *testing.T) {
	template := func(text string) files { return files{"templates/t.yaml": text} }
	schema := func(properties string) files {
		return files{"values.schema.json": `{"properties":{` + properties + `}}`}
	}
	withSubchart := files{
		"Chart.yaml":                   chartYAML("app", "dependencies: [{name: db, version: 1.0.0, alias: store, condition: store.use}]"),
		"charts/db/Chart.yaml":         chartYAML("db", ""),
		"charts/db/values.schema.json": `{"properties":{"port":{"type":"integer"}}}`,
	}
	tests := map[string]struct {
		chart  files
		values string
		reason Reason
		want   string
	}{
		"library chart":      {files{"Chart.yaml": chartYAML("app", "type: library")}, "", InvalidChart, "app is a library chart"},
		"missing dependency": {files{"Chart.yaml": chartYAML("app", "dependencies: [{name: db, version: 1.0.0}]")}, "", InvalidChart, "depends on db, missing from charts/"},
		"kubeVersion":        {files{"Chart.yaml": chartYAML("app", "kubeVersion: <1.20")}, "", Incompatible, "requires kubeVersion <1.20, but Kubernetes is v1.37.0"},
		"broken defaults":    {files{"values.yaml": "a: 1\nb: 2\n c: 3\n"}, "", InvalidChart, "line 3"},

		"broken values":              {nil, "a: 1\npassword: *hunter2", InvalidValues, "mine.yaml: line 2: an alias names no anchor"},
		"a scalar for a subchart":    {withSubchart, "store: hunter2", InvalidValues, "value store must be a map"},
		"template syntax":            {template("a: 1\n{{ nope }}"), "", TemplateFailed, `app/templates/t.yaml:2): function "nope" not defined`},
		"env is not a function":      {template(`{{ env "HOME" }}`), "", TemplateFailed, `function "env" not defined`},
		"nil pointer":                {template("\n\n{{ .Values.a.b }}"), "name: templates", TemplateFailed, `app/templates/t.yaml:3:10 executing "app/templates/t.yaml" at <.Values.a.b>: nil pointer`},
		"required":                   {template(`{{ required "set a" .Values.a }}`), "", TemplateFailed, "(app/templates/t.yaml:1:3): set a"},
		"fail with a value":          {template(`{{ fail (printf "bad %q %v" .Values.p .Values.n) }}`), "{p: \"hunter2\\n!\", \"n\": 98765432}", TemplateFailed, `bad "[hidden]" [hidden]`},
		"range over a value":         {template(`{{ range upper .Values.p }}{{ end }}`), "p: hunter2", TemplateFailed, "can't iterate over [hidden]"},
		"tpl of a value, unparsable": {template(`{{ tpl .Values.p . }}`), "p: a{{hunter2}}", TemplateFailed, "function [hidden] not defined"},
		"tpl of a value, failing":    {template(`{{ tpl (toYaml .Values) . }}`), "p: hunter2{{ .a.b.c }}", TemplateFailed, "t.yaml:1:3"},

		"invalid YAML in a later document": {template("\n\nkind: A\n---\n\nkind: B\na: b: c\n"), "", InvalidYAML, "app/templates/t.yaml: line 7 of its output: mapping values are not allowed"},
		"bad indentation":                  {template("kind: A\nspec:\n    a: 1\n  b: 2\nc: 3\n"), "", InvalidYAML, "line 4 of its output: did not find expected key"},
		"a password that reads as YAML":    {template("kind: A\np: {{ .Values.p }}\nq: 1"), "p: '*hunter2'", InvalidYAML, "line 2 of its output: an alias names no anchor"},
		"annotations that are a list":      {template("kind: A\nmetadata:\n  annotations: [hunter2]\n  name: a"), "", InvalidYAML, "line 3 of its output: metadata.annotations has the wrong type: got array, want object"},
		"text that is no object":           {template("hunter2"), "", InvalidYAML, "line 1 of its output: expected a map"},
		"invalid YAML in crds/":            {files{"crds/a.yaml": widgetCRD + "---\na: b: c\n"}, "", InvalidYAML, "app/crds/a.yaml: line 23: mapping values"},
		"a nameless document in crds/":     {files{"crds/a.yaml": "kind: A"}, "", InvalidYAML, "needs apiVersion, kind and metadata.name"},

		"schema: type":        {schema(`"a":{"properties":{"b":{"type":"integer"}}}`), "x: 1\na:\n  b: hunter2", SchemaViolation, "the values do not fit app/values.schema.json: a.b (mine.yaml:3): got string, want integer"},
		"schema: pattern":     {schema(`"a":{"items":{"pattern":"^x"}}`), "a:\n- x\n- hunter2", SchemaViolation, "a.1 (mine.yaml:3): must match the pattern ^x"},
		"schema: minimum":     {schema(`"a":{"minimum":10}`), "a: 7", SchemaViolation, "a (mine.yaml:1): must be at least 10"},
		"schema: enum":        {schema(`"a":{"enum":["x","y"]}`), "a: hunter2", SchemaViolation, "must be one of 'x', 'y'"},
		"schema: anyOf":       {schema(`"a":{"anyOf":[{"type":"integer"},{"pattern":"^x"}]}`), "a: hunter2", SchemaViolation, "fits no alternative (got string, want integer | must match the pattern ^x)"},
		"schema: keys":        {schema(`"a":{"required":["b"],"additionalProperties":false}`), "a:\n  c: 1", SchemaViolation, "a.b: is required; a.c (mine.yaml:2): is not a known key"},
		"schema: format":      {files{"values.schema.json": `{"$schema":"http://json-schema.org/draft-07/schema#","properties":{"a":{"format":"ipv4"}}}`}, "a: hunter2", SchemaViolation, "must have the format ipv4"},
		"schema: of subchart": {withSubchart, "store:\n  port: hunter2", SchemaViolation, "app/charts/store/values.schema.json: store.port (mine.yaml:2)"},
		"schema: not JSON":    {files{"values.schema.json": "{\n\"a\": 1,\n}"}, "", InvalidChart, "app/values.schema.json: line 3"},

		"include without end":  {template(`{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}`), "", LimitExceeded, `template "a" includes itself past the limit of 1000 levels`},
		"template without end": {template(`{{ define "a" }}{{ template "a" . }}{{ end }}{{ template "a" . }}`), "", LimitExceeded, "past the limit of 100000 levels"},
		"lookups without end":  {template(`{{ range 1000000 }}{{ lookup "v1" "Pod" "a" (toString .) }}{{ end }}`), "", LimitExceeded, "2000 different lookups"},
		"too much output":      {template(`{{ repeat 70000000 "#" }}`), "", LimitExceeded, "output limit of 64MiB; the largest part is app/templates/t.yaml"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := shared.Render(t.Context(), requestFor(t, tt.chart.chart().write(t), valuesFile(tt.values)), nil)
			wantError(t, err, tt.reason, tt.want)
		})
	}
	t.Run("the schema of a disabled subchart does not count", func(t *testing.T) {
		mustRender(t, shared, requestFor(t, withSubchart.write(t), set("store.use=false,store.port=x")), nil)
	})
}

func TestBadRequest(t *testing.T) {
	tests := map[string]struct {
		change func(*Request)
		reason Reason
		want   string
	}{
		"no archive":         {func(r *Request) { r.Chart = []byte("text") }, InvalidChart, "read the chart"},
		"release name":       {func(r *Request) { r.Release.Name = "My_App" }, InvalidRequest, `"My_App" is not a release name`},
		"Kubernetes version": {func(r *Request) { r.Capabilities.KubeVersion = "new" }, InvalidRequest, `"new" is not a Kubernetes version`},
		"defaults":           {func(r *Request) { r.Values = values.Stack{Defaults: "[hunter2]"} }, InvalidValues, "reused values: line 1"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			req := templateRequest(t, "kind: A")
			tt.change(&req)
			_, err := shared.Render(t.Context(), req, nil)
			wantError(t, err, tt.reason, tt.want)
		})
	}
}

func TestSchemaReferencesAreNotFollowed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		t.Error("the schema was fetched")
		_, _ = w.Write([]byte("true"))
	}))
	defer server.Close()
	file := "file://" + filepath.ToSlash(filepath.Join(files{"s.json": "true"}.write(t), "s.json"))
	for _, url := range []string{server.URL + "/s.json", file} {
		for _, keyword := range []string{"$ref", "$schema"} {
			_, err := shared.Render(t.Context(), requestFor(t, files{"values.schema.json": `{"` + keyword + `":"` + url + `"}`}.chart().write(t)), nil)
			wantError(t, err, InvalidChart, "it refers to "+url+", and davit reads no schema from the network or from a file")
		}
	}
}
