package client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// A Move says where a release is to go. Settings.Cluster and Settings.TargetNamespace are the place; one that is not given stays.
type Move struct {
	Settings Settings
	// WithoutData allows the move of a release that has claims.
	WithoutData bool
}

// Move plans to install a release at another place and then to uninstall it at the present one.
// To the place of a move that has stalled, it asks for a retry.
func (c *Client) Move(ctx context.Context, key Key, move Move) (*Plan, error) {
	if err := move.Settings.Check(); err != nil {
		return nil, err
	}
	return c.edit(ctx, key, goalDeployed, func(ctx context.Context, d *draft) error {
		current := d.DeepCopy()
		defaults, err := c.engine.Inputs.Defaults(ctx, current)
		if err != nil {
			return err
		}
		to := move.direct(d.Instance, defaults)
		move.Settings.apply(&d.Spec)
		d.objection = checkActive(current)
		stays := to == current.Place()
		if stalled(current) && samePlace(current.Spec, d.Spec) && (!stays || len(current.Status.Former) > 0) {
			d.Spec.Requests.Retry = newToken()
		}
		if stays {
			return nil
		}
		d.Spec.AllowMove = &v1alpha1.MoveConsent{Cluster: to.Cluster, Namespace: to.Namespace, WithoutData: move.WithoutData}
		return c.makePortable(ctx, d)
	})
}

// direct writes the destination into an Instance's spec, as far as the spec does not lead there already.
func (m Move) direct(inst *v1alpha1.Instance, defaults v1alpha1.PlaceDefaults) v1alpha1.Place {
	at := inst.Place()
	inst.Spec.Cluster = *cmp.Or(m.Settings.Cluster, &at.Cluster)
	namespace := cmp.Or(m.Settings.TargetNamespace, at.Namespace)
	if inst.WantedPlace(defaults).Namespace != namespace {
		inst.Spec.TargetNamespace = namespace
	}
	// Records that Flux kept apart stay so only where they are. That is what takes a move back to the very same release.
	storage := namespace
	known := []v1alpha1.Place{at}
	for _, former := range inst.Status.Former {
		known = append(known, former.Place)
	}
	if i := slices.IndexFunc(known, func(p v1alpha1.Place) bool { return p.Cluster == inst.Spec.Cluster && p.Namespace == namespace }); i >= 0 {
		storage = known[i].StorageNamespace
	}
	if inst.Spec.StorageNamespace = ""; storage != namespace {
		inst.Spec.StorageNamespace = storage
	}
	return inst.WantedPlace(defaults)
}

// makePortable frees a spec of what refers to the records at the present place, which do not move.
func (c *Client) makePortable(ctx context.Context, d *draft) error {
	if d.Spec.RollbackTo != 0 {
		pinned, err := c.readEarlier(ctx, d.Instance)
		if err != nil {
			return fmt.Errorf("reading the inputs of revision %d, to which %s is pinned: %w", d.Spec.RollbackTo, KeyOf(d.Instance), err)
		}
		if pinned.chart != specChart(d.Instance) {
			d.Spec.Chart, d.Spec.Bundle = &v1alpha1.ChartSource{Content: pinned.chart}, ""
		}
		d.remarks = append(d.remarks, fmt.Sprintf("The chart and values of revision %d, to which it is pinned, become its spec", d.Spec.RollbackTo))
		d.values, d.Spec.RollbackTo = pinned.values.writeTo(&d.Spec), 0
	}
	if chart := d.Spec.Chart; d.Spec.Bundle == "" && (chart == nil || *chart == v1alpha1.ChartSource{}) {
		return fmt.Errorf("%s runs a revision whose chart davit does not have, and a Helm record does not hold all of it: first run %s",
			KeyOf(d.Instance), Command("upgrade", d.Instance, "CHART"))
	}
	d.Spec.Adopt = false
	return nil
}

// AbandonFormer plans to forget the releases that a move has yet to uninstall.
func (c *Client) AbandonFormer(ctx context.Context, key Key) (*Plan, error) {
	return c.edit(ctx, key, goalForgotten, func(_ context.Context, d *draft) error {
		if len(d.Status.Former) == 0 {
			return fmt.Errorf("there is nothing to abandon: no move of %s has a release left to uninstall", key)
		}
		d.Spec.Requests.AbandonFormer = newToken()
		return nil
	})
}

// FormerPlaces names the places that a move has yet to clear.
func FormerPlaces(inst *v1alpha1.Instance) string {
	var places []string
	for _, former := range inst.Status.Former {
		places = append(places, former.Place.String())
	}
	return strings.Join(places, " and ")
}
