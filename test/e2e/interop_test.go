package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
)

const interopRelease = "rel"

// An interopChart is a chart that davit and the real Helm take in turns.
type interopChart struct {
	path string
	// flags give the values that every revision has.
	flags []string
	// podAnnotations is the value that holds the annotations of one workload's pods.
	podAnnotations string
}

// command spells a command line that means the same to helm and to davit. Each revision's pods
// get another annotation, so that every upgrade both adds a field and drops one.
func (c interopChart) command(verb, mark string) []string {
	return slices.Concat([]string{verb, interopRelease, c.path, "--set-string", c.podAnnotations + ".mark-" + mark + "=yes"}, c.flags)
}

func waitFlags(program string) []string {
	if program == "helm" {
		return []string{"--wait", "--timeout=2m"}
	}
	return []string{"--timeout=2m"}
}

func runHelm(e *harness.Env, args ...string) {
	if args[0] == "uninstall" {
		e.OpenCRDs()
	}
	e.Helm(slices.Concat(args, waitFlags("helm"))...)
}

func runDavit(e *harness.Env, args ...string) { e.Davit(slices.Concat(args, waitFlags("davit"))...) }

func TestHelmInteroperability(t *testing.T) {
	t.Parallel()
	chart := interopChart{path: shopChart, flags: []string{"--set", "helmCanRun=true"}, podAnnotations: "podAnnotations"}
	withOperator := func(t *testing.T) *harness.Env {
		t.Parallel()
		e := harness.New(t)
		e.StartOperator()
		return e
	}
	t.Run("davit does as Helm does", func(t *testing.T) { chart.compareLives(t, withOperator(t), harness.New(t)) })
	t.Run("Helm takes over", func(t *testing.T) { chart.helmTakesOver(t, withOperator(t)) })
	t.Run("davit adopts server-side", func(t *testing.T) { chart.davitAdopts(t, withOperator(t), true) })
	t.Run("davit adopts client-side", func(t *testing.T) { chart.davitAdopts(t, withOperator(t), false) })
}

// compareLives gives the same commands to davit in one place and to Helm in another, and compares them after each.
func (c interopChart) compareLives(t *testing.T, byDavit, byHelm *harness.Env) {
	random := randomFields(t, byHelm, c.command("template", "a"))
	ours, theirs := newReleaseView(t, byDavit), newReleaseView(t, byHelm)
	for _, step := range []struct {
		args []string
		mark string
	}{
		{c.command("install", "a"), "a"},
		{c.command("upgrade", "b"), "b"},
		{[]string{"rollback", interopRelease, "1"}, "a"},
		{[]string{"uninstall", interopRelease}, ""},
	} {
		runHelm(byHelm, step.args...)
		runDavit(byDavit, step.args...)
		ours.expectMark(step.mark)
		for what, diff := range theirs.compare(ours, random) {
			t.Errorf("after %s, %s (-helm +davit):\n%s", step.args[0], what, diff)
		}
		if t.Failed() {
			return
		}
		if step.mark != "" {
			expectNoDrift(t, byDavit)
		}
	}
}

// expectNoDrift has the operator compare every object, which it does when the policy is spelt another way.
func expectNoDrift(t *testing.T, e *harness.Env) {
	t.Helper()
	e.Change(interopRelease, func(spec *v1alpha1.InstanceSpec) {
		spec.Drift = map[v1alpha1.DriftPolicy]v1alpha1.DriftPolicy{"": v1alpha1.DriftReport}[spec.Drift]
	})
	for _, drifted := range e.WaitReady(interopRelease).Status.Drift {
		t.Errorf("%s, which nobody has edited, has drifted: %s", drifted.ObjectRef, drifted.Message)
	}
}

// helmTakesOver uses Helm on davit's release while the operator watches it.
func (c interopChart) helmTakesOver(t *testing.T, e *harness.Env) {
	view := newReleaseView(t, e)
	runDavit(e, c.command("install", "a")...)
	view.expectMark("a")
	runHelm(e, c.command("upgrade", "b")...)
	e.WaitFor(interopRelease, "report Helm's revision", func(inst *v1alpha1.Instance) bool {
		return meta.IsStatusConditionTrue(inst.Status.Conditions, v1alpha1.ConditionDiverged)
	})
	view.expectMark("b")
	runHelm(e, "rollback", interopRelease, "1")
	view.expectMark("a")
	view.expectHistory("1 superseded", "2 superseded", "3 deployed")
	runHelm(e, "uninstall", interopRelease)
	view.expectMark("")
	e.Delete(interopRelease)
	e.WaitGone(interopRelease)
}

func (c interopChart) davitAdopts(t *testing.T, e *harness.Env, serverSide bool) {
	runHelm(e, append(c.command("install", "a"), fmt.Sprint("--server-side=", serverSide))...)
	view := newReleaseView(t, e)
	view.expectMark("a")
	before := view.podTemplates()

	// One adoption names the release's own chart and values, and the other names none.
	if serverSide {
		runDavit(e, c.command("adopt", "a")...)
	} else {
		runDavit(e, "adopt", interopRelease)
	}
	view.expectHistory("1 deployed")
	// A changed template would restart pods, if perhaps not yet.
	if diff := cmp.Diff(before, view.podTemplates()); diff != "" || len(before) == 0 {
		t.Errorf("the adoption changed the pod templates, of which %d fields were compared (-before +after):\n%s", len(before), diff)
	}
	for _, start := range view.pods.Starts() {
		t.Errorf("the adoption started pod %s", start.Pod.Name)
	}

	expectNoDrift(t, e)

	runDavit(e, c.command("upgrade", "b")...)
	view.expectMark("b")
	view.expectHistory("1 superseded", "2 deployed")
	runDavit(e, "uninstall", interopRelease)
	view.expectMark("")
}

// expectMark checks that the live objects have this revision's annotation and no other's.
// With no mark, it checks that the release is gone, but for what it asks to be kept.
func (v *releaseView) expectMark(want string) {
	v.t.Helper()
	v.read()
	marks := map[string]bool{}
	for id, object := range v.live() {
		if want == "" && !v.mayOutlast[id] {
			v.t.Errorf("%s outlasts the release", id)
		}
		for path := range object {
			if _, mark, ok := strings.Cut(path, "/annotations/mark-"); ok && !v.mayOutlast[id] {
				marks[mark] = true
			}
		}
	}
	if got := strings.Join(slices.Sorted(maps.Keys(marks)), ","); got != want {
		v.t.Fatalf("the live objects have the marks %q, want %q", got, want)
	}
	if want == "" {
		v.expectHistory()
	}
}

func (v *releaseView) expectHistory(want ...string) {
	v.t.Helper()
	if got := v.env.History(interopRelease); !slices.Equal(got, want) {
		v.t.Fatalf("history = %q, want %q", got, want)
	}
}

func (v *releaseView) podTemplates() map[string]any {
	templates := map[string]any{}
	for id, object := range v.live() {
		for path, value := range object {
			if strings.HasPrefix(path, "/spec/template/") {
				templates[id+path] = value
			}
		}
	}
	return templates
}
