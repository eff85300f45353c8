package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/export"
)

// exportFlags make a command print its objects, and write nothing.
type exportFlags struct{ asked, allowSecrets bool }

func (e *exportFlags) add(cmd *cobra.Command, usage string) {
	cmd.Flags().BoolVar(&e.asked, "export", false, usage)
	cmd.Flags().BoolVar(&e.allowSecrets, "allow-secrets", false, "with --export, also print values that look like passwords, tokens or keys")
}

type body = func(*cobra.Command, []string) error

// or chooses the body of a command.
func (e *exportFlags) or(exporting, otherwise body) body {
	return func(cmd *cobra.Command, args []string) error {
		switch other := firstGiven(cmd.Flags(), "dry-run", "local"); {
		case e.asked && other != "":
			return fmt.Errorf("--export and %s exclude each other: give one of them", other)
		case e.asked:
			return exporting(cmd, args)
		case e.allowSecrets:
			return errors.New("--allow-secrets needs --export")
		}
		return otherwise(cmd, args)
	}
}

// install asks no hub.
func (e *exportFlags) install(g *globals, flags *requestFlags, output *format) body {
	return g.offHub(func(cmd *cobra.Command, h hub, args []string) error {
		request, err := flags.read(cmd, h, args)
		if err != nil {
			return err
		}
		subject, err := client.ExportInstall(cmd.Context(), request)
		if err != nil {
			return err
		}
		return e.print(cmd, *output, subject)
	})
}

// upgrade begins with the Instance on the hub.
func (e *exportFlags) upgrade(g *globals, flags *requestFlags, output *format, orInstall *bool) body {
	return g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
		mode := client.Upgrade
		if *orInstall {
			mode = client.InstallOrUpgrade
		}
		plan, err := flags.planner(cmd, h, args, mode)()
		if err != nil {
			return err
		}
		subject, err := plan.Export(cmd.Context())
		if err != nil {
			return err
		}
		return e.print(cmd, *output, subject)
	})
}

// rollout asks no hub if it is given a chart, and otherwise begins with the Rollout there.
func (e *exportFlags) rollout(g *globals, a *rolloutApplyCommand) body {
	run := func(cmd *cobra.Command, h hub, args []string) error {
		subject, err := a.subject(cmd, h, args)
		if err != nil {
			return err
		}
		return e.print(cmd, a.change.output, subject)
	}
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > 1 || a.template.chart.bundle != "" {
			return g.offHub(run)(cmd, args)
		}
		return g.onHub(run)(cmd, args)
	}
}

func (a *rolloutApplyCommand) subject(cmd *cobra.Command, h hub, args []string) (export.Subject, error) {
	request, err := a.read(cmd, h, args)
	if err != nil {
		return export.Subject{}, err
	}
	if h.Client == nil {
		return client.ExportRollout(cmd.Context(), request)
	}
	plan, err := h.ApplyRollout(cmd.Context(), request)
	if err != nil {
		return export.Subject{}, err
	}
	return plan.Export(cmd.Context())
}

func (e *exportFlags) print(cmd *cobra.Command, output format, subject export.Subject) error {
	namespace, _ := cmd.Flags().GetBool("create-namespace") // each of these commands has the flag
	result, err := export.Make(cmd.Context(), subject, export.Options{AllowSecrets: e.allowSecrets, Namespace: namespace})
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		view.Warn(cmd.ErrOrStderr(), warning)
	}
	if output == formatJSON {
		return output.write(cmd.OutOrStdout(), map[string]any{"apiVersion": "v1", "kind": "List", "items": result.Objects}, nil)
	}
	var text strings.Builder
	for _, object := range result.Objects {
		data, err := yaml.Marshal(object)
		if err != nil {
			return fmt.Errorf("cannot print %s %s: %w", object.GetKind(), object.GetName(), err)
		}
		// The first separator lets exports be appended to one file.
		fmt.Fprintf(&text, "---\n%s", data)
	}
	_, err = io.WriteString(cmd.OutOrStdout(), text.String())
	return err
}
