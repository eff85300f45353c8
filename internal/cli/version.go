package cli

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/cli/view"
)

// A version is what the Go toolchain has recorded about this build.
type version struct {
	Version  string `json:"version"`
	Commit   string `json:"commit,omitempty"`
	Helm     string `json:"helm,omitempty"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func buildVersion() version {
	v := version{Version: "(devel)", Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return v
	}
	v.Version = cmp.Or(info.Main.Version, v.Version)
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			v.Commit = setting.Value
		}
	}
	for _, module := range info.Deps {
		if module.Path == "helm.sh/helm/v4" {
			v.Helm = module.Version
		}
	}
	return v
}

func newVersionCommand() *cobra.Command {
	var output format
	cmd := &cobra.Command{
		Use:               "version",
		Short:             "Print davit's version",
		Args:              takes(0, 0),
		ValidArgsFunction: positions(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			v := buildVersion()
			return output.write(cmd.OutOrStdout(), v, func() {
				view.Say(cmd.OutOrStdout(), "davit %s, with Helm's SDK %s, built by %s for %s", v.Version, cmp.Or(v.Helm, "v4"), v.Go, v.Platform)
			})
		},
	}
	output.addFlag(cmd)
	return cmd
}
