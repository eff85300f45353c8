package instance

import (
	"context"
	"fmt"
	"maps"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	services "github.com/davit-io/davit/api/services/v1"
)

func secretMetadata() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}}
}

// ReleaseSecrets adds a controller that takes the marks and the finalizer of SAP's operator off the Secrets that it watched.
// davit finds their watchers by an index. No namespaces means all.
func ReleaseSecrets(mgr ctrl.Manager, hub client.Client, namespaces map[string]cache.Config) error {
	marked, err := cache.New(mgr.GetConfig(), cache.Options{
		Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient(),
		DefaultNamespaces: namespaces, DefaultLabelSelector: labels.SelectorFromSet(labels.Set{services.WatchLabel: "true"}),
	})
	if err != nil {
		return fmt.Errorf("cannot watch the Secrets that are marked as watched: %w", err)
	}
	if err := mgr.Add(marked); err != nil {
		return err
	}
	return ctrl.NewControllerManagedBy(mgr).Named("watched-secret").
		WatchesRawSource(source.Kind[client.Object](marked, secretMetadata(), &handler.EnqueueRequestForObject{})).
		Complete(reconcile.Func(func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
			secret := secretMetadata()
			if err := marked.Get(ctx, request.NamespacedName, secret); err != nil {
				return ctrl.Result{}, client.IgnoreNotFound(err)
			}
			before := secret.DeepCopy()
			delete(secret.Labels, services.WatchLabel)
			maps.DeleteFunc(secret.Annotations, func(key, _ string) bool { return strings.HasPrefix(key, services.WatchAnnotationPrefix) })
			controllerutil.RemoveFinalizer(secret, services.Finalizer)
			return ctrl.Result{}, client.IgnoreNotFound(hub.Patch(ctx, secret, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})))
		}))
}
