package cut_test

import (
	"bufio"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"

	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

func TestMain(m *testing.M) { os.Exit(sandboxtest.Main(m)) }

// A rig is a namespace of the sandbox, reached both directly and through a proxy.
type rig struct {
	*cut.Proxy

	t               *testing.T
	namespace       string
	direct, proxied kubernetes.Interface
}

func newRig(t *testing.T) rig {
	upstream := sandboxtest.Shared(t).RESTConfig()
	proxy, err := cut.Start(upstream)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(proxy.Close)
	return rig{proxy, t, sandboxtest.Namespace(t), kubernetes.NewForConfigOrDie(upstream), kubernetes.NewForConfigOrDie(proxy.RESTConfig())}
}

func (r rig) create(cs kubernetes.Interface, name string, dryRun ...string) error {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}}
	_, err := cs.CoreV1().Secrets(r.namespace).Create(r.t.Context(), secret, metav1.CreateOptions{DryRun: dryRun})
	return err
}

func (r rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) wantStored(want ...string) {
	r.t.Helper()
	list, err := r.direct.CoreV1().Secrets(r.namespace).List(r.t.Context(), metav1.ListOptions{})
	r.must(err)
	var got []string
	for _, secret := range list.Items {
		got = append(got, secret.Name)
	}
	if slices.Sort(want); !slices.Equal(got, want) {
		r.t.Errorf("the server has %v, want %v", got, want)
	}
}

func (r rig) wantEnded(changes watch.Interface) {
	r.t.Helper()
	for event := range changes.ResultChan() {
		if _, ok := event.Object.(*corev1.Secret); ok {
			r.t.Error("the watch outlived the cut")
		}
	}
}

func TestRequestsAreRecorded(t *testing.T) {
	for _, contentType := range []string{runtime.ContentTypeJSON, runtime.ContentTypeProtobuf} {
		t.Run(contentType, func(t *testing.T) {
			r := newRig(t)
			config := r.RESTConfig()
			config.ContentType = contentType
			cs := kubernetes.NewForConfigOrDie(config)
			r.must(r.create(cs, "forgotten"))
			r.Reset()

			secrets, lease := cs.CoreV1().Secrets(r.namespace), &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: "l"}}
			r.must(r.create(cs, "a"))
			r.must(r.create(cs, "b", metav1.DryRunAll))
			r.must(secrets.Delete(t.Context(), "a", metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}}))
			r.must(secrets.Delete(t.Context(), "a", metav1.DeleteOptions{}))
			_, err := cs.CoordinationV1().Leases(r.namespace).Create(t.Context(), lease, metav1.CreateOptions{})
			r.must(err)
			if err := cs.CoreV1().Pods(r.namespace).GetLogs("p", &corev1.PodLogOptions{}).Do(t.Context()).Error(); !apierrors.IsNotFound(err) {
				t.Fatalf("got %v, want NotFound", err)
			}
			want := []cut.Request{
				{Method: "POST", Verb: "create", Resource: "secrets", Namespace: r.namespace, Name: "a", Status: 201},
				{Method: "POST", Verb: "create", Resource: "secrets", Namespace: r.namespace, Name: "b", DryRun: true, Status: 201},
				{Method: "DELETE", Verb: "delete", Resource: "secrets", Namespace: r.namespace, Name: "a", DryRun: true, Status: 200},
				{Method: "DELETE", Verb: "delete", Resource: "secrets", Namespace: r.namespace, Name: "a", Status: 200},
				{Method: "POST", Verb: "create", Resource: "leases", Namespace: r.namespace, Name: "l", Status: 201},
				{Method: "GET", Verb: "get", Resource: "pods", Subresource: "log", Namespace: r.namespace, Name: "p", Status: 404},
			}
			if d := cmp.Diff(want, r.Requests(), cmpopts.IgnoreFields(cut.Request{}, "Path", "Query")); d != "" {
				t.Fatal(d)
			}
			for i, request := range r.Requests() {
				if want := i == 0 || i == 3; request.IsWrite() != want {
					t.Errorf("IsWrite() of %s = %v", request, !want)
				}
			}
		})
	}
}

func TestCut(t *testing.T) {
	tests := map[string]struct {
		mode          cut.Mode
		status        int
		stored, later []string
	}{
		"a lost request has no effect":        {mode: cut.LoseRequest, stored: []string{"a"}},
		"a lost reply hides an effect":        {mode: cut.LoseReply, status: http.StatusCreated, stored: []string{"a", "b"}},
		"a held request has its effect later": {mode: cut.Hold, stored: []string{"a"}, later: []string{"a", "b"}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			fired := r.Arm(2, tt.mode)
			changes, err := r.proxied.CoreV1().Secrets(r.namespace).Watch(t.Context(), metav1.ListOptions{})
			r.must(err)
			r.must(r.create(r.proxied, "a"))
			if _, ok := (<-changes.ResultChan()).Object.(*corev1.Secret); !ok || !r.Requests()[0].Watch {
				t.Fatal("the watch did not pass, or was not recorded as one")
			}
			r.must(r.create(r.proxied, "no-write", metav1.DryRunAll))

			if r.create(r.proxied, "b") == nil {
				t.Error("the client heard an answer")
			}
			if got := <-fired; got.Name != "b" || got.Status != tt.status {
				t.Errorf("cut at %s with status %d, want b with %d", got, got.Status, tt.status)
			}
			r.wantEnded(changes)
			if r.create(r.proxied, "c") == nil || r.create(kubernetes.NewForConfigOrDie(r.RESTConfig()), "d") == nil {
				t.Error("a later request got through")
			}
			r.wantStored(tt.stored...)

			if tt.later != nil {
				if status, err := r.Deliver(t.Context()); err != nil || status != http.StatusCreated {
					t.Errorf("Deliver() = %d, %v", status, err)
				}
				r.wantStored(tt.later...)
			}
			if _, err := r.Deliver(t.Context()); err == nil {
				t.Error("Deliver() succeeded with nothing held")
			}
		})
	}
}

func TestWritesInFlightLandBeforeTheChannelFires(t *testing.T) {
	r := newRig(t)
	// The delay keeps the earlier writes inside the proxy when the cut comes.
	r.Delay(200 * time.Millisecond)
	fired := r.Arm(10, cut.LoseRequest)
	var writers sync.WaitGroup
	defer writers.Wait()
	for i := range 30 {
		writers.Go(func() { _ = r.create(r.proxied, fmt.Sprint("s", i)) }) // most of them are cut off
	}
	<-fired
	requests := r.Requests()
	if len(requests) != 10 {
		t.Fatalf("%d requests are recorded, want 10", len(requests))
	}
	var want []string
	for _, request := range requests[:9] {
		want = append(want, request.Name)
		if request.Status != http.StatusCreated {
			t.Errorf("%s has status %d", request, request.Status)
		}
	}
	r.wantStored(want...)
}

func TestAHeldDeleteKeepsItsPrecondition(t *testing.T) {
	r := newRig(t)
	r.must(r.create(r.proxied, "a"))
	secrets := r.proxied.CoreV1().Secrets(r.namespace)
	seen, err := secrets.Get(t.Context(), "a", metav1.GetOptions{})
	r.must(err)
	fired := r.ArmAt(func(request cut.Request) bool { return request.Verb == "delete" }, cut.Hold)
	if secrets.Delete(t.Context(), "a", *metav1.NewPreconditionDeleteOptions(string(seen.UID))) == nil {
		t.Fatal("the client heard an answer")
	}
	<-fired
	r.must(r.direct.CoreV1().Secrets(r.namespace).Delete(t.Context(), "a", metav1.DeleteOptions{}))
	r.must(r.create(r.direct, "a"))
	if status, err := r.Deliver(t.Context()); err != nil || status != http.StatusConflict {
		t.Errorf("Deliver() = %d, %v; want a conflict", status, err)
	}
	r.wantStored("a")
}

func TestInject(t *testing.T) {
	r := newRig(t)
	r.Inject(func(request cut.Request) *metav1.Status {
		if request.Name != "busy" {
			return nil
		}
		return &apierrors.NewTooManyRequests("slow down", 0).ErrStatus
	})
	if err := r.create(r.proxied, "busy"); !apierrors.IsTooManyRequests(err) || r.Requests()[0].Status != http.StatusTooManyRequests {
		t.Errorf("got %v, want a recorded 429", err)
	}
	r.must(r.create(r.proxied, "a"))
	r.wantStored("a")
	r.Inject(nil)
	r.must(r.create(r.proxied, "busy"))
}

func TestAMishapSparesTheClient(t *testing.T) {
	r := newRig(t)
	failure := &apierrors.NewInternalError(errors.New("no news")).ErrStatus
	mishaps := map[string]*cut.Mishap{"lost": {}, "unheard": {Acts: true}, "denied": {Acts: true, Answer: failure}, "late": {Acts: true, Late: time.Millisecond}}
	r.Disturb(func(request cut.Request) *cut.Mishap { return mishaps[request.Name] })
	for name := range mishaps {
		if r.create(r.proxied, name) == nil {
			t.Errorf("the client was told that %s is created", name)
		}
	}
	sandboxtest.Eventually(t, "the late write", func() (bool, error) {
		_, err := r.direct.CoreV1().Secrets(r.namespace).Get(t.Context(), "late", metav1.GetOptions{})
		return err == nil, err
	})
	changes, err := r.proxied.CoreV1().Secrets(r.namespace).Watch(t.Context(), metav1.ListOptions{FieldSelector: "metadata.name=none"})
	r.must(err)
	r.Drop()
	r.wantEnded(changes)
	r.must(r.create(r.proxied, "after"))
	r.wantStored("after", "denied", "late", "unheard")
}

func TestALogIsStreamedOverHTTP2(t *testing.T) {
	r := newRig(t)
	config := r.RESTConfig()
	var protocol int
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return protocolSpy{next, &protocol} })
	pods := kubernetes.NewForConfigOrDie(config).CoreV1().Pods(r.namespace)
	_, err := pods.Create(t.Context(), &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "p"}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app"}}},
	}, metav1.CreateOptions{})
	r.must(err)
	// The pod never ends, so a line arrives only if nothing waits for the end of the stream.
	sandboxtest.Eventually(t, "a first line", func() (bool, error) {
		stream, err := pods.GetLogs("p", &corev1.PodLogOptions{Follow: true}).Stream(t.Context())
		if err != nil {
			return false, err
		}
		return bufio.NewScanner(stream).Scan(), stream.Close()
	})
	if protocol != 2 {
		t.Errorf("the client spoke HTTP/%d", protocol)
	}
}

type protocolSpy struct {
	next  http.RoundTripper
	major *int
}

func (s protocolSpy) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := s.next.RoundTrip(r)
	if err == nil {
		*s.major = response.ProtoMajor
	}
	return response, err
}

func TestKubectlWorksThroughTheKubeconfig(t *testing.T) {
	r := newRig(t)
	dir := t.TempDir()
	kubeconfig := filepath.Join(dir, "kubeconfig")
	r.must(r.WriteKubeconfig(kubeconfig))
	out, err := exec.CommandContext(t.Context(), sandboxtest.Program(t, "kubectl"),
		"--kubeconfig", kubeconfig, "--cache-dir", dir, "-n", r.namespace, "create", "secret", "generic", "a").CombinedOutput()
	if err != nil || !slices.ContainsFunc(r.Requests(), cut.Request.IsWrite) {
		t.Fatalf("kubectl: %v: %s; recorded: %v", err, out, r.Requests())
	}
	r.wantStored("a")
}

func TestAClientWithoutTheTokenIsRefused(t *testing.T) {
	r := newRig(t)
	config := r.RESTConfig()
	config.BearerToken = ""
	if err := r.create(kubernetes.NewForConfigOrDie(config), "a"); !apierrors.IsUnauthorized(err) {
		t.Errorf("got %v, want Unauthorized", err)
	}
	r.wantStored()
}
