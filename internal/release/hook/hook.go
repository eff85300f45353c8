// Package hook runs a chart's hooks, each once for each operation and event.
//
// A Job or Pod is created held, so that it cannot run. Its UID goes into the journal, and only then is it
// started, by a patch that names that UID. A finalizer keeps it until its result is in the journal too.
// After a crash, the journal and the cluster together tell whether to create, to start, to wait or to move on.
// A copy that a deposed leader creates late is never recorded, so it never starts, and is collected.
//
// Nothing here blocks on a Job: callers come back when a watch fires.
package hook

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/manifest"
)

// A Hook is one object that is created at an event.
type Hook struct {
	manifest.Document
	// Policies are the delete policies that the chart states.
	Policies []releasev1.HookDeletePolicy
}

// ForEvent lists the hooks of an event in the order in which Helm runs them.
func ForEvent(all []*releasev1.Hook, event releasev1.HookEvent) ([]Hook, error) {
	matching := slices.DeleteFunc(slices.Clone(all), func(h *releasev1.Hook) bool { return !slices.Contains(h.Events, event) })
	// They are stored in the order of their kinds, which settles ties.
	slices.SortStableFunc(matching, func(a, b *releasev1.Hook) int {
		return cmp.Or(cmp.Compare(a.Weight, b.Weight), cmp.Compare(a.Name, b.Name))
	})
	var hooks []Hook
	for _, stored := range matching {
		docs, err := manifest.Parse(stored.Path, stored.Manifest)
		if err != nil {
			return nil, err
		}
		for _, doc := range docs {
			doc.Source = stored.Path
			hooks = append(hooks, Hook{Document: doc, Policies: stored.DeletePolicies})
		}
	}
	return hooks, nil
}

// Named returns the hook's document, with a name derived from seed if it has only a generateName.
func (h Hook) Named(seed string) manifest.Document {
	doc := h.Document
	if doc.GetName() == "" {
		// As the API server does, leave room for the suffix within 63 characters.
		prefix := doc.GetGenerateName()
		sum := sha256.Sum256([]byte(seed))
		doc.Unstructured = doc.DeepCopy()
		doc.SetName(prefix[:min(len(prefix), 55)] + hex.EncodeToString(sum[:4]))
	}
	return doc
}

// Ref describes the hook before it is placed on a cluster.
func (h Hook) Ref(event releasev1.HookEvent) v1alpha1.HookRef {
	gk := h.GroupKind()
	ref := v1alpha1.ObjectRef{Group: gk.Group, Kind: gk.Kind, Namespace: h.GetNamespace(), Name: cmp.Or(h.GetName(), h.GetGenerateName()+"*")}
	return v1alpha1.HookRef{ObjectRef: ref, Event: event.String()}
}

// replaces reports whether the chart wants an earlier run's object deleted first.
func (h Hook) replaces() bool {
	return len(h.Policies) == 0 || slices.Contains(h.Policies, releasev1.HookBeforeHookCreation)
}

// Runs reports whether a hook of this kind is awaited, as opposed to being done once it exists.
func Runs(ref v1alpha1.ObjectRef) bool { return kube.Jobs.Has(ref) || kube.Pods.Has(ref) }

// listHas reports whether a comma-separated annotation has a word.
func listHas(list, word string) bool {
	return slices.ContainsFunc(strings.Split(list, ","), func(item string) bool { return strings.EqualFold(strings.TrimSpace(item), word) })
}
