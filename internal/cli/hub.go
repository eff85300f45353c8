package cli

import (
	"context"
	"errors"
	"io"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/backing"
	"github.com/davit-io/davit/internal/client/rotations"
	"github.com/davit-io/davit/internal/client/topologies"
	"github.com/davit-io/davit/internal/iam"
)

// A hub is one command's connection, and the namespace that it works in.
type hub struct {
	*client.Client
	namespace string
	// cluster is what --cluster or --hub has chosen, or nil.
	cluster *string
}

func (h hub) key(name string) client.Key { return client.Key{Namespace: h.namespace, Name: name} }

func (h hub) backing() *backing.Client       { return backing.On(h.Client) }
func (h hub) rotations() *rotations.Client   { return rotations.On(h.Client) }
func (h hub) topologies() *topologies.Client { return topologies.On(h.Client) }

func (g *globals) connect() (hub, error) {
	cluster, err := g.chosenCluster()
	if err != nil {
		return hub{}, err
	}
	config, namespace, err := g.load()
	if err != nil {
		return hub{}, err
	}
	machine := client.Machine{AllowExec: g.allowExec, AWS: iam.ForUser()}
	c, err := client.NewOn(machine, config)
	if err == nil && g.local {
		c.RunLocally(machine, config)
	}
	return hub{c, namespace, cluster}, err
}

// offline is a hub with no client, for a command that needs only its namespace, and so no kubeconfig.
func (g *globals) offline() (hub, error) {
	cluster, err := g.chosenCluster()
	h := hub{namespace: g.namespace, cluster: cluster}
	if err != nil || h.namespace != "" {
		return h, err
	}
	if _, h.namespace, err = g.load(); err != nil && g.kubeconfig == "" && g.context == "" {
		h.namespace, err = "default", nil
	}
	return h, err
}

// offHub makes the body of such a command.
func (g *globals) offHub(run func(cmd *cobra.Command, h hub, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		h, err := g.offline()
		if err != nil {
			return err
		}
		return run(cmd, h, args)
	}
}

// onHub makes the body of a command that needs the hub.
func (g *globals) onHub(run func(cmd *cobra.Command, h hub, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		h, err := g.connect()
		if err != nil {
			return err
		}
		defer h.Close()
		// What client-go would log beside an error is in the command's one message.
		cmd.SetContext(klog.NewContext(cmd.Context(), logr.Discard()))
		if err := h.checkPlace(cmd, args); err != nil {
			return err
		}
		return run(cmd, h, args)
	}
}

// warnIfNoOperator says that a status which was just printed may be stale. It asks after the main operator and these shards.
func (h hub) warnIfNoOperator(ctx context.Context, w io.Writer, shards ...string) {
	if err := h.CheckShards(ctx, shards...); errors.Is(err, client.ErrNoOperator) {
		view.Warn(w, err.Error())
	}
}

// scope is the namespace to list, or empty for all.
func (h hub) scope(all bool) string {
	if all {
		return ""
	}
	return h.namespace
}
