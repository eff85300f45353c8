package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
)

type rolloutSpec = v1alpha1.RolloutSpec

// siteChart shows its value "show" in the ConfigMap "settings". Other values switch its other parts on.
var siteChart = chartOf(
	configMap("settings", "{{ toJson .Values.show }}"),
	"{{ if .Values.web }}\n"+deployment("web", "{{ .Values.web }}", `sandbox.davit.io/fail: "{{ eq .Values.web "broken" }}"`)+"{{ end }}",
	"{{ if .Values.migrate }}\n"+pod("migrate", on("pre-upgrade"))+"{{ end }}",
	"{{ if .Values.bad }}\n"+failsAfterApply+"{{ end }}",
	"{{ if .Values.claim }}\n"+claim("data")+"{{ end }}",
)

// A fleetScene is a Rollout over edges. The release on each has the scene's name.
type fleetScene struct {
	*scene
	edges []*harness.Edge
}

// newFleet registers edges from 1 on, each with the labels given for it.
func newFleet(t *testing.T, labels ...map[string]string) *fleetScene {
	t.Helper()
	f := &fleetScene{scene: parallelScene(t)}
	for i, own := range labels {
		f.edges = append(f.edges, f.AddEdge(i+1, own))
	}
	return f
}

// on is the scene as it is on the n-th edge.
func (f *fleetScene) on(n int) *scene {
	other := *f.scene
	other.Env = f.edges[n-1].Env
	return &other
}

func (f *fleetScene) instanceOn(n int) string { return f.name + "-" + f.edges[n-1].Name }

func wavesOf(sizes string) (waves []intstr.IntOrString) {
	for size := range strings.SplitSeq(sizes, ",") {
		waves = append(waves, intstr.Parse(size))
	}
	return waves
}

func ownClusters(e *harness.Env) metav1.LabelSelector {
	return metav1.LabelSelector{MatchLabels: map[string]string{harness.TestLabel: e.Namespace}}
}

// create makes the Rollout of siteChart on all the test's clusters, and does not wait.
func (f *fleetScene) create(values string, change func(*rolloutSpec)) {
	f.t.Helper()
	r := &v1alpha1.Rollout{ObjectMeta: metav1.ObjectMeta{Name: f.name}, Spec: rolloutSpec{
		Selector: ownClusters(f.Env), Template: spec{Chart: f.Chart(siteChart), Values: f.Values(values)},
	}}
	if change != nil {
		change(&r.Spec)
	}
	f.Create(r)
}

func changeRollout(e *harness.Env, name string, change func(*rolloutSpec)) {
	r := &v1alpha1.Rollout{}
	e.Patch(name, r, func() { change(&r.Spec) })
}

func (f *fleetScene) alter(change func(*rolloutSpec)) {
	f.t.Helper()
	changeRollout(f.Env, f.name, change)
}

func (f *fleetScene) setValues(values string) {
	f.t.Helper()
	f.alter(func(to *rolloutSpec) { to.Template.Values = f.Values(values) })
}

// rolloutSays gives a Rollout's Ready condition as "REASON: MESSAGE", or nothing while that is out of date.
func rolloutSays(e *harness.Env, name string) string {
	var r v1alpha1.Rollout
	if !e.Exists(name, &r) || r.Status.ObservedGeneration != r.Generation {
		return ""
	}
	ready := meta.FindStatusCondition(r.Status.Conditions, v1alpha1.ConditionReady)
	return ready.Reason + ": " + ready.Message
}

// says waits until the Rollout's reason and message have these parts.
func (f *fleetScene) says(parts ...string) {
	f.t.Helper()
	f.Eventually(fmt.Sprintf("the Rollout to say %q", parts), func() bool {
		text := rolloutSays(f.Env, f.name)
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
	})
}

// completes waits until a version is ready on so many of so many clusters.
func (f *fleetScene) completes(version, updated, clusters int) {
	f.t.Helper()
	f.says(fmt.Sprintf("Succeeded: version %d is on %d of %d clusters", version, updated, clusters))
}

// show checks what each edge's release shows, as JSON. It is empty for an edge that has none.
func (f *fleetScene) show(want ...string) {
	f.t.Helper()
	var got []string
	for _, edge := range f.edges {
		var settings corev1.ConfigMap
		edge.Exists("settings", &settings)
		got = append(got, settings.Data["value"])
	}
	f.equal("what the edges show", got, want)
}

func (f *fleetScene) relabel(n int, key, value string) {
	f.t.Helper()
	f.edges[n-1].ChangeCluster(func(c *v1alpha1.Cluster) { c.Labels[key] = value })
}

// sicken makes the pod of an edge's Deployment crash, and so its Instance unhealthy.
func (f *fleetScene) sicken(n int) {
	f.t.Helper()
	var pods corev1.PodList
	edge := f.edges[n-1]
	f.must(edge.Client.List(f.t.Context(), &pods, client.InNamespace(f.Namespace), client.MatchingLabels{"app": "web"}))
	for _, pod := range pods.Items {
		patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"annotations": {"sandbox.davit.io/fail": "true"}}}`))
		f.must(client.IgnoreNotFound(edge.Client.Patch(f.t.Context(), &pod, patch)))
	}
}
