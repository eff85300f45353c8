package soak

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/davit-io/davit/internal/sandbox/market"
	"github.com/davit-io/davit/internal/service/access"
	"github.com/davit-io/davit/test/e2e/harness/servicetest"
)

// A marketplace is a simulated Service Manager or broker, on which one user has one service at a time.
type marketplace struct {
	*servicetest.Scene
	name string
	// bystander is the id of an instance that someone else has made.
	bystander string
	violate   func(error)

	mu    sync.Mutex
	fault func(market.Call) *market.Fault
	// made has the id of each instance and binding that there has been, and allowed says how many there may have been.
	made    sets.Set[string]
	allowed int
	// doubtful are those whose create a broker has failed to answer. The specification has them deleted, and made again under a new id.
	doubtful sets.Set[string]
}

func newMarkets(t *testing.T, hub *site, violate func(error)) []*marketplace {
	t.Helper()
	manager, broker := servicetest.WithManager(t, hub.Env, market.ManagerOptions{}), servicetest.WithBroker(t, hub.Env, market.BrokerOptions{})
	manager.Store(access.SecretName, manager.Manager.Access(servicetest.Account))
	all := []*marketplace{
		{Scene: manager, name: "manager", bystander: manager.Manager.Seed(servicetest.Account, market.Resource{Name: "bystander", Ready: true}, "")},
		{Scene: broker, name: "broker"},
	}
	for _, m := range all {
		m.violate = violate
		m.close()
		m.Server.Intercept(m.intercept)
	}
	return all
}

// allow lets one more instance or binding be made.
func (m *marketplace) allow() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.allowed++
}

// close ends a service's account, so that nothing that it was excused counts for the next.
func (m *marketplace) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.made, m.doubtful, m.allowed = sets.New[string](), sets.New[string](), 0
}

func (m *marketplace) disturb(fault func(market.Call) *market.Fault) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.fault = fault
}

// intercept looks at the server before each call. Nothing there changes but by a call.
func (m *marketplace) intercept(call market.Call) (fault *market.Fault) {
	m.mu.Lock()
	defer m.mu.Unlock()
	instances := m.instances()
	m.made = m.made.Difference(m.doubtful)
	for _, r := range slices.Concat(instances, m.Server.Bindings()) {
		m.made.Insert(r.ID)
	}
	switch {
	case len(instances) > 1 || m.made.Len() > m.allowed:
		m.violate(fmt.Errorf("the %s has provisioned or bound once too often: it has %d instances, and has made %d resources of %d asked for", m.name, len(instances), m.made.Len(), m.allowed))
	case call.Action.Writes() && call.ID != "" && call.ID == m.bystander:
		m.violate(fmt.Errorf("another owner's instance on the %s was touched", m.name))
	case m.fault != nil:
		fault = m.fault(call)
	}
	if fault != nil && m.Broker != nil && (call.Action == market.Provision || call.Action == market.Bind) {
		m.doubtful.Insert(call.ID)
	}
	return fault
}

func (m *marketplace) instances() []market.Resource {
	return slices.DeleteFunc(m.Server.Instances(), func(r market.Resource) bool { return r.ID == m.bystander })
}

func (m *marketplace) holds(instances, bindings int) error {
	return errors.Join(expect("the instances on the "+m.name, len(m.instances()), instances), expect("its bindings", len(m.Server.Bindings()), bindings))
}
