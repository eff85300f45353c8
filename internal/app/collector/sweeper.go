package collector

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/internal/content"
)

const (
	markIndex = "collector.marked"
	// cacheLag is when to look again at content whose user only the server knew of.
	cacheLag = 10 * time.Second
)

// A sweeper deletes marked heads. It takes a namespace at a time, so that one list of users serves many heads.
type sweeper struct {
	// client reads from the cache, and server does not.
	client client.Client
	server client.Reader
}

func indexByMark(secret client.Object) []string {
	if isHead(secret) && content.IsMarked(secret) {
		return []string{"true"}
	}
	return nil
}

func namespaceIfMarked(_ context.Context, secret client.Object) []ctrl.Request {
	if indexByMark(secret) == nil {
		return nil
	}
	return []ctrl.Request{{NamespacedName: client.ObjectKey{Name: secret.GetNamespace()}}}
}

// Reconcile sweeps one namespace. It must read the marks before the users.
func (s *sweeper) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	marked := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "SecretList"}}
	err := s.client.List(ctx, marked, client.InNamespace(request.Name), client.MatchingFields{markIndex: "true"})
	if err != nil {
		return ctrl.Result{}, err
	}
	return s.sweep(ctx, request.Name, marked.Items)
}

// sweep deletes those of the marked heads that nothing uses, and that are still as they were read.
func (s *sweeper) sweep(ctx context.Context, namespace string, marked []metav1.PartialObjectMetadata) (ctrl.Result, error) {
	if len(marked) == 0 {
		return ctrl.Result{}, nil
	}
	used, err := usedOnServer(ctx, s.server, namespace)
	if err != nil {
		return ctrl.Result{}, fmt.Errorf("cannot list the users of content in namespace %s: %w", namespace, err)
	}
	var result ctrl.Result
	for i := range marked {
		head := &marked[i]
		if digest, _ := content.DigestOf(head); used.Has(digest) {
			result.RequeueAfter = cacheLag
			continue
		}
		head.TypeMeta = content.SecretMetadata().TypeMeta
		asMarked := client.Preconditions{UID: &head.UID, ResourceVersion: &head.ResourceVersion}
		again, failure := afterWrite(s.client.Delete(ctx, head, asMarked))
		result, err = cmp.Or(result, again), errors.Join(err, failure)
	}
	if err != nil {
		return ctrl.Result{}, err
	}
	return result, nil
}
