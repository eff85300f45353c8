package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func cliPage(root *cobra.Command) *page {
	root.InitDefaultCompletionCmd()
	commands := commandsUnder(root)

	p := newPage("Command reference")
	p.add(prose(root.Long))
	var index [][]string
	for _, cmd := range commands {
		index = append(index, []string{link(cmd.CommandPath()), prose(cmd.Short)})
	}
	p.addTable([]string{"Command", "What it does"}, index)
	p.add("Every command takes these flags.")
	addFlags(p, root.PersistentFlags())

	for _, cmd := range commands {
		p.add("## " + cmd.CommandPath())
		if !cmd.HasAvailableSubCommands() {
			p.addCode(cmd.UseLine())
		}
		p.add(prose(cmp.Or(cmd.Long, cmd.Short+".")))
		if len(cmd.Aliases) > 0 {
			p.add("Also called " + code(strings.Join(cmd.Aliases, "`, `")) + ".")
		}
		p.addCode(cmd.Example)
		addFlags(p, cmd.LocalFlags())
	}
	return p
}

func commandsUnder(parent *cobra.Command) []*cobra.Command {
	var commands []*cobra.Command
	for _, cmd := range parent.Commands() {
		if !cmd.IsAvailableCommand() {
			continue
		}
		commands = append(commands, cmd)
		// The help for each shell is cobra's own, and long.
		if cmd.Name() != "completion" {
			commands = append(commands, commandsUnder(cmd)...)
		}
	}
	return commands
}

func addFlags(p *page, flags *pflag.FlagSet) {
	var rows [][]string
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		argument, usage := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + argument)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		var byDefault string
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, flag.DefValue) {
			byDefault = code(flag.DefValue)
		}
		rows = append(rows, []string{code(name), prose(usage), byDefault})
	})
	p.addTable([]string{"Flag", "Meaning", "Default"}, rows)
}
