package view

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
)

// Status prints an Instance: what is deployed, its latest operation with its troubles, and why it has failed if it has.
func Status(w io.Writer, inst *v1alpha1.Instance, troubles []v1alpha1.Diagnosis, now time.Time) {
	lines := columns("", facts(inst, now))
	if op := cmp.Or(inst.Status.Operation, inst.Status.LastOperation); op != nil {
		lines = slices.Concat(lines, []string{""}, operationBlock(inst, op, now))
	}
	lines = append(lines, evidence(v1alpha1.Cause{Objects: troubles}, "")...)
	if failure := client.FailureOf(inst); failure != nil {
		lines = slices.Concat(lines, []string{""}, indent("", capitalized(failure.Error())), evidence(failure.Cause, failure.Advice))
	}
	write(styled(w), lines...)
}

func facts(inst *v1alpha1.Instance, now time.Time) [][]string {
	s := client.Summarize(inst)
	state := explained(stateCell(s.State), oneLine(s.Message))
	if s.State == client.StateFailed && client.FailureOf(inst) != nil {
		state = stateCell(s.State)
	}
	rows := [][]string{{"Name:", s.Name}, {"Namespace:", s.Namespace}, {"State:", state}}
	add := func(label, text string) {
		if text != "" {
			rows = append(rows, []string{label, oneLine(text)})
		}
	}
	if inst.ReleaseName() != inst.Name || inst.ReleaseNamespace() != inst.Namespace {
		add("Release:", inst.ReleaseNamespace()+"/"+inst.ReleaseName())
	}
	if s.Revision != 0 {
		add("Revision:", number(s.Revision))
		add("Chart:", s.Chart)
	}
	add("Source:", source(inst))
	if inst.Spec.RollbackTo != 0 {
		add("Pinned:", fmt.Sprintf("to revision %d, until the next upgrade", inst.Spec.RollbackTo))
	}
	add("Updated:", ago(s.Updated, now))
	if n := len(inst.Status.Inventory); n > 0 {
		add("Objects:", number(n))
	}
	if tested := meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionTested); tested != nil {
		add("Tests:", tested.Message)
	}
	return rows
}

func source(inst *v1alpha1.Instance) string {
	chart := inst.Spec.Chart
	switch {
	case inst.Spec.Bundle != "":
		return "Bundle " + inst.Spec.Bundle
	case chart == nil:
		return "none: adopted without its chart"
	case chart.URL == "":
		return "uploaded"
	}
	digest := chart.Digest
	if pin := inst.Status.Source; pin != nil && pin.From == *chart {
		digest = pin.Digest
	}
	return strings.Join([]string{chart.URL, chart.Name, chart.Version, digest}, " ")
}

func operationBlock(inst *v1alpha1.Instance, op *v1alpha1.Operation, now time.Time) []string {
	label := "Last operation:"
	if op == inst.Status.Operation {
		label = "Running operation:"
	}
	what := string(op.Action)
	if op.Automatic {
		what += " after a failure"
	}
	if op.Revision != 0 {
		what += ", " + revisionOf(op.Revision, op.Chart)
	}
	lines := []string{strong.Render(label) + " " + oneLine(what) + ", started " + ago(op.StartedAt.Time, now)}
	for _, s := range operationSteps(inst, op) {
		if s.state != heading {
			lines = append(lines, s.lines(waitingMark)...)
		}
	}
	return lines
}

func capitalized(text string) string {
	if rest, ok := strings.CutPrefix(text, "the "); ok {
		return "The " + rest
	}
	return text
}
