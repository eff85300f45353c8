package topology

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/app/topology/flow"
	"github.com/davit-io/davit/internal/tosca"
)

const scaleOperation = "org.alien4cloud.management.ClusterControl.scale"

func workflowOf(task *v1alpha1.Task) string {
	switch {
	case task.Type == v1alpha1.TaskDeploy:
		return tosca.Install
	case task.Type.Undeploys():
		return tosca.Uninstall
	}
	return task.Order.Workflow
}

// planOf is empty for an undeployment without a topology, which still removes all that there is.
func (p *pass) planOf(task *v1alpha1.Task) (tosca.Plan, error) {
	order := task.Order
	switch {
	case task.Type.Undeploys() && (p.compiled == nil || len(task.Steps) == 0 && !task.StartedAt.IsZero()):
		return nil, nil
	case p.compiled == nil:
		return nil, p.uncompiled
	case order.Action == v1alpha1.AskScale:
		return tosca.Plan{{Name: "scale", Node: order.Node, Actions: []tosca.Action{{Kind: tosca.Scale, Operation: scaleOperation, Replicas: *order.Replicas}}}}, nil
	case order.Action == v1alpha1.AskCall:
		action, err := p.compiled.Command(order.Node, order.Operation, order.Inputs)
		return tosca.Plan{{Name: order.Operation, Node: order.Node, Actions: []tosca.Action{action}}}, err
	case order.Action == v1alpha1.AskRun:
		return p.compiled.Plan(order.Workflow, order.Inputs)
	}
	return p.compiled.Plan(workflowOf(task), nil)
}

// begin adds a task.
func (p *pass) begin(kind v1alpha1.TaskType, order v1alpha1.TopologyRequest) (*v1alpha1.Task, error) {
	order.ContinueOnError = order.ContinueOnError && kind.Custom()
	task := v1alpha1.Task{ID: order.ID, Type: kind, State: v1alpha1.TaskRunning, Revision: p.status.Revision, Order: order, Steps: map[string]v1alpha1.StepState{}}
	plan, err := p.planOf(&task)
	if err != nil && !kind.Undeploys() {
		return nil, refusedError{err}
	}
	undeployed := p.status.Phase == v1alpha1.TopologyUndeployed && kind.Undeploys()
	if !undeployed {
		for _, step := range plan {
			task.Steps[step.Name] = v1alpha1.StepInitial
		}
		p.setPhase(flow.Phase(&task, false))
	}
	task.StartedAt = metav1.NowMicro()
	p.announceTask(&task)
	p.status.Tasks = append(p.status.Tasks, task)
	return &p.status.Tasks[len(p.status.Tasks)-1], nil
}

// advance takes a task as far as it goes.
func (p *pass) advance(ctx context.Context, task *v1alpha1.Task) {
	plan, err := p.planOf(task)
	if err != nil && task.FailedAt == nil {
		p.blame(task, about(task), err)
		task.FailedAt, task.Order.ContinueOnError = new(metav1.Now().Rfc3339Copy()), false
	}
	if len(plan) == 0 {
		p.stopSteps(task, func(string) bool { return true })
	}
	p.endGrace(task, plan)
	// A plan is in the order of success, so only a failure calls for another sweep.
	waiting := map[string]bool{}
	for again := true; again && !p.isFull(); {
		again = false
		summoned := flow.Summoned(plan, task)
		for i := 0; i < len(plan) && !p.isFull(); i++ {
			s := &step{pass: p, task: task, plan: &plan[i]}
			if task.Steps[s.plan.Name] == v1alpha1.StepInitial && flow.MayStart(s.plan, task, summoned) {
				s.start()
			}
			if task.Steps[s.plan.Name] == v1alpha1.StepRunning && !waiting[s.plan.Name] {
				state := s.drive(ctx)
				waiting[s.plan.Name], again = state == v1alpha1.StepRunning, again || state == v1alpha1.StepError
			}
		}
	}
	if len(task.Running) == 0 && !p.isFull() {
		p.conclude(ctx, task)
	}
}

// endGrace stops the steps that were running when another failed, once their time is up.
func (p *pass) endGrace(task *v1alpha1.Task, plan tosca.Plan) {
	if task.FailedAt == nil {
		return
	}
	if left := time.Until(task.FailedAt.Add(flow.Grace)); left > 0 {
		p.comeBack(left)
		return
	}
	summoned := flow.Summoned(plan, task)
	p.stopSteps(task, func(name string) bool {
		return !summoned[name] && !slices.ContainsFunc(plan, func(step tosca.Task) bool { return step.Name == name && step.Fallback })
	})
}

// stopSteps cancels running steps, and the Jobs that they have submitted or wait for.
func (p *pass) stopSteps(task *v1alpha1.Task, stops func(name string) bool) {
	plan, _ := p.planOf(task) // without one, there is only less to tell
	for _, run := range slices.Clone(task.Running) {
		if !stops(run.Name) {
			continue
		}
		s := &step{pass: p, task: task, plan: &tosca.Task{Name: run.Name}}
		if i := slices.IndexFunc(plan, func(step tosca.Task) bool { return step.Name == run.Name }); i >= 0 {
			s.plan = &plan[i]
		}
		if node := s.state(); node != nil {
			if node.Message = ""; node.Job != nil && run.Activity < len(s.plan.Actions) && s.plan.Actions[run.Activity].Kind != tosca.Apply {
				node.Job.Over = true
			}
		}
		s.end(v1alpha1.StepCanceled)
	}
}

// cancel leaves a task running for its on_cancel steps.
func (p *pass) cancel(task *v1alpha1.Task) {
	task.Canceled = true
	for i := range p.status.Nodes {
		if node := &p.status.Nodes[i]; node.Job != nil && node.Job.Task == task.ID && !node.Job.Over {
			if node.Job.Over = true; p.compiled != nil {
				p.setState(task, node.Name, "cancelled")
			}
		}
	}
	p.stopSteps(task, func(string) bool { return true })
}

// abortAll ends the running tasks at once.
func (p *pass) abortAll(why string) {
	for task := p.running(); task != nil; task = p.running() {
		p.say(about(task), v1alpha1.LevelWarn, "The task is canceled: %s", why)
		p.cancel(task)
		task.State, task.FinishedAt = v1alpha1.TaskCanceled, new(metav1.NowMicro())
		p.announceTask(task)
	}
}

// blame records a failure. The task keeps the first ones.
func (p *pass) blame(task *v1alpha1.Task, subject v1alpha1.LogEntry, err error) {
	p.say(subject, v1alpha1.LevelError, "%v", err)
	if task.Error != "" {
		err = fmt.Errorf("%s; %w", task.Error, err)
	}
	task.Error = condition.Cut(err.Error())
}

// conclude ends a task whose steps are over, once what it has left is removed.
func (p *pass) conclude(ctx context.Context, task *v1alpha1.Task) {
	err := p.close(ctx, task)
	if wait, waits := errors.AsType[waitError](err); waits {
		if task.ClosingSince == nil {
			task.ClosingSince = new(metav1.Now().Rfc3339Copy())
		}
		limit := timeoutOf(p.t.Spec.Timeouts.Delete)
		if left := time.Until(task.ClosingSince.Add(limit + time.Second)); left > 0 {
			p.closing = wait.Error()
			p.comeBack(left)
			return
		}
		err = fail("not done within %s: %v", limit, wait)
	}
	if _, failed := errors.AsType[failedError](err); failed {
		p.blame(task, about(task), err)
	} else if err != nil {
		p.passing = errors.Join(p.passing, err)
		return
	}
	task.State, task.FinishedAt = flow.Result(task), new(metav1.NowMicro())
	if task.State == v1alpha1.TaskDone && task.Type.Undeploys() {
		p.forgetNodes(task)
	}
	p.refresh(ctx)
	if task.Type == v1alpha1.TaskWorkflow && task.State == v1alpha1.TaskDone {
		outputs, err := p.compiled.WorkflowOutputs(task.Order.Workflow, task.Order.Inputs, p.live())
		if task.Outputs = bounded(outputs, new(maxTaskOutputs)); err != nil {
			p.say(about(task), v1alpha1.LevelWarn, "The workflow has no outputs: %v", err)
		}
	}
	install := p.lastTask(func(other *v1alpha1.Task) bool { return other.Type == v1alpha1.TaskDeploy })
	p.setPhase(flow.Phase(task, install != nil && install.State == v1alpha1.TaskDone))
	if task.Type == v1alpha1.TaskPurge && task.State == v1alpha1.TaskDone {
		p.setPhase(v1alpha1.TopologyPurging)
	}
	p.announceTask(task)
}

// forgetNodes drops what holds only while the topology is deployed.
func (p *pass) forgetNodes(task *v1alpha1.Task) {
	for i := range p.status.Nodes {
		node := &p.status.Nodes[i]
		// A written workflow need not have a step for each.
		if node.Instance != "" && p.compiled != nil {
			p.setState(task, node.Name, "deleted")
		}
		node.Instance, node.ScaledTo, node.Job, node.Message = "", nil, nil, ""
	}
}
