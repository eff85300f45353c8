package tosca_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/davit-io/davit/internal/tosca"
	"github.com/davit-io/davit/internal/tosca/manifest"
	"github.com/davit-io/davit/internal/tosca/toscatest"
)

func TestLegacyNodesShareAPullSecret(t *testing.T) {
	topology := fixture(t, "legacy")
	shared := must(topology.RenderShared(tosca.Live{})).Objects
	equal(t, "shared objects", len(shared), 1)
	config := must(base64.StdEncoding.DecodeString(manifest.String(shared[0].Object, "data", ".dockerconfigjson")))
	holds(t, string(config), `{"auths":{"https://registry.example":{"auth":"cmVhZGVyOmV4YW1wbGUtdG9rZW4=","password":"example-token","username":"reader"}}}`)
	for _, name := range []string{"Front", "My_Cache"} {
		equal(t, "UsesShared", topology.Node(name).UsesShared, true)
		holds(t, objectsOf(topology, name, tosca.Live{}), "imagePullSecrets:\n      - name: private")
	}
}

func TestALegacyNodeHasOneNameEverywhere(t *testing.T) {
	for _, prefix := range []string{"", "yorc-"} {
		topology := compile(t, stored("testdata/legacy"), tosca.Options{LegacyPrefix: prefix})
		live, name := deployed(t, topology), prefix+"my-cache"
		holds(t, topology.Node("My_Cache").Objects, "[Service demo/"+name+" Deployment demo/"+name+"]")
		equal(t, "its attribute", must(topology.Attributes("My_Cache", 0, live))["k8s_service_name"], name)
		front := objectsOf(topology, "Front", live)
		holds(t, front, "value: "+name+":6379", "- name: "+prefix+"private")
		equal(t, "variables of two instances", strings.Count(front, "name: CACHE"), 1)
	}
}

func TestAStringCommandRunsThroughAShell(t *testing.T) {
	topology := compile(t, file(nodes("A: {type: App, properties: {docker_run_cmd: a && b, docker_bash_cmd: [sh, -ec]}}")), tosca.Options{})
	holds(t, objectsOf(topology, "A", tosca.Live{}), "command:\n        - sh\n        - -ec\n        - a && b\n")
}

func TestSecrets(t *testing.T) {
	const password = `p"a ss`
	topology := compile(t, file(nodes(
		"Env: {type: App, attributes: {dsn: {concat: [x, get_input: p]}}, properties: {docker_env_vars: {OPEN: a, KEY: {concat: [x, get_input: p]}}}}",
		"Words: {type: Box, properties: {docker_run_cmd: {concat: ['run ', get_input: p]}}}",
		`Spec: {type: Y.SimpleResource, properties: {resource_spec: {concat: ['{"kind": "Secret", "metadata": {"name": "s"}, "stringData": {"k": "', get_input: p, '"}}']}}}`,
		"Pulled: {type: T}",
	)+"inputs: {p: {default: {get_secret: [db, data=password]}}}\noutputs: {o: {value: {get_attribute: [Env, dsn]}}}",
		"  T: {derived_from: Box, interfaces: {Standard: {start: {implementation: {file: i, repository: hub, type: Deployment.Image.Container.Docker}}}}}",
		"repositories: {hub: {url: 'https://hub.docker.com/', credential: {user: u, token: {get_vault_secret: db}}}}",
	), tosca.Options{})
	with := func(data map[string][]byte) tosca.Live {
		return tosca.Live{Secrets: map[string]map[string][]byte{"db": data}}
	}
	live := with(map[string][]byte{"password": []byte(password)})

	offline := must(topology.Render("Env", tosca.Live{}))
	holds(t, offline.Needs, "[the Secret db]")
	holds(t, toscatest.YAML(offline), "env.KEY: x<secret db/password>")
	env := must(topology.Render("Env", live))
	holds(t, toscatest.YAML(env), "env.KEY: "+base64.StdEncoding.EncodeToString([]byte("x"+password)), "key: env.KEY\n              name: env-env", "name: OPEN\n          value: a")
	equal(t, "a Secret is enough", env.Sensitive || strings.Contains(toscatest.YAML(env), password), false)

	words := must(topology.Render("Words", live))
	holds(t, toscatest.YAML(words), "- run\n        - "+password+"\n")
	equal(t, "a command is sensitive", words.Sensitive, true)
	holds(t, topology.Warnings, "Words a value from get_secret is written into an object that is not a Secret")
	equal(t, "a quote in a manifest", manifest.String(must(topology.Render("Spec", live)).Objects[0].Object, "stringData", "k"), password)
	config := manifest.String(must(topology.RenderShared(live)).Objects[0].Object, "data", ".dockerconfigjson")
	holds(t, string(must(base64.StdEncoding.DecodeString(config))), "https://index.docker.io/v1/", `"password":"p\"a ss"`)

	equal(t, "outputs", must(topology.Outputs(live)), map[string]string{"o": tosca.Redacted})
	equal(t, "an attribute", must(topology.Attributes("Env", 0, live))["dsn"], tosca.Redacted)
	_, err := topology.Render("Env", with(nil))
	holds(t, err, "the Secret db, which does not exist")
	_, err = topology.Render("Env", with(map[string][]byte{"other": nil}))
	holds(t, err, "the key password, which the Secret db does not have")
	_, err = topology.RenderShared(with(map[string][]byte{"a": nil, "b": nil}))
	holds(t, err, "choose one in get_secret with data=KEY")
}
