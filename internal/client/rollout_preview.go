package client

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/rollout"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/inputs"
	"github.com/davit-io/davit/internal/release"
)

// parallelPreviews keeps hundreds of clusters from being dialled at once.
const parallelPreviews = 16

// A RolloutPreview is what a change of a Rollout would do.
type RolloutPreview struct {
	Version int `json:"version"`
	// Changes name the inputs that make it a new version.
	Changes  []string         `json:"changes,omitempty"`
	Paused   bool             `json:"paused,omitempty"`
	Clusters []ClusterPreview `json:"clusters"`
}

// A ClusterPreview is what it would do on one cluster.
type ClusterPreview struct {
	Cluster string `json:"cluster"`
	// Wave is 0 outside the waves.
	Wave int `json:"wave,omitempty"`
	// Change is nil if the cluster's inputs stay, or if there is an error.
	Change *release.Preview `json:"change,omitempty"`
	// Leaves says what becomes of the release on a cluster that is no longer selected.
	Leaves v1alpha1.DeletionPolicy `json:"leaves,omitempty"`
	// Note says what would hold the change up, or why it cannot be shown.
	Note string `json:"note,omitempty"`
	// Unseen means that the cluster would change, and could not be read.
	Unseen bool `json:"unseen,omitempty"`
	// Error says why the version would fail there.
	Error string `json:"error,omitempty"`
}

// Preview shows what the plan would do on each cluster. It writes nothing, and needs no operator.
func (p *RolloutPlan) Preview(ctx context.Context) (*RolloutPreview, error) {
	if p.blind {
		return nil, errors.New("a preview of a Rollout takes the right to list Clusters")
	}
	w, staged, err := p.foresee(ctx)
	if err != nil {
		return nil, err
	}
	prospects := rollout.Forecast(w)
	preview := &RolloutPreview{Version: cmp.Or(w.Rollout.Spec.RollbackTo, w.Rollout.Status.Version), Paused: w.Rollout.Spec.Paused, Clusters: make([]ClusterPreview, len(prospects))}
	if version := w.Rollout.Status.Find(preview.Version); version != nil && p.world.Rollout.Status.Find(preview.Version) == nil {
		preview.Changes = version.Changes
	}
	var group errgroup.Group
	group.SetLimit(parallelPreviews)
	for i, prospect := range prospects {
		group.Go(func() error {
			preview.Clusters[i] = p.client.previewCluster(ctx, prospect, slices.Concat(staged, prospect.Content))
			return ctx.Err()
		})
	}
	return preview, group.Wait()
}

func (c *Client) previewCluster(ctx context.Context, prospect rollout.Prospect, staged []content.Blob) ClusterPreview {
	preview := ClusterPreview{Cluster: prospect.Cluster, Wave: prospect.Wave, Leaves: prospect.Leaves, Note: prospect.Note}
	if prospect.Misfit != nil {
		preview.Error = prospect.Misfit.Error()
	}
	if prospect.Instance == nil {
		return preview
	}
	if preview.Unseen = prospect.Unreachable; preview.Unseen {
		return preview
	}
	drafts := inputs.ConfigDrafts{Content: staged}
	for _, config := range prospect.Configs {
		drafts.Configs = append(drafts.Configs, *config)
	}
	engine := &release.Engine{Hub: c.hub, Fleet: c.engine.Fleet, Renderer: c.engine.Renderer, Inputs: &inputs.Resolver{Hub: c.hub, Store: c.store, AWS: c.engine.Inputs.AWS, Drafts: drafts}}
	switch change, err := engine.Preview(ctx, prospect.Instance, staged...); {
	case OutOfSight(err):
		preview.Unseen, preview.Note = true, Brief(err)
	case err != nil:
		preview.Error = err.Error()
	case change.Action != "":
		preview.Change = change
	}
	return preview
}
