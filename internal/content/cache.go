package content

import (
	"sync"

	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// entryOverhead is roughly what an entry costs besides its data, so that tiny ones are bounded too.
const entryOverhead = 512

// A cache keeps the content that was used last, up to a total size.
type cache struct {
	limit int

	mu      sync.Mutex
	size    int
	entries *lru.Cache
}

func newCache(limit int) *cache {
	c := &cache{limit: limit}
	c.entries = lru.NewWithEvictionFunc(0, func(_ lru.Key, data any) { c.size -= cost(data.([]byte)) })
	return c
}

func cost(data []byte) int { return cap(data) + entryOverhead }

func (c *cache) get(key client.ObjectKey) ([]byte, bool) {
	data, ok := c.entries.Get(key)
	if !ok {
		return nil, false
	}
	return data.([]byte), true
}

func (c *cache) add(key client.ObjectKey, data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, ok := c.entries.Get(key); ok || cost(data) > c.limit {
		return
	}
	c.entries.Add(key, data)
	for c.size += cost(data); c.size > c.limit; {
		c.entries.RemoveOldest()
	}
}
