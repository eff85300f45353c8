package diff

import (
	"fmt"
	"io"
	"strings"

	"charm.land/lipgloss/v2"
)

var (
	plain   = lipgloss.NewStyle().TabWidth(lipgloss.NoTabConversion)
	added   = plain.Foreground(lipgloss.Green)
	removed = plain.Foreground(lipgloss.Red)
	changed = plain.Foreground(lipgloss.Yellow)
	aside   = plain.Foreground(lipgloss.Cyan)
)

// verbs is in the order of the summary.
var verbs = []struct {
	verb  Verb
	sign  string
	style lipgloss.Style
}{
	{Create, "+", added},
	{Update, "~", changed},
	{Recreate, "-/+", removed},
	{Delete, "-", removed},
	{Keep, "=", aside},
}

// Print writes a preview: a header, the diff, the note and the refusal of each object
// that changes, then a one-line summary. It always writes ANSI colour, so wrap w in
// a colorprofile writer. A failed write is not reported.
func Print(w io.Writer, changes []Change) {
	var out strings.Builder
	for _, change := range changes {
		if change.Verb == Unchanged && change.Note == "" && change.Refusal == "" {
			continue
		}
		out.WriteString(header(change) + "\n")
		writeDiff(&out, change.Diff)
		writeRemark(&out, aside, "note: ", change.Note)
		writeRemark(&out, removed.Bold(true), "warning: the server would refuse this: ", change.Refusal)
		out.WriteString("\n")
	}
	_, _ = fmt.Fprintln(w, out.String()+summary(changes))
}

func header(change Change) string {
	sign, style := "=", plain
	for _, v := range verbs {
		if v.verb == change.Verb {
			sign, style = v.sign, v.style
		}
	}
	text := fmt.Sprintf("%s %s %s", sign, change.Verb, change.ObjectRef)
	if change.Verb == Keep {
		text += " (leaves the release, stays on the cluster)"
	}
	return style.Bold(true).Render(visible(text))
}

func writeDiff(out *strings.Builder, diff string) {
	// The header has named the object already.
	for line := range strings.Lines(strings.TrimPrefix(diff, "--- "+beforeLabel+"\n+++ "+afterLabel+"\n")) {
		text := visible(strings.TrimSuffix(line, "\n"))
		switch line[0] {
		case '+':
			text = added.Render(text)
		case '-':
			text = removed.Render(text)
		case '@':
			text = aside.Render(text)
		}
		out.WriteString("    " + text + "\n")
	}
}

func writeRemark(out *strings.Builder, style lipgloss.Style, label, text string) {
	for line := range strings.Lines(text) {
		out.WriteString("  " + style.Render(label+visible(strings.TrimSuffix(line, "\n"))) + "\n")
		label = "  "
	}
}

func summary(changes []Change) string {
	counts, refused := map[Verb]int{}, 0
	for _, change := range changes {
		counts[change.Verb]++
		if change.Refusal != "" {
			refused++
		}
	}
	var parts []string
	for _, v := range verbs {
		if counts[v.verb] > 0 {
			parts = append(parts, fmt.Sprintf("%d to %s", counts[v.verb], v.verb))
		}
	}
	if len(parts) == 0 {
		parts = []string{"No changes"}
	} else if counts[Unchanged] > 0 {
		parts = append(parts, fmt.Sprintf("%d unchanged", counts[Unchanged]))
	}
	text := strings.Join(parts, ", ")
	if refused > 0 {
		text += fmt.Sprintf("; the server would refuse %d", refused)
	}
	return text + "."
}
