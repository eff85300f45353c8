package model

import (
	"maps"
	"strings"

	"github.com/davit-io/davit/internal/tosca/document"
)

// The operations that mean something on Kubernetes, as OperationKey spells them.
const (
	Create = "standard.create"
	Start  = "standard.start"
	Stop   = "standard.stop"
	Delete = "standard.delete"
	Submit = "runnable.submit"
	Run    = "runnable.run"
	Cancel = "runnable.cancel"
	Scale  = "clustercontrol.scale"
)

// An Operation is what a topology's own types and templates say about one.
type Operation struct {
	// Name is interface.operation, as written.
	Name   string
	Inputs Values
	// Implementation is nil when the operation is only declared.
	Implementation *document.Node
}

// An Artifact is what implements an operation.
type Artifact struct {
	File, Repository *document.Node
	// Type is an empty type when none is written.
	Type *Type
}

// OperationKey gives all spellings of interface.operation one form.
func OperationKey(name string) string {
	name = strings.ToLower(name)
	for _, prefix := range []string{"tosca.interfaces.node.lifecycle.", "tosca.interfaces.relationship.", "org.alien4cloud.management."} {
		name = strings.TrimPrefix(name, prefix)
	}
	return name
}

func withOperations(inherited map[string]Operation, interfaces *document.Node) map[string]Operation {
	if interfaces == nil {
		return inherited
	}
	all := map[string]Operation{}
	maps.Copy(all, inherited)
	for _, face := range interfaces.Entries() {
		shared := face.Get("inputs").Entries()
		for key, op := range all {
			if len(shared) > 0 && strings.HasPrefix(key, OperationKey(face.Key())+".") {
				op.Inputs = op.Inputs.with(shared, defaultOf)
				all[key] = op
			}
		}
		for _, written := range operationsOf(face) {
			name := face.Key() + "." + written.Key()
			op := all[OperationKey(name)]
			// Inputs alone add to the inherited operation; an implementation replaces it.
			if implementation := shortOr(written, "implementation"); implementation.String() != "" {
				op = Operation{Implementation: implementation}
			}
			op.Name = name
			op.Inputs = op.Inputs.with(shared, defaultOf).with(written.Get("inputs").Entries(), defaultOf)
			all[OperationKey(name)] = op
		}
	}
	return all
}

func operationsOf(face *document.Node) []*document.Node {
	var operations []*document.Node
	for _, entry := range face.Entries() {
		switch entry.Key() {
		case "type", "description", "inputs", "metadata", "notifications", "derived_from":
		case "operations":
			operations = append(operations, entry.Entries()...)
		default:
			operations = append(operations, entry)
		}
	}
	return operations
}

// artifact reads an implementation, which may name one of the node's artifacts.
func (r *registry) artifact(implementation *document.Node, artifacts Values) (Artifact, error) {
	if primary := implementation.Get("primary"); primary != nil {
		implementation = primary
	}
	if declared := artifacts[implementation.Text()]; declared != nil {
		implementation = declared
	}
	artifact := Artifact{File: shortOr(implementation, "file"), Repository: implementation.Get("repository"), Type: &Type{}}
	var err error
	if reference := implementation.Get("type"); reference != nil {
		artifact.Type, err = r.lookup(artifactTypes, reference)
	}
	return artifact, err
}
