package view

import (
	"fmt"
	"io"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
)

// Result prints how a change ended.
func Result(w io.Writer, result *client.Result) { write(w, oneLine(resultLine(result))) }

func resultLine(result *client.Result) string {
	inst, outcome := result.Instance, result.Outcome
	key, deployed := subject(inst), revisionOf(inst.Status.Revision, inst.Status.Chart)
	switch {
	case result.Gone:
		return fmt.Sprintf("Uninstalled %s.", key)
	case outcome == nil && inst.Spec.Suspend:
		return fmt.Sprintf("%s is suspended.", key)
	case outcome == nil:
		return fmt.Sprintf("%s is up to date at %s.", key, deployed)
	case outcome.Action == v1alpha1.ActionMove:
		return fmt.Sprintf("Moved %s to %s, as %s.", client.KeyOf(inst), destination(inst, inst.Place()), deployed)
	case outcome.Revision != inst.Status.Revision:
		deployed = revisionOf(outcome.Revision, "")
	}
	switch outcome.Action {
	case v1alpha1.ActionInstall:
		return fmt.Sprintf("Installed %s as %s.", key, deployed)
	case v1alpha1.ActionRollback:
		return fmt.Sprintf("Rolled back %s to revision %d, as %s.", key, inst.Spec.RollbackTo, deployed)
	case v1alpha1.ActionAdopt:
		return fmt.Sprintf("Adopted %s at %s.", key, deployed)
	case v1alpha1.ActionConfigure:
		return fmt.Sprintf("Configured %s as %s.", key, deployed)
	case v1alpha1.ActionTest:
		return testLine(key, deployed, inst.Status.LastOperation)
	default:
		return fmt.Sprintf("Upgraded %s to %s.", key, deployed)
	}
}

func testLine(key, revision string, op *v1alpha1.Operation) string {
	if op != nil && op.Action == v1alpha1.ActionTest && len(op.Hooks) == 0 {
		return fmt.Sprintf("%s has no tests in %s.", key, revision)
	}
	return fmt.Sprintf("The tests of %s passed at %s.", key, revision)
}

// Ailments warns of what is wrong with a release, although a change of it has ended well.
func Ailments(w io.Writer, result *client.Result) {
	inst := result.Instance
	// Pods that nobody has waited for are not ready yet, as a matter of course.
	if client.Unhealthy(inst) && (result.Outcome == nil || inst.Spec.Wait != v1alpha1.WaitNone) {
		Warn(w, fmt.Sprintf("%s is unhealthy: %s", client.KeyOf(inst), client.Summarize(inst).Message))
	}
	if client.Drifted(inst) && result.Outcome == nil && inst.Spec.Drift != v1alpha1.DriftCorrect {
		Warn(w, fmt.Sprintf("%s has drifted: %s shows how, and --drift correct restores it", client.KeyOf(inst), client.Command("diff", inst)))
	}
}

// Remains prints what an uninstall has left behind or left out.
func Remains(w io.Writer, remains client.Remains) {
	if len(remains.Kept) > 0 {
		write(w, "These objects stay on the cluster:")
		for _, ref := range remains.Kept {
			write(w, "  "+oneLine(ref.String()))
		}
	}
	for _, place := range remains.Former {
		write(w, oneLine(fmt.Sprintf("So does the release %s, which it was moving from.", place)))
	}
	if len(remains.SkippedHooks) > 0 {
		write(w, "These hooks did not run:")
		for _, hook := range remains.SkippedHooks {
			write(w, "  "+oneLine(hookName(hook)))
		}
	}
}
