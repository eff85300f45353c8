package lower

import (
	"slices"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/function"
	"github.com/davit-io/davit/internal/tosca/model"
)

// Redacted is shown in place of a value that get_secret went into.
const Redacted = "<secret value redacted>"

// Attributes gives those attributes of a node's instance that are set and known.
func (t *Topology) Attributes(name string, instance int, live Live) (map[string]string, error) {
	n, err := t.node(name)
	if err != nil {
		return nil, err
	}
	s := t.newSession(live, &function.Budget{}, nil)
	s.instance = instance
	names := n.source.Attributes.Names()
	for key := range n.attributes {
		if key.capability == "" {
			names = append(names, key.name)
		}
	}
	slices.Sort(names)
	attributes := map[string]string{}
	for _, name := range slices.Compact(names) {
		value, err := s.Attribute(n.source, name)
		switch {
		case err != nil && n.fault == nil:
			return nil, err
		case err == nil && !value.IsNull() && !value.Pending:
			attributes[name] = shown(value)
		}
	}
	return attributes, nil
}

// Outputs evaluates outputs, the topology's or a workflow's. One that is not yet known is empty.
func (t *Topology) Outputs(outputs model.Values, scope *function.Scope, live Live, budget *function.Budget) (map[string]string, error) {
	return t.newSession(live, budget, nil).outputs(outputs, scope)
}

func (s *session) outputs(outputs model.Values, scope *function.Scope) (map[string]string, error) {
	values := make(map[string]string, len(outputs))
	for _, name := range outputs.Names() {
		value, err := s.Text(outputs[name], nil, scope)
		if err != nil {
			return nil, err
		}
		values[name] = shown(value)
	}
	return values, nil
}

func shown(value function.Value) string {
	switch {
	case value.Secret:
		return Redacted
	case value.Pending:
		return ""
	}
	return value.String()
}

// Fixed evaluates an activity's input, which may not depend on the cluster.
func (t *Topology) Fixed(name string, expr *document.Node, scope *function.Scope, budget *function.Budget) (string, error) {
	value, err := t.newSession(Live{}, budget, nil).Text(expr, t.source.ByName[name], scope)
	if err == nil && (value.Pending || value.Secret) {
		return "", expr.Errorf("must be known before the workflow starts, so it cannot use a run-time attribute or a secret")
	}
	return value.String(), err
}
