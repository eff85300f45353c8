// Package profile is the controller of Profiles. It only says whether one can be used: Instances read it themselves.
package profile

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/inputs"
	"github.com/davit-io/davit/internal/kube"
)

type reconciler struct {
	// client reads from the cache.
	client   client.Client
	resolver *inputs.Resolver
}

// Setup adds the controller to a manager whose cache holds the Secrets with [content.Label].
func Setup(mgr ctrl.Manager, resolver *inputs.Resolver) error {
	r := &reconciler{client: mgr.GetClient(), resolver: resolver}
	return ctrl.NewControllerManagedBy(mgr).Named("profile").
		For(&v1alpha1.Profile{}).
		Watches(content.SecretMetadata(), handler.EnqueueRequestsFromMapFunc(r.usersOf)).
		Complete(r)
}

func (r *reconciler) usersOf(ctx context.Context, secret client.Object) (requests []ctrl.Request) {
	digest, ok := content.DigestOf(secret)
	if !ok {
		return nil
	}
	var profiles v1alpha1.ProfileList
	if err := r.client.List(ctx, &profiles, client.InNamespace(secret.GetNamespace()), client.UnsafeDisableDeepCopy); err != nil && ctx.Err() == nil {
		ctrl.LoggerFrom(ctx).Error(err, "cannot find the Profiles that use content", "digest", digest)
	}
	for i := range profiles.Items {
		if profile := &profiles.Items[i]; slices.Contains(profile.ContentInUse(), digest) {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(profile)})
		}
	}
	return requests
}

// Reconcile checks one Profile.
func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	profile := &v1alpha1.Profile{}
	if err := r.client.Get(ctx, request.NamespacedName, profile); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := profile.DeepCopy()
	passing := report(profile, r.resolver.CheckProfile(ctx, profile, nil))
	if ctx.Err() != nil {
		return ctrl.Result{}, nil
	}
	if !equality.Semantic.DeepEqual(before.Status, profile.Status) {
		err := r.client.Status().Patch(ctx, profile, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
		if kube.IsRace(err) {
			return ctrl.Result{RequeueAfter: kube.RaceRecheck}, nil
		}
		if client.IgnoreNotFound(err) != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, passing
}

// report words the result of the check, and returns it if it is worth a retry.
func report(profile *v1alpha1.Profile, failure error) error {
	conditions, generation := &profile.Status.Conditions, profile.Generation
	profile.Status.ObservedGeneration = generation
	switch {
	case failure == nil:
		condition.Ready(conditions, generation, v1alpha1.ReasonSucceeded, "it can be used")
	case errors.Is(failure, inputs.ErrInvalid), errors.Is(failure, content.ErrCorrupt):
		condition.Stalled(conditions, generation, v1alpha1.ReasonSourceFailed, failure.Error())
	case errors.Is(failure, content.ErrMissing):
		condition.Reconciling(conditions, generation, v1alpha1.ReasonProgressing, failure.Error()+": waiting for its upload")
	default:
		condition.Reconciling(conditions, generation, v1alpha1.ReasonRetrying, failure.Error())
		return failure
	}
	return nil
}
