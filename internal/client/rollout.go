package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/rollout"
	"github.com/davit-io/davit/internal/kube"
)

// GetRollout reads a Rollout. Its error may be ErrNotFound or ErrNoOperator.
func (c *Client) GetRollout(ctx context.Context, key Key) (*v1alpha1.Rollout, error) {
	if err := CheckKey(key); err != nil {
		return nil, err
	}
	r := &v1alpha1.Rollout{}
	switch err := c.hub.Get(ctx, key, r); {
	case kube.IsNotServed(err):
		return nil, errNoCRDs
	case apierrors.IsNotFound(err):
		return nil, fmt.Errorf("the Rollout %s %w", key, ErrNotFound)
	case err != nil:
		return nil, fmt.Errorf("reading Rollout %s: %w", key, err)
	}
	return r, nil
}

// ListRollouts reads the Rollouts of a namespace, or of all if it is empty.
func (c *Client) ListRollouts(ctx context.Context, namespace string) ([]v1alpha1.Rollout, error) {
	if err := CheckNamespace(namespace); namespace != "" && err != nil {
		return nil, err
	}
	var list v1alpha1.RolloutList
	switch err := c.hub.List(ctx, &list, ctrlclient.InNamespace(namespace)); {
	case apierrors.IsNotFound(err):
		return nil, errNoCRDs
	case err != nil:
		return nil, fmt.Errorf("listing Rollouts: %w", err)
	}
	return list.Items, nil
}

// RolloutCommand spells a command on a Rollout, for advice.
func RolloutCommand(verb string, r *v1alpha1.Rollout, more ...string) string {
	return Command("rollout "+verb, &v1alpha1.Instance{ObjectMeta: r.ObjectMeta}, more...)
}

// A RolloutSummary is a Rollout in brief.
type RolloutSummary struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	// State is Ready, or the reason why it is not.
	State       string `json:"state"`
	Message     string `json:"message,omitempty"`
	Version     int    `json:"version"`
	GoodVersion int    `json:"goodVersion,omitempty"`
	Clusters    int    `json:"clusters"`
	Updated     int    `json:"updated"`
}

// SummarizeRollout sums a Rollout up.
func SummarizeRollout(r *v1alpha1.Rollout) RolloutSummary {
	s := RolloutSummary{
		Name: r.Name, Namespace: r.Namespace, State: "Pending", Message: "waiting for the operator",
		Version: r.Status.Version, GoodVersion: r.Status.GoodVersion, Clusters: r.Status.Clusters, Updated: r.Status.Updated,
	}
	if ready := meta.FindStatusCondition(r.Status.Conditions, v1alpha1.ConditionReady); ready != nil && ready.ObservedGeneration >= r.Generation {
		if s.State, s.Message = ready.Reason, ready.Message; ready.Status == metav1.ConditionTrue {
			s.State = v1alpha1.ConditionReady
		}
	}
	return s
}

// editRollout changes the spec of a Rollout that exists.
func (c *Client) editRollout(ctx context.Context, key Key, change func(*v1alpha1.Rollout) error) (*v1alpha1.Rollout, error) {
	for attempt := 1; ; attempt++ {
		r, err := c.GetRollout(ctx, key)
		if err != nil {
			return nil, err
		}
		before := r.Spec.DeepCopy()
		if err := change(r); err != nil || equality.Semantic.DeepEqual(before, &r.Spec) {
			return r, err
		}
		if err = c.hub.Update(ctx, r); err == nil {
			return r, nil
		}
		if !apierrors.IsConflict(err) || attempt == submitAttempts {
			return nil, fmt.Errorf("writing Rollout %s: %w", key, err)
		}
	}
}

func checkRolloutStays(r *v1alpha1.Rollout) error {
	if r.DeletionTimestamp != nil {
		return fmt.Errorf("the Rollout %s is being deleted: see it through with %s", ctrlclient.ObjectKeyFromObject(r), RolloutCommand("delete", r))
	}
	return nil
}

// PauseRollout gives a new version to no further cluster. It needs no operator: one that comes back must find the pause.
func (c *Client) PauseRollout(ctx context.Context, key Key) (*v1alpha1.Rollout, error) {
	return c.editRollout(ctx, key, func(r *v1alpha1.Rollout) error {
		r.Spec.Paused = true
		return checkRolloutStays(r)
	})
}

// ResumeRollout ends a pause. Without one, or after a halt, it tries the failed clusters again.
func (c *Client) ResumeRollout(ctx context.Context, key Key) (*v1alpha1.Rollout, error) {
	if err := c.CheckOperator(ctx); err != nil {
		return nil, err
	}
	return c.editRollout(ctx, key, func(r *v1alpha1.Rollout) error {
		if !r.Spec.Paused || SummarizeRollout(r).State == v1alpha1.ReasonHalted {
			r.Spec.Retry = newToken()
		}
		r.Spec.Paused = false
		return checkRolloutStays(r)
	})
}

// UndoRollout pins a Rollout to a kept version or, for 0, to the good one before the present.
func (c *Client) UndoRollout(ctx context.Context, key Key, version int) (*v1alpha1.Rollout, error) {
	if err := c.CheckOperator(ctx); err != nil {
		return nil, err
	}
	return c.editRollout(ctx, key, func(r *v1alpha1.Rollout) error { return undo(r, version) })
}

func undo(r *v1alpha1.Rollout, version int) error {
	key, to := ctrlclient.ObjectKeyFromObject(r), cmp.Or(version, rollout.UndoTarget(&r.Status))
	// An undo that has not come through is seen through, and not taken one version further.
	if pin := r.Spec.RollbackTo; version == 0 && pin != 0 && (pin != r.Status.GoodVersion || pin != r.Status.Version || SummarizeRollout(r).State == v1alpha1.ReasonProgressing) {
		to = pin
	}
	switch {
	case to == 0:
		return fmt.Errorf("the Rollout %s has no earlier good version to go back to: mend it with %s, or end it with %s",
			key, RolloutCommand("apply", r, "CHART"), RolloutCommand("delete", r))
	case r.Status.Find(to) == nil:
		var kept []string
		for _, v := range r.Status.Versions {
			kept = append(kept, strconv.Itoa(v.Number))
		}
		return fmt.Errorf("the Rollout %s has no version %d: it keeps %s", key, to, cmp.Or(strings.Join(kept, ", "), "none"))
	}
	r.Spec.RollbackTo, r.Spec.Paused = to, false
	return checkRolloutStays(r)
}

// DeleteRollout deletes a Rollout, with another deletion policy unless that is empty.
func (c *Client) DeleteRollout(ctx context.Context, key Key, policy v1alpha1.DeletionPolicy) (*v1alpha1.Rollout, error) {
	if err := c.CheckOperator(ctx); err != nil {
		return nil, err
	}
	r, err := c.editRollout(ctx, key, func(r *v1alpha1.Rollout) error {
		if r.DeletionTimestamp != nil && policy == v1alpha1.DeletionDelete && r.Spec.DeletionPolicy != policy {
			return errors.New("its releases are being left as they are already")
		}
		r.Spec.DeletionPolicy = cmp.Or(policy, r.Spec.DeletionPolicy)
		return c.checkRolloutUnneeded(ctx, r)
	})
	if err != nil {
		return nil, err
	}
	if err := c.hub.Delete(ctx, r.DeepCopy(), ctrlclient.Preconditions{UID: &r.UID}); ctrlclient.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("deleting Rollout %s: %w", key, err)
	}
	r.DeletionTimestamp = new(metav1.Now())
	return r, nil
}
