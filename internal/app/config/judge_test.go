package config

import (
	"fmt"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/inputs/configs"
)

func version(content v1alpha1.ContentDigest) v1alpha1.ConfigChange {
	return v1alpha1.ConfigChange{ConfigVersion: v1alpha1.ConfigVersion{StoredValues: content}}
}

// changing is a Config whose version "old" is in force, and whose change to "new" is pending.
func changing(name string) *v1alpha1.Config {
	c := &v1alpha1.Config{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha1.ConfigSpec{Instance: "app"}}
	configs.Take(c, version("old"), metav1.Time{})
	configs.Accept(c, 1)
	configs.Take(c, version("new"), metav1.Time{})
	return c
}

// copyOf has these versions of the Configs x and y.
func copyOf(x, y v1alpha1.ContentDigest) map[string]string {
	return map[string]string{"x": configs.Fingerprint(new(version(x).ConfigVersion)), "y": configs.Fingerprint(new(version(y).ConfigVersion))}
}

func TestJudge(t *testing.T) {
	type (
		copies = []map[string]string
		inst   = v1alpha1.Instance
	)
	failed := func(action v1alpha1.Action, more ...func(*inst)) func(*inst) {
		return func(i *inst) {
			i.Status.Failure = &v1alpha1.Failure{Cause: v1alpha1.Cause{Reason: "Broken"}, Action: action, Inputs: v1alpha1.Snapshot{Chart: "chart", Configs: "wanted"}}
			for _, change := range more {
				change(i)
			}
		}
	}
	old, onlyY := copies{copyOf("old", "old")}, copies{copyOf("new", "old")}
	const pending = "1 Progressing, 1 Progressing"
	tests := map[string]struct {
		present copies
		change  func(*inst)
		removeX bool
		// want has, for x and y, the version in force and the reason of Ready.
		want string
	}{
		"what is deployed is in force":            {present: onlyY, want: "2 Succeeded, 1 Progressing"},
		"what an operation has yet to end is not": {present: append(old, copyOf("new", "new")), want: pending},
		"nor what one is about to take away":      {present: append(onlyY, copyOf("old", "old")), want: pending},
		"a failure is due to the only change":     {present: onlyY, change: failed(v1alpha1.ActionConfigure), want: "2 Succeeded, 1 Broken"},
		"of several, the first is tried alone":    {present: old, change: failed(v1alpha1.ActionConfigure), want: "1 Progressing alone, 1 Progressing"},
		"all fail with an upgrade":                {present: old, change: failed(v1alpha1.ActionUpgrade), want: "1 Broken, 1 Broken"},
		"a rollback that is owed comes first": {
			present: old, change: failed(v1alpha1.ActionUpgrade, func(i *inst) { i.Status.Failure.RecoverTo = 1 }), want: pending,
		},
		"a failure of other versions says nothing": {
			present: old, change: failed(v1alpha1.ActionConfigure, func(i *inst) { i.Status.Failure.Inputs.Configs = "other" }), want: pending,
		},
		"nor does an upgrade's from before the last change of Configs": {
			present: old, change: failed(v1alpha1.ActionUpgrade, func(i *inst) { i.Status.Outcomes = []v1alpha1.Outcome{{Action: v1alpha1.ActionConfigure}} }), want: pending,
		},
		"a failed install keeps its Configs": {
			present: old, change: failed(v1alpha1.ActionInstall, func(i *inst) { i.Status.Revision = 0 }), want: "1 Broken pending, 1 Broken pending",
		},
		"a suspended Instance is named": {
			present: old, change: func(i *inst) { i.Spec.Suspend = true }, want: "1 Suspended pending, 1 Suspended pending",
		},
		"a removal waits until it is undone": {present: old, removeX: true, want: pending},
		"and then ends":                      {present: copies{copyOf("", "old")}, removeX: true, want: "gone, 1 Progressing"},
		"at once, if nothing is installed":   {present: old, removeX: true, change: func(i *inst) { i.Status.Revision = 0 }, want: "gone, 1 Progressing"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			s := standing{inst: &inst{Status: v1alpha1.InstanceStatus{Revision: 1, History: []v1alpha1.Revision{{Number: 1}}}}, present: tt.present, wanted: "wanted"}
			if tt.change != nil {
				tt.change(s.inst)
			}
			x, y := changing("x"), changing("y")
			if tt.removeX {
				configs.TakeRemoval(x, metav1.Time{})
			}
			undone := s.judge(configs.Wanted([]*v1alpha1.Config{x, y}))
			describe := func(c *v1alpha1.Config) string {
				s.setConditions(c, nil)
				text := fmt.Sprint(c.Status.Version, " ", meta.FindStatusCondition(c.Status.Conditions, v1alpha1.ConditionReady).Reason)
				switch change := c.Status.Pending; {
				case slices.Contains(undone, c):
					return "gone"
				case change != nil && change.Alone:
					return text + " alone"
				case change != nil && meta.IsStatusConditionTrue(c.Status.Conditions, v1alpha1.ConditionStalled):
					return text + " pending"
				}
				return text
			}
			if got := describe(x) + ", " + describe(y); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}
