package archive

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

const subchartsDir = "charts/"

// cutSubchart splits a path that Helm hands to a subchart into the entry of charts/ and the rest.
func cutSubchart(name string) (subchart, rest string, ok bool) {
	below, ok := strings.CutPrefix(name, subchartsDir)
	if !ok || path.Ext(name) == ".prov" {
		return "", "", false
	}
	subchart, rest, _ = strings.Cut(below, "/")
	return subchart, rest, true
}

func isPacked(subchart string) bool { return path.Ext(subchart) == ".tgz" }

func isDisabled(subchart string) bool { return strings.IndexAny(subchart, "_.") == 0 }

// expandSubcharts turns packed subcharts into folders and drops those that Helm
// never loads, as helm package does. Helm would give each archive a fresh allowance.
func expandSubcharts(files tree, left *budget, depth int) (tree, error) {
	if depth > MaxNesting {
		return nil, errTooDeep
	}
	own, packed, folders := splitSubcharts(files)
	for _, name := range slices.Sorted(maps.Keys(packed)) {
		subchart, err := unpack(bytes.NewReader(packed[name]), left)
		if err != nil {
			return nil, inSubchart(name, err)
		}
		metadata, err := subchart.metadata()
		if err != nil {
			return nil, inSubchart(name, err)
		}
		folders[freeFolder(metadata.Name, folders)] = subchart
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		subchart, err := expandSubcharts(folders[folder], left, depth+1)
		if err != nil {
			return nil, inSubchart(folder, err)
		}
		for name, data := range subchart {
			own[subchartsDir+folder+"/"+name] = data
		}
	}
	return own, nil
}

func splitSubcharts(files tree) (own, packed tree, folders map[string]tree) {
	own, packed, folders = tree{}, tree{}, map[string]tree{}
	for name, data := range files {
		subchart, rest, ok := cutSubchart(name)
		switch {
		case ok && isDisabled(subchart):
		case ok && rest != "":
			if folders[subchart] == nil {
				folders[subchart] = tree{}
			}
			folders[subchart][rest] = data
		case ok && isPacked(subchart):
			packed[subchart] = data
		default:
			own[name] = data
		}
	}
	return own, packed, folders
}

// freeFolder names a subchart's folder after the chart where it can. Helm goes
// by Chart.yaml, so a second version of one chart does as well under any other name.
func freeFolder(chart string, taken map[string]tree) string {
	if isDisabled(chart) || isPacked(chart) {
		chart = "subchart"
	}
	folder := chart
	for n := 2; taken[folder] != nil; n++ {
		folder = fmt.Sprintf("%s-%d", chart, n)
	}
	return folder
}

func inSubchart(name string, err error) error {
	if isLimit(err) {
		return err
	}
	return fmt.Errorf("%s%s: %w", subchartsDir, name, err)
}
