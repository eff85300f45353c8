package client

import (
	"context"
	"slices"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/manifest"
	"github.com/davit-io/davit/internal/kube/redact"
)

// liveRevisions are those whose pods may be running: the deployed one, and that of the latest operation.
func liveRevisions(inst *v1alpha1.Instance) []int {
	return slices.Compact([]int{inst.Status.Revision, latestOperation(inst).Revision})
}

// masker knows the Secrets of the live revisions, as far as the user may read their records.
func (c *Client) masker(ctx context.Context, inst *v1alpha1.Instance) *redact.Masker {
	var texts []string
	for _, revision := range liveRevisions(inst) {
		if stored, err := c.record(ctx, inst, revision); err == nil {
			texts = append(texts, stored.Manifest)
			for _, hook := range stored.Hooks {
				texts = append(texts, hook.Manifest)
			}
		}
	}
	objects := c.engine.Inputs.Secrets(ctx, inst, v1alpha1.Snapshot{}, nil)
	for _, text := range texts {
		docs, _ := manifest.Parse("", text) // it was parsed before it was stored
		for _, doc := range docs {
			objects = append(objects, doc.Unstructured)
		}
	}
	return redact.New(objects...)
}
