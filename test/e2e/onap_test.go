package e2e

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/onapwire"
)

// longONAPCases are set under the build tag long.
var longONAPCases map[string]func(*testing.T, *plugin)

// A name's F numbers are the faults of k8splugin, as docs/onap.md lists them, that the test shows to be absent.
func TestONAP(t *testing.T) {
	t.Parallel()
	p := startPlugin(t, harness.New(t))
	cases := map[string]func(*testing.T, *plugin){
		"the wire F30 F31":                          onapWire,
		"regions F33":                               onapRegions,
		"definitions F32":                           onapDefinitions,
		"profiles and templates F32":                onapProfiles,
		"an instance's life":                        onapLife,
		"values F18 F19 F20":                        onapValues,
		"namespaces and labels F21 F22":             onapPlacement,
		"hooks F2 F23":                              onapHooks,
		"moves F9":                                  onapMove,
		"status and queries F24 F25 F31":            onapStatus,
		"config versions F13 F14 F16 F31 F32":       onapConfigVersions,
		"the broker":                                onapBroker,
		"a client that disconnects changes nothing": onapDisconnect,
	}
	maps.Copy(cases, longONAPCases)
	complete := p.runAll(cases) && longONAPCases != nil
	if unused := p.Unused(); complete && !t.Failed() && len(unused) > 0 {
		t.Errorf("no test has had a success from %q", unused)
	}
}

func onapWire(_ *testing.T, p *plugin) {
	p.Get("/v1/healthcheck")
	p.Get("//v1/healthcheck")
	p.Do(404, "GET", "/v1/nothing", nil, "404 page not found")
	p.Do(404, "GET", "/v1/instance/", nil, "404 page not found")
	p.Do(405, "PATCH", "/v1/instance", nil)
	p.Do(301, "GET", "/v1//instance", nil, `"/v1/instance"`)
	p.Do(400, "POST", "/v1/rb/definition", nil, "Empty body")
	p.Do(400, "POST", "/v1/instance", " \n", "Body empty")
	p.Do(422, "POST", "/v1/instance/no_one/config", nil, "EOF")
	p.Do(422, "POST", "/v1/rb/definition", "{")
	p.Do(422, "POST", "/v1/instance", changed(p.request(), "override-values", fields{"n": 1}))
	p.Do(422, "POST", "/v1/instance", changed(p.request(), "cloud-region", nil), "cloud-region")
	p.Do(413, "POST", "/v1/instance", strings.Repeat(" ", 1<<20+1), "1MiB")
	p.Do(413, "POST", "/v1/rb/definition", fields{"rb-name": p.rb, "rb-version": "big", "description": strings.Repeat("x", 200<<10)}, "128 KiB")
	for _, list := range []string{"/v1/instance?rb-name=" + p.rb, "/v1/rb/definition/" + p.rb, p.D + "/profile", p.D + "/config-template"} {
		p.Get(list).Has("", "[]")
	}
	for _, id := range []string{"no_one", "NO%20ONE"} {
		p.Do(404, "GET", "/v1/instance/"+id, nil, noDocument)
		p.Do(500, "DELETE", "/v1/instance/"+id, nil, noDocument)
		p.Do(500, "POST", "/v1/instance/"+id+"/upgrade", p.request(), noDocument)
		for _, below := range []string{"status", "query?ApiVersion=v1&Kind=Pod", "status/subscription", "status/subscription/s", "healthcheck", "healthcheck/h", "config", "config/c"} {
			p.Do(500, "GET", "/v1/instance/"+id+"/"+below, nil, noDocument)
		}
	}
	p.Do(201, "POST", "/v1/rb/definition", "\uFEFF"+`{"RB-Name": "`+p.rb+`", "rb-version": "ver_1.0", "labels": null, "unknown": "x"}`+"\r\n").Has("rb-name", p.rb)

	page := p.With(p.t)
	page.Header.Set("Sec-Fetch-Site", "cross-site")
	page.Do(403, "DELETE", p.D, nil)
	subscriber := p.With(p.t)
	subscriber.Header.Set("Davit-Delivery", "1")
	subscriber.Do(403, "DELETE", p.D, nil, "Subscription")
	p.hub.Submit("nosy", v1alpha1.InstanceSpec{Chart: &v1alpha1.ChartSource{URL: p.URL + "/v1/healthcheck"}})
	if failure := p.hub.WaitStalled("nosy").Status.Failure; !strings.Contains(failure.Message, "403") {
		p.t.Errorf("a chart's URL that leads to the API: %s", failure.Message)
	}
	p.Get(p.D)
}

func onapRegions(_ *testing.T, p *plugin) {
	const all = "/v1/connectivity-info"
	one, metadata := all+"/"+p.rb, `{"cloud-region": "`+p.rb+`", "cloud-owner": "me", "other-connectivity-list": {"connectivity-records": [{"a": "b"}]}}`
	p.Do(422, "POST", all, metadata)
	p.Do(422, "POST", all, onapwire.Connection(metadata, nil))
	p.Do(400, "POST", all, onapwire.Connection("", []byte("x")))
	p.Do(400, "POST", all, onapwire.Connection(`{"cloud-region": "r"}`, []byte("x")), "cloud-owner")
	for field, user := range map[string]string{"exec": "{exec: {command: sh}}", "tokenFile": "{tokenFile: token}", "client-key": "{client-key: key}"} {
		p.Do(400, "POST", all, onapwire.Connection(metadata, []byte(`{current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}],
			clusters: [{name: c, cluster: {server: "https://127.0.0.1:1"}}], users: [{name: u, user: `+user+`}]}`)), field)
	}
	p.Do(404, "GET", one, nil, noDocument)
	p.Do(201, "POST", all, onapwire.Connection(metadata, []byte("junk"))).Has("kubeconfig", "anVuaw==")
	p.Do(500, "POST", all, onapwire.Connection(metadata, []byte("other")), "Connection already exists")
	p.Get(one).Has("kubeconfig", "anVuaw==", "cloud-owner", "me", "other-connectivity-list connectivity-records", `[{"a":"b"}]`)
	p.Do(500, "GET", "/v1/query?ApiVersion=v1&Kind=Pod&CloudRegion="+p.rb, nil, "Getting CloudRegion Information", "kubeconfig")
	// A Cluster without its Secret is what a crash between the two leaves.
	for secret := range strings.FieldsSeq(p.hub.Kubectl("get", "secrets", "-o", "name")) {
		if strings.Contains(secret, p.site.Namespace) {
			p.hub.Kubectl("delete", secret)
		}
	}
	p.Do(404, "GET", one, nil, noDocument)
	p.Do(201, "POST", all, onapwire.Region(p.rb, []byte("other")))
	p.Get(one).Has("kubeconfig", "b3RoZXI=", "cloud-owner", "owner")
	p.Do(204, "DELETE", one, nil)
	p.Do(204, "DELETE", one, nil)
	p.Do(404, "GET", one, nil, noDocument)
}

func onapDefinitions(_ *testing.T, p *plugin) {
	const all = "/v1/rb/definition"
	p.Do(400, "POST", all, fields{"rb-name": p.rb})
	p.Do(500, "GET", p.D, nil, noDocument)
	p.Do(500, "PUT", p.D, fields{}, noDocument)
	p.Do(500, "POST", p.D+"/content", sideChart, noDocument)
	// Names that differ only in what Kubernetes does not allow are different names.
	versions := []string{"ver_1.0", "Ver_1.0", "ver-1-0", "1/2 ü%", strings.Repeat("long", 200)}
	for _, version := range versions {
		p.Do(201, "POST", all, fields{"rb-name": p.rb, "rb-version": version, "labels": fields{"no label!": "nor this"}})
		p.Get(all+"/"+p.rb+"/"+url.PathEscape(version)).Has("rb-version", version, "chart-name", "", "labels", `{"no label!":"nor this"}`)
	}
	p.Get(all+"/"+p.rb).Has("4 rb-name", p.rb, "5", "null")
	p.Get(all).Need(200, p.rb)
	p.Do(500, "POST", all, fields{"rb-name": p.rb, "rb-version": "ver_1.0"}, "Definition already exists")
	p.Get(p.D+"/profile/default").Has("namespace", "default", "release-name", "default")

	two := harness.Files{"README": "x", "b/Chart.yaml": cnf["Chart.yaml"], "a/Chart.yaml": cnf["Chart.yaml"]}
	p.Do(200, "POST", p.D+"/content", onapwire.Form{ContentType: "application/x-www-form-urlencoded", Data: onapwire.Pack("./", two)})
	p.Do(201, "PUT", p.D, fields{"description": "new"}).Has("rb-name", p.rb, "chart-name", "a", "labels", "null")
	p.Do(400, "PUT", p.D, fields{"rb-version": "other"})
	p.Do(201, "PUT", p.D, fields{"chart-name": "wrong"})
	p.upload()
	p.Do(500, "POST", "/v1/instance", changed(p.request(), "profile-name", "default"), "Error resolving helm charts", `"wrong"`)

	p.addProfile("site", "any", profileContent("", nil))
	p.Do(204, "DELETE", p.D, nil)
	p.Do(204, "DELETE", p.D, nil)
	p.Get(p.D+"/profile").Has("* profile-name", `["site"]`)
}

func onapProfiles(_ *testing.T, p *plugin) {
	p.Do(500, "POST", p.D+"/profile", fields{"profile-name": "p"}, noDocument)
	p.Do(500, "POST", p.D+"/config-template", fields{"template-name": "t"}, noDocument)
	p.define()
	one := p.D + "/profile/My_Profile"
	p.Do(404, "GET", one, nil, noDocument)
	p.Do(404, "PUT", one, fields{}, noDocument)
	p.Do(400, "POST", p.D+"/profile", fields{})
	p.Do(400, "POST", p.D+"/profile", fields{"profile-name": "My_Profile", "rb-name": "other"})
	p.Do(201, "POST", p.D+"/profile", fields{"profile-name": "My_Profile"}).Has("rb-name", p.rb, "release-name", "My_Profile", "namespace", "default")
	p.Do(500, "POST", p.D+"/profile", fields{"profile-name": "My_Profile"}, "already exists")
	request := changed(p.request(), "profile-name", "My_Profile")
	p.Do(500, "POST", "/v1/instance", request, "Error resolving helm charts", "no release name")
	p.Do(400, "PUT", one, fields{"profile-name": "other"})
	p.Do(200, "PUT", one, fields{"release-name": "ok", "namespace": p.site.Namespace, "kubernetes-version": "1.0"})
	p.Get(one).Has("release-name", "ok", "kubernetes-version", "1.0", "extra-resource-types", "null")
	p.Do(500, "POST", "/v1/instance", request, "has no content")
	p.Do(204, "DELETE", one, nil)
	p.Do(500, "POST", "/v1/instance", request, "Unable to find Profile to create instance")
	p.Do(500, "POST", "/v1/instance", changed(p.request(), "cloud-region", "nowhere"), "Getting CloudRegion Information", noDocument)

	one = p.D + "/config-template/My_Template"
	p.Do(500, "GET", one, nil, noDocument)
	p.Do(400, "POST", p.D+"/config-template", fields{})
	p.Do(201, "POST", p.D+"/config-template", fields{"template-name": "My_Template", "chart-name": "mine", "has-content": true}).Has("chart-name", "mine")
	p.Do(500, "POST", p.D+"/config-template", fields{"template-name": "My_Template"}, "already exists")
	p.Get(one).Has("chart-name", "app", "has-content", "false")
	p.Do(200, "POST", one+"/content", sideChart)
	p.Do(400, "PUT", one, fields{"description": "d"})
	p.Do(201, "PUT", one, fields{"template-name": "My_Template", "description": "d"})
	p.Get(one).Has("chart-name", "side_chart", "has-content", "true")
	p.Get(p.D+"/config-template").Has("", `[{"description":"d","template-name":"My_Template"}]`)
	p.Do(204, "DELETE", one, nil)
	p.Do(204, "DELETE", one, nil)
}

func onapArchives(_ *testing.T, p *plugin) {
	p.define()
	p.addTemplates()
	profile := p.D + "/profile/site/content"
	for _, target := range []string{p.D + "/content", profile, p.D + "/config-template/side/content"} {
		p.Do(400, "POST", target, nil, "Empty body")
		p.Do(500, "POST", target, "no archive", "Error in file format")
		p.Do(500, "POST", target, onapwire.Pack("", nil), "Empty archive")
		p.Do(500, "POST", target, sideChart[:len(sideChart)/2], "cut short")
		p.Do(500, "POST", target, onapwire.Pack("../", cnf), "..")
		p.Do(500, "POST", target, onapwire.Pack("/", cnf), "absolute")
	}
	p.Do(500, "POST", p.D+"/content", onapwire.Pack("", cnf), "Unable to detect chart name")
	p.Do(500, "POST", profile, profileContent("", harness.Files{"app/../../x": "x"}), "leads out of the archive")
	p.Do(500, "POST", profile, onapwire.Pack("", harness.Files{"manifest.yaml": "type: {values: ../values.yaml}"}), "leads out of the archive")
	// None of that has cost the content that was there.
	p.Do(202, "DELETE", p.create(p.request()), nil)

	for fault, archive := range map[string][]byte{
		"manifest.yaml":       onapwire.Pack("", harness.Files{"values.yaml": ""}),
		"type.values":         onapwire.Pack("", harness.Files{"manifest.yaml": "version: v1"}),
		"folder nowhere":      profileContent("", harness.Files{"app/nowhere/x.yaml": "x"}),
		"folder is app":       profileContent("", harness.Files{"other/templates/x.yaml": "x"}),
		"values.yaml: line 1": profileContent("a: [", nil),
	} {
		p.Do(200, "POST", profile, archive)
		p.Do(500, "POST", "/v1/instance", p.request(), "Error resolving helm charts", fault)
	}
	p.listed().Has("", "[]")
}

func onapBroker(_ *testing.T, p *plugin) {
	p.define()
	const workloads = "/CloudOwner/" + homeRegion + "/infra_workload"
	directive := func(pairs ...string) fields {
		var attributes []fields
		for pair := range slices.Chunk(pairs, 2) {
			attributes = append(attributes, fields{"attribute_name": pair[0], "attribute_value": pair[1]})
		}
		return fields{"attributes": attributes}
	}
	request := fields{
		"generic-vnf-id": "vnf", "vf-module-id": "0b1f2c3d-aaaa-4bbb-8ccc-123456789abc", "vf-module-model-version-id": "v",
		"vf-module-model-invariant-id": p.rb, "vf-module-model-customization-id": "ver_1.0", "template_data": fields{"stack_name": p.rb, "files": fields{}},
		"sdnc_directives": directive("k8s-rb-profile-name", "site", "a", "sdnc", "b", "sdnc"), "oof_directives": directive("a", "oof", "b", "oof"), "user_directives": directive("b", "user"),
	}
	p.Do(400, "POST", workloads, nil, "Body empty")
	p.Do(400, "POST", workloads, changed(request, "generic-vnf-id", ""), "generic-vnf-id")
	p.Do(400, "POST", workloads, changed(request, "sdnc_directives", nil), "k8s-rb-profile-name")
	p.Get(workloads+"?name="+p.rb).Has("workload_status", "GET_COMPLETE", "workload_id", "", "workload_status_reason", `{"stacks":[]}`)
	id := p.Do(201, "POST", workloads, request).Has("template_type", "heat", "workload_status", "CREATE_COMPLETE", "template_response * Name", `["web","web"]`).At("workload_id")
	p.expectValue("a", "oof")
	p.expectValue("b", "user")
	p.Get("/v1/instance/"+id).Has("release-name", "0b1f2c3d-aaaa-4bbb-8ccc-123456789abc", "request labels stack-name", p.rb)
	p.Get(workloads+"?name="+p.rb).Has("workload_id", id, "workload_status_reason stacks 0 id", id)
	p.Get(workloads+"/"+id).Has("workload_status_reason", "null")
	p.Do(202, "DELETE", workloads+"/"+id, nil).Has("workload_status", "DELETE_COMPLETE")
	p.Do(500, "GET", workloads+"/"+id, nil, noDocument)
}
