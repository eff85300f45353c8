package crash

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
)

// An Outcome is what a namespace holds, less what differs between any two runs.
// What is on an edge follows what is on the hub, and begins like "edge-1: ".
type Outcome struct {
	// Objects maps "Kind name" to YAML. It has the Instance, and nothing that the cluster's own controllers made.
	Objects map[string]string
	// Revisions are Helm's records, oldest first, as YAML.
	Revisions []string
	// Starts are the pods that have started since the run began, each with the passwords that it was given.
	Starts []string

	// unrest names something that the cluster or the operator has yet to clear away.
	unrest string
}

// Diff says how another outcome differs from this one. It is empty if they are equal and the other is at rest.
func (o Outcome) Diff(got Outcome) string {
	var parts []string
	for _, part := range []struct{ name, diff string }{
		{"objects", cmp.Diff(o.Objects, got.Objects)},
		{"revisions", cmp.Diff(o.Revisions, got.Revisions)},
		{"pod starts", cmp.Diff(o.Starts, got.Starts)},
	} {
		if part.diff != "" {
			parts = append(parts, fmt.Sprintf("the %s differ (-undisturbed +this run):\n%s", part.name, part.diff))
		}
	}
	return strings.Join(slices.DeleteFunc(append(parts, got.unrest), func(s string) bool { return s == "" }), "\n")
}

// Observe returns what the namespace holds now. It also notes each password and each object's UID,
// so that a later outcome shows if one was replaced.
func (r *Run) Observe() Outcome {
	r.t.Helper()
	outcome := Outcome{Objects: map[string]string{}}
	for _, o := range r.observers {
		// Records come first, as they are the first to hold a new password.
		for _, record := range o.env.Records(r.life.Instance) {
			outcome.Revisions = append(outcome.Revisions, o.describeRecord(record))
		}
		objects := o.list()
		maps.Copy(outcome.Objects, o.describeObjects(objects))
		if why := unrest(objects, o.env.Client.Scheme()); why != "" {
			outcome.unrest = o.prefix + why
		}
		for _, start := range o.pods.Starts() {
			outcome.Starts = append(outcome.Starts, o.describeStart(start))
		}
	}
	return outcome
}
