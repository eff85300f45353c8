package cli

import (
	"context"
	"errors"
	"strconv"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
)

func configCommands(g *globals) []*cobra.Command {
	ofOne := []*cobra.Command{
		newConfigSetCommand(g), newConfigRollbackCommand(g), newConfigDeleteCommand(g), newConfigTagCommand(g), newConfigHistoryCommand(g), newConfigShowCommand(g),
	}
	for _, cmd := range ofOne {
		g.guardPlace(cmd)
	}
	return []*cobra.Command{parentOf(&cobra.Command{
		Use:   "config",
		Short: "Change a release's configuration, in versions that can be undone",
		Long: `A Config lays values over an Instance's own chart, or renders a template into extra or
replacing objects. It runs no hooks, keeps generated passwords and survives upgrades.`,
	}, append(ofOne, newConfigListCommand(g), newConfigTemplateCommand(g))...)}
}

// configKey reads the arguments INSTANCE NAME.
func (h hub) configKey(args []string) client.ConfigKey {
	return client.ConfigKey{Instance: h.key(args[0]), Name: args[1]}
}

// versionArgument is empty only if there is no argument: an unset shell variable must not pass for the version in force.
func versionArgument(args []string) (string, error) {
	switch {
	case len(args) == 0:
		return "", nil
	case args[0] == "":
		return "", errors.New("the version or tag is empty")
	}
	return args[0], nil
}

func newConfigListCommand(g *globals) *cobra.Command {
	var (
		output                   format
		allNamespaces, forgotten bool
	)
	cmd := &cobra.Command{
		Use:               "list [INSTANCE]",
		Aliases:           []string{"ls"},
		Short:             "List Configs, in the order in which they apply",
		Args:              takes(0, 1),
		ValidArgsFunction: positions(g.completeNames),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			summaries, err := h.configs(cmd.Context(), args, allNamespaces, forgotten)
			if err != nil {
				return err
			}
			found := listing[client.ConfigSummary]{rows: summaries, what: "Configs", where: h.selection(allNamespaces), table: asOfNow(view.Configs)}
			if len(args) > 0 {
				found.what += " of " + args[0]
			}
			return found.show(cmd, h, output)
		}),
	}
	output.addFlag(cmd)
	g.addClusterFlags(cmd, "list only the Configs of releases on the Cluster of this `name`", "list only the Configs of releases on the hub")
	cmd.Flags().BoolVarP(&allNamespaces, "all-namespaces", "A", false, "list every namespace")
	cmd.Flags().BoolVar(&forgotten, "forgotten", false, "list the forgotten ones too, which are still in force")
	return cmd
}

// configs lists the Configs that the argument [INSTANCE] and the command line's namespace and cluster select.
func (h hub) configs(ctx context.Context, args []string, allNamespaces, forgotten bool) ([]client.ConfigSummary, error) {
	scope := client.Key{Namespace: h.scope(allNamespaces)}
	if len(args) > 0 {
		scope.Name = args[0]
		if err := client.CheckKey(h.key(args[0])); err != nil {
			return nil, err
		}
	}
	all, err := h.ListConfigs(ctx, scope)
	if err == nil && len(all) == 0 && scope.Name != "" && !allNamespaces {
		_, err = h.Get(ctx, scope)
	}
	placed := map[client.Key]bool{}
	if err == nil && h.cluster != nil {
		instances, listErr := h.instances(ctx, allNamespaces, "")
		for i := range instances {
			placed[client.KeyOf(&instances[i])] = true
		}
		err = listErr
	}
	summaries := []client.ConfigSummary{}
	for _, config := range all {
		if (forgotten || !config.Spec.Forgotten) && (h.cluster == nil || placed[client.ConfigKeyOf(config).Instance]) {
			summaries = append(summaries, client.SummarizeConfig(config))
		}
	}
	return summaries, err
}

func newConfigHistoryCommand(g *globals) *cobra.Command {
	var output format
	cmd := &cobra.Command{
		Use:               "history INSTANCE NAME",
		Short:             "List a Config's versions",
		Long:              "List the versions that are kept, oldest first. A change that was refused, or has failed, is none.",
		Args:              takes(2, 2),
		ValidArgsFunction: positions(g.completeNames, g.completeConfigs),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			config, err := h.GetConfig(cmd.Context(), h.configKey(args))
			if err != nil {
				return err
			}
			if s := client.SummarizeConfig(config); s.State == client.StateFailed {
				defer view.Warn(cmd.ErrOrStderr(), "its last change is not in force; "+s.Message)
			}
			history := client.ConfigHistory(config)
			return output.write(cmd.OutOrStdout(), history, func() { view.ConfigHistory(cmd.OutOrStdout(), history) })
		}),
	}
	output.addFlag(cmd)
	return cmd
}

func newConfigShowCommand(g *globals) *cobra.Command {
	var (
		output     format
		showValues bool
	)
	cmd := &cobra.Command{
		Use:               "show INSTANCE NAME [VERSION|TAG]",
		Short:             "Show what a version of a Config sets",
		Long:              "Show what a version sets, by default the one in force.",
		Args:              takes(2, 3),
		ValidArgsFunction: positions(g.completeNames, g.completeConfigs, g.completeConfigVersions),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			version, err := versionArgument(args[2:])
			if err != nil {
				return err
			}
			details, err := h.ShowConfig(cmd.Context(), h.configKey(args), version, showValues)
			var text []byte
			if err == nil && len(details.Values) > 0 {
				text, err = yaml.Marshal(details.Values)
			}
			if err != nil {
				return err
			}
			return output.write(cmd.OutOrStdout(), details, func() { view.Config(cmd.OutOrStdout(), h.configKey(args), details, string(text)) })
		}),
	}
	output.addFlag(cmd)
	cmd.Flags().BoolVar(&showValues, "show-values", false, "print the values, which are not masked, and not only their keys")
	return cmd
}

func newConfigTagCommand(g *globals) *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use:   "tag INSTANCE NAME TAG [VERSION|TAG]",
		Short: "Name a version of a Config",
		Long:  "Point a tag at a version, by default the one in force. A tag that exists is moved.\nThe history limit spares a tagged version.",
		Example: `  davit config tag web tuning known-good
  davit config tag web tuning before-launch 3`,
		Args:              takes(3, 4),
		ValidArgsFunction: positions(g.completeNames, g.completeConfigs, cobra.NoFileCompletions, g.completeConfigVersions),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			key, tag := h.configKey(args), args[2]
			version, err := versionArgument(args[3:])
			switch {
			case err != nil:
				return err
			case remove && version != "":
				return errors.New("--delete takes no version")
			case remove:
				if err = h.UntagConfig(cmd.Context(), key, tag); err == nil {
					view.Say(cmd.OutOrStdout(), "Removed the tag %s from %s.", tag, key)
				}
				return err
			}
			number, err := h.TagConfig(cmd.Context(), key, tag, version)
			if err == nil {
				view.Say(cmd.OutOrStdout(), "Tagged version %d of %s as %s.", number, key, tag)
			}
			return err
		}),
	}
	cmd.Flags().BoolVarP(&remove, "delete", "d", false, "remove the tag")
	return cmd
}

func (g *globals) completeConfigs(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return g.complete(cmd, prefix, func(ctx context.Context, h hub) (words []string, err error) {
		summaries, err := h.configs(ctx, args[:1], false, false)
		for _, s := range summaries {
			words = append(words, described(s.Name, s.Template, string(s.State)))
		}
		return words, err
	})
}

func (g *globals) completeConfigVersions(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return g.complete(cmd, prefix, func(ctx context.Context, h hub) (words []string, err error) {
		config, err := h.GetConfig(ctx, h.configKey(args))
		if err != nil {
			return nil, err
		}
		for _, v := range client.ConfigHistory(config) {
			words = append(append(words, described(strconv.Itoa(v.Number), v.Status, v.Description)), v.Tags...)
		}
		return words, nil
	})
}
