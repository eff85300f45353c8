package market

import (
	"cmp"
	"net/http"
)

// A Fault takes the place of the server's answer.
type Fault struct {
	// Status is 500 if it is zero.
	Status int
	Header http.Header
	Body   string
	// Acts lets the server do what was asked before its answer is replaced.
	Acts bool
	// Hangup closes the connection with no answer.
	Hangup bool
	// Stall gives no answer until the client gives up or the server stops.
	Stall bool
}

// A quota is how many more times something happens. A negative one never runs out.
type quota int

func (q *quota) take() bool {
	if *q > 0 {
		*q--
		return true
	}
	return *q < 0
}

type plannedFault struct {
	Fault
	quota
}

// Intercept answers each call for which answer has a Fault with that. Intercept(nil) ends it.
// Calls of answer never overlap, and may use the Server's methods.
func (s *Server) Intercept(answer func(Call) *Fault) { s.locked(func() { s.intercept = answer }) }

func (s *Server) faultFor(call Call) (fault *Fault) {
	s.intercepting.Lock()
	defer s.intercepting.Unlock()
	var intercept func(Call) *Fault
	s.locked(func() {
		intercept = s.intercept
		if planned := s.faults[call.Action]; planned != nil && planned.take() {
			fault = &planned.Fault
		}
	})
	if fault == nil && intercept != nil {
		return intercept(call)
	}
	return fault
}

func (f *Fault) silent() bool { return f.Hangup || f.Stall }

func (f *Fault) render() (status int, header http.Header, body []byte) {
	if f.silent() {
		return 0, nil, nil
	}
	header = jsonHeader()
	for name, values := range f.Header {
		header[http.CanonicalHeaderKey(name)] = values
	}
	return cmp.Or(f.Status, http.StatusInternalServerError), header, []byte(f.Body)
}
