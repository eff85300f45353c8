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
	"github.com/davit-io/davit/test/e2e/harness/crash"
)

const cloudBranch = "cloud"

// CrashStage cuts operators off from the hub and the cloud at once.
func (s *Scene) CrashStage() *crash.Stage {
	stage := crash.NewStage(s.t, s.Env)
	stage.Name = writeOf
	stage.AddServer(cloudBranch, &rest.Config{Host: s.Cloud.URL}, func(way *rest.Config) {
		transport, err := rest.TransportFor(way)
		if err != nil {
			s.t.Fatal(err)
		}
		s.Nodes.Cloud = aws.New(0, config.WithBaseEndpoint(way.Host), config.WithHTTPClient(namedCalls{transport}))
	})
	return stage
}

func writeOf(r cut.Request) crash.Write {
	switch action, id, _ := strings.Cut(strings.TrimPrefix(r.Path, "/"), "/"); {
	case r.Branch != cloudBranch:
		return crash.WriteOf(r)
	case strings.HasPrefix(action, "Describe"): // a cloud is read by POST
		return crash.Write{}
	default:
		return crash.Write{Verb: crash.Call, Resource: action, Name: id}
	}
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
