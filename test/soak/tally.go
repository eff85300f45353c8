package soak

import (
	"fmt"
	"maps"
	"slices"
	"sync"
)

// A tally counts by kind. It is safe for concurrent use.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(kind string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[kind]++
}

func (t *tally) total() (sum int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, count := range t.counts {
		sum += count
	}
	return sum
}

func (t *tally) String() string {
	text := fmt.Sprint(t.total())
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, kind := range slices.Sorted(maps.Keys(t.counts)) {
		text += fmt.Sprintf("\n  %4d %s", t.counts[kind], kind)
	}
	return text
}
