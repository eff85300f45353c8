package harness

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
)

// Records reads a release's revisions, oldest first. It uses Helm's storage driver and none of davit's code.
func (e *Env) Records(release string) []*releasev1.Release {
	e.t.Helper()
	return e.records(map[string]string{"owner": "helm", "name": release})
}

// History gives a release's revisions in the form "1 superseded", "2 deployed".
func (e *Env) History(release string) []string {
	e.t.Helper()
	var lines []string
	for _, r := range e.Records(release) {
		lines = append(lines, fmt.Sprint(r.Version, " ", r.Info.Status))
	}
	return lines
}

func (e *Env) records(labels map[string]string) []*releasev1.Release {
	e.t.Helper()
	found, err := driver.NewSecrets(e.Clientset.CoreV1().Secrets(e.Namespace)).Query(labels)
	if errors.Is(err, driver.ErrReleaseNotFound) {
		return nil
	}
	check(e.t, err)
	var records []*releasev1.Release
	for _, one := range found {
		record, ok := one.(*releasev1.Release)
		if !ok {
			e.t.Fatalf("Helm's driver gave a %T", one)
		}
		records = append(records, record)
	}
	slices.SortFunc(records, func(a, b *releasev1.Release) int { return cmp.Compare(a.Version, b.Version) })
	return records
}
