package provider

import (
	"net/http"
	"testing"
	"time"
)

func TestRetryAfter(t *testing.T) {
	now := time.Date(2026, 3, 4, 14, 59, 0, 0, time.UTC)
	for text, want := range map[string]time.Duration{
		"30":                            30 * time.Second,
		" 30 ":                          30 * time.Second,
		"Wed, 04 Mar 2026 14:59:20 GMT": 20 * time.Second,
		"2026-03-04 14:59:33 +0000 UTC": 33 * time.Second,
		"0":                             minWait,
		"-5":                            minWait,
		"2020-01-01 00:00:00 +0000 UTC": minWait,
		"9223372036854775807":           maxWait,
		"2099-01-01 00:00:00 +0000 UTC": maxWait,
	} {
		if got := RetryAfter(http.Header{"Retry-After": {text}}, now).Sub(now); got != want {
			t.Errorf("%q gives a wait of %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{"", "soon", "1.5"} {
		if got := RetryAfter(http.Header{"Retry-After": {text}}, now); !got.IsZero() {
			t.Errorf("%q gives the time %s", text, got)
		}
	}
}
