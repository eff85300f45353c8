package market

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/uuid"
)

// A Resource is an instance or, if it has an InstanceID, a binding.
type Resource struct {
	ID, Name, InstanceID, OfferingID, PlanID string
	// Maintenance is the last maintenance version that was asked for, and Predecessor the binding that this one renews.
	Maintenance, Predecessor string
	Labels                   map[string][]string
	Context                  map[string]string
	Parameters, Credentials  json.RawMessage
	Ready, Shared            bool
	// Account is the subaccount in Service Manager.
	Account string
}

func (r Resource) clone() Resource {
	r.Labels, r.Context = maps.Clone(r.Labels), maps.Clone(r.Context)
	for key, values := range r.Labels {
		r.Labels[key] = slices.Clone(values)
	}
	r.Parameters, r.Credentials = slices.Clone(r.Parameters), slices.Clone(r.Credentials)
	return r
}

// A record is all that a server knows of a Resource.
type record struct {
	Resource
	serial     int
	created    time.Time
	operations []*operation
	// deleted is the platform's doing, and removed is [Server.Remove]'s.
	deleted, removed bool
	// renewal is from creation to renew_before, or zero.
	renewal time.Duration
	// disclosed says that a broker has given the credentials out.
	disclosed bool
}

func (r *record) isBinding() bool { return r.InstanceID != "" }
func (r *record) exists() bool    { return r != nil && !r.deleted && !r.removed }

func kindOf(binding bool) string {
	if binding {
		return "binding"
	}
	return "instance"
}

// A store holds resources and their operations.
type store struct {
	// records is oldest first. Only byID keeps the deleted ones, for polls and to know that their ids are spent.
	records []*record
	byID    map[string]*record
	serial  int
	running []*operation

	delay       time.Duration
	failures    map[Action]*plannedFailure
	progress    string
	credentials string
}

func (s *store) add(r Resource) *record {
	s.serial++
	rec := &record{Resource: r, serial: s.serial, created: time.Now()}
	if rec.isBinding() && rec.Credentials == nil {
		rec.Credentials = s.newCredentials()
	}
	if old := s.byID[r.ID]; old != nil {
		s.drop(old)
	}
	s.records, s.byID[r.ID] = append(s.records, rec), rec
	return rec
}

func (s *store) drop(rec *record) {
	rec.deleted, rec.Parameters, rec.Credentials = true, nil, nil
	s.records = slices.DeleteFunc(s.records, func(other *record) bool { return other == rec })
}

func (s *store) where(wanted func(*record) bool) (found []*record) {
	for _, rec := range s.records {
		if rec.exists() && wanted(rec) {
			found = append(found, rec)
		}
	}
	return found
}

func (s *store) bindingsOf(instance *record) []*record {
	return s.where(func(rec *record) bool { return rec.InstanceID == instance.ID })
}

func (s *store) newCredentials() json.RawMessage {
	if s.credentials != "" {
		return json.RawMessage(s.credentials)
	}
	const host, port = "service.sandbox.invalid", 5432
	username, password := "user-"+strings.ToLower(rand.Text()[:10]), rand.Text()
	credentials, _ := json.Marshal(object{ // strings and a number always encode
		"username": username, "password": password, "host": host, "port": port,
		"uri": fmt.Sprintf("postgres://%s:%s@%s:%d/main", username, password, host, port),
	})
	return credentials
}

func newID() string { return string(uuid.NewUUID()) }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// SetCredentials gives later bindings these, as JSON. The default, which "" restores, is a fresh
// username, password, host, port and uri for each.
func (s *Server) SetCredentials(credentials string) { s.locked(func() { s.credentials = credentials }) }

// Instances lists them oldest first, with those being created or deleted and the remains of failures.
func (s *Server) Instances() []Resource { return s.resources(false) }

// Bindings is like Instances.
func (s *Server) Bindings() []Resource { return s.resources(true) }

func (s *Server) resources(bindings bool) (resources []Resource) {
	s.locked(func() {
		for _, rec := range s.where(func(rec *record) bool { return rec.isBinding() == bindings }) {
			resources = append(resources, rec.clone())
		}
	})
	return resources
}

// Remove deletes one resource behind the platform's back. An instance's bindings stay.
func (s *Server) Remove(id string) (restore func()) {
	rec := new(record)
	s.locked(func() {
		if found := s.byID[id]; found != nil {
			rec, found.removed = found, true
		}
	})
	return func() { s.locked(func() { rec.removed = false }) }
}
