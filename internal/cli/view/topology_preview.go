package view

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/davit-io/davit/internal/client/topologies"
	"github.com/davit-io/davit/internal/kube/diff"
)

var fateStyles = map[topologies.Fate]lipgloss.Style{topologies.Created: good, topologies.Changed: unsure, topologies.Removed: bad, topologies.Failing: bad, topologies.Unseen: unsure}

// TopologyPreview prints what would become of each node and of the namespace, and then the change of each object.
func TopologyPreview(w io.Writer, title string, preview *topologies.Preview) {
	w = styled(w)
	write(w, strong.Render(oneLine(title)))
	var changes []diff.Change
	rows := [][]string{{"NODE", "WOULD BE", "DETAIL"}}
	for _, node := range preview.Nodes {
		rows = append(rows, []string{cmp.Or(oneLine(node.Name), "(shared)"), fateStyles[node.Fate].Render(string(node.Fate)), oneLine(node.Note)})
		changes = append(changes, node.Changes...)
	}
	if len(preview.Steps) > 0 {
		rows = stepRows(preview.Steps)
	}
	if len(rows) > 1 {
		write(w, append([]string{""}, columns("", rows)...)...)
	}
	if n := preview.Namespace; n != nil {
		write(w, "", explained("The namespace "+n.Name+" would be "+fateStyles[n.Fate].Render(string(n.Fate)), oneLine(n.Note))+".")
	}
	if slices.ContainsFunc(changes, func(c diff.Change) bool { return c.Verb != diff.Unchanged }) {
		write(w, "")
		diff.Print(w, changes)
	}
}

func stepRows(steps []topologies.StepPreview) [][]string {
	rows := [][]string{{"STEP", "NODE", "AFTER", "ACTIONS"}}
	for _, s := range steps {
		after := strings.Join(s.After, ", ")
		if s.Fallback {
			after = cmp.Or(after, "a failure or a cancellation")
		}
		rows = append(rows, []string{oneLine(s.Name), cell(s.Node), cell(after), cell(strings.Join(s.Actions, ", "))})
	}
	return rows
}
