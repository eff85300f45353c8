package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/operator"
)

// modules are what --enable can name.
var modules = []string{operator.NodesModule, operator.ServicesModule, operator.TOSCAModule}

func addEnableFlag(cmd *cobra.Command, enabled *[]string) {
	cmd.Flags().StringSliceVar(enabled, "enable", nil, "also run this `module`: "+strings.Join(modules, ", "))
	_ = cmd.RegisterFlagCompletionFunc("enable", cobra.FixedCompletions(modules, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func checkModules(enabled []string) error {
	for _, name := range enabled {
		if !slices.Contains(modules, name) {
			return fmt.Errorf("--enable: there is no module %.40q; there are %s", name, strings.Join(modules, ", "))
		}
	}
	return nil
}
