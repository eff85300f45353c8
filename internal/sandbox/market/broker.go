package market

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const brokerVersion = "2.17"

// BrokerOptions says what broker to start.
type BrokerOptions struct {
	// Catalog is DefaultCatalog if it is nil.
	Catalog []byte
	// OneTimeCredentials gives a binding's credentials out in the first answer or fetch only.
	OneTimeCredentials bool
}

// A Broker speaks the Open Service Broker API.
type Broker struct {
	*Server
	// Username and Password are for HTTP Basic.
	Username, Password string

	oneTime    bool
	rawCatalog json.RawMessage
	catalog    catalog
	// plans has every plan that was ever offered, since an instance outlives its plan's place in the catalog.
	plans   map[string]*plan
	renewal time.Duration
	// disowned has the ids for which a DELETE was answered 410. They are as spent as those that were deleted.
	disowned map[string]bool
}

// StartBroker serves a Broker with no instances.
func StartBroker(opts BrokerOptions) (*Broker, error) {
	const instance, binding = " /v2/service_instances/*", " /v2/service_instances/*/service_bindings/*"
	b := &Broker{Username: "broker", Password: rand.Text(), oneTime: opts.OneTimeCredentials, plans: map[string]*plan{}, disowned: map[string]bool{}}
	b.Server = newServer(b, []route{
		{"GET /v2/catalog", Catalog, func(*request) *reply { return respond(http.StatusOK, b.rawCatalog) }},
		{"PUT" + instance, Provision, b.provision},
		{"PATCH" + instance, Update, b.update},
		{"GET" + instance, Read, b.fetchInstance},
		{"DELETE" + instance, Deprovision, b.delete},
		{"GET" + instance + "/last_operation", Poll, b.poll},
		{"PUT" + binding, Bind, b.bind},
		{"GET" + binding, Read, b.fetchBinding},
		{"DELETE" + binding, Unbind, b.delete},
		{"GET" + binding + "/last_operation", Poll, b.poll},
	})
	if opts.Catalog == nil {
		opts.Catalog = DefaultCatalog
	}
	if err := b.SetCatalog(opts.Catalog); err != nil {
		return nil, err
	}
	if err := b.listen(nil); err != nil {
		return nil, err
	}
	return b, nil
}

// SetCatalog replaces the catalog. Instances of a plan that it drops go on working.
func (b *Broker) SetCatalog(data []byte) error {
	offerings, err := parseCatalog(data)
	if err != nil {
		return err
	}
	b.locked(func() {
		b.rawCatalog, b.catalog = slices.Clone(data), offerings
		for _, p := range offerings.plans() {
			b.plans[p.ID] = p
		}
	})
	return nil
}

// SetRenewal gives later bindings a renew_before that far ahead, and an expires_at twice as far. Zero gives them neither.
func (b *Broker) SetRenewal(after time.Duration) { b.locked(func() { b.renewal = after }) }

func (b *Broker) admit(req *request) *reply {
	switch version := req.Header.Get("X-Broker-API-Version"); {
	case version == "":
		return violation("X-Broker-API-Version is missing")
	case version != brokerVersion:
		return violation("X-Broker-API-Version is %q, and not %s", version, brokerVersion).withStatus(http.StatusPreconditionFailed)
	case slices.Contains(req.Header.Values("X-Broker-API-Request-Identity"), ""):
		return violation("X-Broker-API-Request-Identity is empty")
	case slices.ContainsFunc(req.Header.Values("X-Broker-API-Originating-Identity"), malformedIdentity):
		return violation("X-Broker-API-Originating-Identity is not \"kubernetes\", a space, and a user as JSON in Base64")
	case req.Action.Writes() && req.Query.Get("accepts_incomplete") != "true":
		refused := refusal(http.StatusUnprocessableEntity, "AsyncRequired", "this broker needs accepts_incomplete=true")
		refused.violation = "accepts_incomplete=true is missing"
		return refused
	}
	if username, password, _ := req.raw.BasicAuth(); username != b.Username || password != b.Password {
		return refusal(http.StatusUnauthorized, "Unauthorized", "the username or the password is wrong")
	}
	return nil
}

func malformedIdentity(header string) bool {
	encoded, named := strings.CutPrefix(header, "kubernetes ")
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	var user userInfo
	return !named || err != nil || json.Unmarshal(decoded, &user) != nil || user.Username == ""
}

func (*Broker) retryAfter(wait time.Duration) string {
	return strconv.Itoa(int(math.Ceil(wait.Seconds())))
}
