package hook

import (
	"context"
	"fmt"
	"time"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/health"
)

// untilWatch is the wait of a hook that has no deadline left. A watch mostly ends it sooner.
const untilWatch = time.Minute

const notAwaited = "it was started, and not awaited"

// follow starts a recorded Job or Pod, awaits it, records its result and releases it.
// It returns how long to wait, or zero once all that is done.
func (r *Runner) follow(ctx context.Context, run *v1alpha1.HookRun) (time.Duration, error) {
	if !Runs(run.ObjectRef) && run.State == v1alpha1.HookRunning {
		return r.followWorkload(ctx, run)
	}
	if !Runs(run.ObjectRef) || run.UID == "" || run.Released {
		return 0, nil
	}
	kind := kube.Pods
	if kube.Jobs.Has(run.ObjectRef) {
		kind = kube.Jobs
	}
	r.Watches.Watch(Scope, kind, r.Release)
	at := kind.Address("", run.Namespace, run.Name)
	live, err := r.Cluster.Get(ctx, at)
	if err != nil {
		return 0, err
	}
	if live != nil && live.GetUID() != run.UID {
		live = nil
	}
	if run.State == v1alpha1.HookRunning || run.State == v1alpha1.HookStopping {
		if after, err := r.await(ctx, run, at, live); err != nil || after > 0 {
			return after, err
		}
		run.FinishedAt = r.now()
		if err := r.Journal.Commit(ctx); err != nil {
			return 0, err
		}
	}
	if live != nil {
		if err := release(ctx, r.Cluster, at, live); err != nil {
			return 0, err
		}
	}
	run.Released = true
	return 0, nil
}

// await returns zero once it has given the run a result.
func (r *Runner) await(ctx context.Context, run *v1alpha1.HookRun, at kube.Address, live *unstructured.Unstructured) (time.Duration, error) {
	if live != nil {
		if started, err := time.Parse(time.RFC3339, live.GetAnnotations()[startedAnnotation]); err == nil {
			run.StartedAt = &metav1.Time{Time: started}
		}
	}
	seen, err := observe(run.UID, live)
	switch {
	case err != nil:
		return 0, err
	case run.State == v1alpha1.HookStopping:
		return r.awaitStop(ctx, run, at, live, seen)
	case r.Timeout(run.Event) == 0 && live != nil && !isHeld(live):
		run.State, run.Message = v1alpha1.HookSucceeded, notAwaited
		return 0, nil
	case seen.State != v1alpha1.HookRunning:
		run.State = seen.State
		r.examine(ctx, run, live, seen.Message)
		return 0, nil
	case isHeld(live):
		return r.start(ctx, run, at, live)
	case r.timeLeft(run) > 0:
		run.Message = seen.Message
		return r.timeLeft(run), nil
	}
	// The cause goes into the journal first, since stopping the hook removes its pods and their logs.
	run.State = v1alpha1.HookStopping
	r.examine(ctx, run, live, fmt.Sprintf("it did not finish within %s, and was stopped", r.limitOf(run)))
	if err := r.Journal.Commit(ctx); err != nil {
		return 0, err
	}
	return untilWatch, stop(ctx, r.Cluster, at, live)
}

func (r *Runner) start(ctx context.Context, run *v1alpha1.HookRun, at kube.Address, live *unstructured.Unstructured) (time.Duration, error) {
	now := r.now()
	err := start(ctx, r.Cluster, at, live, now.Time)
	switch {
	case err == nil && r.Timeout(run.Event) == 0:
		run.State, run.Message = v1alpha1.HookSucceeded, notAwaited
		return 0, nil
	case err == nil:
		// The time that it spent held, perhaps through an outage, was not the hook's.
		run.StartedAt = now
		return r.timeLeft(run), nil
	case r.timeLeft(run) <= 0 && kube.IsRefusal(err):
		run.State = v1alpha1.HookFailed
		r.blame(run, err.Error())
		return 0, discard(ctx, r.Cluster, at, live)
	default:
		return 0, err
	}
}

func (r *Runner) awaitStop(ctx context.Context, run *v1alpha1.HookRun, at kube.Address, live *unstructured.Unstructured, seen observation) (time.Duration, error) {
	if live != nil && seen.State == v1alpha1.HookRunning {
		if suspended, _, _ := unstructured.NestedBool(live.Object, "spec", "suspend"); !suspended {
			return untilWatch, stop(ctx, r.Cluster, at, live)
		}
	}
	// Nothing reports on the pods of a Job that is being deleted: they go once it is released.
	deletedJob := kube.Jobs.Has(run.ObjectRef) && seen.State == v1alpha1.HookUnknown
	if !seen.Idle && !deletedJob {
		return untilWatch, nil
	}
	run.State = v1alpha1.HookFailed
	return 0, nil
}

// examine keeps what will be gone with the hook's pods: its logs and, unless it succeeded, the cause.
func (r *Runner) examine(ctx context.Context, run *v1alpha1.HookRun, live *unstructured.Unstructured, message string) {
	run.Message = ""
	policy := releasev1.HookOutputOnSucceeded
	var diagnoses []v1alpha1.Diagnosis
	if run.State != v1alpha1.HookSucceeded {
		policy = releasev1.HookOutputOnFailed
		if live != nil {
			diagnoses = append(diagnoses, health.Diagnose(ctx, r.Cluster.Clientset, live))
		}
		r.blame(run, message, diagnoses...)
	}
	if live != nil {
		run.Logs = r.Mask().Lines(health.Tail(ctx, r.Cluster.Clientset, live))
		run.ShowLogs = listHas(live.GetAnnotations()[releasev1.HookOutputLogAnnotation], policy.String())
	}
}
