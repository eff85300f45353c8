package cli

import "github.com/spf13/cobra"

func profileCommands(*globals) []*cobra.Command { return nil }
