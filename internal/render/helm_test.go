package render

import (
	"encoding/json"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"pgregory.net/rapid"

	"github.com/davit-io/davit/internal/render/values"
)

// showValues is a template that prints the values that its chart sees.
const showValues = "kind: ConfigMap\nmetadata: {name: {{ .Chart.Name }}}\nvalues: {{ toJson .Values }}\n"

func hookYAML(kind, name, annotations string) string {
	return "kind: " + kind + "\nmetadata:\n  name: " + name + "\n  annotations: {" + annotations + "}\n"
}

func family(dependencies, defaults string) files {
	return files{
		"Chart.yaml":                     chartYAML("app", "dependencies:\n"+dependencies),
		"values.yaml":                    defaults,
		"templates/v.yaml":               showValues,
		"charts/db/Chart.yaml":           chartYAML("db", ""),
		"charts/db/values.yaml":          "port: 5432\nauth: {user: db, realm: x}\nglobal: {own: 1}\nexports: {shared: {exported: true}}\n",
		"charts/db/templates/v.yaml":     showValues,
		"charts/db/templates/NOTES.txt":  "the subchart's notes",
		"charts/lib/Chart.yaml":          chartYAML("lib", "type: library\n"),
		"charts/lib/templates/_name.tpl": `{{ define "lib.name" }}from-lib{{ end }}`,
		"templates/lib.yaml":             `kind: {{ include "lib.name" . }}`,
	}
}

// TestRecordEqualsHelms compares with the record of a dry run of `helm install`.
func TestRecordEqualsHelms(t *testing.T) {
	const db = "- {name: db, version: 1.0.0"
	tests := map[string]struct {
		chart  files
		layers []values.Layer
	}{
		"user values beat the parent's, which beat the subchart's": {
			family(db+"}", "db: {port: 1, auth: {user: parent}}"), []values.Layer{set("db.port=2")}},
		"globals flow down": {
			family(db+"}", "global: {region: north}"), []values.Layer{set("global.zone=b")}},
		"aliases render one subchart twice": {
			family(db+", alias: one}\n"+db+", alias: two}", "two: {port: 2}"), nil},
		"a false condition removes a subchart": {
			family(db+", condition: 'none,db.enabled'}", "db: {enabled: true}"), []values.Layer{set("db.enabled=false")}},
		"a condition beats a tag": {
			family(db+", alias: one, tags: [t], condition: one.use}\n"+db+", alias: two, tags: [t]}", "tags: {t: false}\none: {use: true}"), nil},
		"import-values copies from a subchart": {
			family(db+", import-values: [shared, {child: auth, parent: login}]}", "login: {user: mine}"), nil},
		"a null deletes a default": {
			family(db+"}", "a: {b: 1, c: 2}\nd: 3"), []values.Layer{valuesFile("a: {b: null}\ndb: {auth: {realm: null}}"), set("d=null,new=null")}},
		"numbers from a file are floats and from --set integers": {
			files{"templates/t.yaml": "kind: A\nv: {{ range .Values }}{{ . }}/{{ typeOf . }} {{ end }}"},
			[]values.Layer{valuesFile("a: 12345678"), set("b=12345678"), {Kind: values.SetString, Text: "c=1"}, {Kind: values.SetJSON, Text: "d=12345678"}}},
		"values that fit the schema pass": {
			files{"values.schema.json": `{"$schema":"http://json-schema.org/draft-07/schema#","properties":{"n":{"type":"integer"},"u":{"$ref":"urn:x:y"}}}`, "templates/v.yaml": showValues},
			[]values.Layer{set("n=3,u=x")}},
		"objects are sorted by kind, then path, then place": {files{
			"templates/b.yaml":   "kind: Zebra\n---\nkind: Service\nn: 1\n---\nkind: Service\nn: 2\n---\nkind: Ant\n",
			"templates/a/z.yaml": "kind: Deployment\n---\nkind: Service\n---\nkind: Namespace",
		}, nil},
		"blank documents and partials give nothing": {files{
			"templates/a.yaml": "\n\n---\n\n---   \n# only a comment\n---\nkind: A\n\n\n---kind: B\n", "templates/_p.yaml": "kind: P", "templates/e.yaml": " \n",
		}, nil},
		"CRLF and a byte-order mark": {files{
			"values.yaml": "\ufeffa: 1\r\n", "templates/a.yaml": "\ufeffkind: A\r\na: {{ .Values.a }}\r\n---\r\nkind: B\r\n",
		}, nil},
		"hooks keep their events, weights and policies": {files{"templates/h.yaml": strings.Join([]string{
			hookYAML("Job", "a", `helm.sh/hook: "pre-install, POST-upgrade", helm.sh/hook-weight: "-5", helm.sh/hook-delete-policy: "hook-succeeded,hook-failed"`),
			hookYAML("Pod", "b", `helm.sh/hook: test-success, helm.sh/hook-weight: x, helm.sh/hook-output-log-policy: hook-failed`),
			hookYAML("Secret", "c", `helm.sh/hook: pre-delete, helm.sh/hook-weight: 3`),
			hookYAML("Secret", "dropped", `helm.sh/hook: "pre-install,crd-install"`),
			hookYAML("Secret", "object", `other: x`),
		}, "---\n")}, nil},
		"only the top chart's notes are kept": {files{
			"templates/NOTES.txt": "Hello, {{ .Release.Name }}.\n", "templates/more/NOTES.txt": "not: [yaml", "templates/a.yaml": "kind: A",
		}, nil},
		"built-in objects, files and offline functions": {files{"conf/a.txt": "text", "templates/a.yaml": `kind: A
v: {{ toJson (list .Release .Template .Chart.Version (.Files.Get "conf/a.txt") (tpl "{{ .Release.Name }}" .) (lookup "v1" "Secret" "a" "b") (getHostByName "localhost")) }}`}, nil},
		"crds/ is no part of the manifest": {files{"crds/a.yaml": widgetCRD, "templates/a.yaml": "kind: A"}, nil},
		"a v1 chart lists its dependencies apart": {files{
			"Chart.yaml":        "apiVersion: v1\nname: app\nversion: 1.0.0\n",
			"requirements.yaml": "dependencies:\n" + db + ", alias: other}\n",
			"requirements.lock": "digest: sha256:1\ngenerated: \"2024-01-02T03:04:05.678+01:00\"\ndependencies:\n" + db + "}\n",

			"charts/db/Chart.yaml": chartYAML("db", ""), "charts/db/templates/v.yaml": showValues,
		}, nil},
	}
	type record struct {
		Manifest string
		Hooks    any
		Config   map[string]any
		Info     struct{ Notes string }
		Chart    struct{ Metadata, Lock, Values any }
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := tt.chart.chart().write(t)
			theirs := helm(t, append([]string{"install", "rel", dir, "-n", "demo", "--dry-run=client", "-o", "json"}, helmFlags(t, tt.layers)...)...)
			r := mustRender(t, shared, requestFor(t, dir, tt.layers...), nil)
			ours, err := json.Marshal(map[string]any{"manifest": r.Manifest, "hooks": r.Hooks, "config": r.Config, "chart": r.Chart, "info": map[string]string{"notes": r.Notes}})
			if err != nil {
				t.Fatal(err)
			}
			// Helm omits an empty config.
			want, got := record{Config: map[string]any{}}, record{}
			if json.Unmarshal([]byte(theirs), &want) != nil || json.Unmarshal(ours, &got) != nil || want.Manifest == "" {
				t.Fatalf("cannot read the records:\n%s\n%s", theirs, ours)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("record (-helm +davit):\n%s", diff)
			}
			if r.Chart.Templates != nil || r.Chart.Files != nil || r.Chart.Schema != nil {
				t.Error("the record's chart has templates, files or a schema")
			}
		})
	}
}

func joined(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8), func(parts []string) string { return strings.Join(parts, "") })
}

// TestSplitEqualsHelms gives the real program many odd outputs in one chart.
func TestSplitEqualsHelms(t *testing.T) {
	outputs := joined("---", "---\n", "--- \t", "\n---\n", "\n", "  ", "\r\n", "\u00a0", "# note\n", "kind: A", "kind: B\n", "a: |+\n  b \n\n")
	chart := files{}
	for seed := range 2000 {
		output := outputs.Example(seed)
		if _, _, failure := assemble(textOf(map[string]string{"t": output}), Request{}, &warnings{}); failure == nil {
			chart["templates/"+strconv.Itoa(seed)] = output
		}
	}
	if len(chart) < 500 {
		t.Fatalf("only %d outputs are YAML", len(chart))
	}
	dir := chart.chart().write(t)
	if diff := cmp.Diff(helm(t, "template", "rel", dir), asHelmTemplate(mustRender(t, shared, requestFor(t, dir), nil))); diff != "" {
		t.Errorf("manifest (-helm +davit):\n%s", diff)
	}
}

func TestOrderAndHooksEqualSortManifests(t *testing.T) {
	text := joined("kind: Service\n---\n", "kind: Secret\n---\n", "kind: Zebra\n---\n", "kind: Ant\n---\n", "# note\n---\n", "a: .nan\n---\n",
		hookYAML("Job", "j", "helm.sh/hook: test, helm.sh/hook-weight: 2")+"---\n",
		hookYAML("Pod", "p", "helm.sh/hook: pre-install, helm.sh/hook-delete-policy: ''")+"---\n",
		hookYAML("Job", "u", "helm.sh/hook: ''")+"---\n")
	outputs := rapid.MapOf(rapid.SampledFrom([]string{"c/a", "c/b", "c/a/b"}), text)
	for seed := range 500 {
		rendered := outputs.Example(seed)
		wantHooks, objects, err := releaseutil.SortManifests(rendered, nil, releaseutil.InstallOrder)
		got, gotHooks, failure := assemble(textOf(rendered), Request{}, &warnings{})
		if (err != nil) != (failure != nil) {
			t.Fatalf("%q: Helm says %v, davit %v", rendered, err, failure)
		}
		want := ""
		for _, object := range objects {
			want += "---\n# Source: " + object.Name + "\n" + object.Content
		}
		for _, hook := range wantHooks {
			hook.Manifest = strings.TrimSpace(hook.Manifest)
		}
		if diff := cmp.Diff(want, got) + cmp.Diff(wantHooks, gotHooks); err == nil && diff != "" {
			t.Fatalf("%q (-helm +davit):\n%s", rendered, diff)
		}
	}
}

func TestOfflineVersionFollowsClientGo(t *testing.T) {
	mod, err := os.ReadFile("../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	m := regexp.MustCompile(`k8s\.io/client-go v0\.(\d+)\.`).FindSubmatch(mod)
	if m == nil || "v1."+string(m[1])+".0" != offlineKubeVersion {
		t.Errorf("offlineKubeVersion is %s, but go.mod has %q", offlineKubeVersion, m)
	}
}

func textOf(files map[string]string) output { return output{files: files} }
