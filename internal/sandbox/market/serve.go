package market

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const maxRequest = 4 << 20

// A route's pattern is a method and a path, in which each * stands for one id.
type route struct {
	pattern string
	action  Action
	handle  func(*request) *reply
}

func (r route) match(method, escapedPath string) (ids []string, ok bool) {
	want, got := strings.Split(r.pattern, "/"), strings.Split(method+" "+escapedPath, "/")
	if len(want) != len(got) {
		return nil, false
	}
	for i, segment := range got {
		switch {
		case want[i] == "*" && segment != "":
			id, _ := url.PathUnescape(segment) // net/http has refused a path that does not decode
			ids = append(ids, id)
		case want[i] != segment:
			return nil, false
		}
	}
	return ids, true
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == controlPath {
		s.control(w, r)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
	if err != nil {
		violation("the body cannot be read: %v", err).write(w)
		return
	}
	req := s.parse(r, body)
	call := new(req.Call)
	s.locked(func() { s.calls = newest(append(s.calls, call), s.keep) })

	fault := s.faultFor(req.Call)
	s.locked(func() {
		answer := s.answer(req, fault == nil || fault.Acts)
		if answer != nil && answer.violation != "" {
			s.violations = newest(append(s.violations, fmt.Sprintf("%s %s: %s", req.Method, req.Path, answer.violation)), s.keep)
		}
		if call.Faulted = fault != nil; call.Faulted {
			call.Status, call.ReplyHeader, call.Reply = fault.render()
		} else {
			call.Status, call.ReplyHeader, call.Reply = answer.render()
		}
		s.count(call)
	})
	if fault != nil && fault.silent() {
		if fault.Stall {
			<-r.Context().Done()
		}
		panic(http.ErrAbortHandler) // how net/http is told to close the connection
	}
	send(w, call.Status, call.ReplyHeader, call.Reply)
}

func (s *Server) parse(r *http.Request, body []byte) *request {
	req := &request{Call: Call{Method: r.Method, Path: r.URL.Path, Header: r.Header.Clone(), Body: body, At: time.Now()}, raw: r}
	req.Query, req.queryErr = url.ParseQuery(r.URL.RawQuery)
	for _, route := range s.routes {
		ids, ok := route.match(r.Method, r.URL.EscapedPath())
		if !ok {
			continue
		}
		req.Action, req.ids, req.handle = route.action, ids, route.handle
		req.binding = strings.Contains(route.pattern, "/service_bindings")
		if len(ids) > 0 {
			req.ID = ids[len(ids)-1]
		}
		if strings.HasSuffix(route.pattern, "/operations/*") {
			req.ID = ids[0]
		}
		if _, manager := s.protocol.(*Manager); manager && req.Action == Update && req.fields()["shared"] != nil {
			req.Action = Share
		}
		break
	}
	return req
}

// answer checks the headers even of a request that it does not act on, so that a Fault hides less.
func (s *Server) answer(req *request, act bool) *reply {
	if req.handle == nil {
		return violation("there is no such call").withStatus(http.StatusNotFound)
	}
	if req.queryErr != nil {
		return violation("the query is not percent-encoded: %v", req.queryErr)
	}
	for name, values := range req.Query {
		if len(values) > 1 {
			return violation("the query has %d parameters named %q", len(values), name)
		}
	}
	if refused := s.protocol.admit(req); refused != nil || !act {
		return refused
	}
	if req.Action != Token && !s.limiter.Allow() {
		wait := time.Duration(float64(time.Second) / float64(s.limiter.Limit()))
		return refusal(http.StatusTooManyRequests, "TooManyRequests", "the rate limit is exceeded").withHeader("Retry-After", s.protocol.retryAfter(wait))
	}
	return req.handle(req)
}
