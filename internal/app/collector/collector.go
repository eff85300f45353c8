// Package collector deletes stored content that no object of davit's uses.
//
// Caches only nominate content: the marker marks each head that they show no
// user for. The sweeper then lists the users on the server, and deletes a head
// only if it is still as it was marked. Package content describes the writers'
// half of that protocol.
package collector

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/kube"
)

// Grace is how long content that was never seen in use is kept after its creation.
// It only saves a writer a second upload: safety does not depend on it.
const Grace = time.Minute

// Setup adds the collector to a manager whose cache holds the Secrets with [content.Label].
func Setup(mgr ctrl.Manager) error {
	return setup(mgr, Grace)
}

func setup(mgr ctrl.Manager, grace time.Duration) error {
	kinds, err := servedKinds(mgr.GetClient())
	if err != nil {
		return err
	}
	marking := ctrl.NewControllerManagedBy(mgr).Named("content-marker").
		WithOptions(controller.Options{MaxConcurrentReconciles: 1}).
		For(content.SecretMetadata(), builder.WithPredicates(predicate.NewPredicateFuncs(isHead)))
	for _, kind := range kinds {
		if err := mgr.GetFieldIndexer().IndexField(context.Background(), kind.object(), digestIndex, indexByDigest); err != nil {
			return fmt.Errorf("cannot index the users of content: %w", err)
		}
		marking = marking.Watches(kind.object(), onUseChanged)
	}
	if err := marking.Complete(&marker{client: mgr.GetClient(), kinds: kinds, grace: grace, used: map[client.ObjectKey]types.UID{}}); err != nil {
		return err
	}
	if err := mgr.GetFieldIndexer().IndexField(context.Background(), content.SecretMetadata(), markIndex, indexByMark); err != nil {
		return fmt.Errorf("cannot index content: %w", err)
	}
	return ctrl.NewControllerManagedBy(mgr).Named("content-sweeper").
		Watches(content.SecretMetadata(), handler.EnqueueRequestsFromMapFunc(namespaceIfMarked)).
		Complete(&sweeper{client: mgr.GetClient(), server: mgr.GetAPIReader()})
}

func isHead(secret client.Object) bool {
	_, ok := content.DigestOf(secret)
	return ok && secret.GetDeletionTimestamp() == nil
}

// afterWrite ends a reconcile that has written a head, which may have changed or gone.
func afterWrite(err error) (ctrl.Result, error) {
	if kube.IsRace(err) {
		return ctrl.Result{RequeueAfter: kube.RaceRecheck}, nil
	}
	return ctrl.Result{}, client.IgnoreNotFound(err)
}
