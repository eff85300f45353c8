package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/onaptest"
	"github.com/davit-io/davit/test/onapwire"
)

const (
	noDocument = "Error finding master table: mongo: no documents in result"
	noKey      = "Key doesn't exist"
	idLabel    = "k8splugin.io/rb-instance-id"
	homeRegion = "Region_One"
)

type fields = onaptest.Object

// cnf shows what it was rendered with in a ConfigMap.
var cnf = harness.Files{
	"Chart.yaml":  "apiVersion: v1\nname: cnf\nversion: 1.0.0\n",
	"values.yaml": "name: web\nreplicas: 1\n",
	"templates/facts.yaml": `apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Values.name }}}
data:
  values: {{ toJson .Values | quote }}
  release: "{{ .Release.Namespace }}/{{ .Release.Name }} upgrade={{ .Release.IsUpgrade }}"
`,
	"templates/web.yaml": `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Values.name }}
  labels:
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: {{ .Values.name }}}}
  template:
    metadata: {labels: {app: {{ .Values.name }}}}
    spec: {containers: [{name: web, image: web}]}
`,
}

// sideChart is a config template with one Service.
var sideChart = onapwire.Pack("side_chart/", harness.Files{
	"Chart.yaml":         "apiVersion: v1\nname: side_chart\nversion: 1.0.0\n",
	"values.yaml":        "side: ssh\nport: 22\n",
	"templates/ssh.yaml": "{apiVersion: v1, kind: Service, metadata: {name: {{ .Values.side }} }, spec: {ports: [{port: {{ .Values.port }} }]}}",
})

// How a simulated hook's pod behaves.
const (
	passes = ""
	hangs  = "sandbox.davit.io/run-for: 1h"
	fails  = `sandbox.davit.io/fail: "true"`
)

func podHook(name, events, behaviour string) harness.Files {
	return harness.Files{"templates/" + name + ".yaml": fmt.Sprintf(`apiVersion: v1
kind: Pod
metadata: {name: %s, annotations: {helm.sh/hook: %q, %s}}
spec: {restartPolicy: Never, containers: [{name: hook, image: hook}]}
`, name, events, behaviour)}
}

func manifestOf(name, text string) harness.Files {
	return harness.Files{"templates/" + name + ".yaml": text}
}

// anyCRD defines a kind that takes any fields.
func anyCRD(kind, group string) string {
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[1]ss.%[3]s}, spec: {group: %[3]s, scope: Namespaced,
  names: {kind: %[2]s, plural: %[1]ss}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
`, strings.ToLower(kind), kind, group)
}

func profileContent(values string, overlays harness.Files) []byte {
	files := harness.Files{"manifest.yaml": "version: v1\ntype:\n  values: values.yaml\n  configresource:\n", "values.yaml": values}
	for target, text := range overlays {
		source := fmt.Sprintf("files/%d", len(files))
		files["manifest.yaml"] += fmt.Sprintf("  - {filepath: %s, chartpath: %s}\n", source, target)
		files[source] = text
	}
	return onapwire.Pack("./", files)
}

// A plugin is the API, with a namespace to deploy to and a definition that is named after that.
type plugin struct {
	*onaptest.API
	t *testing.T
	// hub is the API's own namespace, and site the one that instances go to.
	hub, site *harness.Env
	// rb is the definition's name, and D its path.
	rb, D string
}

// startPlugin serves the API, with the hub's own cluster as the home region.
func startPlugin(t *testing.T, hub *harness.Env, flags ...string) *plugin {
	t.Helper()
	p := (&plugin{API: onaptest.Start(t, hub, flags...), hub: hub}).fork(t)
	p.addRegion(homeRegion, hub)
	return p
}

// fork gives a subtest its own namespace and definition.
func (p *plugin) fork(t *testing.T) *plugin {
	t.Helper()
	site := p.hub.NewEnv(t)
	rb := "RB_" + site.Namespace
	return &plugin{API: p.With(t), t: t, hub: p.hub.With(t), site: site, rb: rb, D: "/v1/rb/definition/" + rb + "/ver_1.0"}
}

// runAll runs subtests side by side, and reports whether none was left out.
func (p *plugin) runAll(tests map[string]func(*testing.T, *plugin)) bool {
	var ran atomic.Int32
	p.t.Run("all", func(t *testing.T) {
		for name, test := range tests {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				ran.Add(1)
				test(t, p.fork(t))
			})
		}
	})
	return int(ran.Load()) == len(tests)
}

func (p *plugin) addRegion(name string, at *harness.Env) {
	p.t.Helper()
	p.Do(201, "POST", "/v1/connectivity-info", onapwire.Region(name, at.KubeconfigFor(at.RESTConfig())))
}

// define creates the definition with cnf and more files, and the profile "site".
func (p *plugin) define(more ...harness.Files) {
	p.t.Helper()
	p.Do(201, "POST", "/v1/rb/definition", fields{"rb-name": p.rb, "rb-version": "ver_1.0"})
	p.upload(more...)
	p.addProfile("site", p.site.Namespace, profileContent("", nil))
}

func (p *plugin) upload(more ...harness.Files) {
	p.t.Helper()
	files := cnf
	for _, layer := range more {
		files = files.With(layer)
	}
	p.Do(200, "POST", p.D+"/content", onapwire.Pack("app/", files))
}

func (p *plugin) addProfile(name, namespace string, archive []byte) {
	p.t.Helper()
	p.Do(201, "POST", p.D+"/profile", fields{"profile-name": name, "release-name": "rel", "namespace": namespace})
	p.Do(200, "POST", p.D+"/profile/"+name+"/content", archive)
}

// addTemplates adds "side" with sideChart, and "own" with no content.
func (p *plugin) addTemplates() {
	p.t.Helper()
	p.Do(201, "POST", p.D+"/config-template", fields{"template-name": "own"})
	p.Do(201, "POST", p.D+"/config-template", fields{"template-name": "side"})
	p.Do(200, "POST", p.D+"/config-template/side/content", sideChart)
}

// request takes override-values as keys and values in turn.
func (p *plugin) request(overrides ...string) fields {
	pairs := fields{}
	for pair := range slices.Chunk(overrides, 2) {
		pairs[pair[0]] = pair[1]
	}
	return fields{"rb-name": p.rb, "rb-version": "ver_1.0", "profile-name": "site", "cloud-region": homeRegion, "override-values": pairs}
}

func changed(request fields, key string, value any) fields {
	request = maps.Clone(request)
	request[key] = value
	return request
}

// create returns the new instance's path.
func (p *plugin) create(request fields) string {
	p.t.Helper()
	return "/v1/instance/" + p.Do(201, "POST", "/v1/instance", request).At("id")
}

// nativeName is that of the Instance at a path.
func nativeName(instance string) string { return strings.ReplaceAll(path.Base(instance), "_", "-") }

func (p *plugin) listed() onaptest.Answer {
	p.t.Helper()
	return p.Get("/v1/instance?rb-name=" + url.QueryEscape(p.rb))
}

// until waits for a path of a GET's answer to lead to a value.
func (p *plugin) until(target, at, want string) onaptest.Answer {
	p.t.Helper()
	var last onaptest.Answer
	if !harness.Poll(func() bool { last = p.Get(target); return last.At(at) == want }) {
		p.t.Fatalf("%s: %q stays %s, want %s", target, at, last.At(at), want)
	}
	return last
}

func (p *plugin) untilState(instance, state string) {
	p.t.Helper()
	p.until(instance+"?full=true", "status", state)
}

func (p *plugin) untilGone(instance string) {
	p.t.Helper()
	p.hub.Eventually("the instance to go", func() bool {
		answer, err := p.Try(p.t.Context(), "GET", instance, nil)
		return err == nil && answer.Code == 404
	})
}

// live gives a part of an object in a namespace, or "absent".
func live(t *testing.T, e *harness.Env, apiVersion, kind, name, at string) string {
	t.Helper()
	obj := &unstructured.Unstructured{Object: fields{"apiVersion": apiVersion, "kind": kind}}
	if !e.Exists(name, obj) || obj.GetDeletionTimestamp() != nil {
		return "absent"
	}
	text, _ := obj.MarshalJSON() // it was JSON
	return onaptest.At(t, string(text), at)
}

// expect checks a part of a built-in object of the site, named as "Kind/name".
func (p *plugin) expect(what, at, want string) {
	p.t.Helper()
	p.expectAt(p.site, what, at, want)
}

func (p *plugin) expectAt(site *harness.Env, what, at, want string) {
	p.t.Helper()
	kind, name, _ := strings.Cut(what, "/")
	versions := map[string]string{"Deployment": "apps/v1", "Job": "batch/v1", "CronJob": "batch/v1"}
	if got := live(p.t, site, cmp.Or(versions[kind], "v1"), kind, name, at); got != want {
		p.t.Errorf("%s in %s: %q is %s, want %s", what, site.Namespace, at, got, want)
	}
}

func (p *plugin) expectAbsent(objects ...string) {
	p.t.Helper()
	for _, what := range objects {
		p.expect(what, "kind", "absent")
	}
}

// expectValue checks a value that cnf was rendered with.
func (p *plugin) expectValue(at, want string) {
	p.t.Helper()
	if got := onaptest.At(p.t, live(p.t, p.site, "v1", "ConfigMap", "web", "data values"), at); got != want {
		p.t.Errorf("the value %q is %s, want %s", at, got, want)
	}
}

func (p *plugin) expectHooks(watch *harness.PodWatch, want ...string) {
	p.t.Helper()
	if got := watch.Hooks(); !slices.Equal(got, want) {
		p.t.Errorf("the hooks %q have run, want %q", got, want)
	}
}
