package drift

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/internal/kube/manifest"
)

func TestPaths(t *testing.T) {
	tests := map[string]struct {
		a, b string
		want []string
	}{
		"equal values have none":                {a: "{a: [1, {b: 2}]}", b: "{a: [1, {b: 2}]}"},
		"a change inside a list has an index":   {a: "{a: [{b: 1}, {b: 2}]}", b: "{a: [{b: 1}, {b: 3}]}", want: []string{"/a/1/b"}},
		"a list of another length is one path":  {a: "{a: [1]}", b: "{a: [1, 2]}", want: []string{"/a"}},
		"a missing map shows its keys":          {a: "{}", b: "{data: {b: 1, a: 1}}", want: []string{"/data/a", "/data/b"}},
		"an empty map is as good as none":       {a: "{}", b: "{resources: {}}"},
		"a slash in a key is escaped":           {a: "{a/b~: 1}", b: "{a/b~: 2}", want: []string{"/a~1b~0"}},
		"a map that became a string is changed": {a: "{a: {}}", b: "{a: text}", want: []string{"/a"}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			var a, b any
			if err := yaml.Unmarshal([]byte(tt.a), &a); err != nil {
				t.Fatal(err)
			}
			if err := yaml.Unmarshal([]byte(tt.b), &b); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(tt.want, Paths(a, b)); diff != "" {
				t.Errorf("Paths() (-want +got):\n%s", diff)
			}
		})
	}
}

func TestInjected(t *testing.T) {
	for text, want := range map[string]int{
		`caBundle: ""`: 1, "caBundle: Cg==\n  service: {}": 1, "caBundle:\n  service: {}": 1,
		`caBundle: "LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0t"`: 0, "url: https://example.test": 0,
	} {
		if got := len(Injected([]manifest.Object{{Text: text}})); got != want {
			t.Errorf("%q gives %d rules, want %d", text, got, want)
		}
	}
}

func TestFight(t *testing.T) {
	// pauses plays a rival that changes the object back after a time.
	pauses := func(after time.Duration) (seconds []int) {
		now, fight := time.Unix(0, 0), Fight{}
		for range 14 {
			now = now.Add(after)
			fight = fight.Lost(now)
			pause := max(fight.Next().Sub(now), 0)
			now = now.Add(pause)
			fight, seconds = fight.Corrected(now), append(seconds, int(pause.Seconds()))
		}
		return seconds
	}
	if diff := cmp.Diff([]int{0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300}, pauses(0)); diff != "" {
		t.Errorf("against a controller (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(make([]int, 14), pauses(time.Minute)); diff != "" {
		t.Errorf("against a person (-want +got):\n%s", diff)
	}
}
