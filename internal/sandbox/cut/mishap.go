package cut

import (
	"cmp"
	"net/http"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A Mishap befalls one request. Unlike after a cut, the client lives on.
type Mishap struct {
	// Answer is given in the server's stead. Without one, the client hears nothing.
	Answer *metav1.Status
	// Acts passes the request to the server all the same.
	Acts bool
	// Late makes it arrive there so long after the client has had its error.
	Late time.Duration
}

// Disturb has each request meet what choose returns for it, unless that is nil. Such a request is recorded,
// but cannot be the one that is cut. Calls of choose never overlap. Disturb(nil) ends it.
func (p *Proxy) Disturb(choose func(Request) *Mishap) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.disturb = choose
}

// Inject is Disturb for errors that are answered in the server's stead.
func (p *Proxy) Inject(answer func(Request) *metav1.Status) {
	if answer == nil {
		p.Disturb(nil)
		return
	}
	p.Disturb(func(r Request) *Mishap {
		if status := answer(r); status != nil {
			return &Mishap{Answer: status}
		}
		return nil
	})
}

// Drop breaks the client's connections to this proxy, watches included. It may connect again.
func (p *Proxy) Drop() { p.server.CloseClientConnections() }

func (p *Proxy) befall(m *Mishap, w http.ResponseWriter, record *Request, held *heldRequest) {
	deliver := func() { _, _ = p.send(p.life, held) } // nobody hears how it went
	switch {
	case m.Acts && m.Late > 0:
		time.AfterFunc(m.Late, deliver)
	case m.Acts:
		deliver()
	}
	if m.Answer == nil {
		hangUp()
	}
	status := *m.Answer
	status.Code = cmp.Or(status.Code, http.StatusInternalServerError)
	p.setStatus(record, int(status.Code))
	writeStatus(w, status)
}
