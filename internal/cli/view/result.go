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
	key, deployed := client.KeyOf(inst), revisionOf(inst.Status.Revision, inst.Status.Chart)
	switch {
	case result.Gone:
		return fmt.Sprintf("Uninstalled %s.", key)
	case outcome == nil && inst.Spec.Suspend:
		return fmt.Sprintf("%s is suspended.", key)
	case outcome == nil:
		return fmt.Sprintf("%s is up to date at %s.", key, deployed)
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
	case v1alpha1.ActionTest:
		return testLine(key, deployed, inst.Status.LastOperation)
	default:
		return fmt.Sprintf("Upgraded %s to %s.", key, deployed)
	}
}

func testLine(key client.Key, revision string, op *v1alpha1.Operation) string {
	if op != nil && op.Action == v1alpha1.ActionTest && len(op.Hooks) == 0 {
		return fmt.Sprintf("%s has no tests in %s.", key, revision)
	}
	return fmt.Sprintf("The tests of %s passed at %s.", key, revision)
}

// Remains prints what an uninstall has left behind or left out.
func Remains(w io.Writer, remains client.Remains) {
	if len(remains.Kept) > 0 {
		write(w, "These objects stay on the cluster:")
		for _, ref := range remains.Kept {
			write(w, "  "+oneLine(ref.String()))
		}
	}
	if len(remains.SkippedHooks) > 0 {
		write(w, "These hooks did not run:")
		for _, hook := range remains.SkippedHooks {
			write(w, "  "+oneLine(hookName(hook)))
		}
	}
}
