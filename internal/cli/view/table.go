package view

import (
	"cmp"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/davit-io/davit/internal/client"
)

// columns aligns rows whose cells may be coloured, which text/tabwriter would count as width.
func columns(margin string, rows [][]string) []string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+3))
		}
		lines[n] = strings.TrimRight(margin+line.String(), " ")
	}
	return lines
}

func ago(then, now time.Time) string {
	if then.IsZero() {
		return "-"
	}
	return duration.HumanDuration(max(now.Sub(then), 0)) + " ago"
}

func number(n int) string {
	if n == 0 {
		return "-"
	}
	return strconv.Itoa(n)
}

func cell(text string) string {
	if text == "" {
		return "-"
	}
	return oneLine(text)
}

func stateCell(state client.State) string {
	switch state {
	case client.StateReady:
		return good.Render(string(state))
	case client.StateFailed, client.StateUnhealthy:
		return bad.Render(string(state))
	case client.StateDiverged, client.StateSuspended:
		return unsure.Render(string(state))
	default:
		return busy.Render(string(state))
	}
}

// maxListedMessage keeps a row of the list short. `davit status` has the rest.
const maxListedMessage = 80

// List prints one row for each Instance.
func List(w io.Writer, summaries []client.Summary, now time.Time) {
	rows := [][]string{{"NAME", "NAMESPACE", "CLUSTER", "REVISION", "STATE", "DRIFTED", "CHART", "UPDATED", "MESSAGE"}}
	for _, s := range summaries {
		message := ansi.Truncate(oneLine(s.Message), maxListedMessage, "…")
		if s.State == client.StateReady {
			message = ""
		}
		rows = append(rows, []string{
			s.Name, s.Namespace, cmp.Or(oneLine(s.Cluster), "(hub)"), number(s.Revision), stateCell(s.State), number(s.Drifted), cell(s.Chart), ago(s.Updated, now), message,
		})
	}
	write(styled(w), columns("", rows)...)
}

// History prints one row for each revision.
func History(w io.Writer, revisions []client.Revision) {
	rows := [][]string{{"REVISION", "UPDATED", "STATUS", "CHART", "APP VERSION", "ORIGIN", "DESCRIPTION"}}
	for _, r := range revisions {
		rows = append(rows, []string{
			number(r.Revision), r.Updated.Local().Format(time.DateTime), cell(r.Status.String()),
			cell(r.Chart), cell(r.AppVersion), string(r.Origin), oneLine(r.Description),
		})
	}
	write(w, columns("", rows)...)
}
