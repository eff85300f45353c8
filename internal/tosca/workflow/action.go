package workflow

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/function"
	"github.com/davit-io/davit/internal/tosca/lower"
	"github.com/davit-io/davit/internal/tosca/model"
)

// ActionKind is one of the few things that a controller must be able to do.
type ActionKind string

// The kinds of action. Each is about the node of its task.
const (
	// SetState records State.
	SetState ActionKind = "SetState"
	// Apply makes the node's objects exist, and waits until they are ready.
	Apply = ActionKind(lower.Apply)
	// Delete removes the node's objects, running Jobs included, and waits until they are gone.
	Delete = ActionKind(lower.Delete)
	// Scale changes the count for good, and waits until the workload is ready.
	Scale = ActionKind(lower.Scale)
	// SubmitJob makes the node's other objects exist, and starts its Job.
	SubmitJob = ActionKind(lower.SubmitJob)
	// AwaitJob waits for the Job last submitted, and fails if that does.
	AwaitJob = ActionKind(lower.AwaitJob)
	// CancelJob stops the Job last submitted.
	CancelJob = ActionKind(lower.CancelJob)
)

// An Action is one thing to do.
type Action struct {
	Kind ActionKind
	// State is set for SetState. Operation is set for the others: interface.operation, as it was called.
	State, Operation string
	// Replicas is the count for Scale. With Relative it is a change, for Scaling.Add.
	Replicas int32
	Relative bool
}

const (
	expectedInput = "EXPECTED_INSTANCES"
	deltaInput    = "INSTANCES_DELTA"
)

// Command reduces a custom command to its action. Unlike a workflow, it refuses an operation that would do nothing.
func (s *Set) Command(node, operation string, inputs map[string]string) (Action, error) {
	values := model.Values{}
	for name, text := range inputs {
		values[name] = document.String(text)
	}
	action, err := s.call(node, Activity{Name: operation}, values, nil, &function.Budget{})
	if err == nil && action.Kind == "" {
		return action, fmt.Errorf("the node %s has no operation %s", node, operation)
	}
	return action, err
}

// errNoCount means that a call of scale lacks its input.
var errNoCount = fmt.Errorf("scale needs the input %s or %s", expectedInput, deltaInput)

// call gives an action of no kind for an operation that does nothing.
func (s *Set) call(node string, activity Activity, inputs model.Values, scope *function.Scope, budget *function.Budget) (Action, error) {
	effect, err := s.lowered.Effect(node, activity.Name)
	action := Action{Kind: ActionKind(effect), Operation: activity.Name}
	if err != nil || action.Kind != Scale {
		return action, err
	}
	for _, name := range []string{expectedInput, deltaInput} {
		text, err := s.lowered.Fixed(node, scaleInput(name, inputs, scope), scope, budget)
		if err != nil {
			return action, err
		}
		if text == "" {
			continue
		}
		count, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
		if action.Replicas, action.Relative = int32(count), name == deltaInput; err != nil || (count < 0 && !action.Relative) {
			return action, activity.source.Errorf("%s is %q, which is not a number of instances", name, text)
		}
		return action, nil
	}
	return action, errNoCount
}

// scaleInput is the activity's input of a name, else the nearest workflow's.
func scaleInput(name string, inputs model.Values, scope *function.Scope) *document.Node {
	if inputs[expectedInput] != nil || inputs[deltaInput] != nil {
		return inputs[name]
	}
	for ; scope != nil; scope = scope.Outer {
		if value := scope.Inputs[name]; value != nil {
			return value
		}
	}
	return nil
}
