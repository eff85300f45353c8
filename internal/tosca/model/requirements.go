package model

import (
	"cmp"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/graph"
)

// A Requirement links a node to another.
type Requirement struct {
	// Name is the requirement's name in the type. Label is its key in the template, which Alien4Cloud makes up.
	Name, Label string
	Source      *document.Node
	Target      *Node
	// Capability is the target's that is meant, or nil.
	Capability   *Capability
	Relationship *Type
	// Properties and Operations are the relationship's.
	Properties Values
	Operations map[string]Operation
}

// Requirement finds the first requirement with this name or label, or returns nil.
func (n *Node) Requirement(name string) *Requirement {
	for _, r := range n.Requirements {
		if r.Name == name || r.Label == name {
			return r
		}
	}
	return nil
}

// MayOmit reports whether the node's type has this requirement, with a lower bound of 0.
func (n *Node) MayOmit(name string) bool {
	definition := n.Type.requirements[name]
	if occurrences := definition.Get("occurrences").Items(); len(occurrences) > 0 {
		return occurrences[0].Text() == "0"
	}
	return definition.Get("lower_bound").Text() == "0"
}

func (r *reader) link(n *Node, nodes map[string]*Node) error {
	for _, item := range n.Source.Get("requirements").AsList() {
		if err := item.Expect(document.Map); err != nil {
			return err
		}
		for _, written := range item.Entries() {
			requirement, err := r.requirement(n, written, nodes)
			if err != nil {
				return err
			}
			n.Requirements = append(n.Requirements, requirement)
			if n.Host == nil && (requirement.Name == "host" || requirement.Relationship.Is("tosca.relationships.HostedOn")) {
				n.Host = requirement.Target
			}
		}
	}
	return nil
}

func (r *reader) requirement(n *Node, written *document.Node, nodes map[string]*Node) (*Requirement, error) {
	target := shortOr(written, "node")
	req := &Requirement{
		Name:   cmp.Or(written.Get("type_requirement").Text(), written.Key()),
		Label:  written.Key(),
		Source: written,
		Target: nodes[target.Text()],
	}
	if target == nil {
		return nil, written.Errorf("the requirement names no node")
	}
	if req.Target == nil {
		return nil, target.Errorf("there is no node %s", target)
	}
	definition, relationship := n.Type.requirements[req.Name], written.Get("relationship")
	reference := cmp.Or(shortOr(relationship, "type"), shortOr(definition.Get("relationship"), "type"), document.String("tosca.relationships.DependsOn"))
	var err error
	if req.Relationship, err = r.tolerant(relationshipTypes, reference); err != nil {
		return nil, err
	}
	req.Properties = req.Relationship.properties.
		with(written.Get("properties").Entries(), asWritten).
		with(relationship.Get("properties").Entries(), asWritten)
	req.Operations = withOperations(withOperations(req.Relationship.Operations, written.Get("interfaces")), relationship.Get("interfaces"))
	req.Capability = r.targeted(req, cmp.Or(written.Get("capability"), shortOr(definition, "capability")).Text())
	return req, r.count(written, req.Operations, req.Properties)
}

// targeted finds a capability by its name or its type. Of several, one named like the requirement is meant.
func (r *reader) targeted(req *Requirement, wanted string) *Capability {
	if byName := req.Target.Capability(wanted); byName != nil {
		return byName
	}
	typeName, namesake := r.key(capabilityTypes, wanted).name, req.Target.Capability(req.Name)
	if byType := req.Target.CapabilitiesOf(typeName); len(byType) > 0 && (namesake == nil || !namesake.Type.Is(typeName)) {
		return byType[0]
	}
	return namesake
}

func checkHosts(nodes []*Node) error {
	byName, names := map[string]*Node{}, make([]string, len(nodes))
	for i, n := range nodes {
		byName[n.Name], names[i] = n, n.Name
	}
	_, cycle := graph.Sort(names, func(name string) []string {
		if host := byName[name].Host; host != nil {
			return []string{host.Name}
		}
		return nil
	})
	if cycle != nil {
		return byName[cycle[0]].Source.Errorf("nodes are hosted on each other in a cycle: %s", cycle)
	}
	return nil
}
