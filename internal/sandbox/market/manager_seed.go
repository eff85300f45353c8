package market

import (
	"fmt"
	"slices"
	"strings"
)

// Seed adds a resource that someone else made, even if its name is taken, and returns its id.
//
// lastOperation is empty, or a type and a state such as "create failed"; Seed panics on any other. The state of a create
// overrides r.Ready. An operation that is pending or in progress ends as any other does, so set a delay first.
func (m *Manager) Seed(account string, r Resource, lastOperation string) (id string) {
	r = r.clone()
	r.Account = account
	var op *operation
	if lastOperation != "" {
		op = parseOperation(lastOperation, r.InstanceID != "")
		if op.action.creates() {
			r.Ready = op.state == succeeded
		}
	}
	m.locked(func() {
		rec := m.register(r)
		if op != nil {
			m.begin(rec, op)
		}
		id = rec.ID
	})
	return id
}

func parseOperation(text string, binding bool) *operation {
	actions := map[string]Action{"create": Provision, "update": Update, "delete": Deprovision}
	if binding {
		actions = map[string]Action{"create": Bind, "update": Rename, "delete": Unbind}
	}
	kind, state, _ := strings.Cut(text, " ")
	if actions[kind] == "" || !slices.Contains([]string{pending, inProgress, succeeded, failed}, state) {
		panic(fmt.Sprintf("market: %q is not the type and the state of an operation", text))
	}
	op := &operation{id: newID(), action: actions[kind], state: state, async: true}
	if state == failed {
		op.failure = "the " + kind + " failed at the broker"
	}
	return op
}
