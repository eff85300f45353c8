package e2e

import (
	"context"
	"encoding/json"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/onaptest"
)

func onapLife(t *testing.T, p *plugin) {
	p.define(manifestOf("held", "{apiVersion: v1, kind: Secret, metadata: {name: {{ .Values.name }}, finalizers: [test.davit.io/hold]}}"))
	request := changed(p.request("password", "s3cret-word"), "labels", fields{"any key": "any value"})
	made := p.Do(201, "POST", "/v1/instance", request).Has("namespace", p.site.Namespace, "release-name", "rel", "request release-name", "",
		"resources * GVK Kind", `["Secret","ConfigMap","Deployment"]`, "resources 2", `{"GVK":{"Group":"apps","Kind":"Deployment","Version":"v1"},"Name":"web"}`)
	id := made.At("id")
	if !regexp.MustCompile(`^[a-z]+_[a-z]+$`).MatchString(id) {
		t.Errorf("the id is %q", id)
	}
	first := "/v1/instance/" + id
	p.Get(first).Has("", made.At(""), "request override-values password", "s3cret-word")
	p.Get(first+"?full=true").Has("status", "DONE", "hooks", "null", "hook-progress", "", "PreInstallTimeout", "60", "PostDeleteTimeout", "600")
	p.expect("Deployment/web", "spec template metadata labels "+idLabel, id)
	p.expect("Deployment/web", "spec selector matchLabels", `{"app":"web"}`)
	p.expectValue("k8s-rb-instance-id", id)

	native := nativeName(first)
	if shown := p.hub.Kubectl("get", "instance", native, "-o", "yaml"); strings.Contains(shown, "s3cret-word") {
		t.Errorf("an override value is in the Instance:\n%s", shown)
	}
	if shown := p.hub.Davit("status", native) + p.site.Helm("list"); !strings.Contains(shown, "Deployment") || !strings.Contains(shown, "rel-"+native) {
		t.Errorf("davit and helm show:\n%s", shown)
	}

	// A second one shares the release name, but no object.
	p.Do(500, "POST", "/v1/instance", request, "belongs to release")
	second := p.create(p.request("name", "twin"))
	p.expect("ConfigMap/twin", "data release", p.site.Namespace+"/rel upgrade=false")
	p.listed().Has("* release-name", `["rel","rel"]`)
	p.Get("/v1/instance?profile-name=other&rb-name="+p.rb).Has("", "[]")

	// No finalizer holds the answer up.
	p.Do(202, "DELETE", first, nil)
	p.Do(404, "GET", first, nil, noDocument)
	p.Do(500, "DELETE", first, nil, noDocument)
	p.expectAbsent("Secret/web", "ConfigMap/web", "Deployment/web")
	p.until(second+"/status", "ready", "true")
}

func onapValues(_ *testing.T, p *plugin) {
	p.define(harness.Files{
		"Chart.yaml":          "apiVersion: v2\nname: cnf\nversion: 1.0.0\nkubeVersion: '>=1.30.0-0'\n",
		"templates/able.yaml": `{apiVersion: v1, kind: ConfigMap, metadata: {name: able}, data: {can: "{{ .Capabilities.APIVersions.Has "davit.io/v1alpha1" }}"}}`,
	})
	p.Do(200, "POST", p.D+"/profile/site/content", profileContent("\uFEFFports: [{name: a, port: 1}]\r\nfrom: profile\r\ngone: here\r\n",
		harness.Files{"app/values.yaml": "{name: web, replicas: 1, from: overlay, laid: over}"}))
	p.Do(400, "POST", "/v1/instance", p.request("k8s-rb-instance-pre-install-timeout", "1m"), "k8s-rb-instance-pre-install-timeout")
	request := p.request("ports[0].port", "2", "list", "{x,y}", "comma", "a,b", "sneaky", "a,other=b", "escaped", `a\,b`, "json", `{"a":{"b":1}}`,
		"on", "true", "float", "1.5", "zero", "007", "gone", "null", "deep", "flat", "deep.er", "1", `dot\.ted`, "d", "k8s-rb-instance-id", "mine")
	instance := p.create(request)
	for at, want := range map[string]string{
		"ports": `[{"name":"a","port":2}]`, "list": `["x","y"]`, "comma": "a,b", "sneaky": "a,other=b", "other": "null", "escaped": "a,b", "json": `{"a":{"b":1}}`,
		"deep": `{"er":1}`, "gone": "null", "dot.ted": "d", "from": "profile", "laid": "over", "k8s-rb-instance-id": path.Base(instance),
	} {
		p.expectValue(at, want)
	}
	if text := live(p.t, p.site, "v1", "ConfigMap", "web", "data values"); !regexp.MustCompile(`"float":"1.5".*"on":true.*"zero":"007"`).MatchString(text) {
		p.t.Errorf("the types are wrong: %s", text)
	}
	sent, _ := json.Marshal(request["override-values"])
	p.Get(instance).Has("request override-values", string(sent))
	p.expect("ConfigMap/able", "data can", "true")
	p.Do(201, "POST", instance+"/upgrade", changed(request, "override-values", nil)).Has("request override-values", "null", "request release-name", "rel")
	p.expect("ConfigMap/web", "data release", p.site.Namespace+"/rel upgrade=true")
	p.expectValue("comma", "null")
}

func onapPlacement(t *testing.T, p *plugin) {
	other, fresh := p.hub.NewEnv(t), p.site.In(p.site.Namespace+"-new")
	own := p.site.Namespace + "-own"
	p.define(manifestOf("more", `{apiVersion: v1, kind: Namespace, metadata: {name: `+own+`}}
---
{apiVersion: v1, kind: Service, metadata: {name: away, namespace: `+other.Namespace+`}, spec: {ports: [{port: 1}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: cron}
spec:
  schedule: "0 0 1 1 *"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: c}], initContainers: [{name: side, image: s, restartPolicy: Always,
    bogus: 1, env: [{name: A, value: a}, {name: A, value: b}]}]}}}}
`))
	p.addProfile("fresh", fresh.Namespace, profileContent("", nil))
	instance := p.create(changed(p.request(), "profile-name", "fresh"))
	p.expectAt(other, "Service/away", "metadata labels "+idLabel, path.Base(instance))
	p.expectAt(fresh, "CronJob/cron", "spec jobTemplate spec template metadata labels "+idLabel, path.Base(instance))
	p.expectAt(fresh, "CronJob/cron", "spec jobTemplate spec template spec initContainers 0 restartPolicy", "Always")
	p.expectAt(fresh, "CronJob/cron", "spec jobTemplate spec template spec initContainers 0 env", `[{"name":"A","value":"b"}]`)
	p.Get(instance+"/status").Need(200, `"name":"away"`, `"name":"`+own+`"`)
	p.Do(202, "DELETE", instance, nil)
	p.expectAt(other, "Service/away", "kind", "absent")
	p.expectAbsent("Namespace/" + own)
	p.expect("Namespace/"+fresh.Namespace, "status phase", "Active")
}

func onapCustomResources(t *testing.T, p *plugin) {
	group := p.site.Namespace + ".example"
	crd := func(kind string) string { return anyCRD(kind, group) }
	p.define(harness.Files{"crds/two.yaml": crd("First") + "---\n" + crd("Machine")}, manifestOf("crd", crd("Third")), manifestOf("machine", `apiVersion: `+group+`/v1
kind: Machine
metadata: {name: {{ .Values.name }}}
spec: {size: {{ .Values.replicas }}, template: {metadata: {annotations: {a: b}}, spec: {domain: {cores: 2}}}}
---
{apiVersion: `+group+`/v1, kind: Third, metadata: {name: {{ .Values.name }} }, spec: {template: text}}
`))
	instance := p.create(p.request())
	id := path.Base(instance)
	p.Get(instance).Has("resources * GVK Kind", `["ConfigMap","CustomResourceDefinition","Deployment","Machine","Third"]`)
	// A CRD that exists is in no instance's way.
	twin := p.create(p.request("name", "twin"))
	p.site.Kubectl("patch", "machines."+group, "web", "--type=merge", "-p", `{"spec": {"theirs": 1}}`)
	p.Do(201, "POST", instance+"/upgrade", p.request("replicas", "2"))
	want := `{"size":2,"template":{"metadata":{"annotations":{"a":"b"},"labels":{"` + idLabel + `":"` + id + `"}},"spec":{"domain":{"cores":2}}},"theirs":1}`
	if got := live(t, p.site, group+"/v1", "Machine", "web", "spec"); got != want {
		t.Errorf("the Machine has %s, want %s", got, want)
	}
	p.Do(202, "DELETE", instance, nil)
	p.Do(202, "DELETE", twin, nil)
	for _, name := range []string{"firsts", "machines", "thirds"} {
		if got := live(t, p.site, "apiextensions.k8s.io/v1", "CustomResourceDefinition", name+"."+group, "metadata labels "+idLabel); got != id {
			t.Errorf("the CRD of %s: %s", name, got)
		}
	}
}

func onapFailedInstall(_ *testing.T, p *plugin) {
	claim := manifestOf("claim", "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}")
	p.define(claim, podHook("farewell", "pre-delete", passes))
	pods := p.site.WatchPods()
	p.Do(500, "POST", "/v1/instance", p.request("replicas", "-1"), "Deployment", "replicas")
	p.expectAbsent("ConfigMap/web")
	p.expect("PersistentVolumeClaim/data", "kind", "PersistentVolumeClaim")
	p.upload(claim, podHook("check", "pre-install", fails))
	p.Do(500, "POST", "/v1/instance", p.request(), "pre-install hook", "check")
	p.expect("Pod/check", "status phase", "Failed")
	p.upload(manifestOf("bad", `{{ fail "not today" }}`))
	p.Do(500, "POST", "/v1/instance", p.request(), "Error resolving helm charts", "not today")
	p.listed().Has("", "[]")
	if releases := p.site.Helm("list", "-q"); releases != "" {
		p.t.Errorf("helm still lists %s", releases)
	}
	p.expectHooks(pods, "check")

	// The next one of that release name takes up the claim, and no other does.
	p.upload(claim)
	p.Do(500, "POST", "/v1/instance", changed(p.request(), "release-name", "stranger"), "PersistentVolumeClaim")
	p.Do(202, "DELETE", p.create(p.request()), nil)
	p.expectAbsent("PersistentVolumeClaim/data")
}

func onapHooks(_ *testing.T, p *plugin) {
	namesake := manifestOf("namesake", `{apiVersion: v1, kind: ConfigMap, metadata: {name: before, annotations: {helm.sh/hook: pre-install}}}`)
	gate := manifestOf("gate", `apiVersion: apps/v1
kind: Deployment
metadata: {name: a-gate, annotations: {helm.sh/hook: pre-install}}
spec:
  selector: {matchLabels: {app: gate}}
  template: {metadata: {labels: {app: gate}, annotations: {sandbox.davit.io/start-after: 2s}}, spec: {containers: [{name: g, image: g}]}}
`)
	p.define(namesake, gate, podHook("before", "pre-install,pre-upgrade,pre-delete", passes), podHook("after", "post-install,post-upgrade,post-delete", hangs))
	pods := p.site.WatchPods()
	instance := p.create(p.request())
	p.expect("Deployment/a-gate", "status readyReplicas", "1")
	p.expect("ConfigMap/before", "metadata labels "+idLabel, path.Base(instance))
	finish := func(n int, state string) {
		p.t.Helper()
		p.Get(instance+"?full=true").Has("status", state, "hook-progress", "1/1", "hooks * name", `["before","after","before","a-gate"]`, "hooks 0 path", "cnf/templates/namesake.yaml")
		p.Get(instance+"/status").Has("ready", "false")
		p.site.Steer(pods.WaitStart("after", n), "run-for", "0s")
	}
	finish(1, "POST-INSTALL")
	p.untilState(instance, "DONE")
	p.Do(201, "POST", instance+"/upgrade", p.request("replicas", "2"))
	finish(2, "POST-UPGRADE")
	p.untilState(instance, "DONE")
	p.Do(202, "DELETE", instance, nil)
	p.expectAbsent("Deployment/web")
	p.Do(202, "DELETE", instance, nil)
	finish(3, "POST-DELETE")
	p.untilGone(instance)
	p.expectHooks(pods, "before", "after", "before", "after", "before", "after")
	p.expectAbsent("Pod/before", "Pod/after", "ConfigMap/before", "Deployment/a-gate")
}

func onapHookFailures(_ *testing.T, p *plugin) {
	p.define(podHook("slow", "pre-install", hangs+", helm.sh/hook-delete-policy: hook-succeeded"))
	p.Do(500, "POST", "/v1/instance", p.request("k8s-rb-instance-pre-install-timeout", "1"), "did not finish within 1s")
	instance := p.create(p.request("k8s-rb-instance-pre-install-timeout", "0"))
	p.Get(instance+"?full=true").Has("status", "DONE", "PreInstallTimeout", "0")
	p.expect("Pod/slow", "spec schedulingGates", "null")
	p.Do(202, "DELETE", instance, nil)

	p.upload(podHook("stuck", "post-install", hangs))
	instance = p.create(p.request())
	p.Do(202, "DELETE", instance, nil)
	p.Do(404, "GET", instance, nil)

	p.upload(podHook("after", "post-install", fails), podHook("farewell", "pre-delete", hangs), podHook("last", "post-delete", fails))
	pods := p.site.WatchPods()
	instance = p.create(p.request())
	p.untilState(instance, "POST-INSTALL-FAILED")
	p.Get(instance+"/status").Has("ready", "false")
	refused := p.Go(p.t.Context(), "DELETE", instance, nil)
	pod := pods.WaitStart("farewell", 1)
	p.site.Steer(pod, "fail", "true")
	p.site.Steer(pod, "run-for", "0s")
	refused().Need(500, "pre-delete hook")
	p.Get(instance+"?full=true").Has("status", "PRE-DELETE-FAILED")
	p.expect("Deployment/web", "kind", "Deployment")
	again := p.Go(p.t.Context(), "DELETE", instance, nil)
	p.site.Steer(pods.WaitStart("farewell", 2), "run-for", "0s")
	again().Need(202)
	p.untilState(instance, "POST-DELETE-FAILED")
}

func onapUpgrades(_ *testing.T, p *plugin) {
	extra := manifestOf("extra", "{apiVersion: v1, kind: Service, metadata: {name: extra}, spec: {ports: [{port: 1}]}}")
	p.define(extra, podHook("migrate", "pre-upgrade", passes))
	pods := p.site.WatchPods()
	instance := p.create(p.request("a", "1"))
	upgrade := instance + "/upgrade"
	p.site.Kubectl("annotate", "deployment", "web", "theirs=kept")

	p.Do(500, "POST", upgrade, fields{"rb-name": p.rb})
	p.Do(200, "POST", p.D+"/profile/site/content", profileContent("", nil))
	p.Do(201, "POST", upgrade, changed(p.request("a", "1"), "release-name", "ignored")).Has("release-name", "rel")
	p.Do(500, "POST", upgrade, p.request("replicas", "-1"), "replicas")
	p.Get(instance+"?full=true").Has("status", "DONE", "request override-values", `{"a":"1"}`)
	p.expectHooks(pods)

	p.upload(podHook("migrate", "pre-upgrade", passes))
	p.expect("Service/extra", "kind", "Service")
	p.Do(201, "POST", upgrade, p.request("a", "1")).Has("resources * GVK Kind", `["ConfigMap","Deployment"]`)
	p.expectAbsent("Service/extra")
	p.Do(200, "POST", p.D+"/profile/site/content", profileContent("from: profile", nil))
	p.Do(201, "POST", upgrade, p.request("a", "1"))
	p.expectValue("from", "profile")
	p.expect("Deployment/web", "metadata annotations theirs", "kept")
	p.expectHooks(pods, "migrate", "migrate")

	p.upload(extra, podHook("migrate", "pre-upgrade", fails))
	p.Do(500, "POST", upgrade, p.request("name", "next"), "pre-upgrade hook")
	p.Get(instance+"?full=true").Has("status", "PRE-UPGRADE").Need(200, `"Name":"web"`)
	p.Do(202, "DELETE", instance, nil)
	p.expectAbsent("Deployment/web", "ConfigMap/web", "Pod/migrate")
}

func onapOtherNamespace(t *testing.T, p *plugin) {
	other := p.hub.NewEnv(t)
	p.define(podHook("install", "pre-install,pre-delete", passes), podHook("upgrade", "pre-upgrade", passes))
	p.addProfile("other", other.Namespace, profileContent("", nil))
	p.addTemplates()
	here, there := p.site.WatchPods(), other.WatchPods()
	instance := p.create(p.request())
	p.Do(201, "POST", instance+"/upgrade", changed(p.request(), "profile-name", "other")).Has("namespace", other.Namespace, "resources * Name", `["web","web"]`)
	p.expectAbsent("Deployment/web", "ConfigMap/web")
	p.expectAt(other, "ConfigMap/web", "data release", other.Namespace+"/rel upgrade=true")
	p.expectHooks(here, "install")
	p.expectHooks(there, "upgrade")
	p.Do(201, "POST", instance+"/config", fields{"config-name": "c", "template-name": "side"})
	p.Get(instance+"/query?ApiVersion=v1&Kind=Service").Has("resourcesStatus * status metadata namespace", `["`+other.Namespace+`"]`)
	p.until(instance+"/status", "ready", "true")
	p.Do(202, "DELETE", instance, nil)
	p.expectAt(other, "Deployment/web", "kind", "absent")
	p.expectHooks(there, "upgrade", "install")

	// A config runs no hook, whatever has become of Helm's records.
	instance = p.create(p.request())
	p.site.Kubectl("delete", "secrets", "-l", "owner=helm")
	p.hub.WaitFor(nativeName(instance), "the loss to be noticed", harness.IsStalled)
	p.Do(500, "POST", instance+"/config", fields{"config-name": "c", "template-name": "side"}, "after an upgrade")
	p.expectHooks(here, "install", "install")
}

func onapTurns(t *testing.T, p *plugin) {
	p.define(podHook("migrate", "pre-upgrade", hangs))
	pods := p.site.WatchPods()
	instance := p.create(p.request())
	first := p.Go(t.Context(), "POST", instance+"/upgrade", p.request("name", "one"))
	pod := pods.WaitStart("migrate", 1)
	second := p.Go(t.Context(), "POST", instance+"/upgrade", p.request("name", "two"))
	p.Get(instance+"?full=true").Has("status", "PRE-UPGRADE", "hook-progress", "1/1")
	p.site.Steer(pod, "run-for", "0s")
	first().Need(201).Has("resources * Name", `["one","one"]`)
	pod = pods.WaitStart("migrate", 2)
	deletion := p.Go(t.Context(), "DELETE", instance, nil)
	p.site.Steer(pod, "run-for", "0s")
	second().Need(201).Has("resources * Name", `["two","two"]`)
	deletion().Need(202)
	p.expectAbsent("Deployment/web", "Deployment/one", "Deployment/two")
}

// addFarRegion adds a region on another cluster, and returns the site's namespace there.
func (p *plugin) addFarRegion() *harness.Env {
	far := p.site.AddEdge(1, nil).Env
	p.addRegion(p.rb, far)
	return far
}

func onapMove(_ *testing.T, p *plugin) {
	far := p.addFarRegion()
	never := manifestOf("never", "{apiVersion: v1, kind: Pod, metadata: {name: never}, spec: {nodeSelector: {none: such}, containers: [{name: c, image: c}]}}")
	p.define(never, podHook("hello", "pre-install", passes), podHook("farewell", "pre-delete", passes), podHook("migrate", "pre-upgrade", passes))
	here, there := p.site.WatchPods(), far.WatchPods()
	instance := p.create(p.request())
	id := path.Base(instance)
	p.Do(201, "POST", instance+"/upgrade", changed(p.request(), "cloud-region", p.rb)).Has("id", id, "request cloud-region", p.rb)
	p.expectAbsent("Deployment/web", "Pod/hello")
	p.expectHooks(here, "hello", "never", "farewell")
	p.expectHooks(there, "hello", "never")
	p.expectAt(far, "Deployment/web", "metadata labels "+idLabel, id)
	p.Get(instance+"/query?ApiVersion=v1&Kind=ConfigMap").Has("resourceCount", "1").Need(200, `\"k8s-rb-instance-id\":\"`+id)
	p.Get(instance+"?full=true").Has("status", "DONE")
	p.Do(202, "DELETE", instance, nil)
	p.expectAt(far, "Deployment/web", "kind", "absent")
}

func onapFailedMove(_ *testing.T, p *plugin) {
	far := p.addFarRegion()
	p.define(podHook("farewell", "pre-delete", fails))
	p.addTemplates()
	instance := p.create(p.request())
	p.Do(201, "POST", instance+"/config", fields{"config-name": "scale", "template-name": "own", "values": fields{"replicas": 2}})
	moveFails := func(why string) {
		p.t.Helper()
		p.Do(500, "POST", instance+"/upgrade", changed(p.request(), "cloud-region", p.rb), why)
		p.Get(instance+"?full=true").Has("status", "DONE", "request cloud-region", homeRegion)
		p.Get(instance+"/config").Has("* config-name", `["scale"]`)
		p.expect("Deployment/web", "spec replicas", "2")
		p.expectAt(far, "ConfigMap/web", "kind", "absent")
	}
	moveFails("pre-delete hook")
	p.upload(podHook("hello", "post-install", fails), podHook("farewell", "pre-delete", fails))
	moveFails("post-install hook")
	p.Do(201, "PUT", instance+"/config/scale", fields{"template-name": "own", "values": fields{"replicas": 3}}).Has("config-version", "2")

	// The old copy's post-delete hooks come too late to stop a move.
	p.upload(podHook("last", "post-delete", fails))
	p.Do(201, "POST", instance+"/upgrade", p.request())
	p.Do(201, "POST", instance+"/upgrade", changed(p.request(), "cloud-region", p.rb))
	p.hub.WaitFor(nativeName(instance), "it to stall", harness.IsStalled)
	p.Get(instance+"?full=true").Has("status", "DONE", "request cloud-region", p.rb)
	p.expectAbsent("Deployment/web")
	p.Do(201, "POST", instance+"/config", fields{"config-name": "scale", "template-name": "own", "values": fields{"replicas": 2}})
	p.Do(201, "POST", instance+"/upgrade", changed(p.request("replicas", "3"), "cloud-region", p.rb))
	p.expectAt(far, "Deployment/web", "spec replicas", "3")
	p.Do(202, "DELETE", instance, nil)
	p.expectAt(far, "Deployment/web", "kind", "absent")
}

func onapDeletedInputs(_ *testing.T, p *plugin) {
	p.addRegion(p.rb, p.hub)
	p.define(podHook("farewell", "pre-delete", passes))
	p.addTemplates()
	p.Do(200, "PUT", p.D+"/profile/site", fields{"namespace": p.site.Namespace, "extra-resource-types": []fields{{"Version": "v1", "Kind": "Service"}}})
	instance := p.create(changed(p.request(), "cloud-region", p.rb))
	for _, input := range []string{p.D + "/profile/site", p.D, "/v1/connectivity-info/" + p.rb} {
		p.Do(204, "DELETE", input, nil)
	}
	p.Do(500, "GET", instance+"/status", nil, noDocument)
	p.Get(instance+"?full=true").Has("status", "DONE")
	p.Do(500, "DELETE", instance, nil, noDocument)
	p.hub.WaitFor(nativeName(instance), "it to stall", harness.IsStalled)
	p.addRegion(p.rb, p.hub)
	p.Do(201, "POST", instance+"/config", fields{"config-name": "scale", "template-name": "own", "values": fields{"replicas": 2}})
	p.Do(201, "POST", instance+"/config", fields{"config-name": "ssh", "template-name": "side"})
	p.until(instance+"/status", "ready", "true").Need(200, `"name":"ssh"`)
	pods := p.site.WatchPods()
	p.Do(202, "DELETE", instance, nil)
	p.expectHooks(pods, "farewell")
	p.expectAbsent("Deployment/web", "Service/ssh")
}

func onapIndependence(t *testing.T, p *plugin) {
	p.define(podHook("migrate", "pre-upgrade", hangs))
	p.addTemplates()
	pods, busy := p.site.WatchPods(), p.create(p.request("name", "busy"))
	upgrade := p.Go(t.Context(), "POST", busy+"/upgrade", p.request("name", "busy", "k8s-rb-instance-pre-upgrade-timeout", "3600"))
	pod := pods.WaitStart("migrate", 1)
	config := p.Go(t.Context(), "POST", busy+"/config", fields{"config-name": "c", "template-name": "own", "values": fields{"replicas": 2}})

	free := p.create(p.request())
	p.Do(201, "POST", free+"/config", fields{"config-name": "c", "template-name": "side"})
	p.Do(201, "POST", free+"/status/subscription", fields{"name": "s", "callback-url": onaptest.NewReceiver(t).URL})
	p.Do(202, "DELETE", free, nil)

	p.site.Steer(pod, "run-for", "0s")
	upgrade().Need(201)
	config().Need(201)
	p.expect("Deployment/busy", "spec replicas", "2")
	p.expectHooks(pods, "migrate")
}

func onapDisconnect(t *testing.T, p *plugin) {
	p.define(podHook("before", "pre-install,pre-delete", hangs), podHook("after", "post-install", passes))
	pods := p.site.WatchPods()
	hangUp := func(n int, method, target string, body any) {
		ctx, cancel := context.WithCancel(t.Context())
		answer := p.Go(ctx, method, target, body)
		pod := pods.WaitStart("before", n)
		cancel()
		answer().Need(0)
		p.site.Steer(pod, "run-for", "0s")
	}
	hangUp(1, "POST", "/v1/instance", p.request())
	instance := "/v1/instance/" + p.until("/v1/instance?rb-name="+p.rb, "* release-name", `["rel"]`).At("0 id")
	p.untilState(instance, "DONE")
	hangUp(2, "DELETE", instance, nil)
	p.untilGone(instance)
	p.Do(202, "DELETE", instance, nil)
	p.Do(500, "DELETE", instance, nil, noDocument)
	p.expectHooks(pods, "before", "after", "before")
}
