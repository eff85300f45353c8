package e2e

import (
	"fmt"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/onapwire"
)

func onapConfigVersions(_ *testing.T, p *plugin) {
	p.define()
	p.addTemplates()
	instance := p.create(p.request())
	all := instance + "/config"
	const name = "My config/1"
	one := all + "/" + url.PathEscape(name)
	version := func(values fields) fields {
		return fields{"template-name": "side", "values": values, "description": fmt.Sprint(len(values))}
	}
	p.Get(all).Has("", "[]")
	p.Do(500, "GET", one, nil, noKey)
	p.Do(500, "PUT", one, version(nil), noKey)
	p.Do(400, "POST", all, version(nil))
	p.Do(500, "POST", all, fields{"config-name": name})
	p.Do(500, "POST", all, fields{"config-name": name, "template-name": "unknown"}, noDocument)

	p.Do(201, "POST", all, changed(version(nil), "config-name", name)).Has("config-version", "1", "instance-id", path.Base(instance), "rb-name", p.rb, "profile-name", "site")
	p.Do(500, "POST", all, changed(version(nil), "config-name", name), "Config already exists")
	p.expect("Service/ssh", "metadata labels "+idLabel, path.Base(instance))
	p.Get(instance).Has("resources * Name", `["web","web"]`)
	p.Do(200, "POST", one+"/tagit", fields{"tag-name": "2"}).Has("", `{"config-tag":"2","config-version":1}`)
	p.Get(one).Has("config-name", name, "values", "null", "config-tag", "2")

	p.Do(400, "PUT", one, changed(version(nil), "config-name", "other"))
	p.Do(201, "PUT", one, version(fields{"side": "next", "port": 2222})).Has("config-version", "2", "config-name", name)
	p.expectAbsent("Service/ssh")
	p.Do(201, "PUT", one, version(fields{"side": "next", "port": 2222})).Has("config-version", "3")
	p.Get(one).Has("config-tag", "")
	for _, tag := range []string{"", "latest"} {
		p.Do(200, "POST", one+"/tagit", fields{"tag-name": tag})
	}
	p.Get(one+"/tag").Has("* config-tag", `["","2","latest"]`, "* config-version", "[3,1,3]")
	p.Get(one+"/tag/2").Has("config-version", "1", "values", "null", "description", "0")
	p.Get(one+"/version/2").Has("values port", "2222", "template-name", "side", "config-tag", "")
	p.Get(one+"/version").Has("* config-version", "[1,2,3]", "* config-tag", `["2","","latest"]`)
	p.Do(500, "GET", one+"/version/4", nil, noKey)
	p.Do(500, "GET", one+"/tag/none", nil, noKey)

	rollback := one + "/rollback"
	p.Do(422, "POST", rollback, fields{"config-version": 1})
	for _, impossible := range []fields{{}, {"config-version": "4"}, {"config-version": "0"}, {"config-version": "x"}, {"config-tag": "none"}} {
		p.Do(500, "POST", rollback, impossible)
	}
	p.Do(200, "POST", rollback, fields{"config-version": "3", "config-tag": nil}).Has("config-version", "3")
	p.Get(one+"/version").Has("* config-version", "[1,2,3]")
	p.Do(200, "POST", rollback, fields{"config-version": "2", "config-tag": "2"}).Has("config-version", "1")
	p.expectAbsent("Service/next")
	p.expect("Service/ssh", "spec ports 0 port", "22")
	p.Get(one+"/version").Has("* config-version", "[1]")

	p.Do(200, "POST", one+"/delete", nil).Has("config-version", "2", "description", "0", "values", "null", "config-tag", "")
	p.expectAbsent("Service/ssh")
	p.Do(201, "PUT", one, version(fields{})).Has("config-version", "3")
	p.Get(one+"/tag").Has("* config-tag", `["2"]`)
	p.Get(all).Has("* values", "[{}]")
	p.expect("Service/ssh", "kind", "Service")
	p.Do(200, "POST", rollback, fields{"config-version": "2"})
	p.expectAbsent("Service/ssh")
	p.Do(200, "POST", rollback, fields{"config-version": "1"})

	p.Do(202, "DELETE", one, nil)
	p.expectAbsent("Service/ssh")
	p.Do(500, "DELETE", one, nil, noKey)
	for range 2 {
		p.Do(201, "POST", all, changed(version(nil), "config-name", name)).Has("config-version", "1")
		p.Do(202, "DELETE", one+"?deleteConfigOnly=true", nil)
		p.Get(all).Has("", "[]")
		p.expect("Service/ssh", "kind", "Service")
	}
	p.Do(202, "DELETE", instance, nil)
	p.expectAbsent("Service/ssh")
}

func onapOwnChartConfigs(_ *testing.T, p *plugin) {
	p.define(podHook("migrate", "pre-upgrade,post-upgrade,pre-rollback", passes),
		manifestOf("named", "{apiVersion: v1, kind: Secret, metadata: {name: {{ .Values.name }}-{{ .Values.replicas }}, annotations: {helm.sh/hook: pre-install}}}"))
	p.addTemplates()
	overlay := strings.Replace(cnf["templates/web.yaml"], "image: web", "image: overlaid", 1)
	p.Do(200, "POST", p.D+"/profile/site/content", profileContent("tree: {profile: 1}", harness.Files{"app/templates/web.yaml": overlay}))
	pods := p.site.WatchPods()
	instance, sibling := p.create(p.request("tree.override", "1", "kept", "1")), p.create(p.request("name", "sibling"))
	all := instance + "/config"
	own := func(name string, values fields) fields {
		return fields{"config-name": name, "template-name": "own", "values": values}
	}

	p.Do(500, "POST", all, own("scale", fields{"replicas": -1}), "replicas")
	p.Do(500, "GET", all+"/scale", nil, noKey)
	p.Do(201, "POST", all, own("scale", fields{"replicas": 2, "tree": fields{"config": 1}})).Has("config-version", "1")
	p.Do(500, "PUT", all+"/scale", own("", fields{"replicas": -1}), "replicas")
	p.Get(all+"/scale/version").Has("* values replicas", "[2]")
	p.Do(200, "POST", all+"/scale/rollback", fields{"config-version": "1"})
	p.Get(instance+"?full=true").Has("status", "DONE", "hooks * name", `["web-1","migrate"]`, "hook-progress", "1/1")
	p.expect("Deployment/web", "spec replicas", "2")
	p.expect("Deployment/web", "spec template spec containers 0 image", "overlaid")
	p.expect("Deployment/sibling", "spec replicas", "1")
	p.Get(sibling+"/config").Has("", "[]")
	p.expectValue("tree", `{"config":1,"profile":1}`)
	p.expectValue("kept", "1")

	// The last writer wins, whatever the names.
	p.Do(201, "POST", all, own("a-later", fields{"replicas": 3}))
	p.Do(201, "POST", all, fields{"config-name": "ssh", "template-name": "side"})
	p.expect("Deployment/web", "spec replicas", "3")
	p.Do(201, "PUT", all+"/scale", own("", fields{"replicas": 4})).Has("config-version", "2")
	p.Do(201, "PUT", all+"/a-later", own("", fields{"replicas": 3}))
	p.Do(200, "POST", all+"/scale/rollback", fields{"config-version": "1"})
	p.expect("Deployment/web", "spec replicas", "2")
	p.Get(all).Has("* config-name", `["a-later","scale","ssh"]`)

	p.Do(200, "POST", all+"/scale/delete", nil).Has("values replicas", "2")
	p.expect("Deployment/web", "spec replicas", "3")
	p.Do(202, "DELETE", all+"/a-later", nil)
	p.expect("Deployment/web", "spec replicas", "1")
	p.expect("Deployment/web", "spec template spec containers 0 image", "overlaid")

	// It also wins between the instance's own chart and a template that has the same objects.
	p.Do(201, "POST", p.D+"/config-template", fields{"template-name": "copy"})
	p.Do(200, "POST", p.D+"/config-template/copy/content", onapwire.Pack("copy/", cnf))
	p.Do(201, "POST", all, changed(own("copy", fields{"replicas": 2}), "template-name", "copy"))
	p.expect("Deployment/web", "spec replicas", "2")
	p.Do(201, "PUT", all+"/scale", own("", fields{"replicas": 3}))
	p.expect("Deployment/web", "spec replicas", "3")
	p.Do(202, "DELETE", all+"/scale", nil)
	p.expect("Deployment/web", "spec replicas", "2")
	p.expect("Service/ssh", "kind", "Service")
	p.expectHooks(pods)
}

func onapForgottenConfigs(_ *testing.T, p *plugin) {
	p.define(manifestOf("optional", "{{ if .Values.optional }}{apiVersion: v1, kind: Secret, metadata: {name: optional}}{{ end }}"),
		manifestOf("usual", "{{ if not .Values.without }}{apiVersion: v1, kind: Secret, metadata: {name: usual}}{{ end }}"))
	p.addTemplates()
	instance := p.create(p.request())
	all, ssh := instance+"/config", fields{"config-name": "ssh", "template-name": "side"}
	p.Do(201, "POST", all, ssh)
	p.Do(201, "POST", all, fields{"config-name": "scale", "template-name": "own", "values": fields{"replicas": 3, "optional": true}})
	p.Do(201, "POST", all, fields{"config-name": "off", "template-name": "own", "values": fields{"without": true}})
	p.Do(202, "DELETE", all+"/off", nil)
	p.Get(instance).Has("resources * Name", `["usual","web","web"]`)
	for _, replicas := range []string{"2", "1"} {
		p.Do(201, "POST", instance+"/upgrade", p.request("replicas", replicas)).Has("resources * Name", `["usual","web","web"]`)
		p.Get(all).Has("", "[]")
		p.expect("Deployment/web", "spec replicas", replicas)
		p.expect("Service/ssh", "kind", "Service")
		p.expect("Secret/optional", "kind", "Secret")
	}
	p.Do(201, "POST", all, changed(ssh, "values", fields{"port": 23})).Has("config-version", "1")
	p.expect("Service/ssh", "spec ports 0 port", "23")
	p.Do(202, "DELETE", all+"/ssh", nil)
	p.expectAbsent("Service/ssh")
	p.expect("Secret/optional", "kind", "Secret")
	p.Do(202, "DELETE", instance, nil)
	p.expectAbsent("Secret/optional")
}
