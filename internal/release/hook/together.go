package hook

import (
	"context"
	"errors"
	"time"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
)

// replacePatience has room for the object of an earlier run to go, whose pod may use all its grace period.
const replacePatience = time.Minute

// CreateAll creates the hooks of an operation that has no others, whatever their delete policies, and starts none.
// It returns how long to wait, or zero once each has been created or has failed.
func (r *Runner) CreateAll(ctx context.Context, event releasev1.HookEvent, hooks []Hook) (time.Duration, error) {
	for i, hook := range hooks {
		if i < len(r.Operation.Hooks) && r.Operation.Hooks[i].State != v1alpha1.HookPending {
			continue
		}
		hook.Policies = nil
		if after, err := r.begin(ctx, event, i, i, hook, replacePatience); err != nil || after > 0 {
			return after, err
		}
	}
	return 0, nil
}

// FollowAll starts and awaits what CreateAll has created, side by side. It returns how long to wait, or zero once each has a result.
func (r *Runner) FollowAll(ctx context.Context) (soonest time.Duration, err error) {
	for i := range r.Operation.Hooks {
		after, err := r.follow(ctx, &r.Operation.Hooks[i])
		if err != nil {
			return 0, err
		}
		if after > 0 && (soonest == 0 || after < soonest) {
			soonest = after
		}
	}
	return soonest, nil
}

// Delete deletes objects that hooks have left, but for Namespaces, CRDs and what is marked to be kept.
// A later hook may have overwritten one, which keeps its UID, so ours tells whose it is now.
func Delete(ctx context.Context, cluster *kube.Cluster, objects []v1alpha1.HookObject, ours func(metav1.Object) bool) error {
	api, err := cluster.API(ctx)
	if err != nil {
		return err
	}
	return kube.Each(objects, func(_ int, left v1alpha1.HookObject) error {
		at, err := api.Locate(left.ObjectRef, "")
		if errors.Is(err, kube.ErrUnknownKind) || kube.Namespaces.Has(left.ObjectRef) || kube.CRDs.Has(left.ObjectRef) {
			return nil
		}
		if err != nil {
			return err
		}
		live, err := cluster.GetMetadata(ctx, at)
		if err != nil || live == nil || live.UID != left.UID || !ours(live) || apply.Kept(live) {
			return err
		}
		return discard(ctx, cluster, at, live)
	})
}
