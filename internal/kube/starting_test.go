package kube_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/davit-io/davit/internal/kube"
)

// A startCase has a server's answers, each as a status and a body.
type startCase struct {
	path, readyz, version string
	// refusals is how many requests for the path are forbidden.
	refusals int64
	want     string
}

func (c startCase) serve(asked *atomic.Int64) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer := map[string]string{"/readyz": c.readyz, "/version": c.version, "/earlier": "200", c.path: "200"}[r.URL.Path]
		body, _ := io.ReadAll(r.Body)
		refused := r.URL.Path == c.path && (asked.Add(1) <= c.refusals || string(body) != "text")
		if refused || r.Header.Get("Authorization") != "Bearer token" || r.Header.Get("Impersonate-User") != "" {
			answer = "403"
		}
		if answer == "403" && r.URL.Path != "/api/v1/denied" {
			answer += ` User "davit" cannot do that`
		}
		var status int
		_, _ = fmt.Sscan(answer, &status)
		http.Error(w, answer, status)
	}
}

// The soak meets a real server's start. This one says the same things on cue.
func TestAServerThatStartsIsNotBelieved(t *testing.T) {
	const (
		starting = "500 [+]ping ok\n[-]informer-sync failed: reason withheld"
		unwell   = "500 [+]informer-sync ok\n[-]kms-providers failed: reason withheld"
	)
	tests := map[string]startCase{
		"a refusal before any role is known":     {"/api/v1/secrets", "403", "403", 9, "starting"},
		"a refusal before all roles are known":   {"/api/v1/secrets", starting, "200", 9, "starting"},
		"a refusal at the very end of the start": {"/api/v1/secrets", "200", "200", 1, "served"},
		"a refusal by a server that is up":       {"/api/v1/secrets", "200", "200", 9, "forbidden"},
		"a refusal by one that is unwell":        {"/api/v1/secrets", unwell, "200", 9, "forbidden"},
		"a refusal by one that hides its health": {"/api/v1/secrets", "403", "200", 9, "forbidden"},
		"a refusal to impersonate":               {"/api/v1/impersonated", "200", "200", 9, "forbidden"},
		"a denial by admission":                  {"/api/v1/denied", starting, "200", 9, "forbidden"},
		"the kinds of a server that starts":      {"/apis", starting, "200", 0, "starting"},
		"the kinds of one that is unwell":        {"/apis", unwell, "200", 0, "served"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			var asked atomic.Int64
			server := httptest.NewServer(http.StripPrefix("/behind/a/gateway", tt.serve(&asked)))
			defer server.Close()
			cluster, err := kube.Connect(kube.Tune(&rest.Config{Host: server.URL + "/behind/a/gateway", BearerToken: "token"}))
			if err != nil {
				t.Fatal(err)
			}
			for _, path := range []string{"/earlier", tt.path} {
				if path == "/api/v1/impersonated" {
					cluster, _ = cluster.As("tenant", nil) // as Connect has not failed
				}
				_, err = cluster.Clientset.CoreV1().RESTClient().Post().AbsPath(path).Body([]byte("text")).DoRaw(t.Context())
			}
			got := map[bool]string{true: "served", false: fmt.Sprint(err)}[err == nil]
			if errors.Is(err, kube.ErrStarting) {
				got = "starting"
			} else if apierrors.IsForbidden(err) {
				got = "forbidden"
			}
			if got != tt.want || asked.Load() > 2 {
				t.Errorf("after %d requests it is %s, want %s", asked.Load(), got, tt.want)
			}
		})
	}
}
