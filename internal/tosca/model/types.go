package model

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/graph"
)

const maxLineage = 64

// Values are properties, attributes or inputs by name. One that is declared and unset is there, and nil.
type Values map[string]*document.Node

// A Type is a node, capability, relationship or artifact type with all that it inherits.
type Type struct {
	// Lineage is the type's name, then its parents'. It ends early at a parent that is not defined.
	Lineage    []string
	Operations map[string]Operation

	undefined              *document.Node // the reference at which Lineage ends early
	properties, attributes Values
	artifacts              Values
	capabilities           map[string][]*document.Node // definitions, farthest first
	requirements           Values
}

// Name is the type's own name.
func (t *Type) Name() string { return t.Lineage[0] }

// Is reports whether the type is the named one or derives from it.
func (t *Type) Is(name string) bool { return slices.Contains(t.Lineage, name) }

// Undefined refuses a type that is not defined, or has a parent that is not.
func (t *Type) Undefined() error {
	if t.undefined == nil {
		return nil
	}
	return t.undefined.Errorf("the type %s is not defined: check its name, or import the file that defines it", t.undefined)
}

type family struct{ section, prefix string }

var (
	nodeTypes         = family{"node_types", "tosca.nodes."}
	capabilityTypes   = family{"capability_types", "tosca.capabilities."}
	relationshipTypes = family{"relationship_types", "tosca.relationships."}
	artifactTypes     = family{"artifact_types", "tosca.artifacts."}
)

type typeKey struct {
	family family
	name   string
}

//go:embed builtin.yaml
var builtInText []byte

var builtIn = sync.OnceValue(func() map[typeKey]*document.Node {
	file, err := new(document.Parser).Parse("<built-in>", builtInText)
	if err != nil {
		panic(err)
	}
	return definitions([]*document.Node{file})
})

// definitions gathers the types of all files. Of two with one name, the first counts.
func definitions(files []*document.Node) map[typeKey]*document.Node {
	all := map[typeKey]*document.Node{}
	for _, file := range slices.Backward(files) {
		for _, f := range []family{nodeTypes, capabilityTypes, relationshipTypes, artifactTypes} {
			for _, definition := range file.Get(f.section).Entries() {
				all[typeKey{f, currentName(definition.Key())}] = definition
			}
		}
	}
	return all
}

// currentName replaces Yorc's former name.
func currentName(name string) string {
	if rest, former := strings.CutPrefix(name, "janus."); former {
		return "yorc." + rest
	}
	return name
}

// A registry resolves types when they are used, so that unused ones may be faulty.
type registry struct {
	written  map[typeKey]*document.Node
	resolved map[typeKey]*Type
}

func (r *registry) key(f family, name string) typeKey {
	key := typeKey{f, currentName(name)}
	if r.written[key] == nil && builtIn()[key] == nil {
		if short := (typeKey{f, f.prefix + strings.TrimPrefix(name, "tosca:")}); builtIn()[short] != nil {
			return short
		}
	}
	return key
}

// lookup resolves the type that a reference names. Its descendants are those being resolved.
func (r *registry) lookup(f family, reference *document.Node, descendants ...string) (*Type, error) {
	key := r.key(f, reference.Text())
	if t := r.resolved[key]; t != nil {
		return t, nil
	}
	own, written := builtIn()[key], r.written[key]
	descendants = append(descendants, key.name)
	switch first := slices.Index(descendants, key.name); {
	case own == nil && written == nil:
		return &Type{Lineage: []string{key.name}, undefined: reference}, nil
	case first < len(descendants)-1:
		return nil, reference.Errorf("types derive from each other in a cycle: %s", graph.Cycle(descendants[first:]))
	case len(descendants) > maxLineage:
		return nil, reference.Errorf("the type %s has over %d ancestors", descendants[0], maxLineage)
	}

	// An archive's copy of a built-in type cannot change its parent or its operations.
	from := written.Get("derived_from")
	if own != nil {
		from = own.Get("derived_from")
	}
	if from == nil && f == nodeTypes && own == nil {
		from = document.String("tosca.nodes.Root")
	}
	parent := &Type{}
	if from != nil {
		var err error
		if parent, err = r.lookup(f, from, descendants...); err != nil {
			return nil, err
		}
	}
	t := parent.child(key.name)
	t.declare(own)
	t.declare(written)
	if own == nil {
		t.Operations = withOperations(t.Operations, written.Get("interfaces"))
	}
	r.resolved[key] = t
	return t, nil
}

func (t *Type) child(name string) *Type {
	child := *t
	child.Lineage = append([]string{name}, t.Lineage...)
	child.capabilities = map[string][]*document.Node{}
	maps.Copy(child.capabilities, t.capabilities)
	return &child
}

func (t *Type) declare(definition *document.Node) {
	t.properties = t.properties.with(definition.Get("properties").Entries(), defaultOf)
	t.attributes = t.attributes.with(definition.Get("attributes").Entries(), defaultOf)
	t.artifacts = t.artifacts.with(named(definition.Get("artifacts")), asWritten)
	t.requirements = t.requirements.with(named(definition.Get("requirements")), asWritten)
	for _, capability := range definition.Get("capabilities").Entries() {
		t.capabilities[capability.Key()] = append(slices.Clip(t.capabilities[capability.Key()]), capability)
	}
}

// with lays entries over the values, which it leaves as they are. An unset entry keeps what was there.
func (v Values) with(entries []*document.Node, valueOf func(*document.Node) *document.Node) Values {
	if len(entries) == 0 {
		return v
	}
	out := make(Values, len(v)+len(entries))
	maps.Copy(out, v)
	for _, entry := range entries {
		if value := valueOf(entry); !value.IsNull() {
			out[entry.Key()] = value
		} else if out[entry.Key()] == nil {
			out[entry.Key()] = nil
		}
	}
	return out
}

// Names lists the values' names in order.
func (v Values) Names() []string { return slices.Sorted(maps.Keys(v)) }

func asWritten(entry *document.Node) *document.Node { return entry }

// defaultOf takes the value out of a definition. Anything else is a value already.
func defaultOf(entry *document.Node) *document.Node {
	for _, key := range entry.Entries() {
		switch key.Key() {
		case "type", "default", "value", "description", "required", "constraints", "entry_schema":
			return entry.Get("value", "default")
		}
	}
	return entry
}

// named reads a map, or a list of one-key maps.
func named(section *document.Node) []*document.Node {
	var entries []*document.Node
	for _, item := range section.AsList() {
		entries = append(entries, item.Entries()...)
	}
	return entries
}

// shortOr reads a key that may be written in place of its map.
func shortOr(n *document.Node, key string) *document.Node {
	if n.Kind() == document.Scalar {
		return n
	}
	return n.Get(key)
}
