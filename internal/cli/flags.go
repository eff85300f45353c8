package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A choice is a flag that takes one of a few words, in any case.
type choice[T ~string] struct {
	value   *T
	allowed []T
}

func addChoice[T ~string](cmd *cobra.Command, value *T, name, shorthand, usage string, allowed ...T) {
	c := choice[T]{value, allowed}
	cmd.Flags().VarP(c, name, shorthand, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (c choice[T]) words() []string {
	words := make([]string, len(c.allowed))
	for i, word := range c.allowed {
		words[i] = strings.ToLower(string(word))
	}
	return words
}

func (c choice[T]) String() string { return strings.ToLower(string(*c.value)) }
func (c choice[T]) Type() string   { return strings.Join(c.words(), "|") }

func (c choice[T]) Set(word string) error {
	i := slices.Index(c.words(), strings.ToLower(word))
	if i < 0 {
		return fmt.Errorf("it must be one of %s", strings.Join(c.words(), ", "))
	}
	*c.value = c.allowed[i]
	return nil
}

// given returns a flag's value, or nil if the command line does not have the flag.
func given[T any](flags *pflag.FlagSet, name string, value T) *T {
	if !flags.Changed(name) {
		return nil
	}
	return &value
}

// firstGiven names the first of some flags that the command line has, or is empty.
func firstGiven(flags *pflag.FlagSet, names ...string) string {
	if i := slices.IndexFunc(names, flags.Changed); i >= 0 {
		return "--" + names[i]
	}
	return ""
}

// atMostOne refuses flags that contradict each other.
func atMostOne(flags *pflag.FlagSet, names ...string) error {
	if both := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !flags.Changed(name) }); len(both) > 1 {
		return fmt.Errorf("--%s and --%s exclude each other: give one of them", both[0], both[1])
	}
	return nil
}
