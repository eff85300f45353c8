package cli

import "github.com/spf13/cobra"

func rolloutCommands(*globals) []*cobra.Command { return nil }
