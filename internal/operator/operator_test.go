package operator_test

import (
	"context"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/operator"
	"github.com/davit-io/davit/internal/render"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	"github.com/davit-io/davit/internal/server"
)

func TestMain(m *testing.M) {
	render.ServeIfWorker()
	os.Exit(sandboxtest.Main(m))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func get(ctx context.Context, url string) (string, error) {
	response, err := http.DefaultClient.Do(must(http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)))
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

// replica starts an operator that takes part in the election, and returns once it is ready.
func replica(t *testing.T, hub *rest.Config) (url string, stop func()) {
	t.Helper()
	url, stop = start(t, hub)
	awaitReadyz(t, url, "ok")
	return url, stop
}

func start(t *testing.T, hub *rest.Config) (url string, stop func()) {
	t.Helper()
	free := must(server.Listen(server.Options{Address: "127.0.0.1:0"}))
	listen := func(ctx context.Context, probes *http.ServeMux) error { return free.Serve(ctx, probes) }
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- operator.Run(ctx, hub, operator.Options{Listen: listen, LeaderElect: true}) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			t.Errorf("Run() = %v", err)
		}
	})
	t.Cleanup(stop)
	return "http://" + free.Addr().String(), stop
}

func awaitReadyz(t *testing.T, url, want string) {
	t.Helper()
	sandboxtest.Eventually(t, "/readyz to say "+want, func() (bool, error) {
		body, err := get(t.Context(), url+"/readyz")
		return body == want+"\n", err
	})
}

func TestAnOperatorServesOnlyOnceItsProbeIsDenied(t *testing.T) {
	proxy := must(cut.Start(sandboxtest.Shared(t).RESTConfig()))
	t.Cleanup(func() { proxy.Close() })
	var (
		probes atomic.Int32
		bites  atomic.Bool
	)
	proxy.Inject(func(r cut.Request) *metav1.Status {
		if !r.DryRun || bites.Load() {
			return nil
		}
		probes.Add(1)
		return &metav1.Status{Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden, Message: "another policy says no"}
	})
	url, _ := start(t, proxy.RESTConfig())
	sandboxtest.Eventually(t, "several probes", func() (bool, error) { return probes.Load() >= 5, nil })
	awaitReadyz(t, url, "starting")
	for _, request := range proxy.Requests() {
		if !strings.HasPrefix(request.Resource, "validatingadmission") && request.Resource != "clusterroles" {
			t.Errorf("the operator sent %s before its policy was in force", request)
		}
	}
	bites.Store(true)
	awaitReadyz(t, url, "ok")
}

func TestAnOperatorStopsBeforeItsCacheIsFilled(t *testing.T) {
	proxy := must(cut.Start(sandboxtest.Shared(t).RESTConfig()))
	t.Cleanup(proxy.Close)
	var refused atomic.Bool
	proxy.Inject(func(r cut.Request) *metav1.Status {
		if r.Resource != "instances" || r.DryRun {
			return nil
		}
		refused.Store(true)
		return &metav1.Status{Code: http.StatusServiceUnavailable}
	})
	url, stop := start(t, proxy.RESTConfig())
	sandboxtest.Eventually(t, "the cache to ask for Instances", func() (bool, error) { return refused.Load(), nil })
	awaitReadyz(t, url, "starting")
	stop()
}

func TestAStandbyWritesNothingUntilTheLeaderHasGone(t *testing.T) {
	hub := sandboxtest.Shared(t).RESTConfig()
	leases := kubernetes.NewForConfigOrDie(hub).CoordinationV1().Leases(v1alpha1.LeaseNamespace)
	nextHolder := func(after string) (holder string) {
		sandboxtest.Eventually(t, "a new holder of the Lease", func() (bool, error) {
			lease, err := leases.Get(t.Context(), v1alpha1.LeaseName, metav1.GetOptions{})
			if err == nil {
				holder = *lease.Spec.HolderIdentity
			}
			return holder != "" && holder != after, err
		})
		return holder
	}
	_, stopLeader := replica(t, hub)
	leader := nextHolder("")

	proxy := must(cut.Start(hub))
	t.Cleanup(func() { proxy.Close() })
	url, _ := replica(t, proxy.RESTConfig())
	for _, request := range proxy.Requests() {
		if request.IsWrite() {
			t.Errorf("the standby sent %s", request)
		}
	}

	stopLeader()
	nextHolder(leader)
	sandboxtest.Eventually(t, "the controller's metrics", func() (bool, error) {
		body, err := get(t.Context(), url+"/metrics")
		return strings.Contains(body, `controller_runtime_reconcile_total{controller="instance"`), err
	})
}
