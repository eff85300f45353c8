package soak

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/test/soak/observer"
)

// A user's life makes something, changes it at random while goOn is true, and removes it. Its error is a violation.
// It writes to the hub as any program would, and knows the outcome only from the observer.
type user interface {
	live(ctx context.Context, goOn func() bool) error
}

// An actor is what all users have.
type actor struct {
	*world
	// name is that of what it makes. No name begins with another.
	name   string
	dice   *rand.Rand
	tokens int
}

func (w *world) users(seed uint64) (users []user) {
	next := func(name string) actor {
		return actor{world: w, name: name, dice: rand.New(rand.NewPCG(seed, uint64(len(users)+1)))}
	}
	for i, name := range []string{"alpha", "beta", "gamma", "delta", "epsilon"} {
		// Each site has its watches from the first round on, and the last two releases go the quick way, with no hooks.
		users = append(users, &releaseUser{actor: next(name), at: w.sites[i%len(w.sites)], hooks: i < len(w.sites)})
	}
	for _, m := range w.markets {
		users = append(users, &serviceUser{actor: next("db-" + m.name), market: m})
	}
	users = append(users, &rolloutUser{actor: next("fleet")})
	users = append(users, &topologyUser{actor: next("topology"), at: w.sites[1]})
	return append(users, &nodeUser{actor: next("workers")})
}

// newToken marks one change.
func (a *actor) newToken() string {
	a.tokens++
	return fmt.Sprint("t", a.tokens)
}

// A step is one kind of change, with the check of its outcome.
type step struct {
	name string
	take func(context.Context) error
}

func (a *actor) take(ctx context.Context, s step) error {
	a.diary.Printf("%s: %s", a.name, s.name)
	if err := s.take(ctx); err != nil {
		return fmt.Errorf("%s of %s: %w", s.name, a.name, err)
	}
	a.changes.add(s.name)
	return nil
}

// life takes the first step, up to eight of those that are possible, and the last.
func (a *actor) life(ctx context.Context, goOn func() bool, first step, possible func() []step, last step) error {
	err := a.take(ctx, first)
	for left := 1 + a.dice.IntN(8); err == nil && left > 0 && goOn(); left-- {
		err = a.take(ctx, pick(a.dice, possible()))
	}
	if err != nil {
		return err
	}
	return a.take(ctx, last)
}

func (a *actor) meta() metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: home, Name: a.name} }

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

// values are the chart's. What is left out has its default.
type values struct {
	Token  string `json:"token,omitempty"`
	Colour string `json:"colour,omitempty"`
	Bad    bool   `json:"bad,omitempty"`
	Clash  bool   `json:"clash,omitempty"`
	Undo   *bool  `json:"undo,omitempty"`
}

func (v values) json() *apiextensionsv1.JSON {
	raw, _ := json.Marshal(v) // strings and booleans always encode
	return &apiextensionsv1.JSON{Raw: raw}
}
