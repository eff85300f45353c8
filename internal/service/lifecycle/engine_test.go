package lifecycle

import (
	"testing"
	"time"
)

func TestBackoffDoublesUpToItsLimit(t *testing.T) {
	for failures, want := range map[int]time.Duration{1: 20 * time.Second, 2: 40 * time.Second, 3: 80 * time.Second, 11: 3 * time.Hour, 1 << 30: 3 * time.Hour} {
		if got := DefaultTiming.Backoff(failures); got != want {
			t.Errorf("the wait after failure %d is %s, want %s", failures, got, want)
		}
	}
}
