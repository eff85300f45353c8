package survey

import (
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/davit-io/davit/internal/node/cloud"
)

// A size in quotes gives the batch that Kubernetes' own arithmetic does, which upgrade-manager uses, within 1 and the group.
func FuzzParseSize(f *testing.F) {
	for _, seed := range []string{"1", "0", "100", "101", "25%", "0%", "100%", "007%", "2.5%", "-1", "256", "%", "5%%"} {
		f.Add(seed, uint16(10))
	}
	f.Fuzz(func(t *testing.T, text string, desired uint16) {
		value := intstr.FromString(text)
		size, percent, err := parseSize(&value)
		number, numberErr := strconv.Atoi(strings.TrimSuffix(text, "%"))
		if err != nil {
			if numberErr == nil && number >= 1 && number <= 100 && text[0] != '+' {
				t.Errorf("%q is refused: %v", text, err)
			}
			return
		}
		want, err := number, numberErr
		if percent {
			want, err = intstr.GetScaledValueFromIntOrPercent(&value, int(desired), true)
		}
		s := Take(Facts{Settings: Settings{size: size, percent: percent}, Group: &cloud.Group{Desired: int(desired)}})
		if want = max(min(want, int(desired)), 1); err != nil || s.BatchSize() != want {
			t.Errorf("%q of %d gives %d, want %d, %v", text, desired, s.BatchSize(), want, err)
		}
	})
}
