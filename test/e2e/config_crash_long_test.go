//go:build long

package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/crash"
)

// configLife installs, and then makes a Config, changes it, rolls it back, makes a change that is refused, and deletes it.
func configLife() *crash.Life {
	step := func(name string, change func(*harness.Env, *configSpec)) crash.Step {
		return crash.Step{
			Name:   name,
			Submit: func(e *harness.Env) { writeConfig(e, "shop", "tuning", func(to *configSpec) { change(e, to) }) },
			Settled: func(e *harness.Env) bool {
				config := &v1alpha1.Config{}
				return e.Exists("tuning", config) && configRests(config) && harness.IsReady(e.Instance("shop"))
			},
		}
	}
	set := func(values string) func(*harness.Env, *configSpec) {
		return func(e *harness.Env, to *configSpec) { to.Values, to.Rollback = e.Values(values), nil }
	}
	life := shopLife("")
	life.Steps = []crash.Step{
		life.Steps[0],
		step("first config", set("edition: two")),
		step("config change", set("edition: three")),
		step("config rollback", func(_ *harness.Env, to *configSpec) { to.Rollback = &v1alpha1.ConfigRollback{To: "1"} }),
		step("refused config", set("edition: 'a: b'")),
		{
			Name:    "config deletion",
			Submit:  func(e *harness.Env) { e.Kubectl("delete", "config", "tuning", "--wait=false") },
			Settled: func(e *harness.Env) bool { return !e.Exists("tuning", &v1alpha1.Config{}) },
		},
	}
	return life
}

func TestCrashInConfigChanges(t *testing.T) {
	recording := configLife().Record(t, undisturbedRuns)
	installed := recording.Outcomes[0]
	for i, edition := range []string{"two", "three", "two", "two", "one"} {
		outcome := recording.Outcomes[i+1]
		passwords := regexp.MustCompile(`password-\d+`).FindAllString(outcome.Objects["Secret shop"], -1)
		hookRan := slices.ContainsFunc(outcome.Starts[len(installed.Starts):], func(start string) bool { return !strings.HasPrefix(start, "workload") })
		if outcome.Objects["ConfigMap edition-"+edition] == "" || hookRan || !slices.Equal(passwords, []string{"password-2", "password-1"}) {
			t.Fatalf("step %d of the undisturbed run should have edition %s, the first passwords and no hook, and has %+v", i+1, edition, outcome)
		}
	}
	plan := recording.Every()
	plan[0] = nil
	recording.Replay(t, plan, crashRounds)
}
