package content

import (
	"bytes"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

const (
	// CacheSize is the most bytes of content that a Store keeps in memory.
	CacheSize = 128 << 20

	parallelChunks  = 4
	downloadTimeout = 2 * time.Minute
)

var decoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxSize))
})

// A Store reads and writes content. It is safe for concurrent use.
type Store struct {
	client    client.Client
	cache     *cache
	downloads singleflight.Group
}

// NewStore returns a Store on the hub. The client must not read from a cache.
func NewStore(c client.Client) *Store {
	return &Store{client: c, cache: newCache(CacheSize)}
}

func keyOf(namespace string, digest v1alpha1.ContentDigest) client.ObjectKey {
	return client.ObjectKey{Namespace: namespace, Name: SecretName(digest)}
}

// Has asks the hub whether the content is there. Get may answer from memory when it no longer is.
func (s *Store) Has(ctx context.Context, namespace string, digest v1alpha1.ContentDigest) (bool, error) {
	head := SecretMetadata()
	err := s.client.Get(ctx, keyOf(namespace, digest), head)
	if client.IgnoreNotFound(err) != nil {
		return false, fmt.Errorf("cannot look for content %s in namespace %s: %w", digest, namespace, err)
	}
	return err == nil && !isUploading(head), nil
}

// Get returns content that matches the digest. The bytes are shared and must not be changed.
func (s *Store) Get(ctx context.Context, namespace string, digest v1alpha1.ContentDigest) ([]byte, error) {
	// The namespace is part of the key, or knowing a digest would open another namespace's content.
	key := keyOf(namespace, digest)
	if data, ok := s.cache.get(key); ok {
		return data, nil
	}
	done := s.downloads.DoChan(key.String(), func() (any, error) {
		// Others may wait for this download, so it outlives a caller that gives up.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), downloadTimeout)
		defer cancel()
		return s.load(ctx, key, digest)
	})
	var result singleflight.Result
	select {
	case result = <-done:
	case <-ctx.Done():
		result.Err = ctx.Err()
	}
	if result.Err != nil {
		return nil, fmt.Errorf("content %s in namespace %s: %w", digest, namespace, result.Err)
	}
	return result.Val.([]byte), nil
}

func (s *Store) load(ctx context.Context, key client.ObjectKey, digest v1alpha1.ContentDigest) ([]byte, error) {
	// Another download may have ended since the caller looked.
	if data, ok := s.cache.get(key); ok {
		return data, nil
	}
	compressed, err := s.download(ctx, key)
	if err != nil {
		return nil, err
	}
	unzstd, err := decoder()
	if err != nil {
		return nil, err
	}
	data, err := unzstd.DecodeAll(compressed, nil)
	if err != nil {
		return nil, corrupt(key, err.Error())
	}
	if NewBlob(data).Digest != digest {
		return nil, corrupt(key, "it does not match its digest")
	}
	s.cache.add(key, data)
	return data, nil
}

func (s *Store) download(ctx context.Context, key client.ObjectKey) ([]byte, error) {
	var head corev1.Secret
	err := s.client.Get(ctx, key, &head)
	if apierrors.IsNotFound(err) || isUploading(&head) {
		return nil, ErrMissing
	}
	if err != nil {
		return nil, err
	}
	listed, chunked := head.Annotations[chunksAnnotation]
	if !chunked {
		return head.Data[dataKey], nil
	}
	set, ok := parseChunkSet(listed)
	if !ok {
		return nil, corrupt(key, "its list of chunks is invalid")
	}
	compressed, err := s.downloadChunks(ctx, key, set)
	if !apierrors.IsNotFound(err) {
		return compressed, err
	}
	// The chunks of a head that was collected meanwhile are gone with good reason.
	now := SecretMetadata()
	if err := s.client.Get(ctx, key, now); client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	if now.UID != head.UID {
		return nil, ErrMissing
	}
	return nil, corrupt(key, "one of its chunks was deleted")
}

func (s *Store) downloadChunks(ctx context.Context, head client.ObjectKey, set chunkSet) ([]byte, error) {
	chunks := make([][]byte, set.count)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelChunks)
	for i := range chunks {
		group.Go(func() error {
			var chunk corev1.Secret
			err := s.client.Get(ctx, client.ObjectKey{Namespace: head.Namespace, Name: set.name(head.Name, i)}, &chunk)
			chunks[i] = chunk.Data[dataKey]
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return bytes.Join(chunks, nil), nil
}

func corrupt(head client.ObjectKey, why string) error {
	return fmt.Errorf("%w (%s): delete Secret %s and upload the content again", ErrCorrupt, why, head)
}
