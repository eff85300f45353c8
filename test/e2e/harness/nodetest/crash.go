package nodetest

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/config"
	"k8s.io/client-go/rest"

	"github.com/davit-io/davit/internal/node/aws"
	"github.com/davit-io/davit/internal/sandbox/cut"
)

const (
	cloudBranch = "cloud"
	// lateness is how many operators come and go before a held request arrives.
	lateness = 3
)

// Crash runs one operator after another until a rotation has ended. Each is cut off, from the hub and the cloud at once, at the first
// write at which none was cut before. So every write is cut in turn, or every n-th. It returns how many were cut, by kind.
func (s *Scene) Crash(name string, mode cut.Mode, n int) map[string]int {
	s.t.Helper()
	var (
		cuts, seen, stored = map[string]int{}, map[string]bool{}, map[string]int{}
		held               []*cut.Proxy
	)
	for ended := false; !ended; {
		proxy := s.NewProxy()
		s.reachCloudThrough(proxy)
		fired := proxy.ArmAt(newWrites(seen, maps.Clone(stored), n), mode)
		operator := s.StartOperatorBehind(proxy)
		var at *cut.Request
		s.Eventually("a cut, or the end", func() bool {
			select {
			case request := <-fired:
				at = &request
			default:
				ended = s.Rotation(name).Status.CurrentStatus.Ended()
			}
			return at != nil || ended
		})
		operator.Stop()
		for _, r := range proxy.Requests() {
			if r.Status == http.StatusOK && r.IsWrite() {
				stored[r.String()]++
			}
		}
		if at != nil {
			cuts[kindOf(*at)]++
		}
		if at != nil && mode == cut.Hold {
			held = append(held, proxy)
		} else {
			proxy.Close()
		}
		for len(held) > lateness || ended && len(held) > 0 {
			s.deliver(held[0], stored)
			held = held[1:]
		}
	}
	return cuts
}

// deliver sends the request at which a proxy was cut, and counts it if it takes effect.
func (s *Scene) deliver(proxy *cut.Proxy, stored map[string]int) {
	s.t.Helper()
	defer proxy.Close()
	status, err := proxy.Deliver(s.t.Context())
	if err != nil {
		s.t.Fatal(err)
	}
	if requests := proxy.Requests(); status == http.StatusOK {
		stored[requests[len(requests)-1].String()]++
	}
}

// newWrites matches each n-th write that has not been seen. An object is written again and again, so its writes go by their numbers.
func newWrites(seen map[string]bool, earlier map[string]int, n int) func(cut.Request) bool {
	return func(r cut.Request) bool {
		// The first operator in a sandbox creates the namespace of its Lease.
		if !r.IsWrite() || r.Resource == "namespaces" || strings.HasPrefix(r.Path, "/Describe") {
			return false
		}
		write := r.String()
		if r.Verb == "patch" || r.Verb == "update" {
			earlier[write]++
			write = fmt.Sprint(write, " ", earlier[write])
		}
		isNew := !seen[write]
		seen[write] = true
		return isNew && len(seen)%n == 0
	}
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
