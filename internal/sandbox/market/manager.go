package market

import (
	"crypto/tls"
	"encoding/json"
	"net/http"
	"slices"
	"time"
)

// ManagerOptions says what Service Manager to start.
type ManagerOptions struct {
	// Catalog is in a broker's format. The default is DefaultCatalog and the offerings that SAP's published manifests name.
	Catalog []byte
	// TLS serves HTTPS, under a certificate that [Manager.CA] vouches for.
	TLS bool
	// PageSize is the most items on a page, even if a client asks for more. Zero means 50, or up to 200 on request.
	PageSize int
}

// A Manager is SAP Service Manager, and its token server.
type Manager struct {
	*Server
	catalog  catalog
	pageSize int
	ca       []byte

	clients map[string]*client
	grants  map[string]grant
}

// StartManager serves a Manager with no instances.
func StartManager(opts ManagerOptions) (*Manager, error) {
	var extra catalog
	if opts.Catalog == nil {
		opts.Catalog, extra = DefaultCatalog, btpOfferings()
	}
	offerings, err := parseCatalog(opts.Catalog)
	if err != nil {
		return nil, err
	}
	m := &Manager{catalog: append(offerings, extra...), pageSize: opts.PageSize, clients: map[string]*client{}, grants: map[string]grant{}}
	m.Server = newServer(m, []route{
		{"POST " + tokenPath, Token, m.issueToken},
		{"GET /v1/service_offerings", Catalog, m.listOfferings},
		{"GET /v1/service_offerings/*", Catalog, m.listOfferings},
		{"GET /v1/service_plans", Catalog, m.listPlans},
		{"GET /v1/service_plans/*", Catalog, m.listPlans},
		{"GET /v1/service_instances", List, m.list},
		{"POST /v1/service_instances", Provision, m.provision},
		{"GET /v1/service_instances/*", Read, m.read},
		{"PATCH /v1/service_instances/*", Update, m.update},
		{"DELETE /v1/service_instances/*", Deprovision, m.delete},
		{"GET /v1/service_instances/*/operations/*", Poll, m.poll},
		{"GET /v1/service_bindings", List, m.list},
		{"POST /v1/service_bindings", Bind, m.bind},
		{"GET /v1/service_bindings/*", Read, m.read},
		{"PATCH /v1/service_bindings/*", Rename, m.rename},
		{"DELETE /v1/service_bindings/*", Unbind, m.delete},
		{"GET /v1/service_bindings/*/operations/*", Poll, m.poll},
	})
	var secure *tls.Config
	if opts.TLS {
		own := newKeyPair("Simulated Service Manager")
		m.ca, secure = own.certPEM, &tls.Config{Certificates: []tls.Certificate{own.Certificate}, ClientAuth: tls.RequestClientCert, MinVersion: tls.VersionTLS12}
	}
	if err := m.listen(secure); err != nil {
		return nil, err
	}
	return m, nil
}

// CA is the root to trust, as PEM. It is nil without TLS.
func (m *Manager) CA() []byte { return slices.Clone(m.ca) }

// PlanID is the id of the first plan with these names, or empty. It is the same as in the catalog.
func (m *Manager) PlanID(offering, plan string) string {
	for _, p := range m.catalog.plans() {
		if p.offering.Name == offering && p.Name == plan {
			return p.ID
		}
	}
	return ""
}

func (m *Manager) admit(req *request) *reply {
	if req.Action == Token {
		return nil
	}
	for _, name := range []string{"client-name", "client-version", "X-CorrelationID"} {
		if req.Header.Get(name) == "" {
			return violation("the header %s is missing", name)
		}
	}
	if !hasType(req.Header, jsonType) {
		return violation("Content-Type is not %s", jsonType)
	}
	for _, identity := range req.Header.Values("X-Originating-Identity") {
		if user := new(userInfo); json.Unmarshal([]byte(identity), &user) != nil || user == nil {
			return violation("X-Originating-Identity is not a user as plain JSON")
		}
	}
	known := []string{"fieldQuery", "labelQuery", "attach_last_operations", "max_items", "token"}
	if req.Method != http.MethodGet {
		known = []string{"async"}
	}
	for name := range req.Query {
		if !slices.Contains(known, name) {
			return violation("there is no query parameter %q", name)
		}
	}
	return m.authenticate(req)
}

// retryAfter is a time in Go's default format, which is no HTTP date.
func (*Manager) retryAfter(wait time.Duration) string {
	return time.Now().Add(wait + time.Second).Truncate(time.Second).UTC().String()
}

// A userInfo is the user on whose behalf a request is made.
type userInfo struct {
	Username string              `json:"username"`
	UID      string              `json:"uid"`
	Groups   []string            `json:"groups"`
	Extra    map[string][]string `json:"extra"`
}
