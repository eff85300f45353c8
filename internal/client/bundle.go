package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/content/remote"
	"github.com/davit-io/davit/internal/kube"
)

const bundlePoll = 200 * time.Millisecond

// loadBundle waits for the operator's first attempt at a Bundle that was applied a moment ago.
// If that has failed, the check of the plan says why.
func (c *Client) loadBundle(ctx context.Context, key Key) (loadedChart, error) {
	var bundle v1alpha1.Bundle
	err := wait.PollUntilContextTimeout(ctx, bundlePoll, remote.Timeout, true, func(ctx context.Context) (bool, error) {
		bundle = v1alpha1.Bundle{}
		switch err := c.hub.Get(ctx, key, &bundle); {
		case kube.IsNotServed(err):
			return false, errNoCRDs
		case apierrors.IsNotFound(err):
			return false, fmt.Errorf("the Bundle %s does not exist", key)
		case err != nil:
			return false, fmt.Errorf("reading Bundle %s: %w", key, err)
		case bundle.Status.ObservedGeneration >= bundle.Generation:
			return true, nil
		}
		return false, c.CheckOperator(ctx)
	})
	if wait.Interrupted(err) && ctx.Err() == nil {
		return loadedChart{}, fmt.Errorf("the operator has not pulled the chart of Bundle %s within %s", key, remote.Timeout)
	}
	loaded := loadedChart{bundle: key.Name}
	if pin := bundle.Status.Chart; pin != nil {
		loaded.blob.Digest = pin.Content
	}
	return loaded, err
}

// AddBundle plans a new Bundle or, with replace, another chart for one that exists.
func (c *Client) AddBundle(ctx context.Context, key Key, chart Chart, replace bool) (*SharedPlan, error) {
	var loaded loadedChart
	return c.planShared(ctx, func(ctx context.Context) (sharedDraft, error) {
		bundle := &v1alpha1.Bundle{}
		err := c.readShared(ctx, key, bundle)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return sharedDraft{}, err
		}
		if !loaded.given() {
			earlier := &v1alpha1.Instance{Spec: v1alpha1.InstanceSpec{Chart: &bundle.Spec.Chart}}
			if loaded, err = c.loadChart(ctx, Key{Namespace: key.Namespace, Name: credentialsOwner(bundle)}, chart, earlier); err != nil {
				return sharedDraft{}, err
			}
		}
		digest := loaded.blob.Digest
		d := sharedDraft{
			object: bundle, changed: bundle.Spec.Chart != *loaded.source, credentials: loaded.credentials, staged: []content.Blob{loaded.blob},
			standIn: func(to *v1alpha1.InstanceSpec) { to.Bundle, to.Chart = "", &v1alpha1.ChartSource{Content: digest} },
			in:      func(s v1alpha1.Snapshot) bool { return s.Chart == digest },
		}
		// The operator downloads a remote chart itself.
		if loaded.pin == nil {
			d.uploads = d.staged
		}
		if d.changed && bundle.UID != "" && !replace {
			d.objection = fmt.Errorf("the Bundle %s exists, with another chart: choose another name, or add --replace, which upgrades its Instances", key)
		}
		bundle.Spec.Chart = *loaded.source
		instances, err := c.List(ctx, key.Namespace, "")
		d.users = usersOf(bundle, instances)
		return d, err
	})
}

// A BundleSummary is a Bundle as a list shows it.
type BundleSummary struct {
	SharedSummary

	Chart   string `json:"chart"`
	Version string `json:"version"`
	// URL is empty for an upload.
	URL string `json:"url"`
}

func summarizeBundle(bundle *v1alpha1.Bundle, instances []v1alpha1.Instance) BundleSummary {
	s := BundleSummary{SharedSummary: summarizeShared(bundle, bundle.Status.Conditions, userNames(bundle, instances)), URL: bundle.Spec.Chart.URL}
	if pin := bundle.Status.Chart; pin != nil {
		s.Chart, s.Version = pin.Name, pin.Version
	}
	return s
}

// AwaitBundle waits for the operator's first attempt at a Bundle, and fails unless that has stored its chart.
func (c *Client) AwaitBundle(ctx context.Context, key Key) error {
	bundle := &v1alpha1.Bundle{}
	if _, err := c.loadBundle(ctx, key); err != nil {
		return err
	}
	if err := c.readShared(ctx, key, bundle); err != nil {
		return err
	}
	if s := summarizeBundle(bundle, nil); s.State != StateReady {
		return fmt.Errorf("the operator does not have its chart: %s", s.Message)
	}
	return nil
}

// Bundles lists those of a namespace, or of all if it is empty.
func (c *Client) Bundles(ctx context.Context, namespace string) ([]BundleSummary, error) {
	var list v1alpha1.BundleList
	instances, err := c.listShared(ctx, namespace, &list)
	summaries := make([]BundleSummary, len(list.Items))
	for i := range list.Items {
		summaries[i] = summarizeBundle(&list.Items[i], instances)
	}
	return summaries, err
}
