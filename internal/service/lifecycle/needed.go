package lifecycle

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/depend"
)

// Unneeded is Blocked while an Instance that depends on the object has a release.
func (p *Pass) Unneeded(ctx context.Context) error {
	// The cache can only hold a deletion back.
	for _, reader := range []client.Reader{p.Cache, p.Hub} {
		var neighbours v1alpha1.InstanceList
		if err := reader.List(ctx, &neighbours, client.InNamespace(p.object.GetNamespace())); err != nil {
			return fmt.Errorf("looking for Instances that depend on it: %w", err)
		}
		if hold := depend.ServiceHold(v1alpha1.Dependency{Kind: p.controller.kind.Name, Name: p.object.GetName()}, neighbours.Items); hold != nil {
			return Blocked(hold.Message)
		}
	}
	return nil
}
