package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/fleet"
)

// OutOfSight reports whether a release's cluster is down, or closed to the user. The operator may still get at it.
func OutOfSight(err error) bool {
	_, unanswered := errors.AsType[*url.Error](err)
	return fleet.IsUnavailable(err) || unanswered && !errors.Is(err, context.Canceled) || apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err)
}

// hopeless reports whether the operator cannot use a Cluster either, until someone changes something.
func hopeless(err error) bool {
	unavailable, ok := errors.AsType[*fleet.UnavailableError](err)
	return ok && unavailable.Lasting
}

// Brief gives the cause of an error without the request that happened to meet it.
func Brief(err error) string {
	if unavailable, ok := errors.AsType[*fleet.UnavailableError](err); ok {
		return unavailable.Error()
	}
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return status.Error()
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		return request.Err.Error()
	}
	return err.Error()
}

// clusterFaults are the reasons for which the operator cannot get at a release.
var clusterFaults = []string{
	v1alpha1.ReasonClusterMissing, v1alpha1.ReasonClusterDenied, v1alpha1.ReasonClusterUnreachable,
	v1alpha1.ReasonCredentialsRefused, v1alpha1.ReasonKubeconfigUnusable,
}

// ClusterAtFault reports whether the operator cannot get at an Instance's cluster.
func ClusterAtFault(inst *v1alpha1.Instance) bool {
	return slices.ContainsFunc([]string{v1alpha1.ConditionReady, v1alpha1.ConditionReconciling}, func(kind string) bool {
		c := meta.FindStatusCondition(inst.Status.Conditions, kind)
		return c != nil && slices.Contains(clusterFaults, c.Reason)
	})
}

// stranded reports whether a release's cluster is unavailable, by the operator's word or by a look at it.
func (c *Client) stranded(ctx context.Context, inst *v1alpha1.Instance) bool {
	if ClusterAtFault(inst) {
		return true
	}
	_, err := c.ClusterOf(ctx, inst)
	unavailable, ok := errors.AsType[*fleet.UnavailableError](err)
	return ok && slices.Contains(clusterFaults, unavailable.Reason)
}

// wayOut says how to end an uninstall or a move that does not get on. It is empty for any other Instance.
func wayOut(inst *v1alpha1.Instance) string {
	former, at := inst.Status.Former, inst.Place()
	leaving := inst.Spec.Cluster != at.Cluster || cmp.Or(inst.Spec.TargetNamespace, at.Namespace) != at.Namespace
	switch {
	case terminating(inst) && ClusterAtFault(inst):
		return fmt.Sprintf("If the cluster is gone for good, run %s.", Command("uninstall", inst, "--abandon"))
	case !terminating(inst) && leaving:
		return fmt.Sprintf("To keep it where it is, run %s.", moveCommand(inst, at.Cluster, at.Namespace))
	case terminating(inst) || len(former) == 0 || inst.Status.Revision != 0 && !Unhealthy(inst):
		// The operator's message about a former release has its own advice.
		return ""
	}
	from := former[0].Place
	return fmt.Sprintf("To move back, run %s.", moveCommand(inst, from.Cluster, from.Namespace))
}
