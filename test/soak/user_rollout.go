package soak

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/soak/observer"
)

// A rolloutUser has a Rollout over the edges, one after the other, with a Config on each.
type rolloutUser struct {
	actor
	rollout *v1alpha1.Rollout
	// good is the token of the last version that came through.
	good   string
	halted bool
}

func (u *rolloutUser) live(ctx context.Context, goOn func() bool) error {
	return u.life(ctx, goOn, step{"first version of a Rollout", u.start}, func() []step {
		steps := []step{{"version of a Rollout", func(ctx context.Context) error { return u.offer(ctx, false) }}}
		if !u.halted {
			steps = append(steps, step{"version of a Rollout that halts", func(ctx context.Context) error { return u.offer(ctx, true) }})
		}
		return steps
	}, step{"deletion of a Rollout", u.end})
}

func (u *rolloutUser) releases() (all []release) {
	for _, edge := range u.sites[1:] {
		all = append(all, release{u.name, edge})
	}
	return all
}

func (u *rolloutUser) start(ctx context.Context) error {
	u.rollout = &v1alpha1.Rollout{ObjectMeta: u.meta(), Spec: v1alpha1.RolloutSpec{
		Selector: metav1.LabelSelector{}, Waves: []intstr.IntOrString{intstr.FromInt(1)}, DeletionPolicy: v1alpha1.DeletionDelete,
		Template: v1alpha1.InstanceSpec{Chart: &v1alpha1.ChartSource{Content: u.chart.Digest}, RollbackOnFailure: v1alpha1.RollbackAlways},
	}}
	return u.offer(ctx, false)
}

// offer follows a version to its end. A bad one may reach one cluster, which must then be put back.
func (u *rolloutUser) offer(ctx context.Context, bad bool) (err error) {
	token := u.newToken()
	var hooks []observer.Act
	for _, r := range u.releases() {
		hooks = append(hooks, r.deployHooks(token)...)
		if u.ledger.Foresee(r.at.name, r.name, token); bad {
			u.ledger.Foresee(r.at.name, r.name, u.good)
		}
	}
	u.ledger.Allow(hooks...)
	change := func() {
		u.rollout.Spec.Template.Values = values{Token: token, Bad: bad, Undo: new(false)}.json()
		u.rollout.Spec.Configs = []v1alpha1.RolloutConfig{{Name: "paint", ConfigContent: v1alpha1.ConfigContent{Values: values{Colour: token}.json()}}}
	}
	if u.rollout.UID == "" {
		change()
		err = u.createWithChart(ctx, u.rollout)
	} else {
		err = u.hub.patch(ctx, u.rollout, change)
	}
	if err != nil {
		return err
	}
	condition, reach := v1alpha1.ConditionStalled, 1
	if u.halted = bad; !bad {
		u.good, condition, reach = token, v1alpha1.ConditionReady, edges
	}
	return await(ctx, "the version's end", func() error { return u.hasEnded(token, condition, reach) })
}

func (u *rolloutUser) hasEnded(token, condition string, reach int) error {
	now, err := current(&u.actor, u.rollout)
	if err != nil {
		return err
	}
	errs, reached := []error{says(condition, now.Generation, now.Status.Conditions)}, 0
	for _, r := range u.releases() {
		ran := u.ledger.Owed(r.deployHooks(token)...) == nil
		if ran {
			reached++
		}
		errs = append(errs, r.is(state{token: u.good, colour: u.good, claim: u.halted && ran, password: u.ledger.Password(r.act("migrate", u.good))}))
	}
	return errors.Join(append(errs, expect("the clusters that it has reached", reached, reach))...)
}

func (u *rolloutUser) end(ctx context.Context) error {
	for _, r := range u.releases() {
		u.ledger.Allow(r.act("leave", "any"))
	}
	if err := u.remove(ctx, u.rollout); err != nil {
		return err
	}
	return await(ctx, "its releases to go", func() (err error) {
		for _, r := range u.releases() {
			err = errors.Join(err, u.ledger.Owed(r.act("leave", "any")), r.isGone())
		}
		return err
	})
}
