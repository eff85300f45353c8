package crash

import (
	"maps"
	"net/http"
	"strings"

	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/sandbox/cut"
)

// lateness is how many operators come and go before a held request arrives.
const lateness = 3

// anyContent is the Name of each upload, since a salt has another name at each try.
const anyContent = "content"

// A Succession is one operator after another. Each is cut off at the first write at which none was cut before. So every write is cut in turn.
type Succession struct {
	// Cuts counts those so far, by Resource.
	Cuts map[string]int

	stage *Stage
	mode  cut.Mode
	every int
	seen  map[Write]bool
	// stored counts the writes that have taken effect. Each operator's are numbered on from there.
	stored map[Write]int
}

// NewSuccession takes over a Stage, and cuts only every n-th new write.
func NewSuccession(stage *Stage, mode cut.Mode, every int) *Succession {
	name := stage.Name
	stage.Name = func(r cut.Request) Write {
		w := name(r)
		if w.Verb == "create" && strings.HasPrefix(r.Name, content.SecretName("")) {
			w.Name = anyContent
		}
		return w
	}
	return &Succession{Cuts: map[string]int{}, stage: stage, mode: mode, every: every, seen: map[Write]bool{}, stored: map[Write]int{}}
}

// RunUntil goes on until a condition holds. No operator runs afterwards.
func (s *Succession) RunUntil(done func() bool) {
	s.stage.t.Helper()
	for wasCut := true; wasCut; {
		armed := &trap{mode: s.mode, picks: s.picks, tally: tally{seen: maps.Clone(s.stored)}}
		s.stage.start(armed)
		s.stage.env.Eventually("a cut, or the end", func() bool { return armed.alive.Err() != nil || done() })
		if wasCut = s.stage.stop(); wasCut {
			s.Cuts[armed.sprungAt().Resource]++
		}
		s.count(armed.proxy.Requests(), wasCut)
		for len(s.stage.held) > lateness || !wasCut && len(s.stage.held) > 0 {
			if late := s.stage.deliver(); late.Status == http.StatusOK {
				s.stored[s.stage.Name(late)]++
			}
		}
	}
}

// picks takes a write that has not been seen. An object is changed again and again, but a second create, delete or call is a retry.
func (s *Succession) picks(w Write) bool {
	if w.Verb != "patch" && w.Verb != "update" && w.Name != anyContent {
		w.Nth = 1
	}
	isNew := !s.seen[w]
	s.seen[w] = true
	return isNew && len(s.seen)%s.every == 0
}

// count notes the writes that have taken effect. A successor repeats a salt, an apply or an Instance's intent whose reply was lost, so such a write must keep its number.
func (s *Succession) count(requests []cut.Request, wasCut bool) {
	for i, r := range requests {
		switch w := s.stage.Name(r); {
		case wasCut && i == len(requests)-1 && (w.Name == anyContent || r.Query.Has("force") || w.Resource == "instances/status"):
		case r.Status == http.StatusOK, r.Status == http.StatusCreated && w.Name == anyContent:
			s.stored[w]++
		}
	}
}
