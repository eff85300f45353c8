//go:build long

package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/crash"
)

// The Rollout's own writes are cut, and the first write to each edge. The other crash tests cut the rest of an Instance's operation.
func TestCrashInARollout(t *testing.T) {
	says := func(text string) func(*harness.Env) bool {
		return func(e *harness.Env) bool { return strings.Contains(rolloutSays(e, "app"), text) }
	}
	offer := func(values, colour string) func(*harness.Env) {
		return func(e *harness.Env) {
			changeRollout(e, "app", func(to *rolloutSpec) {
				to.Template.Values, to.Configs[0].Values = e.Values(values), e.Values("show: {colour: "+colour+"}")
			})
		}
	}
	life := &crash.Life{Instance: "app", Edges: 3, Passwords: regexp.MustCompile(`pw-[A-Za-z0-9]{20}`), GeneratedNames: regexp.MustCompile(`(never-)\w+`)}
	life.Steps = []crash.Step{
		{Name: "first version", Settled: says("version 1 is on 3 of 3"), Submit: func(e *harness.Env) {
			chart := e.Chart(siteChart.With(harness.Files{"templates/login.yaml": secret("login", "password: pw-{{ randAlphaNum 20 }}")}))
			e.Create(&v1alpha1.Rollout{ObjectMeta: metav1.ObjectMeta{Name: "app"}, Spec: rolloutSpec{
				Selector: ownClusters(e), Waves: wavesOf("1,50%,100%"), Template: spec{Chart: chart, RollbackOnFailure: v1alpha1.RollbackAlways},
				Configs: []v1alpha1.RolloutConfig{{Name: "paint", ConfigContent: v1alpha1.ConfigContent{Values: e.Values("show: {colour: red}")}}},
			}})
		}},
		{Name: "second version", Settled: says("version 2 is on 3 of 3"), Submit: offer("migrate: true", "green")},
		{Name: "bad version", Settled: says("halted"), Submit: offer("{migrate: true, bad: true}", "green")},
		{Name: "deletion", Settled: func(e *harness.Env) bool { return !e.Exists("app", &v1alpha1.Rollout{}) }, Submit: func(e *harness.Env) {
			e.Kubectl("delete", "rollout", "app", "--wait=false")
		}},
	}
	recording := life.Record(t, undisturbedRuns)
	want := []string{"edge-1: migrate", "edge-1: migrate", "edge-1: smoke", "edge-2: migrate", "edge-3: migrate"}
	if last := recording.Outcomes[3]; !slices.Equal(last.Starts, want) || len(last.Revisions) != 8 {
		t.Fatalf("the undisturbed run started %q and left %d revisions, want %q and 8", last.Starts, len(last.Revisions), want)
	}
	plan := recording.Every()
	for i := range plan {
		plan[i] = slices.DeleteFunc(plan[i], func(c crash.Cut) bool {
			return !regexp.MustCompile(`rollouts|^\w+ (instances|configs) NAMESPACE/app|^edge-\d: create secrets`).MatchString(c.Write.String())
		})
	}
	recording.Replay(t, plan, crashRounds)
}
