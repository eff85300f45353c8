package content

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

func TestMain(m *testing.M) { os.Exit(sandboxtest.Main(m)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func storeOn(t *testing.T, config *rest.Config) *Store {
	c, err := client.New(config, client.Options{})
	must(t, err)
	return NewStore(c)
}

func newStore(t *testing.T) *Store { return storeOn(t, sandboxtest.Shared(t).RESTConfig()) }

func proxiedStore(t *testing.T) (*Store, *cut.Proxy) {
	proxy, err := cut.Start(sandboxtest.Shared(t).RESTConfig())
	must(t, err)
	t.Cleanup(proxy.Close)
	return storeOn(t, proxy.RESTConfig()), proxy
}

func verbs(proxy *cut.Proxy) string {
	var seen []string
	for _, request := range proxy.Requests() {
		if request.Resource != "" {
			seen = append(seen, request.Verb)
		}
	}
	proxy.Reset()
	return strings.Join(seen, " ")
}

// noise does not compress.
func noise(size int) Blob {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return NewBlob(data)
}

func wantContent(t *testing.T, namespace string, want Blob) {
	t.Helper()
	got, err := newStore(t).Get(t.Context(), namespace, want.Digest)
	must(t, err)
	if !bytes.Equal(got, want.Data) {
		t.Error("Get() gave other bytes")
	}
}

func secrets(t *testing.T, namespace string) []corev1.Secret {
	var list corev1.SecretList
	must(t, newStore(t).client.List(t.Context(), &list, client.InNamespace(namespace), client.HasLabels{Label}))
	return list.Items
}

func TestPutAndGet(t *testing.T) {
	for name, tt := range map[string]struct {
		blob     Blob
		requests string
	}{
		"empty":                  {NewBlob(nil), "get create"},
		"large but compressible": {NewBlob(bytes.Repeat([]byte("text"), 2<<20)), "get create"},
		"just one Secret":        {noise(chunkSize - 100), "get create"},
		"in chunks":              {noise(2*chunkSize + 1), "get create create create create patch"},
	} {
		t.Run(name, func(t *testing.T) {
			namespace := sandboxtest.Namespace(t)
			store, proxy := proxiedStore(t)
			for _, want := range []string{tt.requests, "get"} {
				must(t, store.Put(t.Context(), namespace, tt.blob))
				if got := verbs(proxy); got != want {
					t.Errorf("Put() sent %q, want %q", got, want)
				}
			}
			wantContent(t, namespace, tt.blob)
			heads := 0
			for _, secret := range secrets(t, namespace) {
				if secret.Type != SecretType || !*secret.Immutable {
					t.Errorf("Secret %s is mutable or of type %s", secret.Name, secret.Type)
				}
				if digest, ok := DigestOf(&secret); ok && digest == tt.blob.Digest {
					heads++
				}
			}
			if heads != 1 {
				t.Errorf("found %d heads", heads)
			}
			if _, err := store.Get(t.Context(), "default", tt.blob.Digest); !errors.Is(err, ErrMissing) {
				t.Errorf("Get() in another namespace = %v, want ErrMissing", err)
			}
		})
	}
}

func TestConcurrentWritersAndReaders(t *testing.T) {
	namespace, blob := sandboxtest.Namespace(t), noise(chunkSize+1)
	var writers, readers errgroup.Group
	for range 6 {
		store := newStore(t)
		writers.Go(func() error { return store.Put(t.Context(), namespace, blob) })
	}
	must(t, writers.Wait())
	if got := len(secrets(t, namespace)); got != 3 {
		t.Errorf("there are %d Secrets, want a head and two chunks", got)
	}
	store, proxy := proxiedStore(t)
	for range 20 {
		readers.Go(func() error { _, err := store.Get(t.Context(), namespace, blob.Digest); return err })
	}
	must(t, readers.Wait())
	if got := verbs(proxy); got != "get get get" {
		t.Errorf("20 readers sent %q, want each Secret read once", got)
	}
}

func TestPutSurvivesACrashAtEachWrite(t *testing.T) {
	const writes = 4
	namespace, size := sandboxtest.Namespace(t), chunkSize
	for _, mode := range []cut.Mode{cut.LoseRequest, cut.LoseReply, cut.Hold} {
		for n := 1; n <= writes; n++ {
			t.Run(fmt.Sprint(mode, n), func(t *testing.T) {
				size++
				blob := noise(size)
				doomed, proxy := proxiedStore(t)
				wasCut := proxy.Arm(n, mode)
				if doomed.Put(t.Context(), namespace, blob) == nil {
					t.Fatal("Put() succeeded though it was cut off")
				}
				<-wasCut
				_, err := newStore(t).Get(t.Context(), namespace, blob.Digest)
				if complete := n == writes && mode == cut.LoseReply; (complete && err != nil) || (!complete && !errors.Is(err, ErrMissing)) {
					t.Errorf("Get() after the crash = %v", err)
				}
				must(t, newStore(t).Put(t.Context(), namespace, blob))
				if mode == cut.Hold {
					_, err := proxy.Deliver(t.Context())
					must(t, err)
				}
				wantContent(t, namespace, blob)
			})
		}
	}
}

func TestChunksGoWithTheirHeadAndSpareTheNext(t *testing.T) {
	namespace, blob, store := sandboxtest.Namespace(t), noise(chunkSize+1), newStore(t)
	must(t, store.Put(t.Context(), namespace, blob))
	first := SecretMetadata()
	must(t, store.client.Get(t.Context(), keyOf(namespace, blob.Digest), first))
	must(t, store.client.Delete(t.Context(), first))
	must(t, store.Put(t.Context(), namespace, blob))
	if err := store.annotate(t.Context(), first, map[string]*string{chunksAnnotation: new("late")}); !errors.Is(err, errRaced) {
		t.Errorf("a late patch for the first head = %v, want it refused", err)
	}
	sandboxtest.Eventually(t, "the first chunks are gone", func() (bool, error) { return len(secrets(t, namespace)) == 3, nil })
	wantContent(t, namespace, blob)
}

func TestPutRemovesTheMark(t *testing.T) {
	namespace, blob, store := sandboxtest.Namespace(t), NewBlob([]byte("text")), newStore(t)
	must(t, store.Put(t.Context(), namespace, blob))
	must(t, store.annotate(t.Context(), &secrets(t, namespace)[0], map[string]*string{UnusedAnnotation: new("true")}))
	must(t, store.Put(t.Context(), namespace, blob))
	if IsMarked(&secrets(t, namespace)[0]) {
		t.Error("the mark is still there")
	}
}

func TestGetRefusesCorruptContent(t *testing.T) {
	other, err := compress(NewBlob([]byte("other")))
	must(t, err)
	block, err := compress(NewBlob(make([]byte, 8<<20)))
	must(t, err)
	namespace, store := sandboxtest.Namespace(t), newStore(t)
	for name, tt := range map[string]struct {
		data        []byte
		chunks, why string
	}{
		"other content":   {data: other, why: "does not match"},
		"no zstd":         {data: []byte("plain text"), why: "magic number"},
		"a bomb":          {data: bytes.Repeat(block, 500), why: "exceed"},
		"endless chunks":  {chunks: "0123456789abcdef/1000000", why: "list of chunks"},
		"a deleted chunk": {chunks: "0123456789abcdef/2", why: "was deleted"},
	} {
		t.Run(name, func(t *testing.T) {
			digest := NewBlob([]byte(name)).Digest
			head := newSecret(namespace, SecretName(digest), tt.data)
			if tt.chunks != "" {
				head.Annotations = map[string]string{chunksAnnotation: tt.chunks}
			}
			must(t, store.client.Create(t.Context(), head))
			if _, err := store.Get(t.Context(), namespace, digest); !errors.Is(err, ErrCorrupt) || !strings.Contains(err.Error(), tt.why) {
				t.Errorf("Get() = %v, want ErrCorrupt with %q", err, tt.why)
			}
		})
	}
}

func TestPutRefusesAWrongDigest(t *testing.T) {
	namespace := sandboxtest.Namespace(t)
	err := newStore(t).Put(t.Context(), namespace, Blob{Digest: NewBlob(nil).Digest, Data: []byte("text")})
	if err == nil || len(secrets(t, namespace)) > 0 {
		t.Errorf("Put() = %v, want an error and no Secret", err)
	}
}

func TestCacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	c := newCache(2 * (100 + entryOverhead))
	key := func(name string) client.ObjectKey { return client.ObjectKey{Name: name} }
	c.add(key("a"), make([]byte, 100))
	c.add(key("b"), make([]byte, 100))
	c.get(key("a"))
	c.add(key("c"), make([]byte, 100))
	c.add(key("huge"), make([]byte, 10_000))
	var kept []string
	for _, name := range []string{"a", "b", "c", "huge"} {
		if _, ok := c.get(key(name)); ok {
			kept = append(kept, name)
		}
	}
	if diff := cmp.Diff([]string{"a", "c"}, kept); diff != "" {
		t.Error(diff)
	}
}
