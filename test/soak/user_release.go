package soak

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/soak/observer"
)

const plain = "plain"

// A releaseUser has one Instance.
type releaseUser struct {
	actor
	at    *site
	hooks bool

	inst   *v1alpha1.Instance
	config *v1alpha1.Config
	// inputs are the Bundle and the Profile, if this life has them.
	inputs []client.Object
	// want is what should be in force, and earlier what was before the last upgrade, with its revision.
	want, earlier             state
	revision, earlierRevision int
	// offSpec means that the spec has failed or is pinned, so that only an upgrade can follow.
	offSpec bool
}

func (u *releaseUser) live(ctx context.Context, goOn func() bool) error {
	return u.life(ctx, goOn, step{"install", u.install}, u.possible, step{"uninstall", u.uninstall})
}

func (u *releaseUser) possible() []step {
	steps := []step{{"upgrade", u.upgrade}}
	if u.offSpec {
		return steps
	}
	steps = append(steps, step{"upgrade that supersedes another", u.supersede}, step{"upgrade that is refused", u.clash}, step{"upgrade that is suspended", u.suspend},
		step{"test", u.test}, step{"change of a Config", u.configure}, step{"drift", u.drift}, step{"move", u.move})
	if u.hooks {
		steps = append(steps, step{"upgrade that fails and is rolled back", u.fail})
	}
	if u.earlierRevision != 0 {
		// It is seldom possible, and so gets more than one lot.
		steps = append(steps, slices.Repeat([]step{{"rollback", u.rollBack}}, 3)...)
	}
	if u.config != nil {
		return append(steps, step{"deletion of a Config", u.unconfigure})
	}
	return append(steps, step{"disowning and adoption", u.readopt})
}

func (u *releaseUser) release() release { return release{u.name, u.at} }

// nextToken is a new one that may reach the release's objects.
func (u *releaseUser) nextToken() string {
	token := u.newToken()
	u.ledger.Foresee(u.at.name, u.name, token)
	return token
}

// allow announces hooks, if the release has any, and returns those.
func (u *releaseUser) allow(acts ...observer.Act) []observer.Act {
	if !u.hooks {
		return nil
	}
	u.ledger.Allow(acts...)
	return acts
}

func (u *releaseUser) change(ctx context.Context, change func(*v1alpha1.InstanceSpec)) error {
	return u.hub.patch(ctx, u.inst, func() { change(&u.inst.Spec) })
}

// settle waits until the Instance is Ready or Stalled, the hooks have run, and the cluster is as wanted.
func (u *releaseUser) settle(ctx context.Context, condition string, hooks []observer.Act) error {
	return await(ctx, "it to settle", func() error {
		now, err := current(&u.actor, u.inst)
		if err != nil {
			return err
		}
		u.revision = now.Status.Revision
		if err := says(condition, now.Generation, now.Status.Conditions); err != nil {
			return err
		}
		return errors.Join(u.ledger.Owed(hooks...), u.release().is(u.want))
	})
}

// deploy has submit ask for a new token, and follows that to its end.
func (u *releaseUser) deploy(ctx context.Context, submit func(values) error) error {
	token := u.nextToken()
	hooks := u.allow(u.release().deployHooks(token)...)
	if u.earlier, u.earlierRevision = u.want, u.revision; u.offSpec {
		u.earlierRevision = 0
	}
	u.want, u.offSpec = state{token: token, colour: u.want.colour}, false
	if err := submit(values{Token: token}); err != nil {
		return err
	}
	return u.arrive(ctx, hooks)
}

// arrive also checks that the release has the password that its first hook was given.
func (u *releaseUser) arrive(ctx context.Context, hooks []observer.Act) error {
	if err := u.settle(ctx, v1alpha1.ConditionReady, hooks); err != nil {
		return err
	}
	if u.want.password = u.release().password(); u.hooks {
		return expect("whether its hook had the password that it has", u.ledger.Password(hooks[0]) == u.want.password, true)
	}
	return nil
}

func (u *releaseUser) offer(ctx context.Context, v values) error {
	return u.change(ctx, func(spec *v1alpha1.InstanceSpec) { spec.Values, spec.RollbackTo = v.json(), 0 })
}

func (u *releaseUser) install(ctx context.Context) error {
	hour, chart := &metav1.Duration{Duration: time.Hour}, v1alpha1.ChartSource{Content: u.chart.Digest}
	u.inst = &v1alpha1.Instance{ObjectMeta: u.meta(), Spec: v1alpha1.InstanceSpec{
		Chart: &chart, Cluster: u.at.cluster(), SkipHooks: !u.hooks, Drift: v1alpha1.DriftCorrect, RollbackOnFailure: v1alpha1.RollbackAlways,
		Timeouts: v1alpha1.Timeouts{Hook: hour, Apply: hour, Ready: hour, Delete: hour},
	}}
	if !u.hooks {
		u.inst.Spec.Wait = v1alpha1.WaitNone
	}
	u.want, u.config, u.inputs, u.revision = state{colour: plain}, nil, nil, 0
	if u.dice.IntN(3) == 0 {
		u.inst.Spec.Chart, u.inst.Spec.Bundle, u.inst.Spec.Profile = nil, u.name, u.name
		u.inputs = []client.Object{
			&v1alpha1.Bundle{ObjectMeta: u.meta(), Spec: v1alpha1.BundleSpec{Chart: chart}},
			&v1alpha1.Profile{ObjectMeta: u.meta(), Spec: v1alpha1.ProfileSpec{Values: values{Colour: plain}.json()}},
		}
	}
	err := u.deploy(ctx, func(v values) (err error) {
		u.inst.Spec.Values = v.json()
		for _, object := range append(u.inputs, u.inst) {
			err = errors.Join(err, u.createWithChart(ctx, object))
		}
		return err
	})
	if err != nil {
		return err
	}
	return u.subscribe(ctx)
}

// subscribe waits until the Subscription has its first state, after which it must tell of the next revision.
func (u *releaseUser) subscribe(ctx context.Context) error {
	u.receiver.revisions.Delete(u.name)
	subscription := &v1alpha1.Subscription{ObjectMeta: u.meta(), Spec: v1alpha1.SubscriptionSpec{
		Instance: u.name, URL: u.receiver.URL, MinInterval: &metav1.Duration{Duration: time.Second},
	}}
	if err := u.create(ctx, subscription); err != nil {
		return err
	}
	return await(ctx, "its Subscription", func() error {
		now, err := current(&u.actor, subscription)
		if err != nil {
			return err
		}
		return says(v1alpha1.ConditionReady, now.Generation, now.Status.Conditions)
	})
}

func (u *releaseUser) upgrade(ctx context.Context) error {
	if err := u.deploy(ctx, func(v values) error { return u.offer(ctx, v) }); err != nil {
		return err
	}
	return await(ctx, "its Subscription's call", func() error { return expect("the revision last told", u.receiver.revision(u.name), u.revision) })
}

// begin asks for an upgrade that may get anywhere before the next change comes, and so may or may not run its hooks.
func (u *releaseUser) begin(ctx context.Context) error {
	token := u.nextToken()
	u.allow(u.release().deployHooks(token)...)
	defer pause(ctx, u.dice, 2*time.Second)
	return u.offer(ctx, values{Token: token})
}

func (u *releaseUser) supersede(ctx context.Context) error { return inTurn(ctx, u.begin, u.upgrade) }

func (u *releaseUser) suspend(ctx context.Context) error {
	return u.deploy(ctx, func(v values) error {
		err := u.offer(ctx, v)
		for _, suspend := range []bool{true, false} {
			pause(ctx, u.dice, time.Second)
			err = errors.Join(err, u.change(ctx, func(spec *v1alpha1.InstanceSpec) { spec.Suspend = suspend }))
		}
		return err
	})
}

func (u *releaseUser) clash(ctx context.Context) error {
	u.offSpec = true
	if err := u.offer(ctx, values{Token: u.newToken(), Clash: true}); err != nil {
		return err
	}
	return u.settle(ctx, v1alpha1.ConditionStalled, nil)
}

func (u *releaseUser) fail(ctx context.Context) error {
	token := u.nextToken()
	u.ledger.Foresee(u.at.name, u.name, u.want.token)
	hooks := u.allow(append(u.release().deployHooks(token), u.release().act("undo", "any"))...)
	u.offSpec, u.want.claim = true, true
	if err := u.offer(ctx, values{Token: token, Bad: true}); err != nil {
		return err
	}
	return u.settle(ctx, v1alpha1.ConditionStalled, hooks)
}

func (u *releaseUser) rollBack(ctx context.Context) error {
	hooks := u.allow(u.release().act("undo", "any"))
	u.want, u.offSpec = u.earlier, true
	u.ledger.Foresee(u.at.name, u.name, u.want.token)
	if err := u.change(ctx, func(spec *v1alpha1.InstanceSpec) { spec.RollbackTo = u.earlierRevision }); err != nil {
		return err
	}
	return u.settle(ctx, v1alpha1.ConditionReady, hooks)
}

func (u *releaseUser) test(ctx context.Context) error {
	token, check := u.newToken(), u.release().act("check", "any")
	u.ledger.Allow(check)
	if err := u.change(ctx, func(spec *v1alpha1.InstanceSpec) { spec.Requests.Test = token }); err != nil {
		return err
	}
	return u.settle(ctx, v1alpha1.ConditionReady, []observer.Act{check})
}

func (u *releaseUser) drift(ctx context.Context) error {
	settings := &corev1.ConfigMap{ObjectMeta: u.meta()}
	if err := u.at.patch(ctx, settings, func() { settings.Data["token"] = "drifted" }); err != nil {
		return err
	}
	return await(ctx, "the correction", func() error {
		// The observer may not have seen the drift yet.
		if err := u.at.Client.Get(ctx, client.ObjectKeyFromObject(settings), settings); err != nil {
			return err
		}
		return errors.Join(expect("the token", settings.Data["token"], u.want.token), u.release().is(u.want))
	})
}

func (u *releaseUser) move(ctx context.Context) error {
	old := u.release()
	u.at = pick(u.dice, slices.DeleteFunc(slices.Clone(u.sites), func(s *site) bool { return s == old.at }))
	hooks := u.allow(append(u.release().deployHooks(u.want.token), old.act("leave", "any"))...)
	u.want.password, u.earlierRevision = "", 0
	u.ledger.Foresee(u.at.name, u.name, u.want.token)
	err := u.change(ctx, func(spec *v1alpha1.InstanceSpec) {
		spec.Cluster, spec.AllowMove = u.at.cluster(), &v1alpha1.MoveConsent{Cluster: u.at.cluster(), Namespace: home}
	})
	if err == nil {
		err = u.arrive(ctx, hooks)
	}
	if err != nil {
		return err
	}
	return await(ctx, "the old release to go", old.isGone)
}

func (u *releaseUser) readopt(ctx context.Context) error {
	spec := *u.inst.Spec.DeepCopy()
	spec.Adopt, spec.Requests, spec.AllowMove = true, v1alpha1.Requests{}, nil
	return inTurn(ctx,
		func(ctx context.Context) error {
			return u.change(ctx, func(spec *v1alpha1.InstanceSpec) { spec.DeletionPolicy = v1alpha1.DeletionOrphan })
		},
		u.removeInstance,
		func(context.Context) error { return u.release().is(u.want) },
		func(ctx context.Context) error {
			return u.deploy(ctx, func(v values) error {
				spec.Values, u.earlierRevision = v.json(), 0
				u.inst = &v1alpha1.Instance{ObjectMeta: u.meta(), Spec: spec}
				return u.createWithChart(ctx, u.inst)
			})
		},
		u.subscribe,
	)
}

// removeInstance also waits for what goes with it, since the next one has the same name.
func (u *releaseUser) removeInstance(ctx context.Context) error {
	if err := u.remove(ctx, u.inst); err != nil {
		return err
	}
	return await(ctx, "its Config and its Subscription to go", func() error {
		return expect("whether both are gone", observer.Find[*v1alpha1.Config](u.hub.seen, home, u.name) == nil && observer.Find[*v1alpha1.Subscription](u.hub.seen, home, u.name) == nil, true)
	})
}

// uninstall now and then comes in the middle of an upgrade.
func (u *releaseUser) uninstall(ctx context.Context) error {
	if u.dice.IntN(3) == 0 {
		if err := u.begin(ctx); err != nil {
			return err
		}
	}
	hooks := u.allow(u.release().act("leave", "any"))
	return inTurn(ctx, u.removeInstance,
		func(ctx context.Context) error { return u.remove(ctx, u.inputs...) },
		func(ctx context.Context) error {
			return await(ctx, "the release to go", func() error { return errors.Join(u.ledger.Owed(hooks...), u.release().isGone()) })
		},
	)
}
