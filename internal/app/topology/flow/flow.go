// Package flow decides which steps of a task may run, and how the task ends.
package flow

import (
	"slices"
	"time"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/tosca"
)

// Grace is how long running steps may go on after one has failed.
const Grace = 2 * time.Minute

// GoesOn reports whether a task's other steps run after one has failed.
func GoesOn(task *v1alpha1.Task) bool {
	return task.Order.ContinueOnError || task.Type.Undeploys() && !task.Order.StopOnError
}

// Stopped reports whether only the steps for a failure or a cancellation may still start.
func Stopped(task *v1alpha1.Task) bool { return task.Canceled || task.FailedAt != nil }

// Summoned has the steps that a failed or a canceled one names.
func Summoned(plan tosca.Plan, task *v1alpha1.Task) map[string]bool {
	summoned := map[string]bool{}
	for _, step := range plan {
		var names []string
		switch task.Steps[step.Name] {
		case v1alpha1.StepError:
			names = step.OnFailure
		case v1alpha1.StepCanceled:
			names = step.OnCancel
		}
		for _, name := range names {
			summoned[name] = true
		}
	}
	return summoned
}

// MayStart is asked of a step that has not begun.
func MayStart(step *tosca.Task, task *v1alpha1.Task, summoned map[string]bool) bool {
	switch {
	case summoned[step.Name]:
		return true
	case step.Fallback && len(step.After) == 0, !step.Fallback && Stopped(task):
		return false
	}
	return !slices.ContainsFunc(step.After, func(name string) bool {
		state := task.Steps[name]
		return state != v1alpha1.StepDone && (state != v1alpha1.StepError || !GoesOn(task))
	})
}

// Result is the state of a task that has nothing left to do.
func Result(task *v1alpha1.Task) v1alpha1.TaskState {
	switch {
	case task.Canceled:
		return v1alpha1.TaskCanceled
	case task.Error != "" && !task.Order.ContinueOnError:
		return v1alpha1.TaskFailed
	}
	return v1alpha1.TaskDone
}

// Resume has a failed task run again, but for the steps that are done.
func Resume(task *v1alpha1.Task) {
	for name, state := range task.Steps {
		if state != v1alpha1.StepDone {
			task.Steps[name] = v1alpha1.StepInitial
		}
	}
	task.State, task.Attempt, task.Error = v1alpha1.TaskRunning, task.Attempt+1, ""
	task.FinishedAt, task.FailedAt, task.ClosingSince = nil, nil, nil
}

// Phase is the one that a task gives its deployment, or empty if it leaves that as it is. installed says whether the last Deploy has succeeded.
func Phase(task *v1alpha1.Task, installed bool) v1alpha1.TopologyPhase {
	running, done := task.State == v1alpha1.TaskRunning, task.State == v1alpha1.TaskDone
	switch {
	case task.Type.Custom():
		return ""
	case task.Type.Undeploys() && running:
		return v1alpha1.TopologyUndeploying
	case task.Type.Undeploys() && done:
		return v1alpha1.TopologyUndeployed
	case task.Type.Undeploys():
		return v1alpha1.TopologyUndeployFailed
	case running && task.Type == v1alpha1.TaskDeploy:
		return v1alpha1.TopologyDeploying
	case running:
		return v1alpha1.TopologyScaling
	case done && installed:
		return v1alpha1.TopologyDeployed
	}
	return v1alpha1.TopologyDeployFailed
}

// What a Topology keeps of its ended tasks.
const (
	MaxTasks = 30
	maxSteps = 5000
)

// Forget drops the oldest tasks beyond those bounds. It keeps the running ones, the last, and the last Deploy.
func Forget(tasks []v1alpha1.Task) []v1alpha1.Task {
	var (
		kept   []v1alpha1.Task
		steps  int
		deploy bool
	)
	for _, task := range slices.Backward(tasks) {
		lastDeploy := task.Type == v1alpha1.TaskDeploy && !deploy
		deploy, steps = deploy || lastDeploy, steps+len(task.Steps)
		if len(kept) == 0 || lastDeploy || task.State == v1alpha1.TaskRunning || len(kept) < MaxTasks && steps <= maxSteps {
			kept = append(kept, task)
		}
	}
	slices.Reverse(kept)
	return kept
}
