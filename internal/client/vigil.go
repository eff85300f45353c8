package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// keepVigil returns once there is no point in following an Instance any longer, or ctx ends.
func (c *Client) keepVigil(ctx context.Context, latest func() *v1alpha1.Instance, remark func(string)) error {
	if err := c.local.giveWay(ctx, latest); err != nil {
		return err
	}
	v := newVigil(c.patience, time.Now())
	return wait.PollUntilContextCancel(ctx, c.patience.poll, false, func(ctx context.Context) (bool, error) {
		inst := latest()
		v.shard = v1alpha1.ShardOf(inst)
		return false, c.takePulse(ctx, v, inst.Status.ObservedGeneration >= inst.Generation, remark)
	})
}

// Polling says whose work [Client.Poll] waits for.
type Polling struct {
	// Cluster is the one whose shard does the work. Without it, that is the main operator.
	Cluster string
	// Module is what --enable must name for the change to be read, if anything.
	Module string
	// Pause gives the rest after a look that took so long.
	Pause  func(took time.Duration) time.Duration
	Remark func(string)
}

// Every is a Pause that does not vary.
func Every(pause time.Duration) func(time.Duration) time.Duration {
	return func(time.Duration) time.Duration { return pause }
}

// Poll calls look until it is done or fails, or no operator is at work. read is whether the operator has seen the change.
// Its error may be ErrNoOperator.
func (c *Client) Poll(ctx context.Context, p Polling, look func() (done, read bool, err error)) error {
	v, lastPulse := newVigil(c.patience, time.Now()), time.Now()
	for {
		began := time.Now()
		done, read, err := look()
		if done || err != nil {
			return err
		}
		if time.Since(lastPulse) >= c.patience.poll && ctx.Err() == nil {
			v.shard = c.ShardOfCluster(ctx, p.Cluster)
			if err := c.takePulse(ctx, v, read, func(text string) { p.remark(text, read) }); err != nil {
				return err
			}
			lastPulse = time.Now()
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(p.Pause(time.Since(began))):
		}
	}
}

func (p Polling) remark(text string, read bool) {
	if !read && p.Module != "" {
		text += " It needs --enable " + p.Module + "."
	}
	p.Remark(text)
}

// takePulse shows a vigil its shard's Lease. It returns the reason to give up, if there is one.
func (c *Client) takePulse(ctx context.Context, v *vigil, specRead bool, remark func(string)) error {
	seen, readErr := c.readPulse(ctx, v.shard)
	if ctx.Err() != nil {
		return nil
	}
	text, err := v.check(time.Now(), seen, readErr, specRead)
	if text != "" {
		remark(text)
	}
	return err
}

// A vigil judges whether an operator is at work. It goes by the renewals that
// it sees, and not by the times in them, which are from another clock.
type vigil struct {
	patience
	// shard is whose Lease is read at present.
	shard string
	last  pulse
	// expires is when the last renewal runs out, and noticed when the operator was last seen to have read the spec.
	expires, noticed time.Time
	said             string
}

func newVigil(p patience, now time.Time) *vigil {
	return &vigil{patience: p, expires: now, noticed: now}
}

// check takes in one reading of the Lease. It returns what to tell the user, once, or the reason to give up.
func (v *vigil) check(now time.Time, seen pulse, readErr error, specRead bool) (string, error) {
	switch {
	case apierrors.IsForbidden(readErr):
		v.expires = now
	case seen.renews(v.last):
		v.last, v.expires = seen, now.Add(seen.lasts)
	case readErr == nil && !seen.held() && v.last.held():
		v.last, v.expires = seen, now
	}
	if specRead {
		v.noticed = now
	}
	text, err := v.judge(now.Sub(v.expires), now.Sub(v.noticed), readErr)
	if text == v.said {
		return "", err
	}
	v.said = text
	return text, err
}

func (v *vigil) judge(dead, unread time.Duration, readErr error) (string, error) {
	if unreachable, ok := errors.AsType[*UnreachableError](readErr); ok {
		readErr = errors.New(unreachable.Error())
	}
	switch {
	case dead >= v.outage && readErr != nil:
		return "", fmt.Errorf("stopped watching, but the operation is not cancelled: %w", readErr)
	case dead >= v.outage:
		return "", noShard(v.shard, fmt.Sprintf("its Lease has been dead for %s. The operation resumes where it was when an operator runs", v.outage))
	case dead > 0 && readErr != nil:
		return "The API server does not answer: waiting for it", nil
	case dead > 0 && v.shard != "":
		return shardIsDown(v.shard), nil
	case dead > 0:
		return "The operator has stopped: waiting for a successor", nil
	case unread >= v.neglect:
		return "", noOperator(fmt.Sprintf("none has read the change in %s, so none serves this namespace. The change stays submitted", v.neglect))
	case unread >= v.outage:
		return "No operator has read the change yet: is one running that serves this namespace?", nil
	}
	return "", nil
}
