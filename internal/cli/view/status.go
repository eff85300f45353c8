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

// Status prints an Instance: what is deployed, its objects, its latest operation with its troubles, and all that is wrong with it.
func Status(w io.Writer, inst *v1alpha1.Instance, details client.Details, now time.Time) {
	lines := slices.Concat(columns("", facts(inst, details, now)), section("Objects:", tree(details.Objects, inst.ReleaseNamespace())))
	if op := cmp.Or(inst.Status.Operation, inst.Status.LastOperation); op != nil {
		lines = slices.Concat(lines, []string{""}, operationBlock(inst, op, now))
	}
	lines = slices.Concat(lines, evidence(v1alpha1.Cause{Objects: details.Troubles}, ""), formerBlock(inst), driftBlock(inst), unhealthyBlock(inst))
	if failure := client.FailureOf(inst); failure != nil {
		lines = slices.Concat(lines, []string{""}, indent("", capitalized(failure.Error())), evidence(failure.Cause, failure.Advice))
	}
	write(styled(w), lines...)
	Notes(w, details.Notes)
}

// section puts a title above lines, if there are any.
func section(title string, lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	return append([]string{"", strong.Render(title)}, lines...)
}

func formerBlock(inst *v1alpha1.Instance) []string {
	var lines []string
	for _, former := range inst.Status.Former {
		place := former.Place.String()
		if former.Revision != 0 {
			place += ", " + revisionOf(former.Revision, former.Chart)
		}
		if former.Operation == nil {
			lines = append(lines, "  "+oneLine(place)+", is untouched")
			continue
		}
		lines = append(lines, "  "+oneLine(place)+", is being uninstalled")
		for _, s := range formerSteps(former)[1:] {
			lines = append(lines, "  "+s.lines(waitingMark)[0])
		}
	}
	return section("Moving from:", lines)
}

func driftBlock(inst *v1alpha1.Instance) []string {
	var lines []string
	for _, object := range inst.Status.Drift {
		lines = append(lines, "  "+explained(strong.Render(oneLine(object.String())), oneLine(object.Message)))
		if len(object.Fields) != 1 || !strings.Contains(object.Message, object.Fields[0]) {
			lines = append(lines, indent("    ", object.Fields...)...)
		}
	}
	return section("Drifted:", lines)
}

func unhealthyBlock(inst *v1alpha1.Instance) []string {
	var lines []string
	for _, object := range inst.Status.Unhealthy {
		lines = append(lines, diagnosis(object)...)
	}
	return section("Unhealthy:", lines)
}

func facts(inst *v1alpha1.Instance, details client.Details, now time.Time) [][]string {
	s := client.Summarize(inst)
	state := explained(stateCell(s.State), oneLine(s.Message))
	if s.State == client.StateFailed && client.FailureOf(inst) != nil || s.State == client.StateUnhealthy && len(inst.Status.Unhealthy) > 0 {
		state = stateCell(s.State)
	}
	if rest, ok := strings.CutPrefix(s.Message, "waiting "); ok && s.State == client.StateWaiting {
		state = stateCell(s.State) + " " + oneLine(rest)
	}
	rows := [][]string{{"Name:", s.Name}, {"Namespace:", s.Namespace}, {"State:", state}}
	add := func(label, text string) {
		if text != "" {
			rows = append(rows, []string{label, oneLine(text)})
		}
	}
	add("Release:", inst.Place().String())
	if s.Revision != 0 {
		add("Revision:", number(s.Revision))
		add("Chart:", s.Chart)
	}
	add("Source:", source(inst))
	add("Rollout:", inst.Labels[v1alpha1.RolloutLabel])
	add("Topology:", inst.Labels[v1alpha1.TopologyLabel])
	add("Profile:", inst.Spec.Profile)
	add("Values from:", listed(inst.Spec.ValuesFrom, func(s v1alpha1.ValuesSource) string { return s.Kind + " " + s.Name }))
	add("Configs:", listed(details.Configs, func(c client.ConfigInForce) string { return fmt.Sprintf("%s (version %d)", c.Name, c.Version) }))
	add("Depends on:", listed(inst.Spec.DependsOn, v1alpha1.Dependency.String))
	add("Account:", inst.Spec.ServiceAccountName)
	add("Settings:", keptSettings(&inst.Spec))
	if inst.Spec.RollbackTo != 0 {
		add("Pinned:", fmt.Sprintf("to revision %d, until the next upgrade", inst.Spec.RollbackTo))
	}
	add("Updated:", ago(s.Updated, now))
	if n := len(inst.Status.Inventory); n > 0 && details.Objects == nil {
		add("Objects:", number(n))
	}
	add("Drift:", driftFact(inst))
	if last := inst.Status.LastCorrection; last != nil {
		add("Corrected:", ago(last.Time.Time, now)+": "+listed(last.Objects, v1alpha1.DriftedObject.String))
	}
	if tested := meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionTested); tested != nil {
		add("Tests:", tested.Message)
	}
	return rows
}

func listed[T any](items []T, word func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return strings.Join(words, ", ")
}

func driftFact(inst *v1alpha1.Instance) string {
	switch {
	case client.Drifted(inst):
		return "yes: " + client.Command("diff", inst) + " shows the values"
	case inst.Spec.Drift == v1alpha1.DriftIgnore:
		return "ignored"
	case inst.Spec.Drift == v1alpha1.DriftCorrect && inst.Status.Divergence == nil:
		return "corrected when found"
	}
	return ""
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
	// Any other first word may be a name.
	for _, word := range []string{"the ", "waiting", "retrying"} {
		if strings.HasPrefix(text, word) {
			return strings.ToUpper(text[:1]) + text[1:]
		}
	}
	return text
}
