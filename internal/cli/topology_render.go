package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/topologies"
	"github.com/davit-io/davit/internal/tosca"
)

type topologyRenderCommand struct {
	inputs     inputFlags
	options    tosca.Options
	showValues bool
}

func newTopologyRenderCommand(g *globals) *cobra.Command {
	var r topologyRenderCommand
	cmd := &cobra.Command{
		Use:   "render FILE|FOLDER",
		Short: "Print a topology's objects, with no cluster",
		Long: `Check a topology, and print its objects, each node's behind those that it depends on. Jobs are
among them, though only a workflow creates them. Placeholders stand for what only a cluster knows:
addresses, ports and the values of get_secret.

` + archiveHelp,
		Example: `  davit topology render ./shop --name shop --input greeting=hello`,
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := topologies.CheckKey(client.Key{Namespace: cmp.Or(g.namespace, "default"), Name: r.options.ID}); err != nil {
				return err
			}
			return r.run(cmd, args[0])
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	r.inputs.add(flags)
	flags.StringVar(&r.options.ID, "name", "topology", "`name` that it would be deployed as")
	flags.StringVar(&r.options.Namespace, "target-namespace", "", "`name` of the namespace for the objects that name none (--name unless set)")
	flags.StringVar(&r.options.LegacyPrefix, "prefix", "", prefixUsage)
	flags.BoolVar(&r.showValues, "show-values", false, "do not mask the values of Secrets")
	return cmd
}

func (r *topologyRenderCommand) run(cmd *cobra.Command, path string) error {
	archive, err := tosca.ReadArchive(path)
	if err != nil {
		return err
	}
	if r.options.Inputs, err = r.inputs.read(cmd); err != nil {
		return err
	}
	compiled, err := tosca.Compile(archive, r.options)
	if err != nil {
		return err
	}
	renderings, err := topologies.Render(compiled)
	if err != nil {
		return err
	}
	warnings := topologies.WarningsOf(compiled)
	if !r.showValues && topologies.MaskRenderings(renderings) {
		warnings = append(warnings, "the values of Secrets are masked: --show-values prints them")
	}
	for _, warning := range warnings {
		view.Warn(cmd.ErrOrStderr(), warning)
	}
	var text bytes.Buffer
	for _, rendering := range renderings {
		node := cmp.Or(strings.Join(strings.Fields(view.Clean(rendering.Node)), " "), "(shared)")
		for _, object := range rendering.Objects {
			data, err := yaml.Marshal(object.Object)
			if err != nil {
				return err
			}
			fmt.Fprintf(&text, "---\n# Node: %s\n%s", node, data)
		}
	}
	_, err = text.WriteTo(cmd.OutOrStdout())
	return err
}
