package market

import (
	"bytes"
	"crypto/rand"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	tokenPath     = "/oauth/token"
	tokenLifetime = time.Hour
)

// A client of the token server has a secret or a key pair.
type client struct {
	account, secret string
	keyPair         *keyPair
}

// A grant is what a token stands for.
type grant struct {
	client  *client
	expires time.Time
}

// Access returns the data of a credentials Secret for a subaccount, which sees no other's resources.
func (m *Manager) Access(account string) map[string][]byte {
	return m.access("secret-"+account, func() *client { return &client{account: account, secret: rand.Text()} })
}

// AccessByCertificate is like Access, with a certificate that every call must present. It panics without TLS.
func (m *Manager) AccessByCertificate(account string) map[string][]byte {
	if m.ca == nil {
		panic("market: AccessByCertificate needs ManagerOptions.TLS")
	}
	return m.access("certificate-"+account, func() *client { return &client{account: account, keyPair: newKeyPair("Simulated client")} })
}

func (m *Manager) access(id string, register func() *client) map[string][]byte {
	data := map[string][]byte{"clientid": []byte(id), "sm_url": []byte(m.URL), "tokenurl": []byte(m.URL), "tokenurlsuffix": []byte(tokenPath)}
	m.locked(func() {
		if m.clients[id] == nil {
			m.clients[id] = register()
		}
		if c := m.clients[id]; c.keyPair == nil {
			data["clientsecret"] = []byte(c.secret)
		} else {
			data["tls.crt"], data["tls.key"] = bytes.Clone(c.keyPair.certPEM), bytes.Clone(c.keyPair.keyPEM)
		}
	})
	return data
}

// RevokeTokens makes every token so far expire.
func (m *Manager) RevokeTokens() { m.locked(func() { clear(m.grants) }) }

// certified reports whether a request has the client's certificate, or needs none.
func (c *client) certified(req *request) bool {
	state := req.raw.TLS
	return c.keyPair == nil || state != nil && len(state.PeerCertificates) > 0 && bytes.Equal(state.PeerCertificates[0].Raw, c.keyPair.der())
}

func (m *Manager) issueToken(req *request) *reply {
	form, err := url.ParseQuery(string(req.Body))
	switch {
	case err != nil || !hasType(req.Header, "application/x-www-form-urlencoded"):
		return violation("the body is not a form")
	case req.Header.Get("Authorization") != "" || len(req.Query) > 0:
		return violation("the client's credentials belong in the body alone")
	case form.Get("grant_type") != "client_credentials" || form.Get("client_id") == "" || form.Has("scope"):
		return violation("the form needs grant_type=client_credentials and client_id, and takes no scope")
	}
	c := m.clients[form.Get("client_id")]
	if c == nil || !c.certified(req) || c.keyPair == nil && c.secret != form.Get("client_secret") {
		return respond(http.StatusUnauthorized, object{"error": "invalid_client", "error_description": "Bad credentials"})
	}
	maps.DeleteFunc(m.grants, func(_ string, g grant) bool { return req.At.After(g.expires) })
	token := rand.Text()
	m.grants[token] = grant{client: c, expires: req.At.Add(tokenLifetime)}
	return respond(http.StatusOK, object{"access_token": token, "token_type": "bearer", "expires_in": int(tokenLifetime.Seconds())})
}

func (m *Manager) authenticate(req *request) *reply {
	scheme, token, _ := strings.Cut(req.Header.Get("Authorization"), " ")
	g, granted := m.grants[token]
	switch {
	case !strings.EqualFold(scheme, "Bearer") || token == "":
		return violation("there is no bearer token").withStatus(http.StatusUnauthorized)
	case !granted || req.At.After(g.expires):
		return refusal(http.StatusUnauthorized, "Unauthorized", "the token has expired")
	case !g.client.certified(req):
		return refusal(http.StatusUnauthorized, "Unauthorized", "the token needs its client's certificate")
	}
	req.account = g.client.account
	return nil
}
