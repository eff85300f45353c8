package chronicle

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
)

// A Topology's log is cut back to these bounds, from its oldest page on. The size is that of the packed pages.
const (
	MaxPages = 500
	MaxSize  = 4 << 20
	// Afterlife is how long the log of a Topology that is gone stays for those who follow it.
	Afterlife = 30 * time.Second
)

// Write stores a page under a name of its own, once. If there was one already, it returns that. The client must not read from a cache.
func Write(ctx context.Context, hub client.Client, t *v1alpha1.Topology, name string, page Page) (earlier *Page, err error) {
	page.Deployment = t.ID()
	secret := encode(t, name, page)
	err = hub.Create(ctx, secret)
	if apierrors.IsAlreadyExists(err) {
		first := &corev1.Secret{}
		err = hub.Get(ctx, client.ObjectKeyFromObject(secret), first)
		earlier = new(decode(first))
	}
	// A quota, or a namespace that is being deleted, costs entries. It must not stop the work that they tell of.
	if kube.IsRefusal(err) || kube.IsNamespaceGone(err) || apierrors.IsForbidden(err) {
		ctrl.LoggerFrom(ctx).Error(err, "a page of the log is lost")
	} else if err != nil {
		return nil, fmt.Errorf("writing the log: %w", err)
	}
	return earlier, nil
}

func list(ctx context.Context, hub client.Reader, namespace string, selector client.ListOption) (*metav1.PartialObjectMetadataList, error) {
	pages := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "SecretList"}}
	if err := hub.List(ctx, pages, client.InNamespace(namespace), selector); err != nil {
		return nil, fmt.Errorf("listing the pages of the log: %w", err)
	}
	pages.Items = slices.DeleteFunc(pages.Items, func(page metav1.PartialObjectMetadata) bool { return uidOf(&page) == "" })
	slices.SortFunc(pages.Items, func(a, b metav1.PartialObjectMetadata) int { return cmp.Compare(indexOf(&a), indexOf(&b)) })
	return pages, nil
}

// Trim cuts back the log of the Topology with a name and a UID, which is empty if there is none. It deletes the logs of
// earlier ones of that name whose time is up, and returns how long the others have left.
func Trim(ctx context.Context, hub client.Client, key client.ObjectKey, uid types.UID) (left time.Duration, err error) {
	pages, err := list(ctx, hub, key.Namespace, client.MatchingLabels{v1alpha1.TopologyLabel: key.Name})
	if err != nil {
		return 0, err
	}
	var (
		doomed      []*metav1.PartialObjectMetadata
		count, size int
		lefts       = map[types.UID]time.Duration{}
	)
	for i := range slices.Backward(pages.Items) {
		page := &pages.Items[i]
		if owner := uidOf(page); owner != uid {
			if _, seen := lefts[owner]; !seen {
				lefts[owner] = time.Until(page.CreationTimestamp.Add(Afterlife))
			}
			if left = max(left, lefts[owner]); lefts[owner] <= 0 {
				doomed = append(doomed, page)
			}
			continue
		}
		bytes, _ := strconv.Atoi(page.Annotations[sizeAnnotation]) // without it, the count still bounds the log
		if count, size = count+1, size+bytes; count > MaxPages || size > MaxSize {
			doomed = append(doomed, page)
		}
	}
	return left, kube.Each(doomed, func(_ int, page *metav1.PartialObjectMetadata) error {
		return client.IgnoreNotFound(hub.Delete(ctx, &corev1.Secret{ObjectMeta: page.ObjectMeta}))
	})
}
