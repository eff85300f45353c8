package e2e

import (
	"net/url"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/onaptest"
)

func onapStatus(_ *testing.T, p *plugin) {
	p.define(manifestOf("more", `{apiVersion: v1, kind: Pod, metadata: {name: own, annotations: {sandbox.davit.io/start-after: 1h}}, spec: {containers: [{name: c, image: c}]}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: queue}, spec: {parallelism: 1, template: {spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {a: b}}
`))
	instance := p.create(p.request())
	status := instance + "/status"
	p.until(status, "resourcesStatus 3 status status readyReplicas", "1")
	p.until(status, "resourcesStatus 4 status status succeeded", "1").Has("ready", "false", "resourceCount", "7", "request rb-name", p.rb, "resourcesStatus 0 status data a", "Yg==",
		"resourcesStatus * GVK Kind", `["Secret","ConfigMap","Pod","Deployment","Job","Pod","Pod"]`)
	p.site.Steer("own", "start-after", "0s")
	p.until(status, "ready", "true")

	p.Do(200, "PUT", p.D+"/profile/site", fields{"extra-resource-types": []fields{{"Group": "apps", "Version": "v1", "Kind": "ReplicaSet"}, {"Version": "v1", "Kind": "Unknown"}}})
	p.Get(status).Has("resourceCount", "8", "resourcesStatus 7 GVK Kind", "ReplicaSet")
	p.Do(204, "DELETE", p.D+"/profile/site", nil)
	p.site.Kubectl("delete", "configmap", "web")
	p.Get(status).Has("ready", "false", "resourceCount", "6")

	p.site.Kubectl("create", "secret", "generic", "stranger")
	own, region := instance+"/query?ApiVersion=v1&Kind=", "/v1/query?CloudRegion="+homeRegion+"&ApiVersion=v1&Kind="
	p.Get(own+"Secret&Namespace=ignored").Has("ready", "false", "resourcesStatus * name", `["key"]`)
	p.Get(own+"Secret&Labels="+url.QueryEscape("!"+idLabel+",!owner")).Has("resourcesStatus * name", `["stranger"]`)
	p.Get(own+"Pod&Labels=app%3Dweb").Has("resourceCount", "1")
	p.Get(own+"Pod&Name="+url.QueryEscape("own,metadata.name!=x")).Has("resourceCount", "0", "resourcesStatus", "[]")
	p.Get(region+"Secret&Name=stranger&Namespace="+p.site.Namespace).Has("resourceCount", "1")
	p.Get(region+"Secret&Labels="+idLabel+"%3D"+path.Base(instance)).Has("resourceCount", "1")
	p.Get(region+"Namespace&Namespace=ignored&Name="+p.site.Namespace).Has("resourceCount", "1")
	p.Do(400, "GET", own, nil, "Kind")
	p.Do(400, "GET", "/v1/query?ApiVersion=v1&Kind=Pod", nil, "CloudRegion")
	p.Do(500, "GET", own+"Unknown", nil, "Unknown")
	p.Do(500, "GET", region+"Pod&Labels=%28", nil)
}

func onapSubscriptions(t *testing.T, p *plugin) {
	p.define(manifestOf("key", "{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {a: s3cret-word}}"))
	instance, receiver := p.create(p.request()), onaptest.NewReceiver(t)
	all := instance + "/status/subscription"
	one, request := all+"/My_Sub", fields{"name": "My_Sub", "callback-url": receiver.URL, "metadata": fields{"deep": fields{"n": 1, "none": nil}}}
	p.until(instance+"/status", "ready", "true")
	p.Get(all).Has("", "[]")
	p.Do(500, "GET", one, nil, "no documents")
	p.Do(500, "PUT", one, request, noDocument)
	p.Do(500, "DELETE", one, nil, noDocument)
	p.Do(400, "POST", all, changed(request, "callback-url", ""))
	p.Do(400, "POST", all, changed(request, "min-notify-interval", -1))
	p.Do(201, "POST", all, request).Has("min-notify-interval", "0", "last-notify-status", "0")
	p.Do(500, "POST", all, request, "Subscription already exists")
	p.Do(201, "POST", all, fields{"name": "lost", "callback-url": "no url"}).Has("metadata", "{}")

	// A receiver that hangs loses nothing, and neither what changes meanwhile.
	receiver.Code.Store(0)
	p.site.Kubectl("delete", "secret", "key")
	hung := receiver.Await(p.hub, 0, `"deleted":[{"name":"key"`)
	receiver.Code.Store(202)
	p.site.Kubectl("run", "visitor", "--image=v", "--labels="+idLabel+"="+path.Base(instance))
	first, second := receiver.Await(p.hub, 202, `"deleted":[{"name":"key"`), receiver.Await(p.hub, 202, `"created":[{"name":"visitor"`)
	if first.Body != hung.Body || strings.Contains(first.Body, `"data"`) || strings.Contains(first.Body, `"name":"web"`) {
		t.Errorf("the first call was %s, and then %s", hung.Body, first.Body)
	}
	if pause := second.Time.Sub(first.Time); pause < 5*time.Second {
		t.Errorf("two calls were %s apart", pause)
	}
	for at, want := range map[string]string{"instance-id": path.Base(instance), "subscription-name": "My_Sub", "metadata": `{"deep":{"n":1,"none":null}}`, "resource-changes deleted": "[]"} {
		if got := onaptest.At(t, second.Body, at); got != want {
			t.Errorf("the call's %s is %s, want %s", at, got, want)
		}
	}
	p.until(one, "last-notify-status", "202")
	p.until(all+"/lost", "last-notify-status", "500")

	p.Do(400, "PUT", one, changed(request, "name", "other"))
	p.Do(200, "PUT", one, fields{"callback-url": receiver.URL, "min-notify-interval": 2}).Has("name", "My_Sub", "min-notify-interval", "2", "metadata", "{}")
	p.Do(201, "POST", instance+"/upgrade", p.request("upgraded", "already"))
	receiver.Await(p.hub, 202, "already")
	p.Do(202, "DELETE", all+"/lost", nil)
	p.Get(all).Has("* name", `["My_Sub"]`)
	p.Do(202, "DELETE", instance, nil)
	p.hub.Eventually("the Subscription to go", func() bool {
		return p.hub.Kubectl("get", "subscriptions", "-o", "name", "--field-selector", "spec.instance="+nativeName(instance)) == ""
	})
}

func onapHealthchecks(_ *testing.T, p *plugin) {
	p.define()
	instance := p.create(p.request())
	all := instance + "/healthcheck"
	start := func(status string) string {
		p.t.Helper()
		return all + "/" + p.Do(201, "POST", all, nil).Has("status", status).At("healthcheck-id")
	}
	upgrade := func(tests ...harness.Files) {
		p.t.Helper()
		p.upload(tests...)
		p.Do(201, "POST", instance+"/upgrade", p.request())
	}
	p.Get(all).Has("healthcheck-summary", "[]", "hooks", "null")
	p.Do(500, "GET", all+"/no_one", nil, noDocument)
	p.Do(500, "DELETE", all+"/no_one", nil, noDocument)
	p.until(start("Running"), "status", "Succeeded").Has("test-suite Results", "null")

	// The tests run side by side, and one that hangs holds no upgrade up.
	upgrade(podHook("a-slow", "test-success", hangs), podHook("b-bad", "test", fails))
	slow := start("Running")
	p.until(slow, "test-suite Results * status", `["Running","Failed"]`).Has("status", "Running", "test-suite CompletedAt", "", "test-suite Results 0 completed_at", "")
	upgrade(podHook("good", "test", `helm.sh/hook-delete-policy: hook-succeeded`))
	p.site.Steer("a-slow", "run-for", "0s")
	p.until(slow, "status", "Failed")
	p.Do(202, "DELETE", slow, nil)
	p.expectAbsent("Pod/a-slow", "Pod/b-bad")

	first := start("Running")
	p.until(first, "status", "Succeeded")
	p.until(start("Running"), "status", "Succeeded")
	p.Do(202, "DELETE", first, nil)
	p.expect("Pod/good", "status phase", "Succeeded")

	upgrade(manifestOf("data", "{apiVersion: v1, kind: ConfigMap, metadata: {name: data, annotations: {helm.sh/hook: test}}}"))
	p.until(start("Running"), "status", "Unknown")
	upgrade(manifestOf("odd", "{apiVersion: odd.example/v1, kind: Odd, metadata: {name: odd, annotations: {helm.sh/hook: test}}}"))
	start("Failed")
	p.Get(all).Has("instance-id", path.Base(instance), "healthcheck-summary * status", `["Succeeded","Succeeded","Unknown","Failed"]`, "hooks * events", `[["test"]]`)
	p.Do(202, "DELETE", instance, nil)
	p.expectAbsent("Pod/good", "ConfigMap/data")
}
