package view

import (
	"fmt"
	"io"
	"slices"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/kube/diff"
	"github.com/davit-io/davit/internal/release"
)

// Preview prints what an operation would do: its hooks, then each object that changes.
func Preview(w io.Writer, inst *v1alpha1.Instance, preview *release.Preview) {
	w = styled(w)
	previewPart(w, previewTitle(inst, preview), preview)
	for _, former := range preview.Former {
		write(w, "")
		previewPart(w, fmt.Sprintf("Would uninstall the former release %s.", former.Place), former)
	}
}

func previewPart(w io.Writer, title string, preview *release.Preview) {
	write(w, strong.Render(oneLine(title)), "")
	if len(preview.Hooks) > 0 {
		var rows [][]string
		for _, hook := range preview.Hooks {
			rows = append(rows, []string{busy.Render(oneLine(hook.Event)), oneLine(hook.String())})
		}
		write(w, slices.Concat([]string{"Hooks that would run, in order:"}, columns("  ", rows), []string{""})...)
	}
	for _, warning := range preview.Warnings {
		write(w, unsure.Render("Warning:")+" "+Clean(warning), "")
	}
	// Nothing is known of a former release whose cluster cannot be read.
	if preview.Place == nil || len(preview.Changes) > 0 || len(preview.Warnings) == 0 {
		diff.Print(w, preview.Changes)
	}
}

func previewTitle(inst *v1alpha1.Instance, p *release.Preview) string {
	key, revision := subject(inst), revisionOf(p.Revision, p.Chart)
	switch p.Action {
	case v1alpha1.ActionInstall:
		return fmt.Sprintf("Would install %s as %s.", key, revision)
	case v1alpha1.ActionUpgrade:
		return fmt.Sprintf("Would upgrade %s to %s.", key, revision)
	case v1alpha1.ActionConfigure:
		return fmt.Sprintf("Would configure %s as %s.", key, revision)
	case v1alpha1.ActionRollback:
		return fmt.Sprintf("Would roll back %s to revision %d, as %s.", key, inst.Spec.RollbackTo, revision)
	case v1alpha1.ActionMove:
		return fmt.Sprintf("Would move %s to %s, as %s.", client.KeyOf(inst), destination(inst, *p.Place), revision)
	case v1alpha1.ActionAdopt:
		return fmt.Sprintf("Would adopt %s at %s.", key, revision)
	case v1alpha1.ActionUninstall:
		return fmt.Sprintf("Would uninstall %s.", key)
	default:
		title := fmt.Sprintf("%s has these inputs already, in %s.", key, revision)
		if client.ChangesObjects(p) {
			title += " The cluster has drifted: this is what it would take to match."
		}
		return title
	}
}

func revisionOf(number int, chart string) string {
	if chart == "" {
		return fmt.Sprintf("revision %d", number)
	}
	return fmt.Sprintf("revision %d (%s)", number, chart)
}
