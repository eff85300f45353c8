package nodetest

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/config"
	"k8s.io/client-go/rest"

	"github.com/davit-io/davit/internal/node/aws"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/test/e2e/harness"
)

const cloudBranch = "cloud"

// Crash cuts operators off, from the hub and the cloud at once, at each n-th write until a rotation has ended. It returns how many were cut, by kind.
func (s *Scene) Crash(name string, mode cut.Mode, n int) map[string]int {
	s.t.Helper()
	operators := harness.Succession{Mode: mode, Every: n, Prepare: s.reachCloudThrough}
	operators.RunUntil(s.Env, func() bool { return s.Rotation(name).Status.CurrentStatus.Ended() })
	cuts := map[string]int{}
	for _, request := range operators.Cuts {
		cuts[kindOf(request)]++
	}
	return cuts
}

func kindOf(r cut.Request) string {
	if r.Branch == cloudBranch {
		return strings.Split(r.Path, "/")[1]
	}
	return strings.TrimSuffix(r.Resource+"/"+r.Subresource, "/")
}

// reachCloudThrough sends the next operator's calls through a branch of its proxy.
func (s *Scene) reachCloudThrough(proxy *cut.Proxy) {
	s.t.Helper()
	branch, err := proxy.Branch(cloudBranch, &rest.Config{Host: s.Cloud.URL})
	if err != nil {
		s.t.Fatal(err)
	}
	transport, err := rest.TransportFor(branch.RESTConfig())
	if err != nil {
		s.t.Fatal(err)
	}
	s.Nodes.Cloud = aws.New(0, config.WithBaseEndpoint(branch.RESTConfig().Host), config.WithHTTPClient(namedCalls{transport}))
}

// namedCalls put what a call does into its path, which is what the proxy records. They give up their signature for its token.
type namedCalls struct{ http.RoundTripper }

func (c namedCalls) Do(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	form, err := url.ParseQuery(string(body))
	if err != nil {
		return nil, err
	}
	request.Header.Del("Authorization")
	request.Body = io.NopCloser(bytes.NewReader(body))
	request.URL.Path = "/" + form.Get("Action") + "/" + form.Get("Tag.1.Value") + form.Get("ResourceId.1") + form.Get("InstanceId") + form.Get("InstanceIds.member.1")
	return c.RoundTrip(request)
}
