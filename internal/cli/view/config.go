package view

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/davit-io/davit/internal/client"
)

// Configs prints one row for each Config.
func Configs(w io.Writer, summaries []client.ConfigSummary, now time.Time) {
	rows := [][]string{{"INSTANCE", "NAME", "NAMESPACE", "VERSION", "STATE", "TEMPLATE", "ORDER", "TAGS", "UPDATED", "MESSAGE"}}
	for _, s := range summaries {
		var message string
		if s.State == client.StateFailed || s.State == client.StatePending {
			message = ansi.Truncate(oneLine(s.Message), maxListedMessage, "…")
		}
		rows = append(rows, []string{
			cell(s.Instance), s.Name, s.Namespace, number(s.Version), stateCell(s.State), cell(s.Template),
			fmt.Sprint(s.Order), cell(strings.Join(s.Tags, ",")), ago(s.Updated, now), message,
		})
	}
	write(styled(w), columns("", rows)...)
}

// ConfigHistory prints one row for each version.
func ConfigHistory(w io.Writer, versions []client.ConfigVersion) {
	rows := [][]string{{"VERSION", "UPDATED", "STATUS", "REVISION", "TEMPLATE", "TAGS", "DESCRIPTION"}}
	for _, v := range versions {
		rows = append(rows, []string{
			number(v.Number), v.Time.Local().Format(time.DateTime), v.Status, number(v.Revision), cell(v.Template), cell(strings.Join(v.Tags, ",")), describeVersion(v),
		})
	}
	write(w, columns("", rows)...)
}

func describeVersion(v client.ConfigVersion) string {
	var facts []string
	if v.RollbackTo != 0 {
		facts = append(facts, fmt.Sprint("Rollback to ", v.RollbackTo))
	}
	if v.Disabled {
		facts = append(facts, "Disabled")
	}
	if v.Description != "" {
		facts = append(facts, oneLine(v.Description))
	}
	return strings.Join(facts, ": ")
}

// Config prints one version. values is YAML to print in place of the keys, or empty.
func Config(w io.Writer, key client.ConfigKey, v *client.ConfigDetails, values string) {
	var rows [][]string
	for _, fact := range [][]string{
		{"Name:", key.Name}, {"Instance:", key.Instance.String()}, {"Version:", fmt.Sprintf("%d (%s)", v.Number, v.Status)},
		{"Tags:", strings.Join(v.Tags, ", ")}, {"Updated:", v.Time.Local().Format(time.DateTime)},
		{"Template:", cmp.Or(v.Template, "none, so the values go to the Instance's own chart")},
		{"Order:", fmt.Sprint(v.Order)}, {"Keys:", string(v.Keys)}, {"Description:", describeVersion(v.ConfigVersion)},
	} {
		if fact[1] != "" {
			rows = append(rows, []string{fact[0], oneLine(fact[1])})
		}
	}
	shown := section("Values, which --show-values prints:", indent("  ", v.ValueKeys...))
	if values != "" {
		shown = section("Values:", indent("  ", values))
	}
	write(styled(w), append(columns("", rows), shown...)...)
}

// ConfigResult prints how a change of a Config ended.
func ConfigResult(w io.Writer, key client.ConfigKey, result *client.ConfigResult) {
	switch v := result.Version; {
	case result.Config == nil:
		Say(w, "Deleted %s, and undid its changes.", key)
	case v == nil:
		Say(w, "%s is like this already, at version %d.", key, result.Config.Status.Version)
	case result.Config.Spec.Rollback != nil && result.Config.Spec.Rollback.Discard:
		Say(w, "Rolled back %s to version %d, and dropped the later ones.", key, v.Number)
	case v.RollbackTo != 0:
		Say(w, "Rolled back %s to version %d, as version %d.", key, v.RollbackTo, v.Number)
	case v.Disabled:
		Say(w, "Disabled %s, as version %d.", key, v.Number)
	default:
		Say(w, "%s is at version %d.", key, v.Number)
	}
}

// ConfigTemplates prints one row for each ConfigTemplate.
func ConfigTemplates(w io.Writer, templates []client.ConfigTemplateSummary) {
	rows := [][]string{{"NAME", "NAMESPACE", "STATE", "CHART", "VERSION", "DESCRIPTION", "INSTANCES", "MESSAGE"}}
	for _, t := range templates {
		rows = append(rows, sharedRow(t.SharedSummary, cell(t.Chart), cell(t.Version), cell(ansi.Truncate(t.Description, maxListedMessage, "…"))))
	}
	write(styled(w), columns("", rows)...)
}
