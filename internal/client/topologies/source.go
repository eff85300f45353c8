package topologies

import (
	"fmt"

	"github.com/davit-io/davit/internal/tosca"
	"github.com/davit-io/davit/internal/tosca/document"
)

// ParseInputs reads a YAML map of inputs into the text that the compiler takes. An input that is null is not given.
func ParseInputs(name string, data []byte) (map[string]string, error) {
	root, err := new(document.Parser).Parse(name, data)
	if err != nil {
		return nil, err
	}
	if !root.IsNull() && root.Kind() != document.Map {
		return nil, fmt.Errorf("%s must be a map from the names of inputs to their values", name)
	}
	inputs := map[string]string{}
	for _, entry := range root.Entries() {
		if !entry.IsNull() {
			inputs[entry.Key()] = entry.String()
		}
	}
	return inputs, nil
}

// declaredInputs names a topology's inputs, which must be known before it can be compiled with any.
func declaredInputs(archive *tosca.Archive) (names []string) {
	data, _ := archive.File(archive.Entry())
	root, _ := new(document.Parser).Parse(archive.Entry(), data) // the compiler reports its faults
	for _, entry := range root.Get("topology_template").Get("inputs").Entries() {
		names = append(names, entry.Key())
	}
	return names
}

// WarningsOf words a compiler's warnings, as a Topology's log has them.
func WarningsOf(compiled *tosca.Topology) []string {
	texts := make([]string, len(compiled.Warnings))
	for i := range compiled.Warnings {
		texts[i] = compiled.Warnings[i].Error()
	}
	return texts
}
