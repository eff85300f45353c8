package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
)

// A step is one line of an operation's progress. It keeps its id while its state and text change.
type step struct {
	id    string
	state stepState
	text  string
	logs  []string
	// afterwards is what to say when a step under way is no longer listed and nothing has failed.
	afterwards string
}

type stepState int

const (
	heading stepState = iota
	underWay
	done
	broken
	remark
)

// waitingMark stands where a terminal shows a spinner.
const waitingMark = "…"

func (s step) lines(spinner string) []string {
	if s.state == heading {
		return []string{strong.Render(oneLine(s.text))}
	}
	mark := map[stepState]string{underWay: busy.Render(spinner), done: good.Render("✓"), broken: bad.Render("✗"), remark: unsure.Render("!")}[s.state]
	return append([]string{"  " + mark + " " + oneLine(s.text)}, indent("      | ", s.logs...)...)
}

// operationSteps lists what an operation has done and is doing, in order.
func operationSteps(inst *v1alpha1.Instance, op *v1alpha1.Operation) []step {
	steps := []step{{state: heading, text: title(inst, op)}}
	for _, warning := range op.Warnings {
		steps = append(steps, step{id: warning, state: remark, text: warning})
	}
	var before, after []step
	for _, run := range op.Hooks {
		if strings.HasPrefix(run.Event, "post-") {
			after = append(after, hookStep(run))
		} else {
			before = append(before, hookStep(run))
		}
	}
	steps = slices.Concat(steps, before, objectSteps(inst, op), after)
	if op.Cause != nil && op.Cause.Reason == v1alpha1.ReasonSuperseded {
		steps = append(steps, step{id: "superseded", state: remark, text: "Superseded by a newer spec"})
	}
	for i := range steps {
		steps[i].id = op.ID + " " + steps[i].id
	}
	return steps
}

// formerSteps lists what the uninstall of a release that has been moved has done and is doing.
func formerSteps(former v1alpha1.FormerRelease) []step {
	steps := operationSteps(&v1alpha1.Instance{Status: v1alpha1.InstanceStatus{Operation: former.Operation}}, former.Operation)
	steps[0].text = "Uninstalling " + former.Place.String()
	return steps
}

// subject names an Instance, with its place if that is not the obvious one.
func subject(inst *v1alpha1.Instance) string {
	key, at := client.KeyOf(inst).String(), inst.Place()
	switch {
	case at.Namespace != inst.Namespace || at.ReleaseName != inst.Name:
		return fmt.Sprintf("%s (%s)", key, at)
	case at.Cluster != "" || len(inst.Status.Former) > 0:
		return at.String()
	}
	return key
}

// destination names the place that an Instance moves to.
func destination(inst *v1alpha1.Instance, to v1alpha1.Place) string {
	if to.Namespace == inst.Namespace && to.ReleaseName == inst.Name {
		return client.ClusterName(to.Cluster)
	}
	return to.String()
}

func title(inst *v1alpha1.Instance, op *v1alpha1.Operation) string {
	key, revision := subject(inst), revisionOf(op.Revision, op.Chart)
	switch op.Action {
	case v1alpha1.ActionInstall:
		return fmt.Sprintf("Installing %s as %s", key, revision)
	case v1alpha1.ActionConfigure:
		return fmt.Sprintf("Configuring %s as %s", key, revision)
	case v1alpha1.ActionUpgrade:
		return fmt.Sprintf("Upgrading %s to %s", key, revision)
	case v1alpha1.ActionRollback:
		if op.Automatic {
			return fmt.Sprintf("Rolling back %s to revision %d after the failure", key, op.RollbackTo)
		}
		return fmt.Sprintf("Rolling back %s to revision %d", key, op.RollbackTo)
	case v1alpha1.ActionAdopt:
		return fmt.Sprintf("Adopting %s at %s", key, revision)
	case v1alpha1.ActionTest:
		return fmt.Sprintf("Testing %s at %s", key, revision)
	default:
		return fmt.Sprintf("Uninstalling %s", key)
	}
}

func hookName(hook v1alpha1.HookRef) string { return hook.Event + " hook " + hook.String() }

func hookStep(run v1alpha1.HookRun) step {
	name := hookName(run.HookRef)
	s := step{id: name, state: broken, text: explained(name+" failed", run.Message)}
	switch run.State {
	case v1alpha1.HookPending, v1alpha1.HookRunning:
		s.state, s.text = underWay, explained(name, run.Message)
	case v1alpha1.HookStopping:
		s.state, s.text = underWay, name+" has timed out, and is being stopped"
	case v1alpha1.HookSucceeded:
		s.state, s.text = done, name+" succeeded"
		if run.StartedAt != nil && run.FinishedAt != nil && run.FinishedAt.After(run.StartedAt.Time) {
			s.text += " in " + run.FinishedAt.Sub(run.StartedAt.Time).String()
		}
	case v1alpha1.HookSkipped:
		s.state, s.text = remark, explained(name+" was skipped", run.Message)
	case v1alpha1.HookFailed, v1alpha1.HookUnknown:
	}
	if run.ShowLogs {
		s.logs = run.Logs
	}
	return s
}

// endOfWait says what it means, in each phase, that an object is no longer waited for.
var endOfWait = map[v1alpha1.Phase]string{
	v1alpha1.PhasePreparing: " is ready",
	v1alpha1.PhaseWaiting:   " is ready",
	v1alpha1.PhaseDeleting:  " is gone",
}

// objectSteps is the part of an operation between its hooks.
func objectSteps(inst *v1alpha1.Instance, op *v1alpha1.Operation) []step {
	var steps []step
	running := op == inst.Status.Operation
	switch {
	case applied(inst, op):
		steps = append(steps, step{id: "apply", state: done, text: "Objects applied"})
	case running && op.Cause == nil && op.Phase == v1alpha1.PhaseApplying:
		steps = append(steps, step{id: "apply", state: underWay, text: "Applying objects"})
	case op.Phase == v1alpha1.PhaseDeleting && len(op.Waiting) == 0:
		steps = append(steps, step{id: "delete", state: underWay, text: "Deleting objects"})
	case op.Action == v1alpha1.ActionUninstall && (op.Phase == v1alpha1.PhasePostHooks || op.Phase == v1alpha1.PhaseFinishing):
		steps = append(steps, step{id: "delete", state: done, text: "Objects deleted"})
	}
	if !running {
		return steps
	}
	for _, object := range op.Waiting {
		s := step{id: string(op.Phase) + " " + object.String(), state: underWay, text: explained("Waiting for "+object.String(), object.Message)}
		if end, ok := endOfWait[op.Phase]; ok {
			s.afterwards = object.String() + end
		}
		steps = append(steps, s)
	}
	return steps
}

func applied(inst *v1alpha1.Instance, op *v1alpha1.Operation) bool {
	if !slices.Contains([]v1alpha1.Action{v1alpha1.ActionInstall, v1alpha1.ActionUpgrade, v1alpha1.ActionConfigure, v1alpha1.ActionRollback}, op.Action) {
		return false
	}
	if op.Cause != nil {
		return op.Cause.Reason == v1alpha1.ReasonNotReady || slices.ContainsFunc(op.Hooks, func(run v1alpha1.HookRun) bool { return strings.HasPrefix(run.Event, "post-") })
	}
	return op != inst.Status.Operation || slices.Contains([]v1alpha1.Phase{v1alpha1.PhaseWaiting, v1alpha1.PhasePostHooks, v1alpha1.PhaseFinishing}, op.Phase)
}
