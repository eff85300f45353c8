package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

func (u *user) wantGreeting(name, want string) {
	u.t.Helper()
	if got := u.configMap(name)["greeting"]; got != want {
		u.t.Errorf("the greeting is %q, want %q", got, want)
	}
}

func TestAReleaseFromInstallToUninstall(t *testing.T) {
	u := newUser(t)
	u.namespace += "-new"
	web := u.key("web")
	install := []string{"install", "web", appChart, "--set", "hook=pre-install,hookPod.log=migrating,pod.start-after=2s,pod.log=uses first-password,keep=true"}
	got := u.ok(install...)
	wantText(t, got.stderr, "Installing "+web, "pre-install hook Job "+web+"-job succeeded", "Waiting for Deployment "+web, "Deployment "+web+" is ready")
	if want := "Installed " + web + " as revision 1 (app-1.0.0).\n\nNOTES:\nSay hello to web.\n"; got.stdout != want {
		t.Errorf("stdout = %q, want %q", got.stdout, want)
	}
	wantNoText(t, got.stderr, "\x1b")
	u.writesNothing(func() { wantText(t, u.ok(install...).stdout, "up to date at revision 1") })

	logs := u.ok("logs", "web").stdout
	wantText(t, logs, "[pre-install/web-job] migrating", "/main] uses ")
	wantNoText(t, logs, "first-password")

	wantText(t, u.ok("upgrade", "web", "--reuse-values", "--set", "greeting=hi").stdout, "Upgraded "+web+" to revision 2", "Say hi")
	wantText(t, u.ok("test", "web").stderr, "test hook Pod "+web+"-test succeeded")
	wantText(t, u.ok("rollback", "web").stdout, "Rolled back "+web+" to revision 1, as revision 3")
	u.wantGreeting("web", "hello")
	wantText(t, u.ok("status", "web", "--notes").stdout, "Ready", "Revision:", "3", "Pinned:", "Say hello")

	var history []client.Revision
	u.decode(&history, "history", "web")
	revision := client.Revision{Status: "superseded", Chart: "app-1.0.0", AppVersion: "4.2", Origin: client.OriginDavit}
	want := slices.Repeat([]client.Revision{revision}, 3)
	want[0].Revision, want[1].Revision, want[2].Revision, want[2].Status = 1, 2, 3, "deployed"
	if diff := cmp.Diff(want, history, cmpopts.IgnoreFields(client.Revision{}, "Updated", "Description")); diff != "" {
		t.Errorf("history (-want +got):\n%s", diff)
	}
	wantText(t, u.ok("list").stdout, "NAME", "\nweb ", u.namespace, " 3 ", "Ready", "app-1.0.0")
	wantText(t, u.ok("list", "-l", "tier=none").stderr, "No Instances found")
	wantText(t, run(t.Context(), "", slices.Concat([]string{"__complete", "status"}, u.flags(), []string{"w"})...).stdout, "web\tapp-1.0.0 Ready\n")
	wantText(t, run(t.Context(), "", slices.Concat([]string{"__complete", "rollback"}, u.flags(), []string{"web", ""})...).stdout, "1\t", "2\t", "3\t")

	u.writesNothing(func() {
		wantText(t, u.ok("uninstall", "web", "--dry-run").stdout, "Would uninstall", "2 to delete, 1 to keep")
	})
	wantText(t, u.ok("uninstall", "web").stdout, "Uninstalled "+web, "stay on the cluster:\n  ConfigMap "+web+"\n")
	if got := u.ok("list", "-o", "json").stdout; got != "[]\n" {
		t.Errorf("list printed %q after the uninstall", got)
	}
	u.ok("uninstall", "web", "--ignore-not-found")
}

func TestValuesAreTreatedAsHelmDoes(t *testing.T) {
	u := newUser(t)
	file := writeFile(t, "values.yaml", "\uFEFFgiven:\r\n  big: 12345678\r\n  file: true\r\n")
	steps := [][]string{
		{"-f", file, "--set", "given.n=12345678,greeting=null", "--set-string", "given.s=1", "--set-json", `given.j=[1,{"a":null}]`,
			"--set-file", "given.f=" + writeFile(t, "text", "a,b\n"), "--set-literal", "given.l=x,y=z"},
		{"--reuse-values", "--set", "given.more=1,given.n=2"},
		{"--set", "given.only=1"},
		{"--reset-then-reuse-values", "--set", "greeting=hi"},
		{"--reset-values"},
	}
	for _, flags := range steps {
		u.helm(slices.Concat([]string{"upgrade", "--install", "judge", appChart}, flags)...)
		u.ok(slices.Concat([]string{"upgrade", "--install", "web", appChart, "--ready=false"}, flags)...)
		if diff := cmp.Diff(u.configMap("judge"), u.configMap("web")); diff != "" {
			t.Errorf("after %v (-helm +davit):\n%s", flags, diff)
		}
		u.writesNothing(func() {
			u.ok(slices.Concat([]string{"upgrade", "web", appChart}, flags)...)
			u.ok("upgrade", "web", appChart)
		})
	}
	if inst := u.instance("web"); inst.Status.Revision != len(steps) || inst.Spec.Wait != v1alpha1.WaitNone {
		t.Errorf("revision %d with wait %q, want %d with the setting kept", inst.Status.Revision, inst.Spec.Wait, len(steps))
	}
}

func TestDiff(t *testing.T) {
	u := newUser(t)
	web := u.key("web")
	u.ok("install", "web", appChart, "--set", "extra=true")
	u.writesNothing(func() {
		wantText(t, u.ok("diff", "web", "--exit-code").stdout, "No changes")
		got := u.exits(exitDifference, "diff", "web", appChart, "--exit-code", "--set", "greeting=hi,password=second-password,hook=pre-upgrade,selector=other")
		wantText(t, got.stdout, "Would upgrade "+web+" to revision 2", "pre-upgrade", "Job "+web+"-job")
		wantText(t, got.stdout, "update ConfigMap "+web, "-  greeting: hello", "+  greeting: hi")
		wantText(t, got.stdout, "update Secret "+web, "password:")
		wantText(t, got.stdout, "delete ConfigMap "+web+"-extra")
		wantText(t, got.stdout, "Deployment "+web, "the server would refuse this", "immutable")
		wantNoText(t, got.stdout+got.stderr, "first-password", "second-password", "Zmlyc3QtcGFzc3dvcm", "c2Vjb25kLXBhc3N3b3Jk", "\x1b", "Error")
	})
	u.kubectl("patch", "configmap", "web", "-p", `{"data": {"greeting": "edited"}}`)
	wantText(t, u.exits(exitDifference, "diff", "web", "--exit-code").stdout, "drifted", "-  greeting: edited")
}

func TestAFailedUpgradeSaysWhyAndRollsBack(t *testing.T) {
	u := newUser(t)
	web := u.key("web")
	u.ok("install", "web", appChart)
	upgrade := []string{"upgrade", "web", "--set", "greeting=hi,pod.fail=true,pod.log=no database", "--ready-timeout", "5s"}
	evidence := []string{"Deployment " + web, "Pod web-", "container main", "CrashLoopBackOff", "Events:", "Last log lines:", "| no database"}
	said := u.fails(upgrade...)
	wantText(t, said, append([]string{"Rolling back " + web + " to revision 1", "Error: the upgrade of " + web + " (revision 2) failed"}, evidence...)...)
	wantNoText(t, said, "deadline exceeded")
	u.wantGreeting("web", "hello")
	wantText(t, u.ok("status", "web").stdout, append([]string{"Failed"}, evidence...)...)
	u.writesNothing(func() {
		wantText(t, u.fails(upgrade...), "have failed before", "Nothing was tried", "davit retry web -n "+u.namespace)
	})

	wantText(t, u.ok("retry", "web", "--ready=false").stdout, "Upgraded "+web+" to revision 4")
	u.wantGreeting("web", "hi")
}

func TestACrashingPodIsShownBeforeTheTimeout(t *testing.T) {
	u := newUser(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	progress, stderr := io.Pipe()
	go func() {
		Run(ctx, append(u.flags(), "install", "web", appChart, "--set", "pod.fail=true,pod.log=bad first-password", "--timeout", "2m"), nil, io.Discard, stderr)
		_ = stderr.Close()
	}()
	var said string
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		if said += lines.Text() + "\n"; strings.Contains(lines.Text(), "CrashLoopBackOff") {
			stop()
		}
	}
	wantText(t, said, "! Deployment "+u.key("web")+": Pod web-", "CrashLoopBackOff", "stopped watching")
	status := u.ok("status", "web").stdout
	wantText(t, status, "Progressing", "Running operation:", "Waiting for Deployment", "CrashLoopBackOff", "| bad ")
	wantNoText(t, status, "first-password")
}

func TestAFailedHookOrTestSaysWhy(t *testing.T) {
	u := newUser(t)
	web := u.key("web")
	wantText(t, u.fails("install", "web", appChart, "--set", "hook=pre-install,hookPod.fail=true,hookPod.log=table is locked"),
		"✗ pre-install hook Job "+web+"-job failed", "Error: the install of "+web, "Pod web-job-", "| table is locked")
	wantText(t, u.fails("test", "web"), "no deployed revision")
	wantText(t, u.ok("install", "web", appChart, "--set", "testPod.fail=true,testPod.log=no answer").stdout, "Installed "+web)
	wantText(t, u.fails("test", "web"), "Error: the test of "+web, "| no answer")
	wantText(t, u.ok("logs", "web", "--hook", "test").stdout, "[test/web-test] no answer")
}

func TestAnUninstallThatCannotFinish(t *testing.T) {
	u := newUser(t)
	u.ok("install", "hooked", appChart, "--set", "hook=pre-delete,hookPod.fail=true")
	wantText(t, u.fails("uninstall", "hooked"), "Error: the uninstall of "+u.key("hooked"), "hooked-job", "--no-hooks")
	u.wantGreeting("hooked", "hello")
	wantText(t, u.fails("retry", "hooked"), "Error: the uninstall of "+u.key("hooked"))
	wantText(t, u.ok("uninstall", "hooked", "--no-hooks").stdout, "Uninstalled", "did not run:\n  pre-delete hook Job")
	if _, err := u.cluster.CoreV1().ConfigMaps(u.namespace).Get(t.Context(), "hooked", metav1.GetOptions{}); !apierrors.IsNotFound(err) {
		t.Errorf("reading the ConfigMap after the uninstall gave %v", err)
	}

	u.ok("install", "held", appChart)
	u.kubectl("patch", "configmap", "held", "-p", `{"metadata": {"finalizers": ["example.test/hold"]}}`)
	wantText(t, u.fails("uninstall", "held", "--timeout", "1s"), "Error: the uninstall of "+u.key("held"), "ConfigMap "+u.key("held"), "example.test/hold", "--abandon")
	wantText(t, u.ok("uninstall", "held", "--abandon").stdout, "Abandoned", "ConfigMap "+u.key("held"))
	u.fails("status", "held")
}

func TestSuspendAndResume(t *testing.T) {
	u := newUser(t)
	u.ok("install", "web", appChart)
	wantText(t, u.ok("suspend", "web").stdout, "is suspended")
	u.writesNothing(func() {
		wantText(t, u.fails("upgrade", "web", "--set", "greeting=hi"), "is suspended", "davit resume web")
	})
	u.kubectl("patch", "instance", "web", "--type", "merge", "-p", `{"spec": {"values": {"greeting": "hi"}}}`)
	wantText(t, u.ok("resume", "web").stdout, "Upgraded")
	u.wantGreeting("web", "hi")
}

// background starts a command, and returns once its operation waits for readiness.
func (u *user) background(ctx context.Context, name string, args ...string) func() answer {
	u.t.Helper()
	ended := sync.OnceValue(func() answer { return run(ctx, "", slices.Concat(args, u.flags())...) })
	u.proxy.Reset()
	go ended()
	sandboxtest.Eventually(u.t, "the command's watch", func() (bool, error) {
		return slices.ContainsFunc(u.proxy.Requests(), func(r cut.Request) bool { return r.Watch }), nil
	})
	u.await(name, "the wait for readiness", func(inst *v1alpha1.Instance) bool {
		op := inst.Status.Operation
		return op != nil && op.Generation == inst.Generation && op.Phase == v1alpha1.PhaseWaiting
	})
	return ended
}

func TestOnlyTheOwnResultCounts(t *testing.T) {
	u := newUser(t)
	u.ok("install", "web", appChart)

	ctx, interrupt := context.WithCancel(t.Context())
	slow := []string{"upgrade", "web", "--set", "pod.start-after=1h"}
	interrupted := u.background(ctx, "web", slow...)
	interrupt()
	if got := interrupted(); got.code != exitFailure || !strings.Contains(got.stderr, "stopped watching, and the operation goes on") {
		t.Errorf("an interrupted upgrade gave %+v", got)
	}

	// The same command again watches the same operation, until another overtakes it.
	overtaken := u.background(t.Context(), "web", slow...)
	wantText(t, u.ok("upgrade", "web", "--set", "greeting=hi").stdout, "revision 3")
	if got := overtaken(); got.code != exitFailure || !strings.Contains(got.stderr, "was superseded") {
		t.Errorf("an overtaken upgrade gave %+v", got)
	}
}

func TestAdoptAndDisown(t *testing.T) {
	u := newUser(t)
	web := u.key("web")
	u.helm("install", "web", appChart, "--set", "greeting=hi")
	u.helm("install", "other", appChart, "--server-side=false")
	wantText(t, run(t.Context(), "", slices.Concat([]string{"__complete", "adopt"}, u.flags(), []string{""})...).stdout, "other\nweb\n")
	u.writesNothing(func() {
		wantText(t, u.fails("install", "web", appChart), "davit adopt")
		wantText(t, u.ok("adopt", "web", "--dry-run").stdout, "Would adopt "+web+" at revision 1", "No changes")
	})
	got := u.ok("adopt", "web")
	wantText(t, got.stderr+got.stdout, "Would adopt", "Adopted "+web+" at revision 1")
	wantText(t, u.ok("adopt", "other", appChart).stdout, "Adopted "+u.key("other")+" at revision 1")
	u.writesNothing(func() {
		u.ok("adopt", "web")
		wantText(t, u.fails("upgrade", "web", "--set", "a=b"), "name the chart")
	})

	if u.instance("web").Spec.StoredValues == "" {
		t.Error("a chart that is added to the spec would be rendered without the release's values")
	}
	u.ok("upgrade", "web", appChart, "--reuse-values", "--set", "replicas=2")
	u.wantGreeting("web", "hi")
	u.helm("rollback", "web", "1")
	u.await("web", "the report of Helm's rollback", func(inst *v1alpha1.Instance) bool { return client.Summarize(inst).State == client.StateDiverged })
	wantText(t, u.ok("history", "web").stdout, "adopted", "davit", "foreign")
	u.writesNothing(func() { wantText(t, u.fails("adopt", "web"), "made by another tool") })
	wantText(t, u.ok("resume", "web").stdout, "revision 4")

	wantText(t, u.ok("disown", "--all").stdout, "Disowned "+u.key("other"), "Disowned "+web)
	u.fails("status", "web")
	u.helm("upgrade", "web", appChart, "--set", "greeting=again")
	u.wantGreeting("web", "again")
}

func TestAdoptObjectsThatHaveNoRecord(t *testing.T) {
	u := newUser(t)
	u.typing(u.ok("render", "web", appChart, "--no-hooks").stdout).kubectl("apply", "-f", "-")
	before := u.kubectl("get", "deployment", "web", "-o", "jsonpath={.metadata.uid}")
	wantText(t, u.fails("adopt", "web", appChart), "--take-ownership")
	u.ok("adopt", "web", appChart, "--take-ownership")
	if after := u.kubectl("get", "deployment", "web", "-o", "jsonpath={.metadata.uid}"); after != before {
		t.Errorf("the Deployment's UID went from %s to %s", before, after)
	}
	wantText(t, u.helm("list"), "web", "deployed")
}

func TestAdoptAReleaseWhoseRecordsAreElsewhere(t *testing.T) {
	u := newUser(t)
	storage := sandboxtest.Namespace(t)
	// This is what Flux leaves with a storageNamespace.
	u.helm("install", "web", appChart)
	secrets := u.cluster.CoreV1().Secrets
	record, err := secrets(u.namespace).Get(t.Context(), "sh.helm.release.v1.web.v1", metav1.GetOptions{})
	if err != nil {
		t.Fatal(err)
	}
	record.ObjectMeta = metav1.ObjectMeta{Name: record.Name, Labels: record.Labels}
	if _, err := secrets(storage).Create(t.Context(), record, metav1.CreateOptions{}); err != nil {
		t.Fatal(err)
	}
	u.kubectl("delete", "secret", record.Name)

	var inst v1alpha1.Instance
	u.decode(&inst, "adopt", "web", "-n", storage)
	if inst.ReleaseNamespace() != u.namespace || inst.StorageNamespace() != storage {
		t.Errorf("the release is in %s with records in %s", inst.ReleaseNamespace(), inst.StorageNamespace())
	}
	u.ok("disown", "web", "-n", storage)

	u.ok("adopt", "web", "--storage-namespace", storage)
	u.ok("upgrade", "web", appChart, "--set", "greeting=hi")
	u.wantGreeting("web", "hi")
	if _, err := secrets(storage).Get(t.Context(), "sh.helm.release.v1.web.v2", metav1.GetOptions{}); err != nil {
		t.Error(err)
	}
}

func TestFollowingOutlastsAServerThatFails(t *testing.T) {
	u := newUser(t)
	failures := 0
	u.proxy.Inject(func(r cut.Request) *metav1.Status {
		if r.Resource != "instances" || r.Verb != "watch" && r.Verb != "list" || failures == 3 {
			return nil
		}
		failures++
		return &apierrors.NewServiceUnavailable("restarting").ErrStatus
	})
	wantText(t, u.ok("install", "web", appChart).stdout, "Installed")
	if !slices.ContainsFunc(u.proxy.Requests(), func(r cut.Request) bool { return r.Watch && r.Status == http.StatusServiceUnavailable }) {
		t.Error("no watch was refused")
	}
}
