// Package callback posts to addresses that users choose, within limits that the operator chooses.
package callback

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
	"time"
)

// The headers of a call.
const (
	// DeliveryHeader is the same in each attempt at one call.
	DeliveryHeader = "Davit-Delivery"
	// SignatureHeader is "sha256=" and the body's HMAC in hexadecimal.
	SignatureHeader = "Davit-Signature"
)

const connectLimit, callLimit = 5 * time.Second, 10 * time.Second

// A Call is one POST of JSON.
type Call struct {
	URL, Delivery string
	Body          []byte
	// Key, unless it is empty, signs the body.
	Key []byte
}

// A Caller makes the calls that its policy allows.
type Caller struct {
	Policy
	client *http.Client
}

// NewCaller uses no proxy and follows no redirect, since either would lead past the policy.
func NewCaller(policy Policy) *Caller {
	return &Caller{Policy: policy, client: &http.Client{
		Transport:     &http.Transport{DialContext: policy.dial, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       callLimit,
	}}
}

// dial judges the very address that it connects to, so a name cannot resolve to one for the check and to another for the call.
func (p Policy) dial(ctx context.Context, network, target string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(target)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{Timeout: connectLimit, Control: func(_, resolved string, _ syscall.RawConn) error {
		address, err := netip.ParseAddrPort(resolved)
		if err != nil {
			return err
		}
		return p.Check(host, address.Addr())
	}}
	return dialer.DialContext(ctx, network, target)
}

// Post returns the status of the answer, or zero if there was none. Any but a 2xx is an error.
func (c *Caller) Post(ctx context.Context, call Call) (code int, err error) {
	if err := c.CheckURL(call.URL); err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, call.URL, bytes.NewReader(call.Body))
	if err != nil {
		return 0, withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(DeliveryHeader, call.Delivery)
	if len(call.Key) > 0 {
		mac := hmac.New(sha256.New, call.Key)
		mac.Write(call.Body)
		request.Header.Set(SignatureHeader, fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	}
	response, err := c.client.Do(request)
	if err != nil {
		return 0, withoutURL(err)
	}
	_ = response.Body.Close() // it is not read
	if code = response.StatusCode; code/100 != 2 {
		return code, fmt.Errorf("the receiver answered %d %s", code, http.StatusText(code))
	}
	return code, nil
}

// withoutURL also leaves out a malformed answer, which would show a tenant what any port says.
func withoutURL(err error) error {
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return network
	}
	if request, ok := errors.AsType[*url.Error](err); ok && request.Timeout() {
		return fmt.Errorf("the receiver gave no answer in %s", callLimit)
	}
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return untrusted
	}
	return errors.New("the receiver gave no valid answer")
}
