package client

import (
	"context"
	"fmt"
)

// Retry plans to try failed inputs again, to go on with an uninstall that has stalled,
// or to restore the spec after another tool changed the release.
func (c *Client) Retry(ctx context.Context, key Key, settings Settings) (*Plan, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	p, err := c.edit(ctx, key, goalRetried, func(_ context.Context, d *draft) error {
		if !terminating(d.Instance) {
			if err := checkActive(d.Instance); err != nil {
				return err
			}
		}
		if d.Status.Failure == nil && !stalled(d.Instance) && !diverged(d.Instance) {
			return fmt.Errorf("there is nothing to retry: %s has neither failed nor been changed by another tool", key)
		}
		settings.apply(&d.Spec)
		d.Spec.Requests.Retry = newToken()
		return nil
	})
	if err == nil && terminating(p.current) {
		p.goal = goalGone
	}
	return p, err
}

// Suspend plans to pause the running operation, and to start no other.
func (c *Client) Suspend(ctx context.Context, key Key) (*Plan, error) {
	return c.edit(ctx, key, goalSuspended, func(_ context.Context, d *draft) error {
		d.Spec.Suspend = true
		return checkExists(key, d.Instance)
	})
}

// Resume plans to end a suspension, and to restore the spec if another tool changed the release.
func (c *Client) Resume(ctx context.Context, key Key) (*Plan, error) {
	return c.edit(ctx, key, goalRetried, func(_ context.Context, d *draft) error {
		d.Spec.Suspend = false
		if diverged(d.Instance) {
			d.Spec.Requests.Retry = newToken()
		}
		return checkExists(key, d.Instance)
	})
}

// Test plans to run the deployed revision's test hooks.
func (c *Client) Test(ctx context.Context, key Key, settings Settings) (*Plan, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	return c.edit(ctx, key, goalTested, func(_ context.Context, d *draft) error {
		if err := checkActive(d.Instance); err != nil {
			return err
		}
		if d.Status.Revision == 0 {
			return fmt.Errorf("%s has no deployed revision to test: see %s", key, Command("status", d.Instance))
		}
		settings.apply(&d.Spec)
		d.Spec.Requests.Test = newToken()
		return nil
	})
}
