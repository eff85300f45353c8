package cli

import (
	"testing"

	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/content/remote/remotetest"
)

func TestProfileCommands(t *testing.T) {
	u := newUser(t)
	extra := writeFile(t, "extra.yaml", "\uFEFFapiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {name: {{ .Release.Name }}-added}\r\ndata: {version: {{ .Values.greeting }}}\r\n")
	create := []string{"profile", "set", "edge", "--set", "greeting=hi,password=hunter2-hunter2", "--file", "templates/extra.yaml=" + extra, "--extra-kind", "Job.batch"}
	wantText(t, u.ok(create...).stdout, "Created Profile "+u.key("edge"))
	for _, name := range []string{"one", "two"} {
		u.ok("install", name, appChart, "--profile", "edge", "--ready=false")
	}
	u.wantVersion("one-added", "hi")
	u.writesNothing(func() { wantText(t, u.ok(create...).stdout, "is like this already") })
	u.ok("suspend", "two")

	change := []string{"profile", "set", "edge", "--reuse-values", "--set", "greeting=ciao"}
	u.writesNothing(func() {
		preview := u.ok(append(change, "--dry-run")...).stdout
		wantText(t, preview, "Would change Profile", "2 of 2", "Would upgrade "+u.key("one"), "greeting: hi", "greeting: ciao", u.key("two")+" waits: it is suspended")
		wantNoText(t, preview, "hunter2")
	})
	u.refuses(map[string]badInput{
		"values that an Instance refuses": bad("a password is needed", "profile", "set", "edge", "--set", "password="),
		"a subchart that it lacks":        bad("there is no charts/db/Chart.yaml", "profile", "set", "edge", "--file", "charts/db/values.yaml="+extra),
		"a path outside the chart":        bad("no path inside a chart", "profile", "set", "new", "--file", "../a="+extra),
		"a file with no path":             bad("expected PATH=FILE", "profile", "set", "new", "--file", extra),
		"a file that is not there":        bad("has no file a to remove", "profile", "set", "edge", "--remove-file", "a"),
		"a bad namespace":                 bad("no valid namespace", "profile", "set", "new", "--target-namespace", "A"),
		"a resource for a kind":           bad("expected KIND[.GROUP]", "profile", "set", "new", "--extra-kind", "pods"),
		"an absent Profile":               bad("does not exist", "profile", "delete", "new"),
	})
	wantText(t, u.ok(change...).stderr, u.key("two")+" waits", u.key("one")+" has it, in revision 2")
	u.wantVersion("one-added", "ciao")
	u.wantVersion("two-added", "hi")

	shown := u.ok("profile", "show", "edge").stdout
	wantText(t, shown, "Job.batch", "one, two", "templates/extra.yaml", "greeting", "password")
	wantNoText(t, shown+u.kubectl("get", "profile", "edge", "-o", "yaml"), "hunter2")
	wantText(t, u.ok("profile", "show", "edge", "--show-values").stdout, "greeting: ciao", "password: hunter2")
	wantText(t, u.ok("profile", "show", "edge", "--file", "templates/extra.yaml").stdout, "{{ .Values.greeting }}")
	wantText(t, u.ok("profile", "list").stdout, "NAME", "edge")

	wantText(t, u.fails("profile", "set", "edge", "--set", "password=", "--force"), "is written, but", u.key("one"), "a password is needed")
	wantText(t, u.ok("profile", "delete", "edge").stdout, "Deleted Profile", "one, two")
	u.ok("upgrade", "one", "--set", "greeting=own")
	u.wantVersion("one-added", "own")
}

func TestBundleCommands(t *testing.T) {
	u := newUser(t)
	registry := remotetest.NewRegistry(t, remotetest.Options{TLS: true, Password: "hunter2"})
	registry.Push(t, remotetest.Chart(t, "web", "2.0.0"))
	remote := []string{
		"bundle", "add", "web", registry.ChartURL("web"), "--username", remotetest.Username, "--password", "hunter2",
		"--ca-file", writeFile(t, "ca.crt", string(registry.Credentials.CA)),
	}
	local := []string{"bundle", "add", "web", remotetest.Chart(t, "web", "1.0.0")}
	wantText(t, u.ok(local...).stdout, "Created Bundle "+u.key("web"))
	u.ok("install", "web", "--bundle", "web")
	u.writesNothing(func() {
		u.ok(local...)
		wantText(t, u.fails(remote...), "exists, with another chart", "--replace")
		wantText(t, u.ok(append(remote, "--replace", "--dry-run")...).stdout, "Would upgrade "+u.key("web"), "web-2.0.0")
	})
	u.ok(append(remote, "--replace")...)
	u.wantVersion("web", "2.0.0")
	wantText(t, u.kubectl("get", "secret", "davit.credentials.bundle.web", "-o", "jsonpath={.metadata.ownerReferences[*].kind}"), "Bundle")

	var bundles []client.BundleSummary
	if u.decode(&bundles, "bundle", "list"); len(bundles) != 1 || bundles[0].Version != "2.0.0" || bundles[0].State != client.StateReady || len(bundles[0].Instances) != 1 {
		t.Errorf("the list is %+v", bundles)
	}
	u.ok("bundle", "delete", "web")
	u.ok("bundle", "delete", "web", "--ignore-not-found")
	u.ok("upgrade", "web", "--set", "a=b")
}
