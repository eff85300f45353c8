package client

import (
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

const howToStart = "Start one with `davit serve`, or get a local cluster that has one with `davit sandbox up`"

var errNoCRDs = noOperator("its CRDs are not installed on this cluster")

func noOperator(why string) error { return fmt.Errorf("%w: %s.\n%s", ErrNoOperator, why, howToStart) }

// patience says how long a Lease is given to show life.
type patience struct {
	// renewal is the wait for one renewal of a Lease that only looks expired: our clock may be wrong.
	renewal time.Duration
	// outage is how long a Lease may stay dead under an operation that is followed, and poll how often it is read.
	outage, poll time.Duration
}

var defaultPatience = patience{renewal: 4 * time.Second, outage: 30 * time.Second, poll: 3 * time.Second}

// A pulse is what a Lease says about its holder. It is zero if there is none.
type pulse struct {
	renewed time.Time
	lasts   time.Duration
}

func pulseOf(lease *coordinationv1.Lease) pulse {
	spec := lease.Spec
	if spec.HolderIdentity == nil || *spec.HolderIdentity == "" || spec.RenewTime == nil || spec.LeaseDurationSeconds == nil {
		return pulse{}
	}
	return pulse{renewed: spec.RenewTime.Time, lasts: time.Duration(*spec.LeaseDurationSeconds) * time.Second}
}

func (p pulse) held() bool { return !p.renewed.IsZero() }

func (p pulse) renews(earlier pulse) bool { return p.held() && !p.renewed.Equal(earlier.renewed) }

func (c *Client) readPulse(ctx context.Context) (pulse, error) {
	lease := &coordinationv1.Lease{}
	err := c.hub.Get(ctx, Key{Namespace: v1alpha1.LeaseNamespace, Name: v1alpha1.LeaseName}, lease)
	if err != nil && !apierrors.IsNotFound(err) {
		return pulse{}, fmt.Errorf("reading the operator's Lease: %w", err)
	}
	return pulseOf(lease), nil
}

// CheckOperator returns ErrNoOperator unless an operator runs, or the user may not see whether one does.
func (c *Client) CheckOperator(ctx context.Context) error {
	first, err := c.readPulse(ctx)
	switch {
	case apierrors.IsForbidden(err):
		return nil
	case err != nil:
		return err
	case !first.held():
		return noOperator(fmt.Sprintf("nothing holds the Lease %s/%s", v1alpha1.LeaseNamespace, v1alpha1.LeaseName))
	case time.Since(first.renewed) < first.lasts:
		return nil
	}
	err = wait.PollUntilContextTimeout(ctx, c.patience.renewal/16, c.patience.renewal, false, func(context.Context) (bool, error) {
		now, err := c.readPulse(ctx)
		return now.renews(first), err
	})
	if wait.Interrupted(err) && ctx.Err() == nil {
		return noOperator(fmt.Sprintf("the last one stopped renewing its Lease %s ago", time.Since(first.renewed).Round(time.Second)))
	}
	return err
}

// awaitOutage returns once the Lease has stayed dead for too long, or ctx ends. It goes by
// the renewals that it sees, and not by the times in them, which are from another clock.
func (c *Client) awaitOutage(ctx context.Context) error {
	var last pulse
	expires := time.Now()
	return wait.PollUntilContextCancel(ctx, c.patience.poll, false, func(ctx context.Context) (bool, error) {
		now, err := c.readPulse(ctx)
		switch {
		case apierrors.IsForbidden(err):
			expires = time.Now()
		case now.renews(last):
			last, expires = now, time.Now().Add(now.lasts)
		case err == nil && !now.held() && last.held():
			last, expires = now, time.Now()
		}
		if time.Since(expires) < c.patience.outage {
			return false, nil
		}
		if unreachable, ok := errors.AsType[*UnreachableError](err); ok {
			return false, fmt.Errorf("stopped watching, but the operation is not cancelled: %s", unreachable.Error())
		}
		if err != nil {
			return false, fmt.Errorf("stopped watching, but the operation is not cancelled: %w", err)
		}
		return false, noOperator(fmt.Sprintf("its Lease has been dead for %s. The operation resumes where it was when an operator runs", c.patience.outage))
	})
}
