package soak

import (
	"context"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// breakJournals sets operations that have run their first hooks back to before those, as if the journal had lost its last writes.
func (w *world) breakJournals(ctx context.Context) {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		var all v1alpha1.InstanceList
		// What fails is tried again in a moment.
		_ = w.hub.Client.List(ctx, &all, client.InNamespace(home))
		for _, inst := range all.Items {
			if op := inst.Status.Operation; op != nil && op.Phase == v1alpha1.PhaseWaiting && len(op.Hooks) > 0 {
				op.Phase, op.Hooks = v1alpha1.PhasePreHooks, nil
				_ = w.hub.Client.Status().Update(ctx, &inst)
			}
		}
	}, poll/4)
}
