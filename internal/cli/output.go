package cli

import (
	"encoding/json"
	"io"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// A format is how a command prints its result.
type format string

const (
	formatText format = "text"
	formatJSON format = "json"
	formatYAML format = "yaml"
)

func (f *format) addFlag(cmd *cobra.Command) {
	*f = formatText
	addChoice(cmd, f, "output", "o", "format of the result", formatText, formatJSON, formatYAML)
}

// write prints value for programs, or calls text for people.
func (f *format) write(w io.Writer, value any, text func()) error {
	switch *f {
	case formatJSON:
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	case formatYAML:
		data, err := yaml.Marshal(value)
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	default:
		text()
		return nil
	}
}

// printable is an Instance as kubectl would print it.
func printable(inst *v1alpha1.Instance) *v1alpha1.Instance {
	inst = inst.DeepCopy()
	inst.ManagedFields = nil
	return inst
}
