// Package collector deletes stored content that no Instance or Bundle uses.
//
// Caches only nominate content. The decision is taken without them: mark the
// Secret, list its users on the server, and delete it only if it is still as it
// was marked. Package content describes the writers' half of that protocol.
package collector

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
)

// Grace is how long content that was never seen in use is kept after its creation.
// It only saves a writer a second upload: safety does not depend on it.
const Grace = time.Minute

// cacheLag is when to look again at content whose user only the server knew of.
const cacheLag = 10 * time.Second

type reconciler struct {
	// client reads from the cache, and server does not.
	client client.Client
	server client.Reader
	now    func() time.Time
	// used holds the UID that each head had when it was last seen in use. Only the one worker touches it.
	used map[client.ObjectKey]types.UID
}

// Setup adds the collector to a manager whose cache holds the Secrets with [content.Label].
func Setup(mgr ctrl.Manager) error {
	return setup(mgr, time.Now)
}

func setup(mgr ctrl.Manager, now func() time.Time) error {
	isHead := predicate.NewPredicateFuncs(func(secret client.Object) bool {
		_, ok := content.DigestOf(secret)
		return ok
	})
	b := ctrl.NewControllerManagedBy(mgr).Named("collector").
		WithOptions(controller.Options{MaxConcurrentReconciles: 1}).
		For(content.SecretMetadata(), builder.WithPredicates(isHead))
	for _, kind := range userKinds {
		if err := mgr.GetFieldIndexer().IndexField(context.Background(), kind.object(), digestIndex, indexByDigest); err != nil {
			return fmt.Errorf("cannot index the users of content: %w", err)
		}
		b = b.Watches(kind.object(), onUseChanged)
	}
	return b.Complete(&reconciler{
		client: mgr.GetClient(), server: mgr.GetAPIReader(), now: now, used: map[client.ObjectKey]types.UID{},
	})
}

// Reconcile collects one head if it has no user.
func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	head := content.SecretMetadata()
	err := r.client.Get(ctx, request.NamespacedName, head)
	if client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	}
	digest, isHead := content.DigestOf(head)
	if !isHead || head.DeletionTimestamp != nil {
		delete(r.used, request.NamespacedName)
		return ctrl.Result{}, nil
	}
	result, err := r.settle(ctx, head, digest)
	// The head has changed or gone, and the watch will say so.
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return ctrl.Result{}, nil
	}
	return result, err
}

func (r *reconciler) settle(ctx context.Context, head *metav1.PartialObjectMetadata, digest v1alpha1.ContentDigest) (ctrl.Result, error) {
	key := client.ObjectKeyFromObject(head)
	used, err := usedInCache(ctx, r.client, head.Namespace, digest)
	if err != nil {
		return ctrl.Result{}, err
	}
	if used {
		r.used[key] = head.UID
		return ctrl.Result{}, r.setMark(ctx, head, false)
	}
	if left := head.CreationTimestamp.Add(Grace).Sub(r.now()); left > 0 && r.used[key] != head.UID {
		return ctrl.Result{RequeueAfter: left}, nil
	}
	return r.collect(ctx, head, digest)
}

func (r *reconciler) collect(ctx context.Context, head *metav1.PartialObjectMetadata, digest v1alpha1.ContentDigest) (ctrl.Result, error) {
	if err := r.setMark(ctx, head, true); err != nil {
		return ctrl.Result{}, err
	}
	for _, kind := range userKinds {
		used, err := kind.hasUser(ctx, r.server, head.Namespace, digest)
		if err != nil {
			// Not wrapped: a kind that is not found must not pass for a head that is gone.
			return ctrl.Result{}, fmt.Errorf("cannot list the users of content %s: %s", digest, err.Error())
		}
		if used {
			return ctrl.Result{RequeueAfter: cacheLag}, nil
		}
	}
	asMarked := client.Preconditions{UID: &head.UID, ResourceVersion: &head.ResourceVersion}
	return ctrl.Result{}, r.client.Delete(ctx, head, asMarked)
}

// setMark leaves in head the resourceVersion at which the mark is as asked.
func (r *reconciler) setMark(ctx context.Context, head *metav1.PartialObjectMetadata, marked bool) error {
	if content.IsMarked(head) == marked {
		return nil
	}
	before := head.DeepCopy()
	if marked {
		metav1.SetMetaDataAnnotation(&head.ObjectMeta, content.UnusedAnnotation, "true")
	} else {
		delete(head.Annotations, content.UnusedAnnotation)
	}
	return r.client.Patch(ctx, head, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}
