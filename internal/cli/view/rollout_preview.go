package view

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/kube/diff"
	"github.com/davit-io/davit/internal/release"
)

// RolloutPreview prints which clusters would change in which wave, and then each distinct change once.
func RolloutPreview(w io.Writer, key client.Key, preview *client.RolloutPreview) {
	type group struct {
		change   *release.Preview
		clusters []string
	}
	var groups []group
	rows, changing := [][]string{{"WAVE", "CLUSTER", "CHANGE", "DETAIL"}}, 0
	for _, c := range preview.Clusters {
		rows = append(rows, []string{number(c.Wave), c.Cluster, changeCell(c), oneLine(strings.TrimSpace(c.Error + " " + c.Note))})
		if c.Change != nil || c.Unseen || c.Leaves != "" {
			changing++
		}
		if c.Change == nil {
			continue
		}
		i := slices.IndexFunc(groups, func(g group) bool { return reflect.DeepEqual(effect(g.change), effect(c.Change)) })
		if i < 0 {
			i, groups = len(groups), append(groups, group{change: c.Change})
		}
		groups[i].clusters = append(groups[i].clusters, c.Cluster)
	}
	title := fmt.Sprintf("Version %d of %s would change %d of %d clusters.", preview.Version, key, changing, len(preview.Clusters))
	if len(preview.Changes) > 0 {
		title += " It differs in: " + strings.Join(preview.Changes, ", ") + "."
	}
	if preview.Paused {
		title += " The Rollout is paused."
	}
	w = styled(w)
	write(w, strong.Render(oneLine(title)))
	if len(preview.Clusters) > 0 {
		write(w, append([]string{""}, columns("", rows)...)...)
	}
	for _, g := range groups {
		write(w, "")
		previewPart(w, "On "+strings.Join(g.clusters, ", ")+":", g.change)
	}
}

// effect leaves out what differs between clusters that change alike.
func effect(p *release.Preview) release.Preview {
	return release.Preview{Changes: p.Changes, Hooks: p.Hooks, Warnings: p.Warnings}
}

func changeCell(c client.ClusterPreview) string {
	switch {
	case c.Leaves == v1alpha1.DeletionDelete:
		return bad.Render("leaves, and is uninstalled")
	case c.Leaves != "":
		return unsure.Render("leaves, and keeps a plain Helm release")
	case c.Error != "":
		return bad.Render("would fail")
	case c.Unseen:
		return unsure.Render("unknown")
	case c.Change == nil:
		return "none"
	}
	objects := len(slices.DeleteFunc(slices.Clone(c.Change.Changes), func(c diff.Change) bool { return c.Verb == diff.Unchanged }))
	text := fmt.Sprintf("%s, %d objects", strings.ToLower(string(c.Change.Action)), objects)
	if objects == 1 {
		return strings.TrimSuffix(text, "s")
	}
	return text
}
