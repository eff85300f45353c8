package cut

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
)

// A Mode says what becomes of the request at which the client is cut off.
type Mode string

// The ways to cut.
const (
	// LoseRequest means that the request never reaches the server.
	LoseRequest Mode = "lose-request"
	// LoseReply means that the server acts and the client hears nothing.
	LoseReply Mode = "lose-reply"
	// Hold keeps the request for Deliver.
	Hold Mode = "hold"
)

type trap struct {
	match func(Request) bool
	mode  Mode
	fired chan Request
}

type heldRequest struct {
	via     *Proxy
	request *http.Request
	body    []byte
}

// Arm cuts the client off at the n-th write from now, counting from 1. See ArmAt.
func (p *Proxy) Arm(n int, mode Mode) <-chan Request {
	return p.ArmAt(func(r Request) bool {
		if !r.IsWrite() {
			return false
		}
		n--
		return n == 0
	}, mode)
}

// ArmAt cuts the client off at the first request that matches, and replaces any earlier
// arming. Calls of match never overlap.
//
// From the cut on, the proxy is dead for good: connections are broken and no request gets
// through. The channel gives the request once the server has answered every write that was
// let through, so a successor can start at once. If nothing matches, it stays silent.
func (p *Proxy) ArmAt(match func(Request) bool, mode Mode) <-chan Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.trap = &trap{match: match, mode: mode, fired: make(chan Request, 1)}
	return p.trap.fired
}

// Deliver sends the held request, once, and returns the server's HTTP status. Call it before Close.
func (p *Proxy) Deliver(ctx context.Context) (status int, err error) {
	p.mu.Lock()
	held := p.held
	p.held = nil
	p.mu.Unlock()
	if held == nil {
		return 0, errors.New("no request is held: arm the proxy with Hold and wait for the cut")
	}
	return held.via.send(ctx, held)
}

// spring carries out the cut. The proxy is already marked dead.
func (p *Proxy) spring(t *trap, record *Request, held *heldRequest) {
	for _, member := range p.members() {
		member.server.CloseClientConnections()
	}
	switch t.mode {
	case LoseReply:
		status, _ := p.send(p.life, held) // a status of 0 tells the test that the server did not answer
		p.setStatus(record, status)
	case Hold:
		p.mu.Lock()
		p.held = held
		p.mu.Unlock()
	case LoseRequest:
	}
	p.inFlight.Wait()
	t.fired <- *record
}

// send passes a request to the server and keeps only the status of the answer.
func (p *Proxy) send(ctx context.Context, held *heldRequest) (int, error) {
	out := held.request.Clone(ctx)
	out.RequestURI = ""
	setBody(out, held.body)
	p.rewrite(&httputil.ProxyRequest{In: held.request, Out: out})
	response, err := p.transport.RoundTrip(out)
	if err != nil {
		return 0, fmt.Errorf("delivering %s %s: %w", out.Method, out.URL.Path, err)
	}
	_ = response.Body.Close() // the server has acted by the time that it sends a status
	return response.StatusCode, nil
}

func setBody(r *http.Request, body []byte) {
	r.ContentLength, r.Body = int64(len(body)), http.NoBody
	if len(body) > 0 {
		r.Body = io.NopCloser(bytes.NewReader(body))
	}
}
