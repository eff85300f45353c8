package client

import (
	"context"
	"fmt"
	"slices"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
)

// Uninstall plans to remove a release and its Instance, whatever its deletion policy.
// On an uninstall that has stalled, it asks for a retry.
func (c *Client) Uninstall(ctx context.Context, key Key, settings Settings) (*Plan, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	return c.edit(ctx, key, goalGone, func(_ context.Context, d *draft) error {
		settings.apply(&d.Spec)
		if d.Spec.DeletionPolicy == v1alpha1.DeletionOrphan {
			d.Spec.DeletionPolicy = v1alpha1.DeletionDelete
		}
		if terminating(d.Instance) && stalled(d.Instance) {
			d.Spec.Requests.Retry = newToken()
		}
		return nil
	})
}

// Disown plans to remove an Instance and leave a plain Helm release, or what an uninstall has left of it.
func (c *Client) Disown(ctx context.Context, key Key) (*Plan, error) {
	return c.edit(ctx, key, goalGone, func(_ context.Context, d *draft) error {
		d.Spec.DeletionPolicy = v1alpha1.DeletionOrphan
		return nil
	})
}

// Abandon is Disown for an uninstall that has begun, or that cannot begin because the release's cluster is unavailable.
func (c *Client) Abandon(ctx context.Context, key Key) (*Plan, error) {
	return c.edit(ctx, key, goalGone, func(ctx context.Context, d *draft) error {
		if !terminating(d.Instance) && !c.stranded(ctx, d.Instance) {
			return fmt.Errorf("%s is not being uninstalled: to remove the Instance and keep its release, run %s", key, Command("disown", d.Instance))
		}
		d.Spec.DeletionPolicy = v1alpha1.DeletionOrphan
		return nil
	})
}

// Remains are what an uninstall did not do.
type Remains struct {
	// Kept are the release's objects that are still on the cluster.
	Kept []v1alpha1.ObjectRef `json:"kept,omitempty"`
	// Former are the releases that a move had yet to uninstall.
	Former []v1alpha1.Place `json:"former,omitempty"`
	// SkippedHooks are the delete hooks that did not run.
	SkippedHooks []v1alpha1.HookRef `json:"skippedHooks,omitempty"`
}

// Remains looks at what a finished uninstall has left. Where it cannot look, it goes by the manifest.
func (c *Client) Remains(ctx context.Context, ticket *Ticket, result *Result) Remains {
	remains := Remains{SkippedHooks: skippedHooks(result.Instance)}
	inventory := slices.Clone(ticket.Instance.Status.Inventory)
	abandoned := ticket.Instance.Spec.DeletionPolicy == v1alpha1.DeletionOrphan
	for i := range inventory {
		inventory[i].Keep = inventory[i].Keep || abandoned
	}
	if s, err := c.survey(ctx, ticket.Instance); err == nil {
		_ = kube.Each(inventory, func(i int, entry v1alpha1.InventoryEntry) error {
			address, err := s.api.Locate(entry.ObjectRef, entry.Version)
			if err != nil {
				return err
			}
			live, err := s.cluster.GetMetadata(ctx, address)
			if err == nil {
				inventory[i].Keep = live != nil && (abandoned || live.DeletionTimestamp == nil)
			}
			return err
		})
	}
	for _, former := range result.Instance.Status.Former {
		if abandoned {
			remains.Former = append(remains.Former, former.Place)
		}
	}
	for _, entry := range inventory {
		if entry.Keep {
			remains.Kept = append(remains.Kept, entry.ObjectRef)
		}
	}
	return remains
}

func skippedHooks(last *v1alpha1.Instance) []v1alpha1.HookRef {
	var runs []v1alpha1.HookRun
	for _, op := range []*v1alpha1.Operation{last.Status.LastOperation, last.Status.Operation} {
		if op != nil && op.Action == v1alpha1.ActionUninstall {
			runs = op.Hooks
		}
	}
	var skipped []v1alpha1.HookRef
	for _, run := range runs {
		if run.State == v1alpha1.HookSkipped {
			skipped = append(skipped, run.HookRef)
		}
	}
	for _, hook := range last.Status.DeleteHooks {
		if last.Spec.SkipHooks && !slices.ContainsFunc(runs, func(run v1alpha1.HookRun) bool { return run.HookRef == hook }) {
			skipped = append(skipped, hook)
		}
	}
	return skipped
}
