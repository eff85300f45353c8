package model

import (
	"cmp"
	"maps"
	"slices"

	"github.com/davit-io/davit/internal/tosca/document"
)

// A Node is a node template laid over its type.
type Node struct {
	Name string
	// Source is the template as written.
	Source *document.Node
	// Type may be undefined: see Type.Undefined.
	Type                   *Type
	Properties, Attributes Values
	// Capabilities are sorted by name.
	Capabilities []*Capability
	Requirements []*Requirement
	// Operations and Artifacts are by OperationKey. An operation that is implemented has an artifact.
	Operations map[string]Operation
	Artifacts  map[string]Artifact
	Host       *Node
}

// A Capability is one of a node's, laid over its type.
type Capability struct {
	Name                   string
	Type                   *Type
	Properties, Attributes Values
	// Written is the properties that the node template sets.
	Written *document.Node
}

// Capability finds a capability by name, or returns nil.
func (n *Node) Capability(name string) *Capability {
	i, found := slices.BinarySearchFunc(n.Capabilities, name, func(c *Capability, name string) int { return cmp.Compare(c.Name, name) })
	if !found {
		return nil
	}
	return n.Capabilities[i]
}

// CapabilitiesOf lists the capabilities of a type or of its descendants.
func (n *Node) CapabilitiesOf(typeName string) []*Capability {
	return slices.DeleteFunc(slices.Clone(n.Capabilities), func(c *Capability) bool { return !c.Type.Is(typeName) })
}

type reader struct {
	registry
	warnings *document.Warnings
	members  int
}

// count charges for what a node, a capability or a relationship has.
func (r *reader) count(at *document.Node, operations map[string]Operation, all ...Values) error {
	for _, op := range operations {
		r.members += 1 + len(op.Inputs)
	}
	for _, values := range all {
		r.members += 1 + len(values)
	}
	if r.members > maxMembers {
		return at.Errorf("the nodes have over %d properties, attributes and operations together", maxMembers)
	}
	return nil
}

func (r *reader) node(template *document.Node) (*Node, error) {
	if template.Get("type").Text() == "" || template.Key() == "" {
		return nil, template.Errorf("a node needs a name and a type")
	}
	if err := expectMaps(template, "properties", "attributes", "capabilities", "interfaces"); err != nil {
		return nil, err
	}
	t, err := r.lookup(nodeTypes, template.Get("type"))
	if err != nil {
		return nil, err
	}
	n := &Node{
		Name:       template.Key(),
		Source:     template,
		Type:       t,
		Properties: t.properties.with(template.Get("properties").Entries(), asWritten),
		Attributes: t.attributes.with(template.Get("attributes").Entries(), asWritten),
		Operations: withOperations(t.Operations, template.Get("interfaces")),
		Artifacts:  map[string]Artifact{},
	}
	artifacts := t.artifacts.with(named(template.Get("artifacts")), asWritten)
	for _, key := range slices.Sorted(maps.Keys(n.Operations)) {
		if implementation := n.Operations[key].Implementation; implementation != nil {
			if n.Artifacts[key], err = r.artifact(implementation, artifacts); err != nil {
				return nil, err
			}
		}
	}
	written := Values{}.with(template.Get("capabilities").Entries(), asWritten)
	names := slices.AppendSeq(written.Names(), maps.Keys(t.capabilities))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		capability, err := r.capability(name, t.capabilities[name], written[name])
		if err != nil {
			return nil, err
		}
		if err := r.count(template, nil, capability.Properties, capability.Attributes); err != nil {
			return nil, err
		}
		n.Capabilities = append(n.Capabilities, capability)
	}
	return n, r.count(template, n.Operations, n.Properties, n.Attributes, artifacts)
}

func (r *reader) capability(name string, definitions []*document.Node, written *document.Node) (*Capability, error) {
	reference := document.String("tosca.capabilities.Root")
	for _, definition := range definitions {
		reference = cmp.Or(shortOr(definition, "type"), reference)
	}
	t, err := r.tolerant(capabilityTypes, reference)
	if err != nil {
		return nil, err
	}
	c := &Capability{Name: name, Type: t, Properties: t.properties, Attributes: t.attributes, Written: written.Get("properties")}
	for _, definition := range definitions {
		c.Properties = c.Properties.with(definition.Get("properties").Entries(), defaultOf)
		c.Attributes = c.Attributes.with(definition.Get("attributes").Entries(), defaultOf)
	}
	c.Properties = c.Properties.with(c.Written.Entries(), asWritten)
	c.Attributes = c.Attributes.with(written.Get("attributes").Entries(), asWritten)
	return c, c.Written.Expect(document.Map)
}

// tolerant looks up a type that a node can do without.
func (r *reader) tolerant(f family, reference *document.Node) (*Type, error) {
	t, err := r.lookup(f, reference)
	if err == nil && t.undefined != nil {
		r.warnings.Add(t.undefined, "the type %s is not defined, so it supplies nothing", t.undefined)
	}
	return t, err
}
