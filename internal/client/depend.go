package client

import (
	"context"
	"fmt"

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
	if why := depend.Needed(p.current, neighbours); why != "" {
		p.draft.objection = fmt.Errorf("%s is not uninstalled, as %s. With --wait=false, the uninstall is submitted and waits for that", p.key, why)
	}
}
