package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/rollout"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/render/values"
)

// A RolloutRequest makes or changes a Rollout. A nil or empty field keeps what the Rollout has.
type RolloutRequest struct {
	// Request is for the template. Its Mode does not count, and ReuseValues keeps no chart's defaults.
	Request
	Adopt *bool

	Selector *metav1.LabelSelector
	// AllowEmpty lets a selector pass that matches no Cluster.
	AllowEmpty  bool
	Waves       []intstr.IntOrString
	OrderBy     *string
	Soak        *metav1.Duration
	MaxFailures *intstr.IntOrString
	LeavePolicy v1alpha1.DeletionPolicy
}

// A RolloutPlan is a change of a Rollout that has not been made yet.
type RolloutPlan struct {
	client  *Client
	request RolloutRequest
	chart   loadedChart

	// world has the Rollout as it would be, and its status as it is.
	world *rollout.World
	// shelf stages the chart and the values that the hub may not have yet.
	shelf rollout.Shelf
	// blind means that the user may not list Clusters.
	blind bool
	// Warning is what the user should know about the change, or is empty.
	Warning string
}

// ApplyRollout plans to make or change a Rollout.
func (c *Client) ApplyRollout(ctx context.Context, request RolloutRequest) (*RolloutPlan, error) {
	if err := cmp.Or(CheckReleaseKey(request.Key), request.Settings.Check()); err != nil {
		return nil, err
	}
	given, err := values.Stack{Groups: [][]values.Layer{request.Values}}.Merge()
	if err != nil {
		return nil, err
	}
	if len(given) == 0 {
		request.Values = nil
	}
	if !request.Reuse.reuses(given) {
		request.Reuse = ResetValues
	}
	p := &RolloutPlan{client: c, request: request}
	return p, p.compose(ctx)
}

// compose works the change out on the Rollout as it is now.
func (p *RolloutPlan) compose(ctx context.Context) error {
	c, key := p.client, p.request.Key
	r, err := c.GetRollout(ctx, key)
	if errors.Is(err, ErrNotFound) {
		r, err = p.request.newRollout()
	}
	if err != nil {
		return err
	}
	if err := checkRolloutStays(r); err != nil {
		return err
	}
	if !p.chart.given() {
		if p.chart, err = c.loadChart(ctx, key, p.request.Chart, &v1alpha1.Instance{Spec: r.Spec.Template}); err != nil {
			return err
		}
		// The operator can do without credentials that were given for this one download.
		if p.chart.credentials != nil {
			p.chart = loadedChart{source: &v1alpha1.ChartSource{Content: p.chart.blob.Digest}, blob: p.chart.blob}
		}
	}
	p.shelf = rollout.Shelf{Store: c.store, Namespace: key.Namespace}
	if p.world, p.blind, err = c.lookAround(ctx, r); err != nil {
		return err
	}
	p.request.applyTo(&r.Spec)
	if err := p.changeTemplate(ctx); err != nil {
		return err
	}
	return rollout.Check(&r.Spec)
}

func (q *RolloutRequest) newRollout() (*v1alpha1.Rollout, error) {
	switch {
	case q.Chart == (Chart{}):
		return nil, fmt.Errorf("the Rollout %s %w: name the chart to roll out", q.Key, ErrNotFound)
	case q.Selector == nil:
		return nil, fmt.Errorf("the Rollout %s %w: choose its clusters with --selector, or all of them with --all-clusters", q.Key, ErrNotFound)
	}
	return &v1alpha1.Rollout{ObjectMeta: metav1.ObjectMeta{Namespace: q.Key.Namespace, Name: q.Key.Name, Finalizers: []string{v1alpha1.RolloutFinalizer}}}, nil
}

func (q *RolloutRequest) applyTo(spec *v1alpha1.RolloutSpec) {
	assign(&spec.Selector, q.Selector)
	assign(&spec.OrderBy, q.OrderBy)
	replace(&spec.Waves, q.Waves)
	spec.Soak, spec.MaxFailures, spec.LeavePolicy = cmp.Or(q.Soak, spec.Soak), cmp.Or(q.MaxFailures, spec.MaxFailures), cmp.Or(q.LeavePolicy, spec.LeavePolicy)
}

func (q *RolloutRequest) changesTemplate() bool {
	return q.Chart != (Chart{}) || q.Values != nil || q.Reuse == ResetValues || q.Adopt != nil || !reflect.ValueOf(q.Settings).IsZero()
}

func (p *RolloutPlan) changeTemplate(ctx context.Context) error {
	r, request := p.world.Rollout, &p.request
	if !request.changesTemplate() {
		return nil
	}
	template := &r.Spec.Template
	// What was undone must not come back with the next change.
	if pinned := p.world.Versions[r.Spec.RollbackTo]; pinned != nil {
		pinned.Restore(&r.Spec)
		p.Warning = fmt.Sprintf("this builds on version %d, which an undo has pinned: later edits of the template, Configs and overrides are dropped", r.Spec.RollbackTo)
	}
	r.Spec.RollbackTo = 0
	request.Settings.apply(template)
	assign(&template.Adopt, request.Adopt)
	if target := request.Settings.TargetNamespace; target != "" {
		if was := cmp.Or(template.TargetNamespace, r.Namespace); r.Status.Version != 0 && template.Profile == "" && target != was {
			return fmt.Errorf("the releases of %s are in namespace %s: to move them, set targetNamespace and allowMove in the Rollout's template", request.Key, was)
		}
		template.TargetNamespace = target
	}
	if p.chart.given() {
		template.Chart, template.Bundle = p.chart.source.DeepCopy(), p.chart.bundle
	}
	if p.chart.blob.Data != nil {
		p.shelf.Staged = append(p.shelf.Staged, p.chart.blob)
	}
	return p.changeValues(ctx, template)
}

func (p *RolloutPlan) changeValues(ctx context.Context, template *v1alpha1.InstanceSpec) error {
	r, request := p.world.Rollout, &p.request
	own, err := p.client.readValues(ctx, r.Namespace, template.Values, template.StoredValues)
	var (
		set   valueSet
		known []valueSet
	)
	switch {
	case request.Reuse != ResetValues && err != nil:
		return fmt.Errorf("cannot reuse the values of %s: %w", request.Key, err)
	case request.Reuse != ResetValues:
		set = own
	}
	if err == nil {
		known = append(known, own)
	}
	// The good version's values, given again, make the good version and no new one.
	if good := p.world.Versions[r.Status.GoodVersion]; good != nil {
		if was, err := p.client.readValues(ctx, r.Namespace, good.Template.Values, good.Template.StoredValues); err == nil {
			known = append(known, was)
		}
	}
	p.shelf.Staged = append(p.shelf.Staged, set.with(request.Values, "").or(known...).writeTo(template)...)
	return nil
}

// Rollout is the Rollout as it would be. It must not be altered.
func (p *RolloutPlan) Rollout() *v1alpha1.Rollout { return p.world.Rollout }

// PlanUndo plans what UndoRollout does, for a preview.
func (c *Client) PlanUndo(ctx context.Context, key Key, version int) (*RolloutPlan, error) {
	r, err := c.GetRollout(ctx, key)
	if err != nil {
		return nil, err
	}
	if err := undo(r, version); err != nil {
		return nil, err
	}
	p := &RolloutPlan{client: c, request: RolloutRequest{Request: Request{Key: key}}}
	p.world, p.blind, err = c.lookAround(ctx, r)
	return p, err
}

// foresee gives the world as the operator would find it, and the content that is then staged.
func (p *RolloutPlan) foresee(ctx context.Context) (*rollout.World, []content.Blob, error) {
	w, resolver := *p.world, p.client.engine.Inputs
	w.Rollout = w.Rollout.DeepCopy()
	if w.Rollout.Spec.RollbackTo != 0 {
		return &w, nil, nil
	}
	w.Rollout.Status.Source = cmp.Or(p.chart.pin, w.Rollout.Status.Source)
	chart, pulled, err := w.PinChart(ctx, resolver)
	if err != nil {
		return nil, nil, err
	}
	version, pins, err := w.Pin(ctx, resolver, p.shelf, chart)
	if err != nil {
		return nil, nil, err
	}
	w.Admit(version)
	return &w, slices.Concat(p.shelf.Staged, pulled, pins), nil
}

// check refuses what the operator would, and a selector that is likely a slip.
func (p *RolloutPlan) check(ctx context.Context) error {
	r := p.world.Rollout
	if err := p.write(ctx, ctrlclient.NewDryRunClient(p.client.hub), r.DeepCopy()); (apierrors.IsForbidden(err) || apierrors.IsInvalid(err)) && !kube.IsNamespaceGone(err) {
		return err
	}
	selects := func(cluster v1alpha1.Cluster) bool { return rollout.Selects(r, &cluster) }
	if p.request.Selector != nil && !p.request.AllowEmpty && !p.blind && !slices.ContainsFunc(p.world.Clusters, selects) {
		return fmt.Errorf("%s: see `davit cluster list`, or add --allow-empty for clusters that are yet to come", rollout.NoClusters(&r.Spec))
	}
	// The operator may read what the user may not.
	if _, _, err := p.foresee(ctx); !apierrors.IsForbidden(err) {
		return err
	}
	return nil
}

// Submit checks the plan and makes the change. Its error may be ErrNoOperator.
func (p *RolloutPlan) Submit(ctx context.Context) (*v1alpha1.Rollout, error) {
	if err := p.client.CheckOperator(ctx); err != nil {
		return nil, err
	}
	if err := p.check(ctx); err != nil {
		return nil, err
	}
	if err := p.client.EnsureNamespace(ctx, p.request.Key.Namespace); err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		if err := p.upload(ctx); err != nil {
			return nil, err
		}
		err := p.write(ctx, p.client.hub, p.world.Rollout)
		if err == nil {
			// The second upload is the collector's protocol.
			return p.world.Rollout, p.upload(ctx)
		}
		if !kube.IsRace(err) || attempt == submitAttempts {
			return nil, err
		}
		if err := p.compose(ctx); err != nil {
			return nil, err
		}
	}
}

func (p *RolloutPlan) upload(ctx context.Context) error {
	used := p.world.Rollout.ContentInUse()
	for _, blob := range p.shelf.Staged {
		// The operator downloads a remote chart itself.
		if slices.Contains(used, blob.Digest) {
			if err := p.client.store.Put(ctx, p.shelf.Namespace, blob); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *RolloutPlan) write(ctx context.Context, hub ctrlclient.Writer, r *v1alpha1.Rollout) (err error) {
	if r.ResourceVersion == "" {
		err = hub.Create(ctx, r)
	} else {
		err = hub.Update(ctx, r)
	}
	if err != nil {
		return fmt.Errorf("writing Rollout %s: %w", p.request.Key, err)
	}
	return nil
}
