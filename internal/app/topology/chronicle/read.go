package chronicle

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/internal/kube"
)

// fewPages is how many are read one by one, rather than with all others.
const fewPages = 8

// A Reader reads the log of the Topology with a UID or, without one, of all in a namespace. It needs the rights to list and watch Secrets there.
type Reader struct {
	Hub       client.WithWatch
	Namespace string
	UID       types.UID
}

func (r Reader) selector() client.ListOption {
	if r.UID == "" {
		return client.HasLabels{uidLabel}
	}
	return client.MatchingLabels{uidLabel: string(r.UID)}
}

// Last is the index of the newest page, or zero.
func (r Reader) Last(ctx context.Context) (uint64, error) {
	pages, err := list(ctx, r.Hub, r.Namespace, r.selector())
	if err != nil || len(pages.Items) == 0 {
		return 0, err
	}
	return indexOf(&pages.Items[len(pages.Items)-1]), nil
}

// After returns the pages whose index is above one, oldest first.
func (r Reader) After(ctx context.Context, index uint64) ([]Page, error) {
	pages, _, err := r.after(ctx, index)
	return pages, err
}

// after also returns the resourceVersion up to which it has looked.
func (r Reader) after(ctx context.Context, index uint64) ([]Page, string, error) {
	heads, err := list(ctx, r.Hub, r.Namespace, r.selector())
	if err != nil {
		return nil, "", err
	}
	newer := slices.DeleteFunc(heads.Items, func(head metav1.PartialObjectMetadata) bool { return indexOf(&head) <= index })
	secrets := corev1.SecretList{Items: make([]corev1.Secret, len(newer))}
	if len(newer) > fewPages {
		err = r.Hub.List(ctx, &secrets, client.InNamespace(r.Namespace), r.selector())
	} else {
		err = kube.Each(newer, func(i int, head metav1.PartialObjectMetadata) error {
			return client.IgnoreNotFound(r.Hub.Get(ctx, client.ObjectKeyFromObject(&head), &secrets.Items[i]))
		})
	}
	if err != nil {
		return nil, "", fmt.Errorf("reading the log: %w", err)
	}
	var pages []Page
	for i := range secrets.Items {
		if secret := &secrets.Items[i]; indexOf(secret) > index {
			pages = append(pages, decode(secret))
		}
	}
	slices.SortFunc(pages, func(a, b Page) int { return cmp.Compare(a.Index, b.Index) })
	return pages, heads.ResourceVersion, nil
}

// Await is After that waits until there is a page, or fails with the context's error.
func (r Reader) Await(ctx context.Context, index uint64) ([]Page, error) {
	for {
		pages, version, err := r.after(ctx, index)
		if err != nil || len(pages) > 0 {
			return pages, cmp.Or(ctx.Err(), err)
		}
		changes, err := r.Hub.Watch(ctx, &corev1.SecretList{}, client.InNamespace(r.Namespace), r.selector(), &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: version}})
		if err != nil {
			return nil, cmp.Or(ctx.Err(), fmt.Errorf("following the log: %w", err))
		}
		// Whatever ends the watch, the list tells what there is.
		for change := range changes.ResultChan() {
			if change.Type == watch.Added || change.Type == watch.Error {
				break
			}
		}
		changes.Stop()
	}
}
