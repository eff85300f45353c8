package condition

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestEachStateReplacesEveryOther(t *testing.T) {
	states := map[string]func(*[]metav1.Condition, int64, string, string){"Ready": Ready, "Reconciling": Reconciling, "Stalled": Stalled}
	for _, from := range states {
		for name, to := range states {
			var conditions []metav1.Condition
			from(&conditions, 1, "Old", "old")
			to(&conditions, 2, "New", "new")
			var holding []string
			for _, c := range conditions {
				if c.Status == metav1.ConditionTrue {
					holding = append(holding, c.Type)
				}
				if c.ObservedGeneration != 2 || c.Reason != "New" || (c.Message == "new") != (c.Type == name || c.Type == "Ready") {
					t.Errorf("after %s: %+v", name, c)
				}
			}
			if diff := cmp.Diff([]string{name}, holding); diff != "" || len(conditions) != 3 {
				t.Errorf("after %s, %d conditions: %s", name, len(conditions), diff)
			}
		}
	}
}

func TestLongMessagesAreCutBetweenRunes(t *testing.T) {
	for pad := range 3 {
		var conditions []metav1.Condition
		Set(&conditions, 1, "Tested", false, "Failed", strings.Repeat("x", pad)+strings.Repeat("€", MaxMessage))
		if got := conditions[0].Message; len(got) > MaxMessage || len(got) < MaxMessage-2 || !utf8.ValidString(got) || !strings.HasSuffix(got, "€…") {
			t.Errorf("the message has %d bytes and ends in %q", len(got), got[len(got)-9:])
		}
	}
}
