package topology

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/flow"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/fleet"
	"github.com/davit-io/davit/internal/tosca"
)

// An action ends with nil, with one of these, or with an error that may pass.
type (
	// A waitError says what it waits for.
	waitError struct {
		error
		// timed means that an Instance has a deadline of its own for it.
		timed bool
	}
	failedError struct{ error }
)

func wait(format string, args ...any) error { return waitError{error: fmt.Errorf(format, args...)} }
func fail(format string, args ...any) error { return failedError{fmt.Errorf(format, args...)} }

// A step is one of a task's, during a pass.
type step struct {
	*pass
	task *v1alpha1.Task
	plan *tosca.Task
	// idle means that it waits without holding its node.
	idle bool
	// unread means that some output could not be read this time.
	unread bool
}

func (s *step) run() *v1alpha1.StepRun {
	return &s.task.Running[slices.IndexFunc(s.task.Running, func(run v1alpha1.StepRun) bool { return run.Name == s.plan.Name })]
}

// node is the one that has the objects of the step's. It is nil for a step without a target.
func (s *step) node() *tosca.Node {
	if s.plan.Node == "" {
		return nil
	}
	return s.compiled.Node(s.compiled.Node(s.plan.Node).Unit)
}

func (s *step) state() *v1alpha1.TopologyNode {
	if node := s.node(); node != nil {
		return s.status.Node(node.Name)
	}
	return nil
}

// token is the same for each try at one activity, until the task is resumed.
func (s *step) token() string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%s %d %d %s", s.task.ID, s.task.Attempt, s.run().Activity, s.plan.Name)))
}

func (s *step) subject() v1alpha1.LogEntry {
	subject := about(s.task)
	subject.Step, subject.Node = s.plan.Name, s.plan.Node
	if i := slices.IndexFunc(s.plan.Actions, func(action tosca.Action) bool { return action.Operation != "" }); i >= 0 {
		subject.Operation = s.plan.Actions[i].Operation
	}
	return subject
}

func (s *step) setStepState(state v1alpha1.StepState) {
	s.task.Steps[s.plan.Name] = state
	if subject := s.subject(); subject.Operation != "" && s.isSelected() {
		subject.Count = s.status.Node(s.plan.Node).Instances
		s.announce(subject, v1alpha1.EventStep, strings.ToLower(string(state)))
	}
}

func (s *step) isSelected() bool {
	return len(s.task.Order.Nodes) == 0 || slices.ContainsFunc(s.task.Order.Nodes, func(name string) bool {
		return name == s.plan.Node || s.compiled.Node(name).Unit == s.plan.Node
	})
}

func (s *step) start() {
	s.task.Running = append(s.task.Running, v1alpha1.StepRun{Name: s.plan.Name, Since: metav1.NowMicro()})
	s.setStepState(v1alpha1.StepRunning)
}

func (s *step) end(state v1alpha1.StepState) v1alpha1.StepState {
	s.task.Running = slices.DeleteFunc(s.task.Running, func(run v1alpha1.StepRun) bool { return run.Name == s.plan.Name })
	s.setStepState(state)
	return state
}

// drive takes a running step's actions until one must wait, and returns the step's state.
func (s *step) drive(ctx context.Context) v1alpha1.StepState {
	for run := s.run(); run.Activity < len(s.plan.Actions) && s.isSelected(); *run = (v1alpha1.StepRun{Name: run.Name, Activity: run.Activity + 1, Since: metav1.NowMicro()}) {
		action := s.plan.Actions[run.Activity]
		if action.Kind == tosca.SetState {
			// A failure stays in view, though the workflow goes on.
			if !s.hasFailedOn(s.plan.Node) {
				s.setState(s.task, s.plan.Node, action.State)
			}
			continue
		}
		err := s.judge(action, s.act(ctx, action))
		state := s.state()
		if state.Message = ""; err == nil {
			continue
		}
		message := s.mask(ctx, state.Name, err.Error())
		state.Message = s.brief(message)
		if _, failed := errors.AsType[failedError](err); !failed {
			s.busy[state.Name] = s.busy[state.Name] || !s.idle
			return v1alpha1.StepRunning
		}
		s.blame(s.task, s.subject(), fmt.Errorf("node %s: %s", state.Name, message))
		s.setState(s.task, state.Name, errorState)
		if !flow.GoesOn(s.task) && s.task.FailedAt == nil {
			s.task.FailedAt = new(metav1.Now().Rfc3339Copy())
			s.comeBack(flow.Grace)
		}
		return s.end(v1alpha1.StepError)
	}
	return s.end(v1alpha1.StepDone)
}

const errorState = "error"

// hasFailedOn is true in an undeployment that could not delete a node, which must not end as deleted.
func (s *step) hasFailedOn(name string) bool {
	node := s.status.Node(name)
	return s.task.Type.Undeploys() && s.task.Error != "" && node.State == errorState && node.Instance != ""
}

func (s *step) act(ctx context.Context, action tosca.Action) error {
	node := s.node()
	if s.busy[node.Name] && action.Kind != tosca.CancelJob {
		return waitError{errors.New("waiting for another step on this node"), true}
	}
	switch action.Kind {
	case tosca.Apply:
		return s.apply(ctx, node)
	case tosca.Delete:
		return s.delete(ctx, node)
	case tosca.Scale:
		return s.scale(ctx, node, action)
	case tosca.SubmitJob:
		return s.submit(ctx, node)
	case tosca.AwaitJob:
		return s.await(ctx, node)
	default:
		return s.cancelJob()
	}
}

// judge gives each wait its deadline. An error that may pass is one more thing to wait for.
func (s *step) judge(action tosca.Action, err error) error {
	if _, failed := errors.AsType[failedError](err); failed || err == nil {
		return err
	}
	waiting, waits := errors.AsType[waitError](err)
	away, isAway := errors.AsType[*fleet.UnavailableError](err)
	switch {
	case isAway && away.Lasting, !waits && kube.IsRefusal(err):
		return failedError{err}
	case isAway:
		s.comeBack(missingRecheck)
	case !waits:
		s.passing = errors.Join(s.passing, err)
	}
	limit := timeoutOf(s.t.Spec.Timeouts.Ready)
	if action.Kind == tosca.Delete || action.Kind == tosca.CancelJob {
		limit = timeoutOf(s.t.Spec.Timeouts.Delete)
	}
	// Only what has been seen can be late. A hub that errs says nothing of the node.
	if waiting.timed || !waits && !isAway || action.Kind == tosca.AwaitJob && isAway {
		return err
	}
	left := time.Until(s.run().Since.Add(limit))
	if left <= 0 {
		return fail("not done within %s: %w", limit, err)
	}
	s.comeBack(left)
	return err
}
