package cli

import "github.com/spf13/cobra"

func configCommands(*globals) []*cobra.Command { return nil }
