package client

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/davit-io/davit/api/davit/v1alpha1"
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
