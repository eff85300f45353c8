package e2e

import (
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
)

// The ONAP tests cover these options as that API sets them. Here they meet what only other users do.
func TestOptions(t *testing.T) {
	t.Parallel()
	hub := harness.New(t)
	hub.StartOperator()
	for name, test := range map[string]func(*testing.T, *harness.Env){
		"a release that has lost its records is no first install": removeSparesEstablished,
		"a CRD can be shared after it is deployed":                shareLater,
		"a hook's claim that another release uses stays":          sharedHookClaim,
		"a move that fails is taken back":                         takenBack,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, hub.With(t))
		})
	}
}

func removeSparesEstablished(t *testing.T, e *harness.Env) {
	e.Submit("old", v1alpha1.InstanceSpec{Chart: e.Chart(cnf), Values: e.Values("name: old"), FailedInstall: v1alpha1.FailedInstallRemove})
	e.WaitReady("old")
	e.Kubectl("delete", "secrets", "-l", "owner=helm,name=old")
	e.Change("old", func(spec *v1alpha1.InstanceSpec) {
		spec.Chart = e.Chart(cnf.With(podHook("old-check", "pre-install", fails)))
	})
	inst := e.WaitFor("old", "a failure", func(inst *v1alpha1.Instance) bool { return inst.Status.Failure != nil })
	if failure := inst.Status.Failure; failure.Revision != 1 || !strings.Contains(failure.Advice, "is kept") || !e.Exists("old", &appsv1.Deployment{}) {
		t.Errorf("the failure is %+v", failure)
	}
}

func shareLater(t *testing.T, e *harness.Env) {
	name := "things." + e.Namespace + ".example"
	e.Submit("crd", v1alpha1.InstanceSpec{Chart: e.Chart(manifestOf("crd", anyCRD("Thing", e.Namespace+".example")))})
	e.WaitReady("crd")
	e.Change("crd", func(spec *v1alpha1.InstanceSpec) { spec.ShareCRDs = true })
	e.Delete("crd")
	e.WaitGone("crd")
	if live(t, e, "apiextensions.k8s.io/v1", "CustomResourceDefinition", name, "metadata name") != name {
		t.Error("the CRD is gone")
	}
}

func sharedHookClaim(t *testing.T, e *harness.Env) {
	claim := manifestOf("claim", `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: scratch, annotations: {helm.sh/hook: pre-install}},
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`)
	for _, name := range []string{"first", "second"} {
		e.Submit(name, v1alpha1.InstanceSpec{Chart: e.Chart(claim), Hooks: v1alpha1.HookPolicy{CleanUp: true}})
		e.WaitReady(name)
	}
	for _, step := range [][2]string{{"first", "scratch"}, {"second", "absent"}} {
		e.Delete(step[0])
		e.WaitGone(step[0])
		if got := live(t, e, "v1", "PersistentVolumeClaim", "scratch", "metadata name"); got != step[1] {
			t.Errorf("after the uninstall of %s the claim is %s", step[0], got)
		}
	}
}

func takenBack(t *testing.T, e *harness.Env) {
	other := e.NewEnv(t)
	chart, pods := cnf.With(podHook("mover-bye", "pre-delete", passes)), other.WatchPods()
	e.Submit("mover", v1alpha1.InstanceSpec{Chart: e.Chart(chart), Values: e.Values("name: mover"), FailedInstall: v1alpha1.FailedInstallRemove})
	e.WaitReady("mover")
	e.Change("mover", func(spec *v1alpha1.InstanceSpec) {
		spec.Chart = e.Chart(chart.With(podHook("check", "post-install", fails)))
		moveSpec("", other.Namespace)(spec)
	})
	inst := e.WaitFor("mover", "the new release to go", func(inst *v1alpha1.Instance) bool { return harness.IsStalled(inst) && len(inst.Status.Former) == 0 })
	if inst.Place().Namespace != e.Namespace || inst.Status.Revision != 1 || !strings.Contains(inst.Status.Failure.Advice, "taken back") {
		t.Errorf("the release is %s, with %+v", inst.Place(), inst.Status.Failure)
	}
	if hooks := pods.Hooks(); !e.Exists("mover", &appsv1.Deployment{}) || other.Exists("mover", &appsv1.Deployment{}) || !slices.Equal(hooks, []string{"check"}) {
		t.Errorf("the Deployments are wrong, or the hooks %q", hooks)
	}
}
