package onap

import (
	"maps"
	"math/big"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/davit-io/davit/internal/server"
)

// A whole number sets the timeout of its own event and no other, and never overflows. Any other text is refused by its key.
func FuzzParseTimeouts(f *testing.F) {
	for i, seed := range []string{"0", "+90", "-5", "9223372036854775807", "9223372036854775808", "10000000000", "010", "1.5", "1m", "0x10", " 1", ""} {
		f.Add(uint8(i), seed)
	}
	events := []string{"pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-delete", "post-delete"}
	limits := func(timeouts hookTimeouts) map[string]time.Duration {
		byEvent := map[string]time.Duration{}
		for _, limit := range timeouts.policy().Timeouts {
			byEvent[limit.Event] = limit.Timeout.Duration
		}
		return byEvent
	}
	f.Fuzz(func(t *testing.T, pick uint8, text string) {
		event := events[int(pick)%len(events)]
		key := "k8s-rb-instance-" + event + "-timeout"
		got, err := parseTimeouts(map[string]string{key: text})
		seconds, whole := new(big.Int).SetString(text, 10)
		if !whole || !seconds.IsInt64() {
			if server.StatusOf(err) != http.StatusBadRequest || !strings.Contains(err.Error(), key) {
				t.Errorf("%s=%q gives %v, %v", key, text, got, err)
			}
			return
		}
		defaults, _ := parseTimeouts(nil) // there is nothing to refuse
		want := limits(defaults)
		want[event] = time.Duration(min(max(float64(seconds.Int64()), 0), forEver.Seconds())) * time.Second
		if err != nil || !maps.Equal(limits(got), want) {
			t.Errorf("%s=%q gives %v, %v; want %v", key, text, limits(got), err, want)
		}
	})
}
