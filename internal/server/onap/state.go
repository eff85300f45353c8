package onap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// A state is k8splugin's word for how far an instance has come.
type state string

const (
	preInstall state = "PRE-INSTALL"
	preUpgrade state = "PRE-UPGRADE"
	upgrading  state = "UPGRADING"
	preDelete  state = "PRE-DELETE"
	done       state = "DONE"
)

// stages has an action's states: in its pre hooks, while it changes objects, after that, and in its post hooks.
var stages = map[v1alpha1.Action][4]state{
	v1alpha1.ActionInstall:   {preInstall, "CREATING", "CREATED", "POST-INSTALL"},
	v1alpha1.ActionUpgrade:   {preUpgrade, upgrading, "UPGRADED", "POST-UPGRADE"},
	v1alpha1.ActionUninstall: {preDelete, "DELETING", "DELETING", "POST-DELETE"},
}

// stateIn gives the state of an action in a phase, or after it has failed there.
func stateIn(action v1alpha1.Action, phase v1alpha1.Phase, failed bool) state {
	var stage int
	switch phase {
	case v1alpha1.PhaseApplying, v1alpha1.PhaseDeleting:
		stage = 1
	case v1alpha1.PhaseWaiting, v1alpha1.PhaseFinishing:
		stage = 2
	case v1alpha1.PhasePostHooks:
		stage = 3
	default:
	}
	now := stages[action][stage]
	if failed && (phase == v1alpha1.PhasePostHooks || now == preDelete) {
		now += "-FAILED"
	}
	return now
}

// stateOf reads the journal. A change of configs, and a test, leave the state as it is.
func stateOf(inst *v1alpha1.Instance) state {
	staged := func(action v1alpha1.Action) bool { return stages[action][0] != "" }
	switch op, last := inst.Status.Operation, inst.Status.LastRevision(); {
	case inst.DeletionTimestamp != nil && (op == nil || op.Action != v1alpha1.ActionUninstall):
		return preDelete
	case op != nil && staged(op.Action) && op.Cause != nil:
		return stateIn(op.Action, cmp.Or(op.FailedIn, op.Phase), true)
	case op != nil && op.Phase == v1alpha1.PhaseFinishing && staged(op.Action) && ranPostHooks(op):
		return stateIn(op.Action, v1alpha1.PhasePostHooks, false)
	case op != nil && staged(op.Action):
		return stateIn(op.Action, op.Phase, false)
	case last.Number == 0:
		return preInstall
	case last.Inputs.StoredValues != inst.Spec.StoredValues && inst.Spec.RollbackTo == 0:
		return preUpgrade
	case staged(last.Action) && last.Result != v1alpha1.ResultSucceeded:
		return stateIn(last.Action, last.FailedIn, true)
	case moving(inst):
		return upgrading
	default:
		return done
	}
}

// moving reports whether an instance has yet to reach its region, or has objects in another. Post-delete hooks there do not count.
func moving(inst *v1alpha1.Instance) bool {
	return inst.Spec.Cluster != inst.Place().Cluster || slices.ContainsFunc(inst.Status.Former, func(former v1alpha1.FormerRelease) bool {
		return former.HasObjects() || former.Operation.Phase == v1alpha1.PhaseFinishing
	})
}

func ranPostHooks(op *v1alpha1.Operation) bool {
	return len(op.Hooks) > 0 && strings.HasPrefix(op.Hooks[len(op.Hooks)-1].Event, "post-")
}

// hookProgress is "n/total" for the event that was reached last.
func hookProgress(inst *v1alpha1.Instance, hooks []hookAnswer) string {
	total := func(event string) (n int) {
		for _, hook := range hooks {
			if slices.Contains(hook.Events, releasev1.HookEvent(event)) {
				n++
			}
		}
		return n
	}
	op := cmp.Or(inst.Status.Operation, inst.Status.LastOperation)
	if stateOf(inst) == done {
		// The last operation may be a config's. Every hook of the install or upgrade has run.
		action := "upgrade"
		if inst.Status.Deployed().Basis.Install {
			action = "install"
		}
		if n := cmp.Or(total("post-"+action), total("pre-"+action)); n > 0 {
			return fmt.Sprintf("%d/%d", n, n)
		}
		return ""
	}
	if op == nil || len(op.Hooks) == 0 {
		return ""
	}
	event := op.Hooks[len(op.Hooks)-1].Event
	started := len(op.Hooks) - slices.IndexFunc(op.Hooks, func(run v1alpha1.HookRun) bool { return run.Event == event })
	return fmt.Sprintf("%d/%d", started, max(started, total(event)))
}
