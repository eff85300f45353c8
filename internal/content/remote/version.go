package remote

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// pick chooses among versions as Helm does: the exact one, or else the highest
// in the range. An empty range means the newest that is no prerelease.
func pick(versions []string, wanted string) (string, error) {
	if wanted != "" && slices.Contains(versions, wanted) {
		return wanted, nil
	}
	constraint, err := semver.NewConstraint(cmp.Or(wanted, "*"))
	if err != nil {
		return "", permanentf("%q is neither a version nor a range such as ^1.2", wanted)
	}
	var known []*semver.Version
	for _, text := range versions {
		if version, err := semver.NewVersion(text); err == nil {
			known = append(known, version)
		}
	}
	slices.SortStableFunc(known, func(a, b *semver.Version) int { return b.Compare(a) })
	switch at := slices.IndexFunc(known, constraint.Check); {
	case at >= 0:
		return known[at].Original(), nil
	case len(known) == 0:
		return "", permanentf("the chart has no versions")
	case wanted == "":
		return "", permanentf("the chart has only prereleases: ask for one, such as %s", known[0].Original())
	}
	return "", permanentf("no version matches %q: the newest is %s", wanted, known[0].Original())
}

// satisfies reports whether a version is the wanted one or in its range. Any version satisfies an empty one.
func satisfies(version, wanted string) bool {
	if wanted == "" {
		return true
	}
	_, err := pick([]string{version}, wanted)
	return err == nil
}

// isFullVersion is true for 1.2.3 and v1.2.3, but not for 1.2, a date or a range.
func isFullVersion(text string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(text, "v"))
	return err == nil
}

func isRange(text string) bool {
	_, err := semver.NewConstraint(cmp.Or(text, "*"))
	return err == nil && !isFullVersion(text)
}
