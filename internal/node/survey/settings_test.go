package survey

import (
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
)

func resolve(t *testing.T, text string, defaults Defaults) (Settings, error) {
	t.Helper()
	spec := v1alpha1.RollingUpgradeSpec{AsgName: "workers"}
	if err := yaml.UnmarshalStrict([]byte(text), &spec); err != nil {
		t.Fatal(err)
	}
	return Resolve(&spec, defaults)
}

func TestFault09AnInvalidSpecNamesItsField(t *testing.T) {
	tests := map[string]string{
		"asgName: ' '":                         "spec.asgName is empty",
		"asgName: " + strings.Repeat("a", 256): "spec.asgName has more than 255",
		"planFor: other":                       "exclude each other",
		"cluster: Edge_1":                      "spec.cluster",
		"strategy: {mode: keen}":               "spec.strategy.mode",
		"strategy: {type: rolling}":            "spec.strategy.type",
		"strategy: {drainTimeout: -2}":         "spec.strategy.drainTimeout",
		"replacementTimeoutSeconds: -1":        "spec.replacementTimeoutSeconds",
		"ttlSecondsAfterFinished: -1":          "spec.ttlSecondsAfterFinished",
	}
	for _, size := range []string{"-1", "'0%'", "'101%'", "'150'", "'2.5%'", "many", "''", "'%'", "'-1'", "'+5%'", "'5 %'"} {
		tests["strategy: {maxUnavailable: "+size+"}"] = "spec.strategy.maxUnavailable"
	}
	for spec, want := range tests {
		if _, err := resolve(t, spec, Defaults{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s gave %v, want an error with %q", spec, err, want)
		}
	}
}

func TestLimitsAndPauses(t *testing.T) {
	type times struct{ drain, postDrain, replacement, script time.Duration }
	const quarter, tenMinutes = 15 * time.Minute, 10 * time.Minute
	for spec, want := range map[string]times{
		"":                             {quarter, 0, quarter, tenMinutes},
		"strategy: {drainTimeout: 0}":  {0, 0, quarter, tenMinutes},
		"strategy: {drainTimeout: -1}": {0, 0, quarter, tenMinutes},
		"{postDrainDelaySeconds: 10, postDrain: {waitSeconds: 60}}":  {quarter, time.Minute, quarter, tenMinutes},
		"{postDrainDelaySeconds: 60, postDrain: {waitSeconds: -10}}": {quarter, time.Minute, quarter, tenMinutes},
		"postDrain: {waitSeconds: 9000000000000000000}":              {quarter, maxSeconds * time.Second, quarter, tenMinutes},
		"postDrain: {waitSeconds: -9000000000000000000}":             {quarter, 0, quarter, tenMinutes},
	} {
		s, err := resolve(t, spec, Defaults{DrainTimeout: DefaultDrainTimeout})
		if got := (times{s.DrainTimeout, s.PostDrainWait, s.ReplacementTimeout, s.ScriptTimeout}); got != want || err != nil {
			t.Errorf("%s gave %v and %v, want %v", spec, got, err, want)
		}
	}
}
