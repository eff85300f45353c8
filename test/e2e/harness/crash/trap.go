package crash

import (
	"context"
	"slices"
	"sync"

	"github.com/davit-io/davit/internal/sandbox/cut"
)

// A trap numbers one operator's writes, and springs at the first that it picks.
type trap struct {
	mode  cut.Mode
	picks func(Write) bool

	proxy *cut.Proxy
	// alive ends once the operator is cut off, and a successor may start.
	alive context.Context
	die   context.CancelFunc

	mu     sync.Mutex
	tally  tally
	met    []Write
	sprung Write
}

// trapAt makes one cut. For the zero Cut, it only notes the writes.
func trapAt(at Cut, numbers tally) *trap {
	return &trap{mode: at.Mode, tally: numbers, picks: func(w Write) bool { return w == at.Write }}
}

// springsAt takes a write that has no number yet.
func (t *trap) springsAt(w Write) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if w == (Write{}) || t.sprung != (Write{}) {
		return false
	}
	w = t.tally.number(w)
	t.met = append(t.met, w)
	if t.picks(w) {
		t.sprung = w
	}
	return t.sprung == w
}

// sprungAt is the zero Write until the trap springs.
func (t *trap) sprungAt() Write {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.sprung
}

func (t *trap) writes() []Write {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.met)
}
