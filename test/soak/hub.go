package soak

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/test/soak/observer"
)

// insist repeats a write until the server has acknowledged it, so the write must be repeatable.
func insist(ctx context.Context, write func() error) error {
	return await(ctx, "a write to be taken", func() error {
		err := write()
		if apierrors.IsInvalid(err) {
			return finalError{err}
		}
		return err
	})
}

// create leaves the hub's answer in object.
func (a *actor) create(ctx context.Context, object client.Object) error {
	return insist(ctx, func() error {
		err := a.hub.Client.Create(ctx, object)
		if apierrors.IsAlreadyExists(err) {
			return a.hub.Client.Get(ctx, client.ObjectKeyFromObject(object), object)
		}
		return err
	})
}

// createWithChart is create for an object that names the soak's chart.
func (a *actor) createWithChart(ctx context.Context, object client.Object) error {
	return insist(ctx, func() error {
		return content.NewStore(a.hub.Client).Refer(ctx, home, []content.Blob{a.chart}, func() error { return a.create(ctx, object) })
	})
}

// patch reads an object afresh, calls change, and leaves the server's answer in object.
func (s *site) patch(ctx context.Context, object client.Object, change func()) error {
	key := client.ObjectKeyFromObject(object)
	return insist(ctx, func() error {
		reflect.ValueOf(object).Elem().SetZero()
		if err := s.Client.Get(ctx, key, object); err != nil {
			return err
		}
		before, _ := object.DeepCopyObject().(client.Object)
		change()
		return s.Client.Patch(ctx, object, client.MergeFrom(before))
	})
}

// remove deletes objects of the hub, all at once, and waits until they are gone.
func (a *actor) remove(ctx context.Context, objects ...client.Object) error {
	for _, object := range objects {
		if err := insist(ctx, func() error { return client.IgnoreNotFound(a.hub.Client.Delete(ctx, object)) }); err != nil {
			return err
		}
	}
	return await(ctx, "a deletion", func() (err error) {
		for _, object := range objects {
			if !apierrors.IsNotFound(a.hub.Client.Get(ctx, client.ObjectKeyFromObject(object), object)) {
				return errors.New(observer.Name(object) + " is still there")
			}
		}
		return nil
	})
}

// current gives what the observer has of an object that was written, unless that is from before the write.
func current[T client.Object](a *actor, written T) (now T, err error) {
	same := observer.List(a.hub.seen, func(seen T) bool {
		return seen.GetUID() == written.GetUID() && seen.GetGeneration() >= written.GetGeneration()
	})
	if len(same) == 0 {
		return now, errors.New(observer.Name(written) + " is not on the hub")
	}
	return same[0], nil
}

// says complains unless an object's present generation has that one of Ready and Stalled. The other is final.
func says(want string, generation int64, conditions []metav1.Condition) error {
	holds := func(kind string) bool {
		c := meta.FindStatusCondition(conditions, kind)
		return c != nil && c.Status == metav1.ConditionTrue && c.ObservedGeneration == generation
	}
	ready := meta.FindStatusCondition(conditions, v1alpha1.ConditionReady)
	switch {
	case holds(want) && !holds(v1alpha1.ConditionReconciling):
		return nil
	case holds(v1alpha1.ConditionStalled), holds(v1alpha1.ConditionReady) && want != v1alpha1.ConditionReady:
		return finalf("it should have become %s, and says %v", want, ready)
	}
	return fmt.Errorf("it is not %s, and says %v", want, ready)
}
