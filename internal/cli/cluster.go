package cli

import "github.com/spf13/cobra"

func clusterCommands(*globals) []*cobra.Command { return nil }
