package rollout

import (
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestFrozenUntil(t *testing.T) {
	utc := func(text string) time.Time {
		at, _ := time.Parse("2006-01-02 15:04", text)
		return at
	}
	type freezes = []v1alpha1.Freeze
	var (
		fridayNight = v1alpha1.Freeze{Days: []string{"Fri"}, Start: "18:00", End: "06:00", TimeZone: "Europe/Berlin"}
		weekend     = v1alpha1.Freeze{Days: []string{"Sat", "Sun"}, TimeZone: "Europe/Berlin"}
		holidays    = v1alpha1.Freeze{From: &metav1.Time{Time: utc("2026-12-01 00:00")}, Until: &metav1.Time{Time: utc("2027-01-04 00:00")}}
	)
	// 2026-03-27 is a Friday, and Berlin's clocks go forward on the Sunday.
	for name, tt := range map[string]struct {
		freezes   freezes
		now, want string
	}{
		"before the start": {freezes{fridayNight}, "2026-03-27 16:59", ""},
		"at the start":     {freezes{fridayNight}, "2026-03-27 17:00", "2026-03-28 05:00"},
		"past midnight":    {freezes{fridayNight}, "2026-03-28 04:59", "2026-03-28 05:00"},
		"at the end":       {freezes{fridayNight}, "2026-03-28 05:00", ""},
		"on another day":   {freezes{fridayNight}, "2026-03-28 17:00", ""},
		"windows join, over a change of the time": {freezes{weekend, fridayNight}, "2026-03-27 17:00", "2026-03-29 22:00"},
		"the day is the zone's":                   {freezes{{Days: []string{"Sat"}, TimeZone: "Pacific/Auckland"}}, "2026-03-27 12:00", "2026-03-28 11:00"},
		"between two dates":                       {freezes{holidays}, "2026-12-01 00:00", "2027-01-04 00:00"},
		"before them":                             {freezes{holidays}, "2026-11-30 23:59", ""},
		"a daily window within dates":             {freezes{{From: holidays.From, Start: "08:00", End: "20:00"}}, "2026-12-02 21:00", ""},
		"for other clusters":                      {freezes{{From: holidays.From, Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"a": "b"}}}}, "2026-12-02 21:00", ""},
		"always":                                  {freezes{{Start: "00:00", End: "00:00"}}, "2026-03-01 00:00", "2026-03-09 00:00"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := frozenUntil(tt.freezes, &v1alpha1.Cluster{}, utc(tt.now)); !got.Equal(utc(tt.want)) {
				t.Errorf("frozenUntil() = %s, want %q", got.UTC(), tt.want)
			}
		})
	}
}

func TestCheck(t *testing.T) {
	odd := metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "a", Operator: "Near"}}}
	for want, spec := range map[string]v1alpha1.RolloutSpec{
		"selector: ":                     {Selector: odd},
		"overrides[0].selector":          {Overrides: []v1alpha1.RolloutOverride{{Selector: odd}}},
		`"Mars/Olympus" is no time zone`: {Freezes: []v1alpha1.Freeze{{TimeZone: "Mars/Olympus"}}},
		`"Local" is no time zone`:        {Freezes: []v1alpha1.Freeze{{TimeZone: "Local"}}},
		"the wave 5 follows 5":           {Waves: wavesOf("5 10% 5")},
	} {
		if err := Check(&spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Check() = %v, want an error with %q", err, want)
		}
	}
}
