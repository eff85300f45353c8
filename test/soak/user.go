package soak

import (
	"context"
	"fmt"
	"math/rand/v2"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
