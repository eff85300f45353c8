package yorc

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// task is the one that the path names.
func (c *call) task(ctx context.Context, t *v1alpha1.Topology) (*v1alpha1.Task, error) {
	id := c.request.PathValue("task")
	if task := t.Status.Task(id); task != nil {
		return task, nil
	}
	// This only chooses between two refusals, so a caller who may not list gets the plainer.
	others, _ := c.topologies(ctx)
	if slices.ContainsFunc(others, func(other v1alpha1.Topology) bool { return other.UID != t.UID && other.Status.Task(id) != nil }) {
		return nil, badRequest("the task %s belongs to another deployment", id)
	}
	return nil, notFound("there is no task %.100q", id)
}

func (c *call) getTask(ctx context.Context, t *v1alpha1.Topology) (reply, error) {
	task, err := c.task(ctx, t)
	if err != nil {
		return reply{}, err
	}
	return show(struct {
		ID      string             `json:"id"`
		Target  string             `json:"target_id"`
		Type    v1alpha1.TaskType  `json:"type"`
		Status  v1alpha1.TaskState `json:"status"`
		Error   string             `json:"error_message,omitempty"`
		Outputs map[string]string  `json:"outputs,omitempty"`
	}{task.ID, t.ID(), task.Type, task.State, task.Error, task.Outputs}), nil
}

type stepStatus struct {
	Name   string             `json:"name"`
	Status v1alpha1.StepState `json:"status"`
}

func (c *call) listSteps(ctx context.Context, t *v1alpha1.Topology) (reply, error) {
	task, err := c.task(ctx, t)
	if err != nil {
		return reply{}, err
	}
	steps := []stepStatus{}
	for _, name := range slices.Sorted(maps.Keys(task.Steps)) {
		steps = append(steps, stepStatus{name, task.Steps[name]})
	}
	return show(steps), nil
}

func (c *call) cancelTask(ctx context.Context, t *v1alpha1.Topology) (reply, error) {
	return c.steer(ctx, t, v1alpha1.AskCancel)
}

func (c *call) resumeTask(ctx context.Context, t *v1alpha1.Topology) (reply, error) {
	return c.steer(ctx, t, v1alpha1.AskResume)
}

func (c *call) steer(ctx context.Context, t *v1alpha1.Topology, action v1alpha1.TopologyAction) (reply, error) {
	task, err := c.task(ctx, t)
	if err == nil {
		_, err = c.ask(ctx, t, v1alpha1.TopologyRequest{Action: action, Task: task.ID})
	}
	return reply{code: http.StatusAccepted}, err
}

func (c *call) markStep(ctx context.Context, t *v1alpha1.Topology) (reply, error) {
	task, err := c.task(ctx, t)
	if err != nil {
		return reply{}, err
	}
	name := c.request.PathValue("step")
	if _, found := task.Steps[name]; !found {
		return reply{}, notFound("the task %s has no step %.100q", task.ID, name)
	}
	var body stepStatus
	if err := c.decode(&body); err != nil {
		return reply{}, err
	}
	state := v1alpha1.StepState(strings.ToUpper(string(body.Status)))
	if state != v1alpha1.StepDone && state != v1alpha1.StepInitial {
		return reply{}, badRequest("a step can become DONE or INITIAL, not %.40q", body.Status)
	}
	_, err = c.ask(ctx, t, v1alpha1.TopologyRequest{Action: v1alpha1.AskMark, Task: task.ID, Step: name, State: state})
	return reply{code: http.StatusOK}, err
}
