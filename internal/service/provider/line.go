package provider

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

const (
	// maxReply has room for a catalog of some hundred plans with the largest schemas.
	maxReply = 32 << 20
	// Whatever a server asks for, a wait is within these.
	minWait, maxWait = time.Second, time.Hour
	// managerTime is how Service Manager writes Retry-After.
	managerTime = "2006-01-02 15:04:05 -0700 MST"
)

// RateLimited is what is said of a request that waits for the end of a pause.
const RateLimited = "Waiting for the server's rate limit"

// Requests counts what all Lines send.
var Requests = prometheus.NewCounterVec(prometheus.CounterOpts{
	Name: "davit_service_requests_total", Help: "Requests to Service Manager and to brokers. The code is 0 where no answer came.",
}, []string{"server", "method", "code"})

// A Request is one HTTP request, without its headers.
type Request struct {
	Method string `json:"method"`
	// Path has the query too.
	Path string          `json:"path"`
	Body json.RawMessage `json:"body,omitempty"`
}

// NewRequest encodes a query and a body. Either may be nil.
func NewRequest(method, path string, query url.Values, body any) *Request {
	request := &Request{Method: method, Path: path}
	if len(query) > 0 {
		// Not every server reads + as a space.
		request.Path += "?" + strings.ReplaceAll(query.Encode(), "+", "%20")
	}
	if body != nil {
		request.Body, _ = json.Marshal(body) // the clients' own types, and JSON that has been parsed
	}
	return request
}

// A Reply is a whole answer.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
	// Resent means that the transport has sent a GET again by itself, as its first answer was lost.
	Resent bool
}

// Object decodes a body, and reports whether it was a JSON object of that shape.
func (r *Reply) Object(into any) bool {
	return bytes.HasPrefix(bytes.TrimSpace(r.Body), []byte("{")) && json.Unmarshal(r.Body, into) == nil
}

// RetryAfter reads that header as seconds, as an HTTP date or as Service Manager writes it. It is zero if there is none.
func RetryAfter(header http.Header, now time.Time) time.Time {
	text := strings.TrimSpace(header.Get("Retry-After"))
	var wait time.Duration
	if seconds, err := strconv.ParseInt(text, 10, 64); err == nil {
		wait = time.Duration(min(max(seconds, 0), int64(maxWait.Seconds()))) * time.Second
	} else if at, err := http.ParseTime(text); err == nil {
		wait = at.Sub(now)
	} else if at, err := time.Parse(managerTime, text); err == nil {
		wait = at.Sub(now)
	} else {
		return time.Time{}
	}
	return now.Add(min(max(wait, minWait), maxWait))
}

// A Line is the way to one server. Those who share it share its connections, and the pause after a 429.
type Line struct {
	// Server is what messages call it.
	Server string
	HTTP   *http.Client
	base   string

	mu     sync.Mutex
	paused time.Time
	// pause is the last one's length, which doubles while the server names none.
	pause time.Duration
}

// CheckURL refuses what a path cannot be appended to. Its error does not quote the URL, which may hold a password.
func CheckURL(text string) error {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || strings.ContainsAny(text, "?#") {
		return errors.New("must be an http:// or https:// URL with no user, password or query")
	}
	return nil
}

// NewLine prepares a Line. It follows no redirect, which would take the credentials elsewhere.
func NewLine(server, base string, security *tls.Config, timeout time.Duration) *Line {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig, transport.MaxIdleConnsPerHost = security, 16
	return &Line{Server: server, base: strings.TrimRight(base, "/"), HTTP: &http.Client{
		Transport: transport, Timeout: timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// PausedUntil implements Provider.
func (l *Line) PausedUntil() time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.paused
}

// Paused is the error for a request that must not be sent yet, or nil.
func (l *Line) Paused() error {
	if until := l.PausedUntil(); time.Now().Before(until) {
		return l.limited(until)
	}
	return nil
}

// Pause takes in a 429, and returns its error.
func (l *Line) Pause(header http.Header) *Error {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	until := RetryAfter(header, now)
	if until.IsZero() && now.After(l.paused) {
		if now.Sub(l.paused) > l.pause {
			l.pause = 0
		}
		l.pause = min(max(2*l.pause, minWait), maxWait)
		until = now.Add(l.pause)
	}
	if until.After(l.paused) {
		l.paused = until
	}
	return l.limited(l.paused)
}

func (l *Line) limited(until time.Time) *Error {
	return &Error{Status: http.StatusTooManyRequests, Busy: true, Until: until, Message: RateLimited}
}

// Do sends a request. Its error is an Error, for a 429 or for no answer.
func (l *Line) Do(ctx context.Context, r *Request, header http.Header) (*Reply, error) {
	if err := l.Paused(); err != nil {
		return nil, err
	}
	var connections atomic.Int32
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connections.Add(1) }})
	reply, err := l.exchange(ctx, r, header)
	Requests.WithLabelValues(l.Server, r.Method, strconv.Itoa(reply.Status)).Inc()
	switch {
	case err != nil:
		return nil, &Error{Message: fmt.Sprintf("no answer from %s: %v", l.Server, WithoutURL(err)), Doubtful: connections.Load() > 0}
	case reply.Status == http.StatusTooManyRequests:
		return nil, l.Pause(reply.Header)
	}
	reply.Resent = connections.Load() > 1
	return &reply, nil
}

func (l *Line) exchange(ctx context.Context, r *Request, header http.Header) (Reply, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, l.base+r.Path, bytes.NewReader(r.Body))
	if err != nil {
		return Reply{}, err
	}
	request.Header = header
	response, err := l.HTTP.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	if len(body) > maxReply {
		err = fmt.Errorf("what it sends is larger than the limit of %d MiB", maxReply>>20)
	}
	return Reply{Status: response.StatusCode, Header: response.Header, Body: body}, err
}

// WithoutURL keeps only the cause of an HTTP client's error.
func WithoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
