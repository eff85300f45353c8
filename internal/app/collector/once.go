package collector

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
)

// Once does the marker's and the sweeper's work for one namespace, with no cache, for an operator that is about to end.
// Content that was seen in use gets no Grace.
func Once(ctx context.Context, server client.Client, namespace string, seenInUse []v1alpha1.ContentDigest) error {
	stored := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "SecretList"}}
	if err := server.List(ctx, stored, client.InNamespace(namespace), client.MatchingLabels{content.Label: "true"}); err != nil {
		return fmt.Errorf("cannot list the content in namespace %s: %w", namespace, err)
	}
	used, err := usedOnServer(ctx, server, namespace)
	if err != nil {
		return fmt.Errorf("cannot list the users of content in namespace %s: %w", namespace, err)
	}
	var marked []metav1.PartialObjectMetadata
	for _, head := range stored.Items {
		digest, _ := content.DigestOf(&head)
		if !isHead(&head) || used.Has(digest) || time.Since(head.CreationTimestamp.Time) < Grace && !slices.Contains(seenInUse, digest) {
			continue
		}
		head.TypeMeta = content.SecretMetadata().TypeMeta
		failed := (&marker{client: server}).setMark(ctx, &head, true)
		if failed == nil {
			marked = append(marked, head)
		}
		// What has changed is left to the next operator.
		_, failure := afterWrite(failed)
		err = errors.Join(err, failure)
	}
	_, failed := (&sweeper{client: server, server: server}).sweep(ctx, namespace, marked)
	return errors.Join(err, failed)
}
