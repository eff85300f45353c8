package cli

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
)

// completionLimit is how long a shell may hang on a hub that does not answer.
const completionLimit = 3 * time.Second

// positions completes each argument with a function of its own, and offers nothing after the last.
func positions(each ...cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) >= len(each) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return each[len(args)](cmd, args, prefix)
	}
}

func completeFiles(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

func (g *globals) addCompletions(root *cobra.Command) {
	// Registering fails only for a flag that does not exist.
	_ = root.RegisterFlagCompletionFunc("namespace", func(cmd *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return g.complete(cmd, prefix, func(ctx context.Context, h hub) ([]string, error) { return h.Namespaces(ctx) })
	})
	_ = root.RegisterFlagCompletionFunc("context", func(_ *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		rules := clientcmd.NewDefaultClientConfigLoadingRules()
		rules.ExplicitPath, rules.MigrationRules = g.kubeconfig, nil
		config, err := rules.Load()
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return matching(slices.Sorted(maps.Keys(config.Contexts)), prefix)
	})
}

// complete offers what the hub lists. A shell has no place for an error, so a failure offers nothing.
func (g *globals) complete(cmd *cobra.Command, prefix string, list func(context.Context, hub) ([]string, error)) ([]cobra.Completion, cobra.ShellCompDirective) {
	h, err := g.connect()
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	defer h.Close()
	ctx, cancel := context.WithTimeout(cmd.Context(), completionLimit)
	defer cancel()
	words, _ := list(ctx, h)
	return matching(words, prefix)
}

func matching(words []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, prefix) }), cobra.ShellCompDirectiveNoFileComp
}

func described(word string, facts ...string) string {
	return cobra.CompletionWithDesc(word, strings.Join(strings.Fields(view.Clean(strings.Join(facts, " "))), " "))
}

// completeKind offers the names of the objects of one of davit's kinds.
func (g *globals) completeKind(kind string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return g.complete(cmd, prefix, func(ctx context.Context, h hub) ([]string, error) { return h.Names(ctx, kind, h.namespace) })
	}
}

func (g *globals) completeNames(cmd *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return g.complete(cmd, prefix, func(ctx context.Context, h hub) ([]string, error) {
		if cmd.Name() == "move" {
			// Its flags name where a release is to go.
			h.cluster = nil
		}
		instances, err := h.instances(ctx, false, "")
		words := make([]string, len(instances))
		for i := range instances {
			s := client.Summarize(&instances[i])
			words[i] = described(s.Name, s.Chart, string(s.State))
		}
		return words, err
	})
}

func (g *globals) completeRevisions(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return g.complete(cmd, prefix, func(ctx context.Context, h hub) ([]string, error) {
		history, err := h.History(ctx, h.key(args[0]))
		words := make([]string, len(history.Revisions))
		for i, r := range history.Revisions {
			words[i] = described(strconv.Itoa(r.Revision), r.Chart, r.Status.String())
		}
		return words, err
	})
}

func (g *globals) completeHelmReleases(cmd *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return g.complete(cmd, prefix, func(ctx context.Context, h hub) ([]string, error) { return h.Adoptable(ctx, g.cluster, h.namespace) })
}
