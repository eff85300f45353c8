package client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/release/record"
	"github.com/davit-io/davit/internal/render/values"
)

// earlier is the inputs that an upgrade builds on.
type earlier struct {
	values valueSet
	// chart is empty for a revision that davit did not render.
	chart v1alpha1.ContentDigest
	// revision is where they come from, or 0 for the spec.
	revision int
	// deployed is the deployed revision, if any.
	deployed int
}

func (c *Client) readEarlier(ctx context.Context, inst *v1alpha1.Instance) (earlier, error) {
	headers, err := c.headers(ctx, inst)
	if err != nil {
		return earlier{}, err
	}
	e := earlier{deployed: headers.Deployed().Revision}
	if e.deployed == 0 && inst.Spec.Adopt {
		e.deployed = headers.Newest().Revision
	}
	if e.revision = reusedRevision(inst, e.deployed); e.revision == 0 {
		e.chart = specChart(inst)
		e.values, err = c.readValues(ctx, inst.Namespace, inst.Spec.Values, inst.Spec.StoredValues)
		return e, err
	}
	own := ownRevision(inst, headers.Find(e.revision))
	if own == nil || own.Inputs.Chart == "" {
		e.values, err = c.recordValues(ctx, inst, e.revision)
		return e, err
	}
	e.chart = own.Inputs.Chart
	e.values, err = c.snapshotValues(ctx, inst.Namespace, own.Inputs)
	return e, err
}

// specChart is the content of the spec's chart, as far as it is known.
func specChart(inst *v1alpha1.Instance) v1alpha1.ContentDigest {
	if chart := inst.Spec.Chart; chart != nil && chart.Content != "" {
		return chart.Content
	}
	if inst.Status.Source != nil {
		return inst.Status.Source.Content
	}
	return ""
}

// ownRevision finds the journal's entry for a record, and is nil for a record that another tool wrote.
func ownRevision(inst *v1alpha1.Instance, header record.Header) *v1alpha1.Revision {
	i := slices.IndexFunc(inst.Status.History, func(r v1alpha1.Revision) bool {
		return r.Number == header.Revision && (r.Operation == header.Stamp || r.Action == v1alpha1.ActionAdopt)
	})
	if i < 0 {
		return nil
	}
	return &inst.Status.History[i]
}

func (c *Client) readValues(ctx context.Context, namespace string, inline *apiextensionsv1.JSON, stored v1alpha1.ContentDigest) (valueSet, error) {
	set := valueSet{inline: inline, stored: stored}
	if stored == "" {
		return set, nil
	}
	data, err := c.store.Get(ctx, namespace, stored)
	if err == nil {
		set.stack, err = values.Decode(data)
	}
	return set, err
}

func (c *Client) snapshotValues(ctx context.Context, namespace string, snapshot v1alpha1.Snapshot) (valueSet, error) {
	var inline *apiextensionsv1.JSON
	if snapshot.Values != "" {
		data, err := c.store.Get(ctx, namespace, snapshot.Values)
		if err != nil {
			return valueSet{}, err
		}
		inline = &apiextensionsv1.JSON{Raw: data}
	}
	return c.readValues(ctx, namespace, inline, snapshot.StoredValues)
}

func (c *Client) recordValues(ctx context.Context, inst *v1alpha1.Instance, revision int) (valueSet, error) {
	r, err := c.record(ctx, inst, revision)
	if err != nil || len(r.Config) == 0 {
		return valueSet{}, err
	}
	data, err := json.Marshal(r.Config)
	layer := values.FromJSON(fmt.Sprintf("the values of revision %d", revision), data)
	return valueSet{stack: values.Stack{Groups: [][]values.Layer{{layer}}}}, err
}

// reusedDefaults gives the earlier chart's defaults, for ReuseValues with the given chart.
func (c *Client) reusedDefaults(ctx context.Context, inst *v1alpha1.Instance, e earlier, chart v1alpha1.ContentDigest) (string, error) {
	// The same chart has the same defaults, and a copy of them would count as a change.
	if e.deployed == 0 || chart == e.chart {
		return e.values.stack.Defaults, nil
	}
	r, err := c.record(ctx, inst, cmp.Or(e.revision, e.deployed))
	if OutOfSight(err) {
		return "", fmt.Errorf("the earlier chart's defaults are in Helm's record, which --reset-then-reuse-values does not need: %w", err)
	}
	if err != nil {
		return "", err
	}
	if r.Chart == nil || len(r.Chart.Values) == 0 {
		return "{}", nil
	}
	data, err := json.Marshal(r.Chart.Values)
	return string(data), err
}
