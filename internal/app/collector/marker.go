package collector

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/internal/content"
)

// A marker keeps the mark on exactly those heads that look unused. It reads only the cache.
type marker struct {
	client client.Client
	kinds  []userKind
	grace  time.Duration
	// used holds the UID that each head had when it was last seen in use. Only the one worker touches it.
	used map[client.ObjectKey]types.UID
}

// Reconcile marks or unmarks one head.
func (m *marker) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	key, head := request.NamespacedName, content.SecretMetadata()
	if err := m.client.Get(ctx, key, head); client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	}
	if !isHead(head) {
		delete(m.used, key)
		return ctrl.Result{}, nil
	}
	digest, _ := content.DigestOf(head)
	used, err := usedInCache(ctx, m.client, m.kinds, head.Namespace, digest)
	if err != nil {
		return ctrl.Result{}, err
	}
	if used {
		m.used[key] = head.UID
	}
	if left := time.Until(head.CreationTimestamp.Add(m.grace)); left > 0 && m.used[key] != head.UID {
		return ctrl.Result{RequeueAfter: left}, nil
	}
	return afterWrite(m.setMark(ctx, head, !used))
}

func (m *marker) setMark(ctx context.Context, head *metav1.PartialObjectMetadata, marked bool) error {
	if content.IsMarked(head) == marked {
		return nil
	}
	before := head.DeepCopy()
	if marked {
		metav1.SetMetaDataAnnotation(&head.ObjectMeta, content.UnusedAnnotation, "true")
	} else {
		delete(head.Annotations, content.UnusedAnnotation)
	}
	return m.client.Patch(ctx, head, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}
