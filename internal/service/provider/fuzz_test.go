package provider

import (
	"net/http"
	"testing"
	"time"
)

// No server can have davit call again at once, or wait for ever.
func FuzzRetryAfter(f *testing.F) {
	for _, seed := range []string{"5", "-1", "9223372036854775807", "Mon, 02 Jan 2006 15:04:05 GMT", "9999-11-11 14:59:33 +0000 UTC", "0001-01-01 00:00:00 +0000 UTC", ""} {
		f.Add(seed)
	}
	now := time.Date(2024, 11, 11, 14, 59, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		at := RetryAfter(http.Header{"Retry-After": {text}}, now)
		if wait := at.Sub(now); !at.IsZero() && (wait < minWait || wait > maxWait) {
			t.Errorf("%q gives a wait of %s", text, wait)
		}
	})
}
