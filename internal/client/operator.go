package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// ErrNoOperator means that nothing would act on an Instance.
var ErrNoOperator = errors.New("no davit operator is running")

const howToStart = "Install one with `davit bootstrap`, or run one here with `davit serve`. To change one release without any, add --local to the command"

var errNoCRDs = noOperator("its CRDs are not installed on this cluster")

func noOperator(why string) error { return fmt.Errorf("%w: %s.\n%s", ErrNoOperator, why, howToStart) }

// patience says how long a Lease is given to show life.
type patience struct {
	// renewal is the wait for a renewal of a Lease that looks expired or was just given up: our clock may be wrong, or a standby about to take over.
	renewal time.Duration
	// outage is how long a Lease may stay dead under an operation that is followed, and poll how often it is read.
	outage, poll time.Duration
	// neglect is how long a live operator may leave a change unread. It has room for a pull and a render.
	neglect time.Duration
}

var defaultPatience = patience{renewal: 4 * time.Second, outage: 30 * time.Second, poll: 3 * time.Second, neglect: 5 * time.Minute}

// A pulse is what a Lease says about its holder. If there is none, it has at most when the last one let go.
type pulse struct {
	since, renewed time.Time
	lasts          time.Duration
	released       time.Time
}

func pulseOf(lease *coordinationv1.Lease) pulse {
	spec := lease.Spec
	if spec.RenewTime == nil || spec.LeaseDurationSeconds == nil {
		return pulse{}
	}
	if spec.HolderIdentity == nil || *spec.HolderIdentity == "" {
		return pulse{released: spec.RenewTime.Time}
	}
	return pulse{since: cmp.Or(spec.AcquireTime, spec.RenewTime).Time, renewed: spec.RenewTime.Time, lasts: time.Duration(*spec.LeaseDurationSeconds) * time.Second}
}

func (p pulse) held() bool { return !p.renewed.IsZero() }

func (p pulse) renews(earlier pulse) bool { return p.held() && !p.renewed.Equal(earlier.renewed) }

func (c *Client) readPulse(ctx context.Context, shard string) (pulse, error) {
	lease := &coordinationv1.Lease{}
	err := c.hub.Get(ctx, Key{Namespace: v1alpha1.LeaseNamespace, Name: v1alpha1.LeaseOf(shard)}, lease)
	if err != nil && !apierrors.IsNotFound(err) {
		return pulse{}, fmt.Errorf("reading the operator's Lease: %w", err)
	}
	return pulseOf(lease), nil
}

// OperatorSince is when the present main operator took over. It is zero if there is none.
func (c *Client) OperatorSince(ctx context.Context) (time.Time, error) {
	now, err := c.readPulse(ctx, "")
	return now.since, err
}

// CheckOperator returns ErrNoOperator unless the main operator runs, or the user may not see whether it does.
func (c *Client) CheckOperator(ctx context.Context) error { return c.checkShard(ctx, "") }

func (c *Client) checkShard(ctx context.Context, shard string) error {
	if c.local != nil {
		return nil
	}
	if err := v1alpha1.CheckShard(shard); err != nil {
		return fmt.Errorf("%w for the label %s: %w", ErrNoOperator, v1alpha1.ShardLabel, err)
	}
	unheld := noShard(shard, fmt.Sprintf("nothing holds the Lease %s/%s", v1alpha1.LeaseNamespace, v1alpha1.LeaseOf(shard)))
	first, err := c.readPulse(ctx, shard)
	switch {
	case apierrors.IsForbidden(err):
		return nil
	case err != nil:
		return err
	case !first.held() && time.Since(first.released) > c.patience.renewal:
		return unheld
	case time.Since(first.renewed) < first.lasts:
		return nil
	}
	switch renewed, err := c.awaitRenewal(ctx, shard, first); {
	case renewed || err != nil:
		return err
	case !first.held():
		return unheld
	}
	return noShard(shard, fmt.Sprintf("the last one stopped renewing its Lease %s ago", time.Since(first.renewed).Round(time.Second)))
}

// awaitRenewal reports whether a shard's Lease shows life soon after it was read.
func (c *Client) awaitRenewal(ctx context.Context, shard string, since pulse) (bool, error) {
	err := wait.PollUntilContextTimeout(ctx, c.patience.renewal/16, c.patience.renewal, false, func(context.Context) (bool, error) {
		now, err := c.readPulse(ctx, shard)
		return now.renews(since), err
	})
	if wait.Interrupted(err) && ctx.Err() == nil {
		return false, nil
	}
	return err == nil, err
}
