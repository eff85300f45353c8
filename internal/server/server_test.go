package server

import (
	"strings"
	"testing"
)

func TestNeedsToken(t *testing.T) {
	tests := map[string]struct {
		options        Options
		loopback, want bool
		refusal        string
	}{
		"loopback needs nothing":               {loopback: true},
		"loopback can ask for tokens":          {options: Options{Auth: AuthToken}, loopback: true, want: true},
		"another address needs TLS":            {refusal: "--api-tls-cert"},
		"also when tokens are asked for":       {options: Options{Auth: AuthToken}, refusal: "--api-tls-cert"},
		"and with TLS it needs tokens":         {options: Options{CertFile: "c", KeyFile: "k"}, want: true},
		"unless that is turned off in words":   {options: Options{Auth: AuthNone}},
		"a certificate needs its key":          {options: Options{CertFile: "c"}, loopback: true, refusal: "go together"},
		"a misspelt mode does not turn it off": {options: Options{Auth: "None"}, refusal: "auto, token or none"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			tt.options.Flag = "api"
			got, err := tt.options.needsToken(tt.loopback)
			if got != tt.want || (err == nil) != (tt.refusal == "") || err != nil && !strings.Contains(err.Error(), tt.refusal) {
				t.Errorf("needsToken() = %t, %v, want %t, %q", got, err, tt.want, tt.refusal)
			}
		})
	}
}

// The refusal comes before anything is bound.
func TestListenTakesEveryInterfaceForNoLoopback(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0", "192.0.2.1:9015"} {
		if _, err := Listen(Options{Flag: "api", Address: address}); err == nil || !strings.Contains(err.Error(), "no loopback address") {
			t.Errorf("Listen(%s) = %v", address, err)
		}
	}
}

func TestIsPublic(t *testing.T) {
	for host, want := range map[string]bool{
		"localhost:9015": false, "127.0.0.1:9015": false, "[::1]:9015": false, "multicloud-k8s": false, "dev": false,
		"multicloud-k8s.onap:9015": false, "multicloud-k8s.onap.svc.cluster.local": false,
		"example.com:9015": true, "EXAMPLE.COM.": true, "a.github.io": true, "example.co.uk": true,
	} {
		if isPublic(host) != want {
			t.Errorf("isPublic(%s) = %t", host, !want)
		}
	}
}
