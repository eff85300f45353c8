package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func (u *user) apply(manifest string) {
	u.t.Helper()
	u.typing(manifest).kubectl("apply", "-f", "-")
}

func (u *user) applyProfile(name, spec string) {
	u.t.Helper()
	u.apply("{apiVersion: davit.io/v1alpha1, kind: Profile, metadata: {name: " + name + "}, spec: " + spec + "}")
}

const (
	mergePatch = "\uFEFFapiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {name: web}\r\ndata: {merged: here}\r\n"
	jsonPatch  = `[{"op": "add", "path": "/data/added", "value": "there"}]`
)

func TestAnUpgradeKeepsTheInputsThatItIsNotGiven(t *testing.T) {
	u := newUser(t)
	u.applyProfile("site", "{values: {greeting: profile, given: {a: profile}}}")
	u.kubectl("create", "configmap", "site", "--from-literal", "values.yaml=given: {b: file}")
	u.kubectl("create", "secret", "generic", "db", "--from-literal", "word=secret")
	u.ok("install", "web", appChart, "--ready=false", "--profile", "site", "--drift", "ignore",
		"--values-from", "configmap/site", "--values-from", "Secret/db:word=given.c", "--values-from", "secret/absent?",
		"--patch", writeFile(t, "merge.yaml", mergePatch), "--patch", "ConfigMap/web:"+writeFile(t, "ops.json", jsonPatch), "--common-label", "team=shop")
	want := map[string]string{"greeting": "profile", "replicas": "1", "given": `{"a":"profile","b":"file","c":"secret"}`, "merged": "here", "added": "there"}
	check := func() {
		t.Helper()
		if diff := cmp.Diff(want, u.configMap("web")); diff != "" {
			t.Errorf("the ConfigMap (-want +got):\n%s", diff)
		}
	}
	check()

	u.ok("upgrade", "web", "--set", "greeting=hi")
	want["greeting"] = "hi"
	check()
	wantText(t, u.ok("status", "web").stdout, "Profile:", "site", "Values from:", "ConfigMap site, Secret db", "Drift:", "ignored")
	u.writesNothing(func() {
		wantText(t, u.ok("diff", "web", "--profile", "").stdout, "Would upgrade", `+  given: '{"b":"file"`)
		wantText(t, u.fails("install", "web", appChart, "--set", "greeting=hi", "--profile", ""), "installed already")
	})

	u.ok("upgrade", "web", "--set", "greeting=wrong")
	u.ok("rollback", "web")
	u.ok("upgrade", "web", "--profile", "", "--values-from", "", "--patch", "")
	want = map[string]string{"greeting": "hi", "replicas": "1", "given": "null"}
	check()
	wantText(t, u.kubectl("get", "configmap", "-l", "team=shop", "-o", "name"), "configmap/web")
}

func TestRenderPatchesAndLabels(t *testing.T) {
	// Windows PowerShell pipes UTF-16.
	wide := "\xFF\xFE" + strings.Join(strings.Split(jsonPatch, ""), "\x00") + "\x00"
	got := run(t.Context(), wide, "render", "web", appChart, "--patch", writeFile(t, "merge.yaml", mergePatch), "--patch", "ConfigMap:-", "--common-label", "team=shop")
	for _, part := range []string{"merged: here", "added: there", "team: shop"} {
		wantText(t, got.stdout+got.stderr, part)
	}
}

func TestAProfilePlacesANewReleaseOnly(t *testing.T) {
	u := newUser(t)
	away := u.namespace + "-away"
	u.applyProfile("away", "{targetNamespace: "+away+", releaseName: front}")
	wantText(t, u.ok("diff", "web", appChart, "--profile", "away").stdout, "create ConfigMap "+away+"/front")
	wantText(t, u.ok("install", "web", appChart, "--profile", "away", "--ready=false").stdout, "Installed "+u.key("web")+" ("+away+"/front on the hub)", "Say hello to front")
	wantText(t, u.ok("upgrade", "web", "--profile", "").stderr, "The release stays "+away+"/front on the hub")
	if at := u.instance("web").Place(); at.Namespace != away || at.ReleaseName != "front" {
		t.Errorf("the release is %s", at)
	}

	u.ok("install", "near", appChart, "--profile", "away", "--ready=false", "--target-namespace", u.namespace)
	u.wantGreeting("front", "hello")
}

func TestAnInstallShowsWhatItWaitsFor(t *testing.T) {
	u := newUser(t)
	install := []string{"install", "web", appChart, "--ready=false", "--depends-on", "db"}
	wantText(t, u.fails(append(install, "--apply-timeout", "1s")...), "… Waiting", "Instance db", "Error: stopped watching "+u.key("web")+" after 1s", "Instance db")
	wantText(t, u.ok("list").stdout, "web", "Waiting", "Instance db")
	u.ok("install", "db", appChart, "--ready=false")
	u.ok(append(install, "--apply-timeout", "5m")...)
	u.wantGreeting("web", "hello")
	wantText(t, run(t.Context(), "", slices.Concat([]string{"__complete", "upgrade"}, u.flags(), []string{"web", "--depends-on", "d"})...).stdout, "db\n")
	wantText(t, u.fails("uninstall", "db", "--timeout", "1s"), "web")
}

func TestADependencyMayBringWhatAnInstallLacks(t *testing.T) {
	u := newUser(t)
	wantText(t, u.ok("install", "web", appChart, "--depends-on", "db", "--values-from", "secret/db:password=greeting", "--wait=false").stderr, "left to the operator", "Secret db")
	u.ok("install", "db", appChart, "--ready=false")
	u.await("web", "its install", func(inst *v1alpha1.Instance) bool { return inst.Status.Revision == 1 })
	u.wantGreeting("web", "first-password")
}

func TestAMoveByHandSaysHowToGoOnOrStay(t *testing.T) {
	u := newUser(t)
	away := u.namespace + "-away"
	u.ok("install", "web", appChart, "--ready=false")
	edit := func() {
		u.kubectl("patch", "instance", "web", "--type", "merge", "-p", `{"spec": {"targetNamespace": "`+away+`"}}`)
		u.await("web", "the refusal", func(inst *v1alpha1.Instance) bool { return inst.Status.Failure != nil })
	}
	edit()
	wantText(t, u.ok("status", "web").stdout, "takes consent", "To keep it where it is, run `davit move web --hub")
	wantText(t, u.ok("move", "web", "--hub").stdout, "up to date at revision 1")
	edit()
	wantText(t, u.ok("move", "web", "--target-namespace", away).stdout, "Moved "+u.key("web")+" to "+away+"/web on the hub")
}

func TestBadInputsAndPlacesChangeNothing(t *testing.T) {
	u := newUser(t)
	u.ok("install", "web", appChart, "--ready=false")
	fresh := func(more ...string) []string { return append([]string{"install", "new", appChart}, more...) }
	u.refuses(map[string]badInput{
		"a Profile that is not there":  bad("no Profile absent", fresh("--profile", "absent")...),
		"a source that is not there":   bad("absent", fresh("--values-from", "secret/absent")...),
		"a path with an empty key":     bad("expected a PATH", fresh("--values-from", "secret/db:a=b..c")...),
		"a source of no kind":          bad("expected secret|configmap/NAME", fresh("--values-from", "db")...),
		"a dependency elsewhere":       bad("own namespace", fresh("--depends-on", "other/db")...),
		"an account with a bad name":   bad("serviceAccountName", fresh("--service-account", "A_b")...),
		"an unknown drift policy":      bad("one of report, correct, ignore", fresh("--drift", "fix")...),
		"a label without a value":      bad("expected KEY=VALUE", fresh("--common-label", "team")...),
		"a label that is none":         bad("a b", fresh("--common-label", "a b=c")...),
		"an empty patch":               bad("the file is empty", fresh("--patch", writeFile(t, "patch.yaml", "\n"))...),
		"a patch that is no YAML":      bad("patch", fresh("--patch", writeFile(t, "patch.yaml", "a: b: c"))...),
		"a Cluster that is not there":  bad("Cluster absent", fresh("--cluster", "absent")...),
		"an unset shell variable":      bad("name a Cluster, or use --hub", fresh("--cluster", "")...),
		"two clusters":                 bad("exclude each other", fresh("--cluster", "a", "--hub")...),
		"an upgrade on another":        bad("is on the hub, not on edge … davit move web --cluster edge", "upgrade", "web", "--cluster", "edge"),
		"an uninstall on another":      bad("is on the hub, not on edge", "uninstall", "web", "--cluster", "edge"),
		"a move to nowhere":            bad("say where to move it", "move", "web"),
		"a move to a missing Cluster":  bad("Cluster absent", "move", "web", "--cluster", "absent"),
		"abandoning without a move":    bad("nothing to abandon", "move", "web", "--abandon-former"),
		"abandoning while moving away": bad("exclude each other", "move", "web", "--abandon-former", "--hub"),
	})
}
