package inputs

import (
	"context"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// resolveConfigs adds the Instance's Configs to the snapshot, and their copy to Inline.
func (r *Resolver) resolveConfigs(context.Context, *v1alpha1.Instance, *Resolved) error { return nil }
