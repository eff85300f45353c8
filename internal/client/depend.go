package client

import (
	"context"
	"fmt"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/depend"
)

// ObjectIfNeeded makes Submit refuse an uninstall that would wait for an Instance which nobody is removing.
// A deletion cannot be taken back, and until it ends no dependent can be upgraded.
func (p *Plan) ObjectIfNeeded(ctx context.Context) {
	if terminating(p.current) {
		return
	}
	// For someone who may not list Instances, it is left to the operator.
	neighbours, _ := p.client.List(ctx, p.key.Namespace, "")
	configs, _ := p.client.ListConfigs(ctx, p.key)
	if hold := depend.InstanceHold(p.current, configs, neighbours); hold != nil && hold.Lasting {
		p.draft.objection = fmt.Errorf("%s is not uninstalled, as %s. With --wait=false, the uninstall is submitted and waits for that", p.key, hold.Message)
	}
}

// checkRolloutUnneeded is ObjectIfNeeded for a Rollout that is to be deleted.
func (c *Client) checkRolloutUnneeded(ctx context.Context, r *v1alpha1.Rollout) error {
	if r.Spec.DeletionPolicy != v1alpha1.DeletionDelete || r.DeletionTimestamp != nil {
		return nil
	}
	neighbours, _ := c.List(ctx, r.Namespace, "") // as above
	if hold := depend.RolloutHold(r, neighbours); hold != nil && hold.Lasting {
		return fmt.Errorf("the Rollout %s/%s is not deleted, as %s", r.Namespace, r.Name, hold.Message)
	}
	return nil
}
