package cut

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httputil"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A verdict is what to do with a request. With no field set, it is to pass it on.
type verdict struct {
	dead   bool
	mishap *Mishap
	trap   *trap
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "Bearer "+p.token {
		writeStatus(w, metav1.Status{Code: http.StatusUnauthorized, Reason: metav1.StatusReasonUnauthorized, Message: "Unauthorized"})
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		hangUp()
	}
	record := new(describe(r, body))
	record.Branch = p.name
	switch v := p.admit(record); {
	case v.dead:
		hangUp()
	case v.trap != nil:
		p.spring(v.trap, record, &heldRequest{via: p, request: r.Clone(p.life), body: body})
		hangUp()
	case v.mishap != nil:
		p.wait(r.Context())
		p.befall(v.mishap, w, record, &heldRequest{via: p, request: r.Clone(p.life), body: body})
	default:
		setBody(r, body)
		p.forward(w, r, record)
	}
}

// hangUp ends the handler without an answer, in the way that net/http provides.
func hangUp() { panic(http.ErrAbortHandler) }

// admit records a request and decides its fate.
func (p *Proxy) admit(record *Request) verdict {
	p.turn.Lock()
	defer p.turn.Unlock()

	p.mu.Lock()
	dead, disturb, armed := p.dead, p.disturb, p.trap
	p.mu.Unlock()
	if dead {
		return verdict{dead: true}
	}
	var v verdict
	if disturb != nil {
		v.mishap = disturb(*record)
	}
	if v.mishap == nil && armed != nil && armed.match(*record) {
		v.trap = armed
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	p.log = append(p.log, record)
	if v.trap != nil {
		p.dead = true
	} else if v.mishap == nil && !isRead(record.Method) {
		p.inFlight.Add(1)
	}
	return v
}

func (p *Proxy) forward(w http.ResponseWriter, r *http.Request, record *Request) {
	ctx := r.Context()
	if !isRead(r.Method) {
		defer p.inFlight.Done()
		// A write outlives its connection. Cancelled, it might still take effect, at a time that nobody knows.
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(context.WithoutCancel(ctx))
		defer cancel()
		defer context.AfterFunc(p.life, cancel)()
	}
	p.wait(ctx)
	relay := httputil.ReverseProxy{
		Rewrite:   p.rewrite,
		Transport: p.transport,
		// Watches and log streams have no length, so each of their writes is flushed at once.
		ModifyResponse: func(response *http.Response) error {
			p.setStatus(record, response.StatusCode)
			if p.isDead() {
				return errCut
			}
			return nil
		},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { hangUp() },
		ErrorLog:     silence,
	}
	relay.ServeHTTP(w, r.WithContext(ctx))
}

func (p *Proxy) rewrite(r *httputil.ProxyRequest) {
	r.SetURL(p.upstream)
	r.Out.Header.Del("Authorization")
}

func (p *Proxy) wait(ctx context.Context) {
	p.mu.Lock()
	delay := p.delay
	p.mu.Unlock()
	if delay <= 0 {
		return
	}
	select {
	case <-time.After(delay):
	case <-ctx.Done():
	}
}

func writeStatus(w http.ResponseWriter, status metav1.Status) {
	status.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
	status.Status = metav1.StatusFailure
	w.Header().Set("Content-Type", "application/json")
	if status.Details != nil && status.Details.RetryAfterSeconds > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(status.Details.RetryAfterSeconds)))
	}
	w.WriteHeader(int(status.Code))
	_ = json.NewEncoder(w).Encode(status) // fails only if the client has gone
}
