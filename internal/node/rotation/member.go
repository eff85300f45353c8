package rotation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/node/cloud"
	"github.com/davit-io/davit/internal/node/drain"
	"github.com/davit-io/davit/internal/node/script"
	"github.com/davit-io/davit/internal/node/survey"
)

// maxBlocked is how many of a node's pods its entry lists.
const maxBlocked = 5

var steps = []v1alpha1.Step{
	v1alpha1.StepKickoff, v1alpha1.StepDesiredNodeReady, v1alpha1.StepPreDrainScript, v1alpha1.StepDrain, v1alpha1.StepPostDrainScript,
	v1alpha1.StepPostWait, v1alpha1.StepTerminate, v1alpha1.StepPostTerminate, v1alpha1.StepTerminated, v1alpha1.StepCompleted,
}

func rank(step v1alpha1.Step) int { return slices.Index(steps, step) }

// move ends a member's step, and puts it at the first step from next on that has something to do.
func (p *pass) move(m *v1alpha1.Member, next v1alpha1.Step) {
	now := microNow()
	p.count(m.Step, now.Sub(m.Since.Time))
	if m.NodeName == "" && next == v1alpha1.StepPreDrainScript {
		next = v1alpha1.StepTerminate
	}
	for ; p.isEmpty(next); next = steps[rank(next)+1] {
		p.count(next, 0)
	}
	m.Step, m.Since, m.Message, m.Blocked = next, now, "", nil
}

func (p *pass) isEmpty(step v1alpha1.Step) bool {
	_, scripted := p.settings.Scripts[step]
	switch step {
	case v1alpha1.StepPreDrainScript, v1alpha1.StepPostDrainScript, v1alpha1.StepPostTerminate:
		return !scripted
	case v1alpha1.StepPostWait:
		return !scripted && p.settings.PostDrainWait <= 0
	}
	return false
}

// An outcome is how far one member's step has come.
type outcome struct {
	done bool
	// again is when to look next, if no watch will tell.
	again time.Time
	// failed has a reason if the step has failed.
	failed failure
}

// advanceMembers takes the steps that each member takes by itself.
func (p *pass) advanceMembers(ctx context.Context) error {
	batch := p.status.Batch
	outcomes := make([]outcome, len(batch))
	if p.memo.drainer == nil && slices.ContainsFunc(batch, func(m v1alpha1.Member) bool { return m.Step == v1alpha1.StepDrain }) {
		p.memo.drainer, p.memo.drainerSince = drain.Start(p.life, p.memo.cluster.Clientset, p.memo.wake), time.Now()
	}
	_ = kube.Each(batch, func(i int, m v1alpha1.Member) error { // each reports through its outcome
		if m.Step == v1alpha1.StepDrain {
			outcomes[i] = p.drain(ctx, &batch[i])
		}
		return nil
	})
	var moved, failed error
	var parting bool
	for i := range batch {
		m, o := &batch[i], &outcomes[i]
		switch m.Step {
		case v1alpha1.StepTerminate, v1alpha1.StepTerminated:
			continue
		case v1alpha1.StepDrain:
			p.judgeDrain(m, o)
		default:
			*o = p.runScript(ctx, m)
		}
		switch p.wakeBy(o.again); {
		case o.failed.reason != "":
			m.Message, failed = o.failed.message, cmp.Or[error](failed, &o.failed)
		case o.done:
			p.move(m, steps[rank(m.Step)+1])
			moved = errAgain
		default:
			parting = parting || m.Step == v1alpha1.StepPostTerminate
		}
	}
	// No later rotation could run the last script of an instance that is gone, so the others' get to end.
	if failed != nil && !parting {
		return cmp.Or(p.noteFailures(ctx, outcomes), failed)
	}
	p.sayBatch()
	return moved
}

// noteFailures tags the instances whose drains have failed, which a later object takes last unless they are in Standby.
func (p *pass) noteFailures(ctx context.Context, outcomes []outcome) error {
	var failed []v1alpha1.Member
	var tagged []string
	for i, o := range outcomes {
		if o.failed.reason != "" {
			failed = append(failed, p.status.Batch[i])
		}
		if o.failed.reason == v1alpha1.ReasonDrainFailed {
			tagged = append(tagged, p.status.Batch[i].InstanceID)
		}
	}
	state := v1alpha1.InstanceFailedDrain
	if failed[0].Step == v1alpha1.StepPostTerminate {
		tagged, state = instancesOf(p.status.Batch), v1alpha1.InstanceCompleted
	}
	if err := p.tag(ctx, tagged, state); err != nil && !cloud.IsLasting(err) {
		return err
	}
	for _, m := range failed {
		p.tellInstanceFinished(m.StaleNode, 0, len(failed))
	}
	return nil
}

// drain evicts from a node that has been cordoned. It changes nothing but its own member.
func (p *pass) drain(ctx context.Context, m *v1alpha1.Member) outcome {
	// The marks were there when this process began to drain, and perhaps no sooner.
	marked := latest(m.Since.Time, p.memo.drainerSince)
	begins := marked.Add(p.settings.LoadBalancerDelay)
	node := p.memo.nodes.Of(m.InstanceID)
	switch {
	case node == nil:
		return outcome{done: true}
	case time.Now().Before(begins):
		m.Message = "leaving its load balancers"
		return outcome{again: begins}
	}
	left, err := p.memo.drainer.Step(ctx, drain.Node{Name: node.Name, Ready: survey.IsReady(node), Cordoned: marked})
	m.Drained, m.Blocked = node.UID, left[:min(len(left), maxBlocked)]
	switch {
	case err != nil:
		m.Message = err.Error()
	case len(left) == 0:
		return outcome{done: true}
	case len(left) == 1:
		m.Message = drain.Sentence(left[0])
	default:
		m.Message = fmt.Sprintf("%s (%d pods are left)", drain.Sentence(left[0]), len(left))
	}
	o := outcome{again: time.Now().Add(drain.RetryPeriod)}
	if drain.IsHopeless(err) {
		o.failed = failure{v1alpha1.ReasonDrainFailed, fmt.Sprintf("Node %s cannot be drained: %s", m.NodeName, m.Message)}
	}
	if limit := p.settings.DrainTimeout; limit > 0 {
		// A successor that finds the time used up still gives the pods that it evicts a while to end.
		deadline := latest(m.Since.Add(p.settings.LoadBalancerDelay+limit), begins.Add(min(limit/4, time.Minute)))
		if !time.Now().Before(deadline) {
			o.failed = failure{v1alpha1.ReasonDrainFailed, fmt.Sprintf("Node %s was not drained in %s (drainTimeout): %s", m.NodeName, limit, m.Message)}
		} else if deadline.Before(o.again) {
			o.again = deadline
		}
	}
	return o
}

func (p *pass) judgeDrain(m *v1alpha1.Member, o *outcome) {
	if o.failed.reason != "" && p.settings.IgnoreDrainFailures {
		p.warn(m.InstanceID, "%s. Going on, as ignoreDrainFailures is set", o.failed.message)
		*o = outcome{done: true}
	}
	if o.done {
		p.status.LastDrainTime = new(wholeSeconds(microNow()))
	}
}

func latest(a, b time.Time) time.Time { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }

// runScript starts the script of a member's step, or reads its result. Only a process that ends in between runs it twice.
func (p *pass) runScript(ctx context.Context, m *v1alpha1.Member) outcome {
	if due := m.Since.Add(p.settings.PostDrainWait); m.Step == v1alpha1.StepPostWait && time.Now().Before(due) {
		m.Message = "pausing until " + due.UTC().Format(time.RFC3339)
		return outcome{again: due}
	}
	source, scripted := p.settings.Scripts[m.Step]
	if !scripted {
		return outcome{done: true}
	}
	key := scriptKey{m.InstanceID, m.Step}
	if p.memo.scripts[key] == nil {
		env := []string{"ASG_NAME=" + p.ru.Spec.AsgName, "INSTANCE_ID=" + m.InstanceID, "INSTANCE_NAME=" + m.NodeName, "DAVIT_CLUSTER=" + p.ru.Spec.Cluster}
		log, wake := ctrl.LoggerFrom(ctx).WithValues("field", source.Field, "instance", m.InstanceID, "node", m.NodeName), p.memo.wake
		p.memo.scripts[key] = script.Start(p.life, source.Text, env, p.settings.ScriptTimeout, func(result script.Result) {
			log.Info("a script has ended", "succeeded", result.Err == nil, "script", source.Text, "output", result.Output)
			wake()
		})
	}
	m.Message = "running " + source.Field
	result, ended := p.memo.scripts[key].Result()
	if result.Err == nil {
		return outcome{done: ended}
	}
	message := fmt.Sprintf("%s failed for %s: %s", source.Field, m.Name(), result.Err)
	if last := result.LastLine(); last != "" {
		message += fmt.Sprintf(", after it printed %.300q", last)
	}
	if m.Step == v1alpha1.StepPostTerminate {
		message += ". The instance is terminated, so no retry runs that again"
	}
	return outcome{failed: failure{v1alpha1.ReasonScriptFailed, message}}
}
