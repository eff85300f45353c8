// Package lower turns the nodes of all three forms into Kubernetes objects, attributes and an order.
//
// Lower fixes what must not depend on the cluster: names, namespaces, ports and
// counts. It then renders every node once against an empty cluster, which finds
// the faults and shows which nodes read which. Rendering again with live
// objects runs the same code.
package lower

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/function"
	"github.com/davit-io/davit/internal/tosca/graph"
	"github.com/davit-io/davit/internal/tosca/model"
)

// Options are a deployment's settings.
type Options struct {
	ID, Namespace, LegacyPrefix string
	// HasSteps reports whether a workflow has a step for a node.
	HasSteps func(node string, isJob bool) bool
}

// A Topology is immutable once Lower has returned it.
type Topology struct {
	// Nodes each follow those that they depend on.
	Nodes []*Node

	source  *model.Topology
	options Options
	nodes   []*node // by name
	byName  map[string]*node
	owners  map[ObjectRef]*node
	// pullSecrets holds repositories by the name of their Secret.
	pullSecrets map[string]*document.Node
}

// A compilation is the state of one call of Lower.
type compilation struct {
	*Topology
	budget   function.Budget
	warnings *document.Warnings
}

// Lower checks a topology and prepares its rendering.
func Lower(source *model.Topology, options Options, warnings *document.Warnings) (*Topology, error) {
	c := &compilation{warnings: warnings, Topology: &Topology{
		source: source, options: options,
		byName: map[string]*node{}, owners: map[ObjectRef]*node{}, pullSecrets: map[string]*document.Node{},
	}}
	for _, phase := range []func() error{c.classify, c.group, c.identify, c.rehearse, c.checkValues, c.order} {
		if err := phase(); err != nil {
			return nil, err
		}
	}
	return c.Topology, nil
}

func (t *Topology) node(name string) (*node, error) {
	if n := t.byName[name]; n != nil {
		return n, nil
	}
	return nil, fmt.Errorf("there is no node %s", name)
}

// Node finds a node by name, or returns nil.
func (t *Topology) Node(name string) *Node {
	if n := t.byName[name]; n != nil {
		return &n.Node
	}
	return nil
}

func (c *compilation) session() *session { return c.newSession(Live{}, &c.budget, c.warnings) }

// each gathers the faults of all nodes. Those of an idle node are warnings.
func (c *compilation) each(visit func(*node) error) error {
	var faults []error
	for _, n := range c.nodes {
		if n.fault != nil {
			continue
		}
		err := visit(n)
		if fault, located := errors.AsType[*document.Error](err); located && n.Idle {
			warning := *fault
			warning.Message += " (no workflow has a step for " + n.Name + ")"
			c.warnings.Keep(warning)
			n.fault = err
		} else if err != nil && !slices.ContainsFunc(faults, func(seen error) bool { return seen.Error() == err.Error() }) {
			if faults = append(faults, err); len(faults) == model.MaxFaults {
				break
			}
		}
	}
	return model.Join(faults)
}

func (c *compilation) classify() error {
	var faults []error
	for _, source := range c.source.Nodes {
		n, err := classify(source)
		if err == nil {
			err = n.checkOperations(c.warnings)
		}
		if err != nil {
			faults = append(faults, err)
			continue
		}
		n.Idle = !c.options.HasSteps(n.Name, n.Kind == Job)
		for _, req := range source.Requirements {
			lowered := Requirement{Name: req.Name, Target: req.Target.Name, Relationship: req.Relationship.Name()}
			if req.Capability != nil {
				lowered.Capability = req.Capability.Name
			}
			n.Requirements = append(n.Requirements, lowered)
		}
		c.nodes, c.byName[n.Name] = append(c.nodes, n), n
	}
	return model.Join(faults)
}

// identify fixes the names. Containers come first, since a manifest may use the names of their Services.
func (c *compilation) identify() error {
	for _, n := range c.nodes {
		n.declareAttributes()
	}
	if err := c.each(newNamer(c).identify); err != nil {
		return err
	}
	if err := c.each(c.identifyResource); err != nil {
		return err
	}
	for _, n := range c.nodes {
		if target := c.owners[n.scales]; target != nil && target.Scaling != nil {
			target.Scaling.Autoscaled = true
		}
	}
	return nil
}

// claim records whose object this is.
func (c *compilation) claim(n *node, ref ObjectRef) error {
	switch other := c.owners[ref]; {
	case n.Kind == Job && ref == n.main:
	case other == nil || other.Idle:
		c.owners[ref] = n
	case other != n && !n.Idle:
		return n.source.Source.Errorf("the nodes %s and %s both make the %s", other.Name, n.Name, ref)
	}
	return nil
}

// rehearse renders each node against an empty cluster.
func (c *compilation) rehearse() error {
	err := c.each(func(n *node) error {
		rendering, err := c.session().render(n)
		if err != nil {
			return err
		}
		for _, object := range rendering.Objects {
			ref := refOf(object.Object)
			if err := c.claim(n, ref); err != nil {
				return err
			}
			n.Objects = append(n.Objects, ref)
		}
		for _, need := range rendering.Needs {
			if need.Node == n.Name {
				return n.source.Source.Errorf("the node's objects cannot be made from its own %s, which does not exist before them", need.Object)
			} else if need.Node != "" {
				n.Reads = append(n.Reads, need.Node)
			}
		}
		if rendering.Sensitive {
			c.warnings.Add(n.source.Source, "a value from get_secret is written into an object that is not a Secret")
		}
		return nil
	})
	if err != nil {
		return err
	}
	shared, err := c.session().renderShared()
	for _, object := range shared.Objects {
		if other := c.owners[refOf(object.Object)]; other != nil {
			return other.source.Source.Errorf("the Secret %s has the name of a repository's pull secret", object.GetName())
		}
	}
	return err
}

// checkValues evaluates what no object uses, so that reading it later does not fail.
func (c *compilation) checkValues() error {
	check := func(self *model.Node, all ...model.Values) error {
		s := c.session()
		for _, values := range all {
			for _, name := range values.Names() {
				if _, err := s.Eval(values[name], self, nil); err != nil {
					return err
				}
			}
		}
		return nil
	}
	err := c.each(func(n *node) error {
		all := []model.Values{n.source.Properties, n.source.Attributes}
		for _, capability := range n.source.Capabilities {
			all = append(all, capability.Properties, capability.Attributes)
		}
		return check(n.source, all...)
	})
	if err != nil {
		return err
	}
	_, err = c.session().outputs(c.source.Outputs, nil)
	return err
}

func (c *compilation) order() error {
	names := make([]string, len(c.nodes))
	for i, n := range c.nodes {
		names[i] = n.Name
		unit := c.byName[n.Unit]
		for _, req := range n.source.Requirements {
			// The members of a unit start together.
			if target := c.byName[req.Target.Name].Unit; target != n.Unit || req.Target == n.source {
				unit.DependsOn = append(unit.DependsOn, target)
			}
		}
	}
	for _, n := range c.nodes {
		if n.Unit != n.Name {
			n.DependsOn = []string{n.Unit}
		}
		n.Reads = slices.Compact(slices.Sorted(slices.Values(n.Reads)))
		n.DependsOn = slices.Compact(slices.Sorted(slices.Values(slices.Concat(n.DependsOn, n.Reads))))
	}
	sorted, cycle := graph.Sort(names, func(name string) []string { return c.byName[name].DependsOn })
	if cycle != nil {
		return c.byName[cycle[0]].source.Source.Errorf("nodes depend on each other in a cycle, by requirements, look-ups or attributes: %s", cycle)
	}
	for _, name := range sorted {
		n := c.byName[name]
		n.Namespace = cmp.Or(n.Namespace, c.options.Namespace)
		c.Nodes = append(c.Nodes, &n.Node)
	}
	return nil
}
