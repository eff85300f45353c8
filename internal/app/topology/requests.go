package topology

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/app/topology/flow"
	"github.com/davit-io/davit/internal/app/topology/source"
)

const (
	// spareAnswers stay after their requests are taken out, for a caller that is slow to look.
	spareAnswers = 32
	// maxRequest bounds what each task keeps in the status.
	maxRequest = 8 << 10
)

// A refusedError is why a request is not carried out.
type refusedError struct{ error }

func refuse(format string, args ...any) error { return refusedError{fmt.Errorf(format, args...)} }

func (p *pass) takeRequests(ctx context.Context) error {
	for _, request := range p.t.Spec.Requests {
		if p.status.Answer(request.ID) != nil {
			continue
		}
		answer := v1alpha1.Answer{ID: request.ID}
		err := p.take(ctx, request)
		if _, refused := errors.AsType[refusedError](err); refused {
			answer.Refusal = condition.Cut(err.Error())
		} else if err != nil {
			return err
		}
		p.status.Answers = append(p.status.Answers, answer)
	}
	spare := len(p.status.Answers) - len(p.t.Spec.Requests) - spareAnswers
	p.status.Answers = slices.DeleteFunc(p.status.Answers, func(answer v1alpha1.Answer) bool {
		if spare <= 0 || slices.ContainsFunc(p.t.Spec.Requests, func(r v1alpha1.TopologyRequest) bool { return r.ID == answer.ID }) {
			return false
		}
		spare--
		return true
	})
	err := p.followSpec(ctx)
	p.status.Tasks = flow.Forget(p.status.Tasks)
	return err
}

func (p *pass) take(ctx context.Context, request v1alpha1.TopologyRequest) error {
	switch request.Action {
	case v1alpha1.AskCancel, v1alpha1.AskResume, v1alpha1.AskMark:
		return p.steer(request)
	}
	switch {
	case len(fmt.Sprint(request)) > maxRequest:
		return refuse("the request is larger than the limit of %d KiB", maxRequest>>10)
	case p.status.Task(request.ID) != nil:
		return refuse("there is a task %s already", request.ID)
	case request.Action == v1alpha1.AskUndeploy, request.Action == v1alpha1.AskPurge:
		return p.undeploy(request)
	case p.t.DeletionTimestamp != nil:
		return refuse("the deployment is being deleted")
	case request.Action == v1alpha1.AskDeploy:
		return p.deploy(ctx, request)
	case p.compiled == nil && p.uncompiled != nil:
		return refusedError{p.uncompiled}
	case p.compiled == nil || p.status.Phase == v1alpha1.TopologyUndeployed:
		return refuse("the topology is not deployed")
	}
	kind := map[v1alpha1.TopologyAction]v1alpha1.TaskType{v1alpha1.AskCall: v1alpha1.TaskCommand, v1alpha1.AskRun: v1alpha1.TaskWorkflow}[request.Action]
	if err := p.mayRun(kind); err != nil {
		return err
	}
	for _, name := range request.Nodes {
		if p.compiled.Node(name) == nil {
			return refuse("there is no node %s", name)
		}
	}
	if request.Action == v1alpha1.AskScale {
		var err error
		if kind, err = p.resolveScale(&request); err != nil {
			return refusedError{err}
		}
	}
	_, err := p.begin(kind, request)
	return err
}

// running is the last task that runs, or nil.
func (p *pass) running() *v1alpha1.Task {
	return p.lastTask(func(task *v1alpha1.Task) bool { return task.State == v1alpha1.TaskRunning })
}

func (p *pass) lastTask(is func(*v1alpha1.Task) bool) *v1alpha1.Task {
	for i := range slices.Backward(p.status.Tasks) {
		if task := &p.status.Tasks[i]; is(task) {
			return task
		}
	}
	return nil
}

// mayRun lets only custom tasks overlap.
func (p *pass) mayRun(kind v1alpha1.TaskType) error {
	if other := p.running(); other != nil && (!kind.Custom() || !other.Type.Custom()) {
		return refuse("the task %s (%s) is still running: wait for it, or cancel it", other.ID, other.Type)
	}
	return nil
}

// resolveScale turns a request's change into a count.
func (p *pass) resolveScale(request *v1alpha1.TopologyRequest) (v1alpha1.TaskType, error) {
	node := p.compiled.Node(request.Node)
	if node == nil {
		return "", fmt.Errorf("there is no node %s", request.Node)
	}
	if node = p.compiled.Node(node.Unit); node.Scaling == nil {
		return "", fmt.Errorf("the node %s is not scalable: it has no Deployment and no StatefulSet", request.Node)
	}
	current := p.replicasOf(node)
	switch {
	case (request.Replicas == nil) == (request.Delta == 0):
		return "", errors.New("a scaling needs either a count or a change other than 0")
	case request.Replicas == nil:
		count, err := node.Scaling.Add(current, request.Delta)
		if err != nil {
			return "", fmt.Errorf("the node %s %w", request.Node, err)
		}
		request.Replicas = &count
	}
	if *request.Replicas < current {
		return v1alpha1.TaskScaleIn, nil
	}
	return v1alpha1.TaskScaleOut, nil
}

func (p *pass) undeploy(request v1alpha1.TopologyRequest) error {
	kind := v1alpha1.TaskPurge
	if request.Action == v1alpha1.AskUndeploy {
		if kind = v1alpha1.TaskUndeploy; p.status.Phase == v1alpha1.TopologyUndeployed {
			return refuse("the deployment is undeployed already")
		}
	}
	p.abortAll("the deployment is being undeployed")
	p.status.Declined, _ = source.Wanted(&p.t.Spec)
	_, err := p.begin(kind, request)
	return err
}

// steer acts on a task that exists.
func (p *pass) steer(request v1alpha1.TopologyRequest) error {
	task := p.status.Task(request.Task)
	switch {
	case task == nil:
		return refuse("there is no task %s", request.Task)
	case request.Action == v1alpha1.AskMark:
		return mark(task, request)
	case request.Action == v1alpha1.AskResume:
		return p.resume(task)
	case task.State != v1alpha1.TaskRunning:
		return refuse("the task %s is %s, and only a running one can be canceled", task.ID, task.State)
	case !task.Canceled:
		p.cancel(task)
	}
	return nil
}

func mark(task *v1alpha1.Task, request v1alpha1.TopologyRequest) error {
	switch state, found := task.Steps[request.Step]; {
	case !found:
		return refuse("the task %s has no step %s", task.ID, request.Step)
	case state != v1alpha1.StepError && state != v1alpha1.StepDone, request.State != v1alpha1.StepDone && request.State != v1alpha1.StepInitial:
		return refuse("the step %s is %s and cannot become %s: only ERROR and DONE can change, to DONE or INITIAL", request.Step, state, request.State)
	case task.State == v1alpha1.TaskRunning && request.State == v1alpha1.StepInitial:
		return refuse("the task %s is still running: wait for it, or cancel it", task.ID)
	}
	task.Steps[request.Step] = request.State
	return nil
}

func (p *pass) resume(task *v1alpha1.Task) error {
	last := p.lastTask(func(other *v1alpha1.Task) bool { return other.Type == v1alpha1.TaskDeploy || other.Type.Undeploys() })
	switch {
	case task.State != v1alpha1.TaskFailed:
		return refuse("the task %s is %s, and only a failed one can be resumed", task.ID, task.State)
	case last != nil && last != task && last.StartedAt.After(task.StartedAt.Time):
		return refuse("the task %s cannot be resumed after the task %s (%s)", task.ID, last.ID, last.Type)
	case p.compiled == nil && !task.Type.Undeploys():
		return refusedError{p.uncompiled}
	}
	if err := p.mayRun(task.Type); err != nil {
		return err
	}
	flow.Resume(task)
	p.announceTask(task)
	p.setPhase(flow.Phase(task, false))
	return nil
}
