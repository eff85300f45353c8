package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// commandFacts includes what is hidden or deprecated, since that still works.
func commandFacts(cmd *cobra.Command) []string {
	if !cmd.HasParent() {
		cmd.InitDefaultCompletionCmd()
	}
	at := "command " + cmd.CommandPath()
	facts := []string{at}
	for _, alias := range cmd.Aliases {
		facts = append(facts, fact(at, "is also", alias))
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		name := at + " --" + flag.Name
		// A choice names its words as its type, and may gain one.
		for takes := range strings.SplitSeq(flag.Value.Type(), "|") {
			facts = append(facts, fact(name, "takes", takes))
		}
		if flag.Shorthand != "" {
			facts = append(facts, fact(name, "is also", "-"+flag.Shorthand))
		}
		if flag.NoOptDefVal != "" && flag.Value.Type() != "bool" {
			facts = append(facts, fact(name, "alone means", flag.NoOptDefVal))
		}
		if cmd.PersistentFlags().Lookup(flag.Name) != nil {
			facts = append(facts, fact(name, "is inherited"))
		}
	})
	for _, child := range cmd.Commands() {
		facts = append(facts, commandFacts(child)...)
	}
	return facts
}
