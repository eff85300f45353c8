package view

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/rollout"
	"github.com/davit-io/davit/internal/client"
)

func rolloutStateCell(state string) string {
	switch state {
	case v1alpha1.ConditionReady:
		return good.Render(state)
	case v1alpha1.ReasonProgressing, v1alpha1.ReasonSoaking, string(rollout.StateUpdating), string(rollout.StateLeaving):
		return busy.Render(state)
	case v1alpha1.ReasonHalted, v1alpha1.ReasonClustersFailed, string(rollout.StateFailed):
		return bad.Render(state)
	case string(rollout.StateWaiting):
		return faint.Render(state)
	}
	return unsure.Render(oneLine(state))
}

// Rollouts prints one row for each Rollout.
func Rollouts(w io.Writer, summaries []client.RolloutSummary) {
	rows := [][]string{{"NAME", "NAMESPACE", "VERSION", "UPDATED", "STATE", "MESSAGE"}}
	for _, s := range summaries {
		rows = append(rows, []string{
			s.Name, s.Namespace, number(s.Version), fmt.Sprintf("%d/%d", s.Updated, s.Clusters),
			rolloutStateCell(s.State), ansi.Truncate(oneLine(s.Message), maxListedMessage, "…"),
		})
	}
	write(styled(w), columns("", rows)...)
}

func rowDetail(row rollout.Row) string {
	if row.Wave == 0 {
		return oneLine(row.Message)
	}
	return explained(fmt.Sprint("wave ", row.Wave), oneLine(row.Message))
}

func clusterTable(rows []rollout.Row) []string {
	if len(rows) == 0 {
		return nil
	}
	cells := [][]string{{"CLUSTER", "VERSION", "STATE", "DETAIL"}}
	for _, row := range rows {
		cells = append(cells, []string{row.Cluster, number(row.Version), rolloutStateCell(string(row.State)), rowDetail(row)})
	}
	return columns("", cells)
}

// RolloutClusters prints the table of a Rollout's clusters.
func RolloutClusters(w io.Writer, report *client.RolloutReport) {
	write(styled(w), clusterTable(report.Rows)...)
}

// RolloutStatus prints a Rollout's state, its clusters and its versions.
func RolloutStatus(w io.Writer, report *client.RolloutReport, now time.Time) {
	spec := report.Rollout.Spec
	lines := columns("", [][]string{
		{"Rollout:", report.Namespace + "/" + report.Name},
		{"State:", explained(rolloutStateCell(report.State), oneLine(report.Message))},
		{"Selector:", strings.Replace(oneLine(metav1.FormatLabelSelector(&spec.Selector)), "<none>", "every Cluster", 1)},
		{"Waves:", pace(spec)},
	})
	if table := clusterTable(report.Rows); table != nil {
		lines = slices.Concat(lines, []string{""}, table)
	}
	if len(report.Versions) > 0 {
		versions := [][]string{{"VERSION", "MADE", "STATUS", "CHANGED"}}
		for _, v := range report.Versions {
			versions = append(versions, []string{number(v.Number), ago(v.Time.Time, now), standing(report, v), cell(strings.Join(v.Changes, ", "))})
		}
		lines = slices.Concat(lines, []string{""}, columns("", versions))
	}
	var cause v1alpha1.Cause
	if len(report.Failures) > 0 {
		cause = report.Failures[0].Cause
	}
	write(styled(w), append(lines, evidence(cause, report.Advice())...)...)
}

func pace(spec v1alpha1.RolloutSpec) string {
	var waves []string
	for _, wave := range spec.Waves {
		waves = append(waves, wave.String())
	}
	text := cmp.Or(strings.Join(waves, ", "), "all at once")
	if spec.Soak != nil && spec.Soak.Duration > 0 {
		text += "; each soaks for " + spec.Soak.Duration.String()
	}
	if spec.MaxFailures != nil {
		text += "; " + spec.MaxFailures.String() + " may fail"
	}
	return text
}

func standing(report *client.RolloutReport, v v1alpha1.RolloutVersion) string {
	switch {
	case v.Number == report.GoodVersion:
		return "good"
	case v.Number == report.Version:
		return "wanted"
	case v.Good:
		return "superseded"
	}
	return "given up"
}

// A board is what a Progress last saw of a Rollout.
type board struct {
	report *client.RolloutReport
}

// ObserveRollout shows a table of the clusters on a terminal, and elsewhere a line for each that has changed.
func (p *Progress) ObserveRollout(report *client.RolloutReport) {
	p.mu.Lock()
	defer p.mu.Unlock()
	news := p.board.observe(report)
	if p.terminal != nil {
		news = nil
	}
	p.show(news)
}

func (b *board) observe(report *client.RolloutReport) (news []step) {
	before, was := cmp.Or(b.report, &client.RolloutReport{}), map[string]rollout.Row{}
	for _, row := range before.Rows {
		was[row.Cluster] = row
	}
	for _, row := range report.Rows {
		old, seen := was[row.Cluster]
		// What an update waits for changes all the time.
		if same := old.State == row.State && old.Version == row.Version && (old.Message == row.Message || row.State != rollout.StateFailed); !same && (seen || b.report != nil || row.State != rollout.StateWaiting) {
			news = append(news, rowStep(row))
		}
	}
	if wave := report.Rollout.Status.Wave; !meta.IsStatusConditionFalse(report.Rollout.Status.Conditions, v1alpha1.ConditionReconciling) &&
		(b.report == nil || report.State != before.State || wave != before.Rollout.Status.Wave || report.Version != before.Version) {
		// What has ended belongs to the wave before.
		begun := slices.DeleteFunc(slices.Clone(news), func(s step) bool { return s.state != underWay })
		ended := slices.DeleteFunc(news, func(s step) bool { return s.state == underWay })
		news = slices.Concat(ended, []step{{state: heading, text: headline(report)}}, begun)
	}
	b.report = report
	return news
}

func headline(report *client.RolloutReport) string {
	return "Rollout " + report.Name + ": " + report.Message
}

func rowStep(row rollout.Row) step {
	switch row.State {
	case rollout.StateReady:
		return step{state: done, text: fmt.Sprintf("%s is ready with version %d", row.Cluster, row.Version)}
	case rollout.StateUpdating:
		return step{state: underWay, text: fmt.Sprintf("%s is getting version %d", row.Cluster, row.Version)}
	case rollout.StateFailed:
		return step{state: broken, text: row.Cluster + ": " + row.Message}
	case rollout.StateLeaving:
		return step{state: underWay, text: row.Cluster + " is leaving"}
	}
	return step{state: remark, text: explained(row.Cluster+" is "+strings.ToLower(string(row.State)), rowDetail(row))}
}

// frame fits the table on the screen. If it is too long, the clusters that are ready or waiting make room.
func (b *board) frame(elapsed time.Duration, width, height int) []string {
	rows, room := slices.Clone(b.report.Rows), max(height-4, 1)
	if len(rows) > room {
		dull := func(r rollout.Row) int {
			return slices.Index([]rollout.State{rollout.StateWaiting, rollout.StateReady}, r.State)
		}
		slices.SortStableFunc(rows, func(a, b rollout.Row) int { return cmp.Compare(dull(a), dull(b)) })
		rows = rows[:room]
	}
	return tableFrame(clusterTable(rows), headline(b.report), len(b.report.Rows)-len(rows), "clusters", elapsed, width, height)
}
