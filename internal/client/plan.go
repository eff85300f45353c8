package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/release"
)

// submitAttempts bounds how often a change is worked out again because the Instance changed under it.
const submitAttempts = 20

// A Plan is a change of one Instance that has not been made yet.
type Plan struct {
	client *Client
	key    Key
	goal   goal
	// chart is the chart that was given, if any.
	chart loadedChart
	// compose works out the change. Its argument is nil if the Instance does not exist, and must not be altered.
	compose func(context.Context, *v1alpha1.Instance) (draft, error)
	// operator says whether the operators run that the draft needs.
	operator func() error
	noCRDs   bool

	current *v1alpha1.Instance
	draft   draft
	receipt release.Receipt
	// unlooked is the Instance as it was before a local operator had its first look, if the plan has waited for that.
	unlooked *v1alpha1.Instance
}

// A draft is an Instance as it would be.
type draft struct {
	*v1alpha1.Instance
	// values is content that is not on the hub yet.
	values []content.Blob
	// objection is a reason not to submit that does not stand in the way of a preview.
	objection error
	remarks   []string
}

// newPlan reads the Instance, and meanwhile looks for the operator.
func (c *Client) newPlan(ctx context.Context, key Key, goal goal) (*Plan, error) {
	if err := CheckKey(key); err != nil {
		return nil, err
	}
	p := &Plan{client: c, key: key, goal: goal}
	main := sync.OnceValue(func() error { return c.CheckOperator(ctx) })
	go func() { _ = main() }() // Check asks for the result
	p.operator = sync.OnceValue(func() error { return c.checkServed(ctx, p.draft.Instance, main) })
	var err error
	p.current, err = c.Get(ctx, key)
	if p.noCRDs = errors.Is(err, errNoCRDs); err != nil && !p.noCRDs && !errors.Is(err, ErrNotFound) {
		return nil, err
	}
	return p, nil
}

// composed works out the change for the first time.
func (p *Plan) composed(ctx context.Context, compose func(context.Context, *v1alpha1.Instance) (draft, error)) (*Plan, error) {
	var err error
	p.compose = compose
	p.draft, err = compose(ctx, p.current)
	switch {
	case errors.Is(err, ErrNotFound) && p.noCRDs:
		return nil, errNoCRDs
	case err != nil:
		return nil, err
	}
	return p, nil
}

// edit plans a change of an Instance that must exist.
func (c *Client) edit(ctx context.Context, key Key, goal goal, change func(context.Context, *draft) error) (*Plan, error) {
	p, err := c.newPlan(ctx, key, goal)
	if err != nil {
		return nil, err
	}
	return p.composed(ctx, func(ctx context.Context, current *v1alpha1.Instance) (draft, error) {
		if current == nil {
			return draft{}, notFound(key)
		}
		d := draft{Instance: current.DeepCopy()}
		err := change(ctx, &d)
		return d, err
	})
}

// staged gives the engine what it would otherwise look for on the hub or download again.
func (p *Plan) staged() (*v1alpha1.Instance, []content.Blob) {
	inst, blobs := p.draft.DeepCopy(), slices.Clone(p.draft.values)
	if p.chart.pin != nil {
		inst.Status.Source = p.chart.pin
	}
	if p.chart.blob.Data != nil {
		blobs = append(blobs, p.chart.blob)
	}
	return inst, blobs
}

// Check reports why the plan cannot be submitted, as far as that is known without a render.
func (p *Plan) Check() error {
	switch {
	case p.noCRDs:
		return errNoCRDs
	case v1alpha1.IsRestoring(p.draft) && p.goal != goalGone:
		return fmt.Errorf("%s is still being restored: run `davit restore` to its end first", p.key)
	case p.draft.objection != nil:
		return p.draft.objection
	}
	return p.operator()
}

// Objection is what in the Instance's own state would make Submit refuse, or nil.
func (p *Plan) Objection() error { return p.draft.objection }

// Remarks are what the user should know about the change.
func (p *Plan) Remarks() []string {
	for kind, label := range map[string]string{"Rollout": v1alpha1.RolloutLabel, "Topology": v1alpha1.TopologyLabel} {
		if owner := p.draft.Labels[label]; owner != "" && (p.goal == goalGone || p.goal == goalDeployed && !sameSpec(p.current.Spec, p.draft.Spec)) {
			return append(slices.Clone(p.draft.remarks), fmt.Sprintf("It belongs to %s %s, which may undo this change", kind, owner))
		}
	}
	return p.draft.remarks
}

// Instance is the Instance as it would be. It must not be altered.
func (p *Plan) Instance() *v1alpha1.Instance { return p.draft.Instance }

// Submit checks the plan and makes the change. If the spec stays as it is, it writes nothing.
// Its error may be ErrNoOperator, or a *FailedError for inputs that would be refused or have failed before.
func (p *Plan) Submit(ctx context.Context) (*Ticket, error) {
	checked := int64(-1)
	var unchecked []string
	for attempt := 1; ; attempt++ {
		if err := p.Check(); err != nil {
			return nil, err
		}
		// Most conflicts are with the operator's writes of the status, which call for no second render.
		if checked != p.draft.Generation {
			var err error
			if unchecked, err = p.preflight(ctx); err != nil {
				return nil, err
			}
			checked = p.draft.Generation
		}
		p.draft.remarks = append(p.draft.remarks, unchecked...)
		ticket, err := p.writeInTurn(ctx)
		if raced := kube.IsRace(err) || errors.Is(err, errOutdated); !raced || attempt == submitAttempts {
			return ticket, err
		}
		if p.current, err = p.client.find(ctx, p.key); err != nil {
			return nil, err
		}
		if p.draft, err = p.compose(ctx, p.current); err != nil {
			return nil, err
		}
	}
}

func (p *Plan) write(ctx context.Context) (*Ticket, error) {
	if p.current == nil {
		if err := p.client.EnsureNamespace(ctx, p.key.Namespace); err != nil {
			return nil, err
		}
	}
	if err := p.upload(ctx); err != nil {
		return nil, err
	}
	ticket := &Ticket{Instance: p.draft.Instance, Remarks: p.Remarks(), goal: p.goal, Changed: p.current == nil || !sameSpec(p.current.Spec, p.draft.Spec)}
	if ticket.Changed {
		p.receipt.Attach(p.draft.Instance)
		if err := p.writeInstance(ctx, p.client.hub, p.draft.Instance); err != nil {
			return nil, err
		}
		// The second upload is the collector's protocol, and gives the credentials to a new Instance.
		if err := p.upload(ctx); err != nil {
			return nil, err
		}
	}
	if p.goal == goalGone && !terminating(ticket.Instance) {
		ticket.Changed = true
		err := p.client.hub.Delete(ctx, ticket.Instance.DeepCopy(), ctrlclient.Preconditions{UID: &ticket.Instance.UID})
		if ctrlclient.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("deleting Instance %s: %w", p.key, err)
		}
	}
	return ticket, nil
}

func (p *Plan) writeInstance(ctx context.Context, hub ctrlclient.Writer, inst *v1alpha1.Instance) error {
	var err error
	if p.current == nil {
		// The answer would be decoded over the place that was only worked out here.
		inst.Status = v1alpha1.InstanceStatus{}
		err = hub.Create(ctx, inst)
	} else {
		// A merge patch would take the nulls in spec.values for deletions.
		err = hub.Update(ctx, inst)
	}
	if err != nil {
		return fmt.Errorf("writing Instance %s: %w", p.key, err)
	}
	typed(inst)
	return nil
}

func (p *Plan) upload(ctx context.Context) error {
	blobs := slices.Clone(p.draft.values)
	// The operator downloads a remote chart itself.
	if chart := p.draft.Spec.Chart; chart != nil && p.chart.blob.Data != nil && chart.Content == p.chart.blob.Digest {
		blobs = append(blobs, p.chart.blob)
	}
	var group errgroup.Group
	for _, blob := range blobs {
		group.Go(func() error { return p.client.store.Put(ctx, p.key.Namespace, blob) })
	}
	group.Go(func() error { return p.client.keepCredentials(ctx, p.draft.Instance, p.chart.credentials) })
	return group.Wait()
}

// EnsureNamespace creates a namespace of the hub if it is missing.
func (c *Client) EnsureNamespace(ctx context.Context, name string) error {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	switch err := c.hub.Get(ctx, Key{Name: name}, namespace); {
	case apierrors.IsForbidden(err):
		// A user may have every right inside a namespace, and none to see it.
		return nil
	case apierrors.IsNotFound(err):
		if err := c.hub.Create(ctx, namespace); ctrlclient.IgnoreAlreadyExists(err) != nil {
			return fmt.Errorf("creating namespace %s: %w", name, err)
		}
	case err != nil:
		return fmt.Errorf("reading namespace %s: %w", name, err)
	case namespace.DeletionTimestamp != nil:
		return fmt.Errorf("the namespace %s is being deleted: wait until it is gone, or use another", name)
	}
	return nil
}
