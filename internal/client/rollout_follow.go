package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/rollout"
	"github.com/davit-io/davit/internal/kube"
)

const (
	rolloutPoll = 250 * time.Millisecond
	// rolloutIdleness is how many times as long as a look took the follower then rests, which spares a hub with many clusters.
	rolloutIdleness = 5
)

// A RolloutReport is a Rollout with a row for each cluster.
type RolloutReport struct {
	RolloutSummary `json:",inline"`

	Rows     []rollout.Row             `json:"rows"`
	Failures []v1alpha1.ClusterFailure `json:"failures,omitempty"`
	Versions []v1alpha1.RolloutVersion `json:"versions,omitempty"`
	Rollout  *v1alpha1.Rollout         `json:"-"`
	// Waves has the wave of each selected cluster.
	Waves map[string]int `json:"-"`
	// Shards has the shard of each of its Instances.
	Shards []string `json:"-"`
}

// lookAround reads a Rollout's world. It is blind, and has no Clusters, if the user may not list them.
func (c *Client) lookAround(ctx context.Context, r *v1alpha1.Rollout) (w *rollout.World, blind bool, err error) {
	if w, err = rollout.Look(ctx, c.hub, r); err != nil {
		return nil, false, err
	}
	if w.Clusters, err = c.ListClusters(ctx, ""); err != nil && !apierrors.IsForbidden(err) {
		return nil, false, err
	}
	blind = err != nil
	// Someone who may read no Secret still gets a report, and the operator says what is lost.
	if err := w.LoadVersions(ctx, rollout.Shelf{Store: c.store, Namespace: r.Namespace}); err != nil && ctx.Err() != nil {
		return nil, false, err
	}
	return w, blind, nil
}

// ReportRollout reads how a Rollout stands on each cluster.
func (c *Client) ReportRollout(ctx context.Context, key Key) (*RolloutReport, error) {
	r, err := c.GetRollout(ctx, key)
	if err != nil {
		return nil, err
	}
	w, blind, err := c.lookAround(ctx, r)
	if err != nil {
		return nil, err
	}
	report := &RolloutReport{RolloutSummary: SummarizeRollout(r), Failures: r.Status.Failures, Versions: r.Status.Versions, Rollout: r, Rows: []rollout.Row{}}
	for i := range w.Instances {
		if inst := &w.Instances[i]; inst.Labels[v1alpha1.RolloutLabel] == r.Name {
			report.Shards = append(report.Shards, v1alpha1.ShardOf(inst))
		}
	}
	if blind {
		w.AssumeClusters()
	}
	if rollout.Check(&r.Spec) == nil {
		report.Rows, report.Waves = append(report.Rows, rollout.Survey(w)...), rollout.Waves(w)
	}
	return report, nil
}

// A RolloutObserver is told how a Rollout goes.
type RolloutObserver interface {
	ObserveRollout(*RolloutReport)
	Remark(string)
}

// FollowRollout waits until the operator has done what it can about a Rollout as it was written, and returns
// the last report. That is nil once a deleted Rollout is gone. Its error may be ErrNoOperator.
func (c *Client) FollowRollout(ctx context.Context, written *v1alpha1.Rollout, observer RolloutObserver) (*RolloutReport, error) {
	var (
		key      = ctrlclient.ObjectKeyFromObject(written)
		deleted  = written.DeletionTimestamp != nil
		mind     = c.shardMinder(observer.Remark)
		last     *RolloutReport
		specRead bool
	)
	pause := func(took time.Duration) time.Duration {
		return max(rolloutPoll, rolloutIdleness*min(took, c.patience.poll))
	}
	err := c.Poll(ctx, Polling{Pause: pause, Remark: observer.Remark}, func() (done, read bool, err error) {
		report, err := c.ReportRollout(ctx, key)
		switch gone := errors.Is(err, ErrNotFound) || err == nil && report.Rollout.UID != written.UID; {
		case gone && deleted:
			return true, true, nil
		case gone:
			return false, false, fmt.Errorf("the Rollout %s was deleted meanwhile", key)
		case kube.IsRefusal(err):
			return false, false, fmt.Errorf("the change was submitted, but cannot be followed: %w", err)
		case err == nil:
			if specRead = report.Rollout.Status.ObservedGeneration >= report.Rollout.Generation; specRead {
				observer.ObserveRollout(report)
			}
			if specRead && !deleted && rests(report) {
				last = report
				return true, true, nil
			}
			mind(ctx, report.Shards)
		}
		return false, specRead, nil
	})
	return last, err
}

func rests(report *RolloutReport) bool {
	return report.State == v1alpha1.ReasonNoClusters ||
		meta.IsStatusConditionPresentAndEqual(report.Rollout.Status.Conditions, v1alpha1.ConditionReconciling, metav1.ConditionFalse)
}

// Err is the reason why a Rollout that rests has not done what was asked, or nil. A pause is none.
func (r *RolloutReport) Err() error {
	if r.State == v1alpha1.ReasonPaused || !meta.IsStatusConditionTrue(r.Rollout.Status.Conditions, v1alpha1.ConditionStalled) {
		return nil
	}
	failure := &FailedError{Key: ctrlclient.ObjectKeyFromObject(r.Rollout), Failure: v1alpha1.Failure{Advice: r.Advice()}}
	if failure.Reason, failure.Message = r.State, fmt.Sprintf("Rollout %s: %s", failure.Key, r.Message); len(r.Failures) > 0 {
		failure.Objects = r.Failures[0].Objects
	}
	return failure
}

// Advice says what the user can do about a Rollout that stands still. It may be empty.
func (r *RolloutReport) Advice() string {
	again := "To try the failed clusters again, run " + RolloutCommand("resume", r.Rollout) + "."
	switch {
	case r.State == v1alpha1.ReasonPaused:
		return "To go on, run " + RolloutCommand("resume", r.Rollout) + "."
	case r.State == v1alpha1.ReasonHalted && r.GoodVersion != 0:
		return fmt.Sprintf("Apply a mended version, or go back to version %d with %s. %s", r.GoodVersion, RolloutCommand("undo", r.Rollout), again)
	case r.State == v1alpha1.ReasonHalted:
		return "Apply a mended version. " + again
	case r.State == v1alpha1.ReasonClustersFailed, len(r.Failures) > 0 && r.State == v1alpha1.ConditionReady:
		return again
	}
	return ""
}
