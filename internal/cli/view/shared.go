package view

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/davit-io/davit/internal/client"
)

func sharedRow(s client.SharedSummary, own ...string) []string {
	row := append([]string{s.Name, s.Namespace, stateCell(s.State)}, own...)
	return append(row, number(len(s.Instances)), ansi.Truncate(oneLine(s.Message), maxListedMessage, "…"))
}

// Profiles prints one row for each Profile.
func Profiles(w io.Writer, profiles []client.ProfileSummary) {
	rows := [][]string{{"NAME", "NAMESPACE", "STATE", "TARGET NAMESPACE", "RELEASE NAME", "FILES", "INSTANCES", "MESSAGE"}}
	for _, p := range profiles {
		rows = append(rows, sharedRow(p.SharedSummary, cell(p.TargetNamespace), cell(p.ReleaseName), number(len(p.Files))))
	}
	write(styled(w), columns("", rows)...)
}

// Bundles prints one row for each Bundle.
func Bundles(w io.Writer, bundles []client.BundleSummary) {
	rows := [][]string{{"NAME", "NAMESPACE", "STATE", "CHART", "VERSION", "SOURCE", "INSTANCES", "MESSAGE"}}
	for _, b := range bundles {
		rows = append(rows, sharedRow(b.SharedSummary, cell(b.Chart), cell(b.Version), cell(cmp.Or(b.URL, "uploaded"))))
	}
	write(styled(w), columns("", rows)...)
}

// Profile prints what a Profile sets. values is YAML to print in place of the keys, or empty.
func Profile(w io.Writer, p client.ProfileDetails, values string) {
	rows := [][]string{{"Name:", p.Name}, {"Namespace:", p.Namespace}, {"State:", explained(stateCell(p.State), oneLine(p.Message))}}
	for _, fact := range [][]string{
		{"Target namespace:", p.TargetNamespace}, {"Release name:", p.ReleaseName},
		{"Extra kinds:", strings.Join(p.ExtraKinds, ", ")}, {"Instances:", cmp.Or(strings.Join(p.Instances, ", "), "none")},
	} {
		if fact[1] != "" {
			rows = append(rows, []string{fact[0], oneLine(fact[1])})
		}
	}
	lines := append(columns("", rows), section("Files:", indent("  ", p.Files...))...)
	if values != "" {
		lines = append(lines, section("Values:", indent("  ", values))...)
	} else {
		lines = append(lines, section("Values, which --show-values prints:", indent("  ", p.Keys...))...)
	}
	write(styled(w), lines...)
}

// Effects prints what a change of a Profile or a Bundle would do to each of its Instances.
func Effects(w io.Writer, title string, effects []client.Effect) {
	changing := 0
	for _, effect := range effects {
		if effect.Preview != nil || effect.Error != "" {
			changing++
		}
	}
	reach := fmt.Sprintf("Instances that would get a new revision: %d of %d.", changing, len(effects))
	if len(effects) == 0 {
		reach = "No Instance names it."
	}
	write(styled(w), strong.Render(oneLine(title))+" "+reach)
	for _, effect := range effects {
		key := client.KeyOf(effect.Instance)
		switch {
		case effect.Preview != nil:
			write(w, "")
			Preview(w, effect.Instance, effect.Preview)
		case effect.Error != "":
			write(styled(w), "", bad.Render(fmt.Sprintf("%s could not take it:", key))+" "+Clean(effect.Error))
		}
		if effect.Deferred != "" {
			write(styled(w), unsure.Render("Note:")+" "+Clean(fmt.Sprintf("%s waits: %s", key, effect.Deferred)))
		}
	}
}

// Arrival prints what has become of such a change at one Instance.
func Arrival(w io.Writer, a client.Arrival) {
	key := client.KeyOf(a.Instance)
	switch {
	case a.Failure != nil:
		Say(w, "%s has failed: see %s.", key, client.Command("status", a.Instance))
	case a.Deferred != "":
		Say(w, "%s waits: %s.", key, a.Deferred)
	default:
		Say(w, "%s has it, in %s.", key, revisionOf(a.Instance.Status.Revision, a.Instance.Status.Chart))
	}
}
