package client

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"helm.sh/helm/v4/pkg/release/common"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/release/record"
)

func TestRollbackTarget(t *testing.T) {
	const deployed, superseded, broke = common.StatusDeployed, common.StatusSuperseded, common.StatusFailed
	secondFailed := func(inst *v1alpha1.Instance) {
		inst.Status.History = []v1alpha1.Revision{{Number: 2, Result: v1alpha1.ResultFailed}}
	}
	tests := map[string]struct {
		inst     *v1alpha1.Instance
		statuses []common.Status
		want     int
	}{
		"the one before the deployed one":        {instance(), []common.Status{superseded, superseded, deployed}, 2},
		"the deployed one after a failure":       {instance(), []common.Status{superseded, deployed, broke}, 2},
		"never one that failed":                  {instance(), []common.Status{superseded, broke, deployed}, 1},
		"nor one that Helm has since superseded": {instance(secondFailed), []common.Status{superseded, superseded, deployed}, 1},
		"none":                                   {instance(), []common.Status{broke, deployed}, 0},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			var history record.History
			for i, status := range tt.statuses {
				history = append(history, record.Header{Revision: i + 1, Status: status})
			}
			if got, err := rollbackTarget(tt.inst, history, 0); got != tt.want || (err != nil) != (tt.want == 0) {
				t.Errorf("rollbackTarget() = %d, %v, want %d", got, err, tt.want)
			}
		})
	}
}

func TestARemoteKeepsCredentialsOnlyForTheSameHost(t *testing.T) {
	earlier := v1alpha1.ChartSource{URL: "oci://a.test/web", Version: "1.0.0", Digest: "sha256:1", SecretName: "login", PlainHTTP: true}
	tests := map[string]struct {
		remote Remote
		want   v1alpha1.ChartSource
	}{
		"nothing given":   {Remote{}, earlier},
		"another version": {Remote{Version: "2"}, v1alpha1.ChartSource{URL: earlier.URL, Version: "2", SecretName: "login", PlainHTTP: true}},
		"another chart":   {Remote{URL: "oci://a.test/db", PlainHTTP: new(false)}, v1alpha1.ChartSource{URL: "oci://a.test/db", SecretName: "login"}},
		"another port":    {Remote{URL: "oci://a.test:444/web"}, v1alpha1.ChartSource{URL: "oci://a.test:444/web"}},
		"another host":    {Remote{URL: "oci://b.test/web"}, v1alpha1.ChartSource{URL: "oci://b.test/web"}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got := tt.remote.Source(&earlier); got != tt.want {
				t.Errorf("Source() = %+v, want %+v", got, tt.want)
			}
		})
	}
}

func TestASilentServerIsUnreachable(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer server.Close()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	response, err := newReach(server.URL, time.Millisecond).wrap(server.Client().Transport).RoundTrip(request)
	if err == nil {
		_ = response.Body.Close()
	}
	if got, ok := errors.AsType[*UnreachableError](err); !ok || got.Error() != "cannot reach the API server at "+server.URL+": no answer in 1ms" {
		t.Errorf("the error is %v", err)
	}
}
