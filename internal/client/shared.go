package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/release"
)

// parallelUsers is how many Instances are rendered and compared at once.
const parallelUsers = 8

// A SharedPlan is a change of a Profile or a Bundle that has not been made yet. It reaches every Instance that names the object.
type SharedPlan struct {
	client *Client
	// compose works out the change from what is on the hub now.
	compose func(context.Context) (sharedDraft, error)
	sharedDraft
}

// A sharedDraft is a Profile or a Bundle as it would be.
type sharedDraft struct {
	object  ctrlclient.Object
	changed bool
	// uploads is what the object refers to, and staged what else a render needs.
	uploads, staged []content.Blob
	// credentials is the data of the Secret that a Bundle is to own.
	credentials map[string][]byte
	// objection is a reason not to submit that does not stand in the way of a preview.
	objection error

	users []v1alpha1.Instance
	// standIn changes a spec so that it renders as it will after the change.
	standIn func(*v1alpha1.InstanceSpec)
	// in reports whether a snapshot has the change.
	in func(v1alpha1.Snapshot) bool
	// defaults are nil unless the object is a Profile.
	defaults *v1alpha1.PlaceDefaults
}

func (c *Client) planShared(ctx context.Context, compose func(context.Context) (sharedDraft, error)) (*SharedPlan, error) {
	d, err := compose(ctx)
	return &SharedPlan{client: c, compose: compose, sharedDraft: d}, err
}

// Object is the Profile or the Bundle as it would be or, after Submit, as it is.
func (p *SharedPlan) Object() ctrlclient.Object { return p.object }

// Changed is false if the object is as the plan would have it.
func (p *SharedPlan) Changed() bool { return p.changed }

// Objection is what would make Submit refuse whatever the Instances say, or nil.
func (p *SharedPlan) Objection() error { return p.objection }

// An Effect is what a change of a Profile or a Bundle does to one Instance.
type Effect struct {
	Instance *v1alpha1.Instance `json:"-"`
	Name     string             `json:"name"`
	// Deferred says why the change does not reach the Instance at once, if it does not.
	Deferred string `json:"deferred,omitempty"`
	// Preview is nil if no revision would be made, or if there is an Error.
	Preview *release.Preview `json:"preview,omitempty"`
	Error   string           `json:"error,omitempty"`
}

// deferred says why the change will not be an Instance's next revision, and is empty if it will.
func (d *sharedDraft) deferred(inst *v1alpha1.Instance) string {
	switch {
	case terminating(inst):
		return "it is being uninstalled"
	case d.defaults != nil && inst.Spec.Pinned.Profile != "":
		return "it has a pinned copy, and gets the change in its Rollout's waves"
	case inst.Spec.RollbackTo != 0:
		return fmt.Sprintf("it is pinned to revision %d, until %s", inst.Spec.RollbackTo, Command("upgrade", inst, "CHART"))
	case inst.Spec.Suspend:
		return "it is suspended, until " + Command("resume", inst)
	case d.defaults != nil && inst.Status.Place != nil && inst.WantedPlace(*d.defaults) != inst.Place():
		wanted := inst.WantedPlace(*d.defaults)
		return fmt.Sprintf("its release would be %s, and a move needs consent: %s", wanted, moveCommand(inst, wanted.Cluster, wanted.Namespace))
	default:
		return ""
	}
}

// has reports whether an Instance's last revision has deployed the change.
func (d *sharedDraft) has(inst *v1alpha1.Instance) bool {
	history := inst.Status.History
	return len(history) > 0 && history[len(history)-1].Result == v1alpha1.ResultSucceeded && d.in(history[len(history)-1].Inputs)
}

// eachUser calls do for each Instance that lacks the change, with a copy that has it.
func (p *SharedPlan) eachUser(do func(i int, changed *v1alpha1.Instance, staged []content.Blob)) {
	var group errgroup.Group
	group.SetLimit(parallelUsers)
	for i := range p.users {
		if inst := p.users[i].DeepCopy(); !p.has(inst) && !terminating(inst) {
			p.standIn(&inst.Spec)
			inst.Spec.RollbackTo = 0
			group.Go(func() error { do(i, inst, slices.Concat(p.uploads, p.staged)); return nil })
		}
	}
	_ = group.Wait() // Each call keeps its own outcome.
}

// Preview shows what the change would do to each Instance. It writes nothing, and needs no operator.
func (p *SharedPlan) Preview(ctx context.Context) ([]Effect, error) {
	effects := make([]Effect, len(p.users))
	for i := range p.users {
		effects[i] = Effect{Instance: &p.users[i], Name: p.users[i].Name, Deferred: p.deferred(&p.users[i])}
	}
	p.eachUser(func(i int, inst *v1alpha1.Instance, staged []content.Blob) {
		if preview, err := p.client.engine.Preview(ctx, inst, staged...); err != nil {
			effects[i].Error = Brief(err)
		} else {
			effects[i].Preview = preview
		}
	})
	return effects, ctx.Err()
}

// preflight fails if the operator would refuse the change for an Instance that is ready and would get it at once.
func (p *SharedPlan) preflight(ctx context.Context) error {
	refusals := make([]error, len(p.users))
	p.eachUser(func(i int, inst *v1alpha1.Instance, staged []content.Blob) {
		if !p.awaits(&p.users[i]) {
			return
		}
		// What cannot be checked from here is left to the operator, which harms no release either.
		_, err := p.client.engine.Preflight(ctx, inst, staged...)
		if failure, ok := errors.AsType[*release.Failure](err); ok {
			refusals[i] = fmt.Errorf("the upgrade of %s would be refused: %w\nNothing was changed. --dry-run shows every Instance, and --force goes ahead", KeyOf(inst), failure)
		}
	})
	return cmp.Or(ctx.Err(), cmp.Or(refusals...))
}

func (d *sharedDraft) awaits(inst *v1alpha1.Instance) bool {
	return !d.has(inst) && d.deferred(inst) == "" && Summarize(inst).State == StateReady
}

// Submit checks the plan and makes the change. With force, it does not ask whether the Instances can take it.
func (p *SharedPlan) Submit(ctx context.Context, force bool) error {
	if err := cmp.Or(p.objection, p.client.CheckOperator(ctx)); err != nil {
		return err
	}
	if p.changed && !force {
		if err := p.preflight(ctx); err != nil {
			return err
		}
	}
	for attempt := 1; ; attempt++ {
		err := p.write(ctx)
		if !kube.IsRace(err) || attempt == submitAttempts {
			return err
		}
		if p.sharedDraft, err = p.compose(ctx); cmp.Or(err, p.objection) != nil {
			return cmp.Or(err, p.objection)
		}
	}
}

func (p *SharedPlan) write(ctx context.Context) error {
	if !p.changed {
		return p.upload(ctx)
	}
	isNew := p.object.GetUID() == ""
	store := func(hub ctrlclient.Writer, object ctrlclient.Object) (err error) {
		if isNew {
			err = hub.Create(ctx, object)
		} else {
			// A merge patch would take the nulls in spec.values for deletions.
			err = hub.Update(ctx, object)
		}
		if err != nil {
			return fmt.Errorf("writing %s %s: %w", kindName(object), ctrlclient.ObjectKeyFromObject(object), err)
		}
		setKind(object)
		return nil
	}
	if isNew {
		if err := p.client.EnsureNamespace(ctx, p.object.GetNamespace()); err != nil {
			return err
		}
	}
	if err := store(ctrlclient.NewDryRunClient(p.client.hub), p.object.DeepCopyObject().(ctrlclient.Object)); err != nil {
		return err
	}
	if err := p.upload(ctx); err != nil {
		return err
	}
	if err := store(p.client.hub, p.object); err != nil {
		return err
	}
	// The second upload is the collector's protocol, and gives the credentials to a new Bundle.
	return p.upload(ctx)
}

func (p *SharedPlan) upload(ctx context.Context) error {
	var group errgroup.Group
	group.SetLimit(parallelUsers)
	for _, blob := range p.uploads {
		group.Go(func() error { return p.client.store.Put(ctx, p.object.GetNamespace(), blob) })
	}
	group.Go(func() error { return p.client.keepCredentials(ctx, p.object, p.credentials) })
	return group.Wait()
}

func kindName(object any) string { return reflect.TypeOf(object).Elem().Name() }

// setKind restores the kind, which decoding drops and which printed objects need.
func setKind(object ctrlclient.Object) {
	object.GetObjectKind().SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kindName(object)))
}

// readShared reads a Profile or a Bundle. Its error may be ErrNotFound or ErrNoOperator.
func (c *Client) readShared(ctx context.Context, key Key, into ctrlclient.Object) error {
	if err := CheckKey(key); err != nil {
		return err
	}
	into.SetNamespace(key.Namespace)
	into.SetName(key.Name)
	err := c.hub.Get(ctx, key, into)
	setKind(into)
	switch {
	case kube.IsNotServed(err):
		return errNoCRDs
	case apierrors.IsNotFound(err):
		return fmt.Errorf("the %s %s %w", kindName(into), key, ErrNotFound)
	case err != nil:
		return fmt.Errorf("reading %s %s: %w", kindName(into), key, err)
	}
	return nil
}

// listShared reads the Profiles or the Bundles of a namespace, or of all if it is empty, and the Instances there.
func (c *Client) listShared(ctx context.Context, namespace string, into ctrlclient.ObjectList) ([]v1alpha1.Instance, error) {
	instances, err := c.List(ctx, namespace, "")
	if err != nil {
		return nil, err
	}
	if err := c.hub.List(ctx, into, ctrlclient.InNamespace(namespace)); err != nil {
		return nil, fmt.Errorf("reading the %s: %w", kindName(into), err)
	}
	return instances, nil
}

// usersOf picks the Instances that name a Profile or a Bundle.
func usersOf(object ctrlclient.Object, instances []v1alpha1.Instance) []v1alpha1.Instance {
	_, isProfile := object.(*v1alpha1.Profile)
	return slices.DeleteFunc(slices.Clone(instances), func(inst v1alpha1.Instance) bool {
		named := inst.Spec.Bundle
		if isProfile {
			named = inst.Spec.Profile
		}
		return inst.Namespace != object.GetNamespace() || named != object.GetName()
	})
}

func userNames(object ctrlclient.Object, instances []v1alpha1.Instance) []string {
	names := []string{}
	for _, inst := range usersOf(object, instances) {
		names = append(names, inst.Name)
	}
	return names
}

// DeleteShared deletes the Profile or the Bundle of a name, given an empty one. It returns the names of the Instances that go on with their copy.
func (c *Client) DeleteShared(ctx context.Context, key Key, object ctrlclient.Object, dryRun bool) ([]string, error) {
	if err := c.readShared(ctx, key, object); err != nil {
		return nil, err
	}
	instances, err := c.List(ctx, key.Namespace, "")
	if err != nil || dryRun {
		return userNames(object, instances), err
	}
	if err := c.hub.Delete(ctx, object, ctrlclient.Preconditions{UID: new(object.GetUID())}); ctrlclient.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("deleting %s %s: %w", kindName(object), key, err)
	}
	return userNames(object, instances), nil
}
