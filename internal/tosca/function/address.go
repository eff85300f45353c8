package function

import (
	"strconv"
	"strings"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/model"
)

// A place is where a name may be found. The path starts with that name.
type place struct {
	node       *model.Node
	capability *model.Capability
	path       []string
}

// get evaluates get_property and get_attribute.
func (e *Evaluator) get(call *document.Node, self *model.Node, args []string) (*document.Node, error) {
	places, err := e.places(call, self, args)
	if err != nil || len(places) == 0 {
		return nil, err
	}
	read, isAttribute := e.property, call.Key() == "get_attribute"
	if isAttribute {
		read = e.attribute
	}
	declared := false
	for _, p := range places {
		value, found, err := readPath(read, p)
		if err != nil || !value.IsNull() {
			return value, err
		}
		declared = declared || found
	}
	switch last := places[len(places)-1]; {
	case declared:
	case isAttribute:
		e.Warnings.Add(call, "%s has no attribute %s, so the value is empty", places[0].node.Name, strings.Join(last.path, "."))
	default:
		return nil, call.Errorf("%s has no property %s", places[0].node.Name, strings.Join(last.path, "."))
	}
	return nil, nil
}

type reader func(*model.Node, *model.Capability, string) (value *document.Node, declared bool, err error)

func readPath(read reader, p place) (*document.Node, bool, error) {
	path := p.path
	value, found, err := read(p.node, p.capability, path[0])
	if keys := splitKeys(path[0]); !found && err == nil && len(keys) > 1 {
		path = append(keys, path[1:]...)
		value, found, err = read(p.node, p.capability, path[0])
	}
	if value.IsNull() || err != nil {
		return nil, found, err
	}
	value, found = descend(value, path[1:])
	return value, found, nil
}

// places lists where to look, in order. An optional requirement that is not assigned has none.
func (e *Evaluator) places(call *document.Node, self *model.Node, args []string) ([]place, error) {
	if len(args) < 2 {
		return nil, call.Errorf("needs a node and a name, such as [SELF, port]")
	}
	if entity := args[0]; entity != "REQ_TARGET" && entity != "TARGET" {
		node, err := e.entity(call, self, entity)
		if err != nil {
			return nil, err
		}
		places := placesOn(node, args[1:])
		for host := node.Host; entity == "HOST" && host != nil; host = host.Host {
			places = append(places, placesOn(host, args[1:])...)
		}
		return places, nil
	}
	if self == nil || len(args) < 3 {
		return nil, call.Errorf("%s works on a node, with a requirement and a name: [%[1]s, database, port]", args[0])
	}
	req := self.Requirement(args[1])
	switch {
	case req == nil && self.MayOmit(args[1]):
		return nil, nil
	case req == nil:
		return nil, call.Errorf("the node %s does not assign the requirement %s", self.Name, args[1])
	case req.Capability == nil:
		return placesOn(req.Target, args[2:]), nil
	}
	targeted := place{req.Target, req.Capability, args[2:]}
	if args[0] == "TARGET" {
		return append([]place{targeted}, placesOn(req.Target, args[2:])...), nil
	}
	return append(placesOn(req.Target, args[2:]), targeted), nil
}

func placesOn(node *model.Node, path []string) []place {
	if capability := node.Capability(path[0]); capability != nil && len(path) > 1 {
		return []place{{node, capability, path[1:]}, {node, nil, path}}
	}
	return []place{{node, nil, path}}
}

func (e *Evaluator) entity(call *document.Node, self *model.Node, name string) (*model.Node, error) {
	switch name {
	case "SELF", "HOST":
		if self == nil {
			return nil, call.Errorf("%s means nothing outside a node: name the node", name)
		}
		if name == "SELF" {
			return self, nil
		}
		if self.Host == nil {
			return nil, call.Errorf("the node %s has no host", self.Name)
		}
		return self.Host, nil
	case "SOURCE", "TARGET", "R_TARGET":
		return nil, call.Errorf("%s belongs to a relationship's operations, which davit does not run: name the node", name)
	}
	if node := e.Topology.ByName[name]; node != nil {
		return node, nil
	}
	return nil, call.Errorf("there is no node %s", name)
}

func (e *Evaluator) property(node *model.Node, capability *model.Capability, name string) (*document.Node, bool, error) {
	properties := node.Properties
	if capability != nil {
		properties = capability.Properties
	}
	expr, declared := properties[name]
	value, err := e.eval(frame{expr: expr, self: node})
	return value, declared, err
}

func (e *Evaluator) attribute(node *model.Node, capability *model.Capability, name string) (*document.Node, bool, error) {
	value, declared, err := e.ownAttribute(node, capability, name)
	for host := node.Host; capability == nil && host != nil && value.IsNull() && err == nil; host = host.Host {
		value, _, err = e.ownAttribute(host, nil, name)
	}
	if !value.IsNull() || err != nil {
		return value, true, err
	}
	value, isProperty, err := e.property(node, capability, name)
	return value, declared || isProperty, err
}

func (e *Evaluator) ownAttribute(node *model.Node, capability *model.Capability, name string) (*document.Node, bool, error) {
	if value, found, err := e.fromRuntime(node, capability, name); found || err != nil {
		return value, true, err
	}
	attributes := node.Attributes
	if capability != nil {
		attributes = capability.Attributes
	}
	expr, declared := attributes[name]
	value, err := e.eval(frame{expr: expr, self: node})
	return value, declared, err
}

func (e *Evaluator) fromRuntime(node *model.Node, capability *model.Capability, name string) (*document.Node, bool, error) {
	value, found, err := e.Runtime.Attribute(node, capability, name)
	e.pending = e.pending || value.Pending
	return value.Node, found, err
}

var operationOutputs = map[string]string{"IP_ADDRESS": "ip_address", "PORT": "port", "NODE_PORT": "node_port", "KUBE_DEPLOYMENT_ID": "deployment_id"}

func (e *Evaluator) operationOutput(call *document.Node, self *model.Node, args []string) (*document.Node, error) {
	if len(args) != 4 {
		return nil, call.Errorf("needs a node, an interface, an operation and a name")
	}
	node, err := e.entity(call, self, args[0])
	name := operationOutputs[args[3]]
	if err != nil || name == "" || model.OperationKey(args[1]+"."+args[2]) != model.Create {
		return nil, err
	}
	value, _, err := e.fromRuntime(node, nil, name)
	return value, err
}

// descend follows keys and indexes. An argument that is no key itself may be several, as in a.b[0].
func descend(value *document.Node, keys []string) (*document.Node, bool) {
	for _, key := range keys {
		next, found := child(value, key)
		if parts := splitKeys(key); !found && len(parts) > 0 && parts[0] != key {
			next, found = descend(value, parts)
		}
		if !found {
			return nil, false
		}
		value = next
	}
	return value, true
}

func child(value *document.Node, key string) (*document.Node, bool) {
	if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(value.Items()) {
		return value.Items()[i], true
	}
	for _, entry := range value.Entries() {
		if entry.Key() == key {
			return entry, true
		}
	}
	return nil, false
}

func splitKeys(key string) []string {
	return strings.FieldsFunc(key, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}
