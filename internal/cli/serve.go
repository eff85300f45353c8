package cli

import (
	"log/slog"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/davit-io/davit/internal/operator"
)

func newServeCommand(g *globals) *cobra.Command {
	var options operator.Options
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the operator",
		Long: "Run the operator against the hub until it is stopped. It installs its CRDs, and may be killed at any moment:\n" +
			"the next one goes on with each operation where it was.",
		Example: "  davit serve\n  davit serve --listen :8080\n  davit serve --allow-exec gke-gcloud-auth-plugin",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := g.restConfig()
			if err != nil {
				return err
			}
			options.AllowExec = g.allowExec
			options.Logger = logr.FromSlogHandler(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			ctrl.SetLogger(options.Logger)
			klog.SetLogger(options.Logger)
			return operator.Run(cmd.Context(), config, options)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Listen, "listen", "127.0.0.1:8080", "`address` of /readyz, /healthz and /metrics")
	flags.BoolVar(&options.LeaderElect, "leader-elect", true, "work only while holding the Lease, so that several replicas can run")
	flags.StringVar(&options.Namespace, "watch-namespace", "", "serve only the Instances and Bundles of this `namespace` (default: all)")
	// It lets tests share a cluster. All such operators would contend for one Lease.
	_ = flags.MarkHidden("watch-namespace")
	return cmd
}
