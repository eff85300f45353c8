package cli

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/internal/operator/crds"
	"github.com/davit-io/davit/internal/sandbox"
)

func newSandboxCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sandbox",
		Short: "Run a local cluster, with no Docker",
		Long: `A sandbox is a real Kubernetes control plane on loopback. Its nodes, pods,
volumes and load balancers are simulated: no container runs.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newSandboxUpCommand(), newSandboxDownCommand(), newSandboxRunCommand())
	return cmd
}

func newSandboxUpCommand() *cobra.Command {
	var (
		opts       sandbox.UpOptions
		noOperator bool
	)
	cmd := &cobra.Command{
		Use:   "up",
		Short: "Start a sandbox in the background, and print the line that selects it",
		Long: `Start a sandbox, with davit's operator in it, and return once it is usable.
A sandbox that is running is kept as it is. One that has died is replaced by an empty one.
With --enable nodes, each cluster's nodes are a simulated Auto Scaling group that has a new image.`,
		Example: `  eval "$(davit sandbox up)"`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if opts.Nodes < 1 || opts.Nodes > sandbox.MaxNodes {
				return fmt.Errorf("--nodes must be from 1 to %d, not %d", sandbox.MaxNodes, opts.Nodes)
			}
			if err := checkModules(opts.Modules); err != nil {
				return err
			}
			opts.Operator, opts.Progress = !noOperator, cmd.ErrOrStderr()
			kubeconfig, err := sandbox.Up(cmd.Context(), opts)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "export KUBECONFIG=%s\n", quoteForShell(kubeconfig))
			return err
		},
	}
	addSandboxDirFlag(cmd, &opts.Dir)
	cmd.Flags().IntVar(&opts.Nodes, "nodes", sandbox.DefaultNodes, "number of simulated nodes")
	cmd.Flags().IntVar(&opts.Clusters, "clusters", 0, "number of clusters beside the hub, registered as edge-1, edge-2 and so on")
	addEnableFlag(cmd, &opts.Modules)
	cmd.Flags().BoolVar(&noOperator, "no-operator", false, "start only the clusters")
	return cmd
}

func newSandboxDownCommand() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   "down",
		Short: "Stop a sandbox and remove its files",
		Long:  "Stop a sandbox and remove the files that it created, and no others. All objects in it are lost.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return sandbox.Down(cmd.Context(), dir) },
	}
	addSandboxDirFlag(cmd, &dir)
	return cmd
}

// newSandboxRunCommand is the background process that `sandbox up` starts.
func newSandboxRunCommand() *cobra.Command {
	opts := sandbox.UpOptions{InstallCRDs: crds.Install}
	cmd := &cobra.Command{
		Use:    "run",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return sandbox.Supervise(cmd.Context(), opts, cmd.OutOrStdout())
		},
	}
	addSandboxDirFlag(cmd, &opts.Dir)
	cmd.Flags().IntVar(&opts.Nodes, "nodes", sandbox.DefaultNodes, "number of simulated nodes")
	cmd.Flags().IntVar(&opts.Clusters, "clusters", 0, "number of clusters beside the hub")
	addEnableFlag(cmd, &opts.Modules)
	cmd.Flags().BoolVar(&opts.Operator, "operator", false, "also run the operator")
	return cmd
}

func addSandboxDirFlag(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVar(dir, "dir", "", "the sandbox's folder (default: davit/sandbox in the user's cache folder)")
	_ = cmd.MarkFlagDirname("dir")
}

var plainShellWord = regexp.MustCompile(`^[\w./-]+$`)

// quoteForShell makes s one word of a POSIX shell.
func quoteForShell(s string) string {
	if plainShellWord.MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
