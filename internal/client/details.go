package client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// Details are what there is to know about an Instance besides its own status.
type Details struct {
	// Objects is nil unless the release's cluster has been read.
	Objects []Object        `json:"objects,omitempty"`
	Configs []ConfigInForce `json:"configs,omitempty"`
	// Troubles are those of the running operation.
	Troubles []v1alpha1.Diagnosis `json:"troubles,omitempty"`
	Notes    string               `json:"notes,omitempty"`
	// Gaps say what could not be read, and why.
	Gaps []string `json:"gaps,omitempty"`
}

// A ConfigInForce is a version of a Config that is part of the release.
type ConfigInForce struct {
	Name    string   `json:"name"`
	Version int      `json:"version"`
	Tags    []string `json:"tags,omitempty"`
}

// DetailOptions choose the details that need the release's cluster.
type DetailOptions struct {
	Objects, Notes bool
}

// Details reads as much about an Instance as the user's rights and its cluster allow.
func (c *Client) Details(ctx context.Context, inst *v1alpha1.Instance, options DetailOptions) Details {
	var (
		d                               Details
		readers                         sync.WaitGroup
		objectsErr, configsErr, noteErr error
	)
	readers.Go(func() { d.Configs, configsErr = c.configsInForce(ctx, inst) })
	if options.Objects {
		readers.Go(func() { d.Troubles = c.Troubles(ctx, inst) })
	}
	if options.Objects && len(inst.Status.Inventory) > 0 {
		readers.Go(func() { d.Objects, d.Gaps, objectsErr = c.objects(ctx, inst) })
	}
	if options.Notes && inst.Status.Revision != 0 {
		readers.Go(func() { d.Notes, noteErr = c.Notes(ctx, inst, inst.Status.Revision) })
	}
	readers.Wait()
	gap := func(what string, err error) {
		if err != nil {
			d.Gaps = append(d.Gaps, what+": "+Brief(err))
		}
	}
	gap(fmt.Sprintf("the objects on %s cannot be read, so this is what the operator last saw", ClusterName(inst.Place().Cluster)), objectsErr)
	gap("the Configs cannot be read", configsErr)
	gap("the chart's notes cannot be read", noteErr)
	return d
}

// configsInForce lists them in the order in which they apply.
func (c *Client) configsInForce(ctx context.Context, inst *v1alpha1.Instance) ([]ConfigInForce, error) {
	if !slices.ContainsFunc(inst.Status.History, func(r v1alpha1.Revision) bool { return r.Number == inst.Status.Revision && r.Inputs.Configs != "" }) {
		return nil, nil
	}
	list := &v1alpha1.ConfigList{}
	if err := c.hub.List(ctx, list, ctrlclient.InNamespace(inst.Namespace), ctrlclient.MatchingFields{v1alpha1.ConfigInstanceField: inst.Name}); err != nil {
		return nil, err
	}
	inForce := func(c v1alpha1.Config) *v1alpha1.ConfigVersion { return c.Version(c.Status.Version) }
	configs := slices.DeleteFunc(list.Items, func(c v1alpha1.Config) bool { return inForce(c) == nil || inForce(c).Disabled })
	slices.SortFunc(configs, func(a, b v1alpha1.Config) int {
		return cmp.Or(cmp.Compare(inForce(a).Order, inForce(b).Order), cmp.Compare(a.ConfigName(), b.ConfigName()))
	})
	summaries := make([]ConfigInForce, len(configs))
	for i, config := range configs {
		summaries[i] = ConfigInForce{Name: config.ConfigName(), Version: config.Status.Version, Tags: config.TagsOf(config.Status.Version)}
	}
	return summaries, nil
}

// extraKinds are those of an Instance's Profile.
func (c *Client) extraKinds(ctx context.Context, inst *v1alpha1.Instance) ([]schema.GroupKind, error) {
	extra, err := c.engine.Inputs.ExtraKinds(ctx, inst)
	var kinds []schema.GroupKind
	for _, kind := range extra {
		kinds = append(kinds, schema.GroupKind{Group: kind.Group, Kind: kind.Kind})
	}
	return kinds, err
}
