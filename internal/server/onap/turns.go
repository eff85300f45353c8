package onap

import (
	"cmp"
	"sync"
)

// turns lines up the changes of each instance that this replica is asked for. Those of other replicas meet them on the hub.
type turns struct {
	mu    sync.Mutex
	lines map[string]*line
}

type line struct {
	sync.Mutex
	length int
}

// take waits for an instance's turn, and returns what ends it.
func (t *turns) take(id string) (leave func()) {
	t.mu.Lock()
	if t.lines == nil {
		t.lines = map[string]*line{}
	}
	l := cmp.Or(t.lines[id], &line{})
	t.lines[id] = l
	l.length++
	t.mu.Unlock()
	l.Lock()
	return func() {
		l.Unlock()
		t.mu.Lock()
		defer t.mu.Unlock()
		if l.length--; l.length == 0 {
			delete(t.lines, id)
		}
	}
}
