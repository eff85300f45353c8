package release

import (
	"fmt"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// command spells a davit command so that it can be pasted.
func command(inst *v1alpha1.Instance, verb string, args ...string) string {
	words := append([]string{"davit", verb, inst.Name}, args...)
	return fmt.Sprintf("`%s -n %s`", strings.Join(words, " "), inst.Namespace)
}

func retryAdvice(inst *v1alpha1.Instance) string {
	return "Change the inputs, or run " + command(inst, "retry") + "."
}

func abandonAdvice(inst *v1alpha1.Instance) string {
	return "To leave it there, run " + command(inst, "move", "--abandon-former") + "."
}

// description is what `helm history` shows for an operation that has ended.
func description(op *v1alpha1.Operation) string {
	switch {
	case resultOf(op) == v1alpha1.ResultSuperseded:
		return fmt.Sprintf("%s %s", op.Action, op.Cause.Message)
	case op.Cause != nil:
		return fmt.Sprintf("%s failed: %s", op.Action, op.Cause.Message)
	case op.Action == v1alpha1.ActionRollback:
		return fmt.Sprintf("Rollback to %d", op.RollbackTo)
	default:
		return string(op.Action) + " complete"
	}
}

// listWaiting names the first of the objects that an operation waits for.
func listWaiting(waiting []v1alpha1.WaitingObject) string {
	text := fmt.Sprintf("%s: %s", waiting[0].ObjectRef, waiting[0].Message)
	if len(waiting) > 1 {
		text += fmt.Sprintf(" (and %d more)", len(waiting)-1)
	}
	return text
}

// maxMessage keeps a template's or a server's long complaint from filling the Instance.
const maxMessage = 4 << 10

func shorten(message string) string {
	if len(message) > maxMessage {
		message = strings.ToValidUTF8(message[:maxMessage], "") + "…"
	}
	return strings.ToValidUTF8(message, "\uFFFD")
}
