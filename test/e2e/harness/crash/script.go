package crash

import (
	"slices"
	"sync"
	"testing"

	"github.com/davit-io/davit/internal/sandbox/cut"
)

// A Script sets up a fresh Stage, and gives what to do there. Unlike a Life, that waits for the operator
// and judges the outcome by itself, and does not learn when a successor takes over.
type Script func(*testing.T) (stage *Stage, act func())

// Record runs the script once undisturbed, as a single step.
func (s Script) Record(t *testing.T) *Recording {
	t.Helper()
	var writes []Write
	if !t.Run("undisturbed", func(t *testing.T) { writes = s.play(t, Cut{}).writes() }) || len(writes) == 0 {
		t.Fatal("there is no undisturbed run to replay")
	}
	// The number of status writes and of polls varies a little.
	firsts := slices.DeleteFunc(slices.Clone(writes), func(w Write) bool { return w.Nth > 1 })
	return &Recording{Writes: [][]Write{writes}, certain: [][]Write{firsts}, steps: []string{"the script"}, rerun: s.rerun}
}

func (s Script) rerun(t *testing.T, cuts []Cut) (missed []int) {
	if cuts[0].Mode == cut.Hold {
		t.Fatal("a Script has no moment at which to deliver a held request")
	}
	t.Log("to be cut at", cuts[0])
	if s.play(t, cuts[0]).sprungAt() == (Write{}) {
		return []int{0}
	}
	return nil
}

func (s Script) play(t *testing.T, at Cut) *trap {
	stage, act := s(t)
	armed, ended := trapAt(at, tally{}), make(chan struct{})
	stage.start(armed)
	var successor sync.WaitGroup
	defer successor.Wait()
	defer close(ended)
	successor.Go(func() {
		select {
		case <-armed.alive.Done():
			stage.stop()
			stage.start(nil)
		case <-ended:
		}
	})
	act()
	return armed
}
