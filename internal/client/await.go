package client

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
)

// A hubObject is a pointer to one of davit's kinds.
type hubObject[T any] interface {
	*T
	ctrlclient.Object
}

// Await shows done an object as it was read or written, then each later state, and nil once it is gone,
// until done returns true. It outlasts broken watches, after which a state may be left out.
func Await[T any, P hubObject[T]](ctx context.Context, c *Client, known P, done func(P) bool) error {
	if done(known) {
		return nil
	}
	for from := known.GetResourceVersion(); ; from = "" {
		finished, err := watchOnce(ctx, c, known, from, func(now P) bool {
			if now != nil && now.GetUID() != known.GetUID() {
				now = nil
			}
			return done(now)
		})
		switch {
		case finished:
			return nil
		case from != "":
			// The version may just be too old to watch from.
			continue
		case kube.IsRefusal(err):
			return fmt.Errorf("cannot follow the %s %s: %w", reflect.TypeFor[T]().Name(), known.GetName(), err)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(rewatchPause):
		}
	}
}

// watchOnce starts after a resourceVersion or, without one, with the present state.
func watchOnce[T any, P hubObject[T]](ctx context.Context, c *Client, known P, from string, done func(P) bool) (bool, error) {
	empty, err := c.hub.Scheme().New(v1alpha1.GroupVersion.WithKind(reflect.TypeFor[T]().Name() + "List"))
	if err != nil {
		return false, err
	}
	list := empty.(ctrlclient.ObjectList)
	options := []ctrlclient.ListOption{ctrlclient.InNamespace(known.GetNamespace()), ctrlclient.MatchingFields{"metadata.name": known.GetName()}}
	if from == "" {
		if err := c.hub.List(ctx, list, options...); err != nil {
			return false, err
		}
		items, _ := meta.ExtractList(list) // it is a list
		if len(items) == 0 {
			return done(nil), nil
		}
		if done(items[0].(P)) {
			return true, nil
		}
		from = list.GetResourceVersion()
	}
	watcher, err := c.hub.Watch(ctx, list, append(options, &ctrlclient.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: from}})...)
	if err != nil {
		return false, err
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		now, ok := event.Object.(P)
		if !ok {
			break
		}
		if event.Type == watch.Deleted {
			now = nil
		}
		if done(now) {
			return true, nil
		}
	}
	return false, nil
}
