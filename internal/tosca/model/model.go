// Package model reads an archive's topology, with imports followed and types applied to the node templates.
//
// It evaluates no function and knows nothing of Kubernetes.
package model

import (
	"cmp"
	"errors"
	"slices"

	"github.com/davit-io/davit/internal/tosca/csar"
	"github.com/davit-io/davit/internal/tosca/document"
)

const (
	// MaxNodes is the most node templates.
	MaxNodes = 2000
	// MaxFaults is the most faults in one error.
	MaxFaults = 20
	// maxMembers bounds what types multiply: the properties, attributes, capabilities and operations of all nodes.
	maxMembers = 500_000
)

// A Topology is the entry file's topology_template.
type Topology struct {
	// Name is the template_name, if there is one.
	Name string
	// Nodes are sorted by name.
	Nodes  []*Node
	ByName map[string]*Node
	// Inputs hold the values given, else those written.
	Inputs, Outputs Values
	Repositories    Values
	Workflows       *document.Node
}

// Load reads the topology. The inputs are text, and win over the values in the file.
func Load(archive *csar.Archive, inputs map[string]string, warnings *document.Warnings) (*Topology, error) {
	files, err := readFiles(archive, warnings)
	if err != nil {
		return nil, err
	}
	template := files[0].Get("topology_template")
	if err := checkTemplate(files[0], template, warnings); err != nil {
		return nil, err
	}
	t := &Topology{
		Name:      metadata(files[0], "template_name"),
		ByName:    map[string]*Node{},
		Outputs:   Parameters(template.Get("outputs")),
		Workflows: template.Get("workflows"),
	}
	for _, file := range slices.Backward(files) {
		t.Repositories = t.Repositories.with(file.Get("repositories").Entries(), asWritten)
	}
	if t.Inputs, err = Inputs(template.Get("inputs"), inputs); err != nil {
		return nil, err
	}
	r := &reader{registry: registry{written: definitions(files), resolved: map[typeKey]*Type{}}, warnings: warnings}
	if err := t.readNodes(r, template.Get("node_templates").Entries()); err != nil {
		return nil, err
	}
	return t, nil
}

func checkTemplate(file, template *document.Node, warnings *document.Warnings) error {
	if template == nil {
		return file.Errorf("there is no topology_template, so nothing to deploy: import this file from one that has it")
	}
	nodes := template.Get("node_templates")
	if err := cmp.Or(template.Expect(document.Map), expectMaps(template, "node_templates", "inputs", "outputs", "workflows")); err != nil {
		return err
	}
	if count := len(nodes.Entries()); count == 0 {
		return template.Errorf("there are no node_templates, so nothing to deploy")
	} else if count > MaxNodes {
		return nodes.Errorf("%d nodes are over the limit of %d", count, MaxNodes)
	}
	for _, policy := range named(template.Get("policies")) {
		warnings.Add(policy, "the policy %s (%s) has no effect", policy.Key(), policy.Get("type"))
	}
	for _, key := range []string{"groups", "substitution_mappings"} {
		if section := template.Get(key); section != nil {
			warnings.Add(section, "has no effect")
		}
	}
	return nil
}

func expectMaps(parent *document.Node, keys ...string) error {
	for _, key := range keys {
		if err := parent.Get(key).Expect(document.Map); err != nil {
			return err
		}
	}
	return nil
}

func (t *Topology) readNodes(r *reader, templates []*document.Node) error {
	for _, template := range templates {
		node, err := r.node(template)
		if err != nil {
			return err
		}
		t.Nodes = append(t.Nodes, node)
		t.ByName[node.Name] = node
	}
	slices.SortFunc(t.Nodes, func(a, b *Node) int { return cmp.Compare(a.Name, b.Name) })
	var faults []error
	for _, node := range t.Nodes {
		if err := r.link(node, t.ByName); err != nil {
			if faults = append(faults, err); len(faults) == MaxFaults {
				break
			}
		}
	}
	return cmp.Or(Join(faults), checkHosts(t.Nodes))
}

// Join makes one error of the first few faults.
func Join(faults []error) error {
	return errors.Join(faults[:min(len(faults), MaxFaults)]...)
}
