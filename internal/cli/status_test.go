package cli

import (
	"slices"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/kube/health"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

// as is a service account of the user's namespace that has only this right, and only there.
func (u *user) as(account string, rule rbacv1.PolicyRule) *user {
	u.t.Helper()
	u.kubectl("create", "serviceaccount", account)
	admin := sandboxtest.Shared(u.t).RESTConfig()
	sandboxtest.ExistingUser(u.t, admin, "system:serviceaccount:"+u.namespace+":"+account).Allow(u.namespace, rule)
	token, err := u.cluster.CoreV1().ServiceAccounts(u.namespace).CreateToken(u.t.Context(), account, &authenticationv1.TokenRequest{}, metav1.CreateOptions{})
	if err != nil {
		u.t.Fatal(err)
	}
	config := rest.AnonymousClientConfig(admin)
	config.BearerToken = token.Status.Token
	return userOf(u.t, config, u.namespace)
}

func TestStatusShowsTheObjectsDownToThePods(t *testing.T) {
	u := newUser(t)
	u.applyProfile("extra", "{extraKinds: [{kind: ServiceAccount}]}")
	u.apply(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: ours, labels: {app.kubernetes.io/instance: web}}}`)
	u.ok("install", "web", appChart, "--profile", "extra", "--set", "replicas=2")
	u.ok("install", "other", appChart, "--ready=false")
	u.ok("config", "set", "web", "tone", "--set", "greeting=hi")
	u.kubectl("delete", "secret", "web")

	status := u.ok("status", "web").stdout
	wantText(t, status, "Release:", u.key("web")+" on the hub", "Configs:", "tone (version 1)",
		"Objects:", "Deployment web", "Ready", "2 of 2 replicas ready", "└─ ReplicaSet web-", "   ├─ Pod web-", "Ready", "   └─ Pod web-", "ServiceAccount ours")
	wantText(t, status, "Secret web", "Missing")
	wantNoText(t, status, "other", "ServiceAccount default")

	var details client.Details
	u.decode(&details, "status", "web")
	i := slices.IndexFunc(details.Objects, func(o client.Object) bool { return o.Kind == "Deployment" })
	if i < 0 || len(details.Objects[i].Owns) != 1 || len(details.Objects[i].Owns[0].Owns) != 2 || details.Objects[i].Owns[0].Owns[0].State != health.Ready {
		t.Errorf("the objects are %+v", details.Objects)
	}
}

func TestStatusReadsManyObjectsInFewRequests(t *testing.T) {
	u := newUser(t)
	u.ok("install", "web", chartWith(t, "{{ range until 40 }}\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: c{{ . }} }}\n{{ end }}"))
	u.proxy.Reset()
	if status := u.ok("status", "web").stdout; strings.Count(status, "ConfigMap c") != 40 {
		t.Errorf("not every object is in:\n%s", status)
	}
	if reads := slices.DeleteFunc(u.proxy.Requests(), func(r cut.Request) bool { return r.Resource != "configmaps" }); len(reads) != 1 {
		t.Errorf("it sent %v", reads)
	}
}

func TestCommandsOnAnUnhealthyRelease(t *testing.T) {
	u := newUser(t)
	reader := u.as("reader", rbacv1.PolicyRule{APIGroups: []string{"davit.io"}, Resources: []string{"*"}, Verbs: []string{"get", "list"}})
	install := []string{"upgrade", "--install", "web", appChart, "--set", "pod.fail=true,pod.log=lost first-password", "--ready=false"}
	u.ok(install...)
	u.await("web", "the crash loop", func(inst *v1alpha1.Instance) bool {
		return client.Unhealthy(inst) && slices.ContainsFunc(inst.Status.Unhealthy, func(d v1alpha1.Diagnosis) bool { return len(d.Logs) > 0 })
	})

	u.writesNothing(func() {
		got := u.ok(install...)
		wantText(t, got.stdout+got.stderr, "up to date at revision 1", "Warning: "+u.key("web")+" is unhealthy")
		wantText(t, u.fails("retry", "web"), "nothing to retry")
	})
	wantText(t, u.ok("test", "web").stdout, "passed")
	wantText(t, u.ok("list").stdout, "web", "Unhealthy")
	wantText(t, u.ok("status", "web").stdout, "Unhealthy", "└─ Pod web-", "Not ready")

	got := reader.ok("status", "web", "--notes")
	wantText(t, got.stdout, "State:", "Unhealthy", "Unhealthy:", "Deployment "+u.key("web"), "Pod web-", "| lost ")
	wantText(t, got.stderr, "Warning: the objects on the hub cannot be read")
	logs := reader.ok("logs", "web")
	wantText(t, logs.stdout+logs.stderr, "/main] lost ", "Warning: cannot read")
	wantNoText(t, got.stdout+logs.stdout, "first-password")
	history := reader.ok("history", "web")
	wantText(t, history.stdout+history.stderr, "deployed", "Warning: Helm's records cannot be read")
}

func TestDriftIsShownAndCorrected(t *testing.T) {
	u := newUser(t)
	edit := func(greeting string) {
		u.kubectl("patch", "configmap", "web", "-p", `{"data": {"greeting": "`+greeting+`"}}`)
	}
	awaitGreeting := func(want string) {
		t.Helper()
		sandboxtest.Eventually(t, "the greeting "+want, func() (bool, error) { return u.configMap("web")["greeting"] == want, nil })
	}
	u.ok("install", "web", appChart)
	edit("edited")
	u.await("web", "the report of the drift", client.Drifted)
	wantText(t, u.ok("status", "web").stdout, "Drift:", "davit diff web", "Drifted:", "ConfigMap "+u.key("web"), "greeting")
	wantText(t, u.exits(exitDifference, "diff", "web", "--exit-code").stdout, "drifted", "-  greeting: edited", "+  greeting: hello")
	var listed []client.Summary
	if u.decode(&listed, "list"); len(listed) != 1 || listed[0].Drifted != 1 {
		t.Errorf("the list is %+v", listed)
	}

	u.ok("upgrade", "web", "--drift", "correct")
	awaitGreeting("hello")

	u.helm("upgrade", "web", appChart, "--set", "greeting=emergency", "--force-conflicts")
	u.await("web", "the report of Helm's revision", func(inst *v1alpha1.Instance) bool { return inst.Status.Divergence != nil })
	u.wantGreeting("web", "emergency")
	u.ok("resume", "web")
	edit("again")
	awaitGreeting("hello")
}

func TestATenantUsesTheCommands(t *testing.T) {
	admin := newUser(t)
	u := admin.as("tenant", rbacv1.PolicyRule{APIGroups: []string{"*"}, Resources: []string{"*"}, Verbs: []string{"*"}})
	u.refuses(map[string]badInput{
		"the operator's rights": bad("--service-account", "install", "web", appChart),
		"another namespace":     bad("forbidden", "install", "web", appChart, "--service-account", "tenant", "--target-namespace", "default"),
	})
	wantText(t, u.ok("diff", "web", appChart, "--service-account", "tenant").stdout, "3 to create")
	for _, command := range [][]string{
		{"install", "web", appChart, "--service-account", "tenant"}, {"upgrade", "web", "--set", "greeting=hi"}, {"rollback", "web"},
		{"status", "web"}, {"history", "web"}, {"list"}, {"diff", "web"}, {"uninstall", "web"},
	} {
		wantNoText(t, u.ok(command...).stderr, "Warning", "left to the operator")
	}
}
