package collector

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/operator/crds"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

func TestMain(m *testing.M) {
	ctrl.SetLogger(logr.Discard())
	os.Exit(sandboxtest.Main(m))
}

// A hub is one namespace in the sandbox.
type hub struct {
	client.Client
	t         *testing.T
	namespace string
	store     *content.Store

	mu sync.Mutex
	// requests are the collector's, without watches and discovery.
	requests []string
}

func newHub(t *testing.T) *hub {
	cfg, scheme := sandboxtest.Shared(t).RESTConfig(), runtime.NewScheme()
	must(t, errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme), crds.Install(t.Context(), cfg)))
	c, err := client.New(cfg, client.Options{Scheme: scheme})
	must(t, err)
	return &hub{Client: c, t: t, namespace: sandboxtest.Namespace(t), store: content.NewStore(c)}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// collect runs a collector on the namespace. It calls before ahead of each request for objects that is no watch.
func (h *hub) collect(grace time.Duration, before func(request string)) {
	cfg := sandboxtest.Shared(h.t).RESTConfig()
	cacheClient, err := rest.HTTPClientFor(cfg)
	must(h.t, err)
	cfg.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) {
			if _, path, ok := strings.Cut(r.URL.Path, h.namespace+"/"); ok {
				h.mu.Lock()
				h.requests = append(h.requests, r.Method+" "+path)
				h.mu.Unlock()
				before(r.Method + " " + path)
			}
			return next.RoundTrip(r)
		})
	})
	mgr, err := ctrl.NewManager(cfg, ctrl.Options{
		Scheme:     h.Scheme(),
		Cache:      cache.Options{HTTPClient: cacheClient, DefaultNamespaces: map[string]cache.Config{h.namespace: {}}},
		Metrics:    metrics.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
	must(h.t, err)
	must(h.t, setup(mgr, grace))
	done := make(chan error)
	go func() { done <- mgr.Start(h.t.Context()) }()
	h.t.Cleanup(func() { must(h.t, <-done) })
}

func undisturbed(string) {}

func (h *hub) sent(part string) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(h.requests), func(r string) bool { return !strings.Contains(r, part) }))
}

func (h *hub) put(text string) content.Blob {
	blob := content.NewBlob([]byte(text))
	must(h.t, h.store.Put(h.t.Context(), h.namespace, blob))
	return blob
}

func (h *hub) has(blob content.Blob) bool {
	there, err := h.store.Has(h.t.Context(), h.namespace, blob.Digest)
	must(h.t, err)
	return there
}

func (h *hub) awaitGone(blob content.Blob) {
	sandboxtest.Eventually(h.t, "the content is collected", func() (bool, error) { return !h.has(blob), nil })
}

// settle returns once the collector has caught up, by having it collect content that it has seen in use.
func (h *hub) settle() {
	const name = "probe"
	blob := h.put(name)
	user := h.instance(name, blob)
	must(h.t, h.Create(h.t.Context(), user))
	head := content.SecretMetadata()
	head.Namespace, head.Name = h.namespace, content.SecretName(blob.Digest)
	mark := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:"true"}}}`, content.UnusedAnnotation)
	must(h.t, h.Patch(h.t.Context(), head, client.RawPatch("application/merge-patch+json", mark)))
	sandboxtest.Eventually(h.t, "the mark on used content is removed", func() (bool, error) {
		now := content.SecretMetadata()
		err := h.Get(h.t.Context(), client.ObjectKeyFromObject(head), now)
		return !content.IsMarked(now), err
	})
	must(h.t, h.Delete(h.t.Context(), user))
	h.awaitGone(blob)
}

func (h *hub) instance(name string, chart content.Blob) *v1alpha1.Instance {
	return &v1alpha1.Instance{
		ObjectMeta: metav1.ObjectMeta{Namespace: h.namespace, Name: name},
		Spec:       v1alpha1.InstanceSpec{Chart: &v1alpha1.ChartSource{Content: chart.Digest}},
	}
}

func TestContentGoesWithItsLastUser(t *testing.T) {
	h, ctx := newHub(t), t.Context()
	blob := h.put("shared")
	instance := h.instance("web", blob)
	instance.Finalizers = []string{v1alpha1.Finalizer}
	bundle := &v1alpha1.Bundle{ObjectMeta: metav1.ObjectMeta{Namespace: h.namespace, Name: "web"}, Spec: v1alpha1.BundleSpec{Chart: *instance.Spec.Chart}}
	stranger := newHub(t).instance("web", blob)
	must(t, errors.Join(h.Create(ctx, instance), h.Create(ctx, bundle), h.Create(ctx, stranger)))
	h.collect(time.Hour, undisturbed)

	must(t, errors.Join(h.Delete(ctx, bundle), h.Delete(ctx, instance)))
	h.settle()
	if !h.has(blob) {
		t.Fatal("the content of a terminating Instance was collected")
	}
	if n := h.sent(content.SecretName(blob.Digest)); n > 0 {
		t.Errorf("sent %d requests about content in use", n)
	}
	must(t, h.Patch(ctx, instance, client.RawPatch("application/merge-patch+json", []byte(`{"metadata":{"finalizers":null}}`))))
	h.awaitGone(blob)
}

func TestABundleAloneKeepsContentUntilItsSpecChanges(t *testing.T) {
	h := newHub(t)
	first, second := h.put("first"), h.put("second")
	bundle := &v1alpha1.Bundle{ObjectMeta: metav1.ObjectMeta{Namespace: h.namespace, Name: "web"}}
	bundle.Spec.Chart.Content = first.Digest
	must(t, h.Create(t.Context(), bundle))
	h.collect(time.Hour, undisturbed)
	h.settle()
	if !h.has(first) || !h.has(second) {
		t.Fatalf("used content is there: %t; new content is there: %t", h.has(first), h.has(second))
	}
	bundle.Spec.Chart.Content = second.Digest
	must(t, h.Update(t.Context(), bundle))
	h.awaitGone(first)
	if !h.has(second) {
		t.Error("the Bundle's new content was collected")
	}
}

func TestContentNeverUsedGoesAfterTheGrace(t *testing.T) {
	h := newHub(t)
	foreign := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: h.namespace, Name: content.SecretName(content.NewBlob(nil).Digest)}}
	must(t, h.Create(t.Context(), foreign))
	h.collect(2*time.Second, undisturbed)
	h.awaitGone(h.put("abandoned"))
	if err := h.Get(t.Context(), client.ObjectKeyFromObject(foreign), foreign); err != nil {
		t.Errorf("a Secret without the label: %v", err)
	}
}

func TestAWriterWinsAtEveryStepOfACollection(t *testing.T) {
	for _, step := range []string{"PATCH secrets", "GET instances", "GET bundles", "DELETE secrets"} {
		t.Run("before "+step, func(t *testing.T) {
			h := newHub(t)
			blob := h.put("contested")
			wrote := make(chan error, 1)
			write := sync.OnceFunc(func() {
				ctx := context.WithoutCancel(t.Context())
				wrote <- errors.Join(h.Create(ctx, h.instance("web", blob)), h.store.Put(ctx, h.namespace, blob))
			})
			h.collect(0, func(request string) {
				if strings.HasPrefix(request, step) {
					write()
				}
			})
			must(t, <-wrote)
			// Each half has one worker, so the contested step is over once later content has gone.
			h.awaitGone(h.put("probe"))
			if !h.has(blob) {
				t.Error("content in use was collected")
			}
		})
	}
}

func TestOneListOfUsersServesManyHeads(t *testing.T) {
	const heads = 30
	h := newHub(t)
	var blobs []content.Blob
	for i := range heads {
		blobs = append(blobs, h.put(fmt.Sprint("unused ", i)))
	}
	marked := make(chan struct{})
	h.collect(0, func(request string) {
		if request == "GET instances" {
			<-marked
		}
	})
	sandboxtest.Eventually(t, "all heads are marked", func() (bool, error) { return h.sent("PATCH") >= heads, nil })
	close(marked)
	for _, blob := range blobs {
		h.awaitGone(blob)
	}
	if lists := h.sent("GET instances"); lists > heads/3 {
		t.Errorf("listed the Instances %d times for %d heads", lists, heads)
	}
}
