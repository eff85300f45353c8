package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/operator"
)

// tidyLimit is how long the end of a command may take beyond its operation.
const tidyLimit = 15 * time.Second

// errOutdated means that a change must be worked out again, as an operator has been at the Instance.
var errOutdated = errors.New("the Instance has been worked on meanwhile")

// A local runs the operator for one change at a time. Its methods do nothing on a nil one.
type local struct {
	client  *Client
	config  *rest.Config
	options operator.LocalOptions
	// claimed means that it is settled who does the work on this change, and operator is nil if that is someone else.
	claimed  bool
	operator *operator.Local
}

// RunLocally has the client run an operator in this process for each change that it submits, unless the hub has one.
// It must then make its changes one after another, each within [Client.Attend].
func (c *Client) RunLocally(machine Machine, config *rest.Config) {
	c.local = &local{client: c, config: config, options: operator.LocalOptions{AllowExec: machine.AllowExec, AWS: machine.AWS, Renderer: c.engine.Renderer}}
}

// WorksLocally reports whether the present change stops with this process.
func (c *Client) WorksLocally() bool { return c.local != nil && c.local.operator != nil }

// Attend says where remarks on the next change go. The result ends the operator that was run for it, if any.
func (c *Client) Attend(remark func(string)) (end func(context.Context)) {
	if c.local == nil {
		return func(context.Context) {}
	}
	c.local.options.Remark = remark
	return c.local.end
}

// writeInTurn starts a local operator only after the write, so that it begins nothing that this change replaces.
func (p *Plan) writeInTurn(ctx context.Context) (*Ticket, error) {
	switch waited, err := p.client.local.claim(ctx, p.key); {
	case err != nil:
		return nil, err
	case waited:
		return nil, errOutdated
	}
	if p.client.local != nil && p.current == nil && !p.client.WorksLocally() {
		// The main operator would hand it to its Cluster's shard, which may be down.
		plain := *p.client
		plain.local = nil
		if err := plain.CheckOperatorOn(ctx, p.draft.HomeCluster()); err != nil {
			return nil, err
		}
	}
	idle := p.current != nil && p.goal != goalGone && sameSpec(p.current.Spec, p.draft.Spec)
	if idle && p.client.WorksLocally() && p.unlooked == nil {
		// The status knows nothing of a Secret that has changed, or of Helm's doings, since the last command.
		p.unlooked = p.current
		return nil, cmp.Or(p.client.local.operator.Look(), errOutdated)
	}
	ticket, err := p.write(ctx)
	if err == nil {
		if idle {
			ticket.before = p.unlooked
		}
		p.client.local.start()
	}
	return ticket, err
}

// claim settles who works on an Instance. It reports whether it had to wait for another command.
func (l *local) claim(ctx context.Context, key Key) (waited bool, err error) {
	if l == nil || l.claimed {
		return false, nil
	}
	l.claimed = true
	switch runs, err := l.operatorRuns(ctx, key); {
	case err != nil:
		return false, err
	case runs:
		l.options.Remark("An operator runs on this cluster, so --local leaves the work to it")
		return false, nil
	}
	l.options.Instance = key
	if l.operator, err = operator.Claim(ctx, l.config, l.options); err != nil {
		return false, err
	}
	return l.operator.Waited, nil
}

// operatorRuns believes only a renewal: one that has just died would leave the change undone.
func (l *local) operatorRuns(ctx context.Context, key Key) (bool, error) {
	inst, err := l.client.find(ctx, key)
	if err != nil {
		return false, err
	}
	shard := v1alpha1.ShardOf(cmp.Or(inst, &v1alpha1.Instance{}))
	first, err := l.client.readPulse(ctx, shard)
	if apierrors.IsForbidden(err) {
		// Claim says which rights it takes.
		return false, nil
	}
	if err != nil || !first.held() {
		return false, err
	}
	return l.client.awaitRenewal(ctx, shard, first)
}

func (l *local) start() {
	if l != nil && l.operator != nil {
		l.operator.Start()
	}
}

// giveWay returns nil once the work is not this process's, and otherwise why its operator or ctx has ended.
func (l *local) giveWay(ctx context.Context, latest func() *v1alpha1.Instance) error {
	if l == nil || l.operator == nil {
		return nil
	}
	var last *pulse
	err := wait.PollUntilContextCancel(ctx, l.client.patience.poll/3, true, func(ctx context.Context) (bool, error) {
		now, err := l.client.readPulse(ctx, v1alpha1.ShardOf(latest()))
		arrived := err == nil && last != nil && now.renews(*last)
		if err == nil {
			last = &now
		}
		return arrived, l.operator.Err()
	})
	if err != nil {
		return err
	}
	l.operator.Close(ctx)
	l.operator = nil
	l.options.Remark("An operator has started on this cluster, so --local leaves the rest to it")
	return nil
}

func (l *local) end(ctx context.Context) {
	own := l.operator
	if l.claimed, l.operator = false, nil; own == nil {
		return
	}
	tidying, cancel := context.WithTimeout(ctx, tidyLimit)
	defer cancel()
	if err := own.Finish(tidying); err != nil && ctx.Err() == nil {
		l.options.Remark("The clean-up is left to the next command: " + Brief(err))
	}
	own.Close(ctx)
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), l.client.patience.renewal)
	defer cancel()
	if inst, err := l.client.Get(last, l.options.Instance); err == nil && l.leftUnfinished(inst) {
		l.options.Remark(fmt.Sprintf("Nothing works on %s now: the same command again goes on where this one was", KeyOf(inst)))
	}
}

// leftUnfinished reports whether an Instance has work that only a command can go on with.
// A command that asks for that same work must then not ask for it anew, or its hooks would run twice.
func (l *local) leftUnfinished(inst *v1alpha1.Instance) bool {
	return l != nil && (!settled(inst) || terminating(inst) && !stalled(inst))
}
