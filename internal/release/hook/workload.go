package hook

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/health"
)

func (r *Runner) awaitsReadiness(run *v1alpha1.HookRun) bool {
	return r.AwaitWorkloads && r.Timeout(run.Event) > 0 && run.Group == "apps" && slices.Contains([]string{"Deployment", "DaemonSet", "StatefulSet"}, run.Kind)
}

// followWorkload returns how long to wait for a workload to be ready, or zero once the run has a result.
func (r *Runner) followWorkload(ctx context.Context, run *v1alpha1.HookRun) (time.Duration, error) {
	api, err := r.Cluster.API(ctx)
	if err != nil {
		return 0, err
	}
	r.watch(api, run.ObjectRef)
	at, err := api.Locate(run.ObjectRef, "")
	if err != nil {
		return 0, err
	}
	live, err := r.Cluster.Get(ctx, at)
	if err != nil {
		return 0, err
	}
	if live == nil || live.GetUID() != run.UID {
		run.State, run.FinishedAt = v1alpha1.HookUnknown, r.now()
		r.blame(run, deletedUnfinished)
		return 0, nil
	}
	switch status, left := health.Assess(live, false), r.timeLeft(run); {
	case status.State == health.Ready:
		run.State, run.Message = v1alpha1.HookSucceeded, ""
	case left > 0:
		run.Message = status.Message
		return left, nil
	default:
		run.State = v1alpha1.HookFailed
		r.blame(run, fmt.Sprintf("it was not ready within %s: %s", r.limitOf(run), status.Message), health.Diagnose(ctx, r.Cluster.Clientset, live))
	}
	run.FinishedAt = r.now()
	return 0, nil
}
