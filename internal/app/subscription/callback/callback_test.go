package callback

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
)

// Check dials nothing, so these addresses are never reached.
func TestCheck(t *testing.T) {
	tests := map[string]struct {
		rules         []string
		host, address string
		refusal       string
	}{
		"any ordinary address by default":          {address: "10.1.2.3"},
		"loopback by default":                      {address: "::1"},
		"not link-local":                           {address: "169.254.169.254", refusal: "link-local"},
		"nor behind a name":                        {host: "hooks.example", address: "169.254.0.1", refusal: "link-local"},
		"nor spelt as IPv6":                        {address: "::ffff:169.254.169.254", refusal: "link-local"},
		"nor through NAT64":                        {address: "64:ff9b::a9fe:a9fe", refusal: "link-local"},
		"nor that of IPv6, with a zone":            {address: "fe80::1%eth0", refusal: "link-local"},
		"nor a cloud's metadata elsewhere":         {address: "fd00:ec2::254", refusal: "metadata"},
		"nor the unspecified address":              {address: "0.0.0.0", refusal: "no address of one host"},
		"a wide network does not open link-local":  {rules: []string{"0.0.0.0/0"}, address: "169.254.169.254", refusal: "link-local"},
		"nor does an allowed name":                 {rules: []string{"hooks.example"}, host: "hooks.example", address: "169.254.0.1", refusal: "link-local"},
		"naming it does":                           {rules: []string{"169.254.20.10"}, address: "169.254.20.10"},
		"a network allows what is in it":           {rules: []string{"10.0.0.0/8"}, host: "any.example", address: "10.9.9.9"},
		"and nothing else":                         {rules: []string{"10.0.0.0/8"}, address: "127.0.0.1", refusal: "does not cover"},
		"a domain allows its hosts, however spelt": {rules: []string{"*.Svc.local"}, host: "SO.onap.svc.local.", address: "10.0.0.1"},
		"and not its look-alikes":                  {rules: []string{"*.svc.local"}, host: "evilsvc.local", address: "10.0.0.1", refusal: "does not cover"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			policy, err := ParsePolicy(tt.rules)
			if err != nil {
				t.Fatal(err)
			}
			err = policy.Check(tt.host, netip.MustParseAddr(tt.address))
			if (err == nil) != (tt.refusal == "") || err != nil && !strings.Contains(err.Error(), tt.refusal) {
				t.Errorf("Check() = %v, want %q", err, tt.refusal)
			}
		})
	}
}

func TestBadRulesAndURLs(t *testing.T) {
	for _, rule := range []string{"", "*", "10.0.0.0/33", "https://hooks.example", "hooks.example:80"} {
		if _, err := ParsePolicy([]string{rule}); err == nil {
			t.Errorf("the rule %q was accepted", rule)
		}
	}
	for _, target := range []string{"", "hooks.example/token", "file:///token", "http://:80/token", "http://169.254.169.254/token", "http://[fe80::1]/token"} {
		if err := (Policy{}).CheckURL(target); err == nil || strings.Contains(err.Error(), "token") {
			t.Errorf("CheckURL(%q) = %v", target, err)
		}
	}
}

func TestPost(t *testing.T) {
	var calls atomic.Int32
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		// The second test case of RFC 4231.
		const signature = "sha256=5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"
		if body, _ := io.ReadAll(r.Body); r.Header.Get(SignatureHeader) != signature || r.Header.Get(DeliveryHeader) != "d-1" {
			t.Errorf("got %q with %v", body, r.Header)
		}
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/", http.StatusTemporaryRedirect)
		}
	}))
	defer receiver.Close()
	post := func(target string, rules ...string) (int, error) {
		policy, err := ParsePolicy(rules)
		if err != nil {
			t.Fatal(err)
		}
		return NewCaller(policy).Post(t.Context(), Call{URL: target, Delivery: "d-1", Body: []byte("what do ya want for nothing?"), Key: []byte("Jefe")})
	}
	if code, err := post(receiver.URL); code != http.StatusOK || err != nil {
		t.Errorf("a plain call: %d, %v", code, err)
	}
	if code, err := post(receiver.URL + "/moved"); code != http.StatusTemporaryRedirect || err == nil {
		t.Errorf("a redirect: %d, %v", code, err)
	}
	byName := strings.Replace(receiver.URL, "127.0.0.1", "localhost", 1)
	if _, err := post(byName, "127.9.0.0/16"); err == nil || !strings.Contains(err.Error(), "does not cover localhost") {
		t.Errorf("a name that resolves outside the policy: %v", err)
	}
	if calls.Load() != 2 {
		t.Errorf("the receiver had %d calls, want 2", calls.Load())
	}
}
