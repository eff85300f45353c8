package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/redact"
)

// A Journal is where an operation is written down.
type Journal interface {
	// Commit stores the operation as it is now. It fails if anyone else has written since it was read.
	Commit(ctx context.Context) error
	// Confirm fails unless the stored operation is still the one that was read or committed.
	Confirm(ctx context.Context) error
}

// A Runner runs the hooks of one operation.
type Runner struct {
	Cluster *kube.Cluster
	Watches *kube.Watches
	Journal Journal
	// Operation is changed in place. A failure sets its Cause.
	Operation         *v1alpha1.Operation
	Release, Instance types.NamespacedName
	// Timeout limits each hook of an event. With zero, a hook is started and not awaited.
	Timeout func(event string) time.Duration
	// Deadline, unless it is zero, is when a hook has timed out at the latest.
	Deadline time.Time
	// AwaitWorkloads waits until a Deployment, a DaemonSet or a StatefulSet is ready.
	AwaitWorkloads bool
	// TakeOwnership allows replacing an object that is no hook of this release.
	TakeOwnership bool
	Mask          func() *redact.Masker
	Now           func() time.Time
}

// A Verdict is how far an event has come.
type Verdict int

// The verdicts.
const (
	// Waiting means that a hook has not ended.
	Waiting Verdict = iota
	// Done means that every hook has succeeded.
	Done
	// Failed means that a hook has ended badly, and no longer runs.
	Failed
	// Halted means that no hook runs, and that the rest were not started.
	Halted
)

// Progress is a verdict and, for Waiting, when to look again if no watch fires.
type Progress struct {
	Verdict Verdict
	After   time.Duration
}

// Advance takes an event's hooks, one at a time, as far as they go without waiting. With halt, it starts no more.
// A hook that the journal shows running is seen to its end even if hooks no longer has it.
func (r *Runner) Advance(ctx context.Context, event releasev1.HookEvent, hooks []Hook, halt bool) (Progress, error) {
	op := r.Operation
	first := slices.IndexFunc(op.Hooks, func(run v1alpha1.HookRun) bool { return run.Event == event.String() })
	if first < 0 {
		first = len(op.Hooks)
	}
	for i := 0; ; i++ {
		if at := first + i; at == len(op.Hooks) || op.Hooks[at].State == v1alpha1.HookPending {
			if i >= len(hooks) || halt {
				op.Hooks = op.Hooks[:at]
				return verdictAtEnd(i, len(hooks)), nil
			}
			if after, err := r.begin(ctx, event, i, at, hooks[i], r.patience(event.String())); err != nil || after > 0 {
				return Progress{After: after}, err
			}
		}
		run := &op.Hooks[first+i]
		if after, err := r.follow(ctx, run); err != nil || after > 0 {
			return Progress{After: after}, err
		}
		if hasFailed(run) {
			return Progress{Verdict: Failed}, nil
		}
	}
}

func verdictAtEnd(reached, hooks int) Progress {
	if reached < hooks {
		return Progress{Verdict: Halted}
	}
	return Progress{Verdict: Done}
}

func hasFailed(run *v1alpha1.HookRun) bool {
	return run.State == v1alpha1.HookFailed || run.State == v1alpha1.HookUnknown
}

// CleanUp applies the delete policies of an event that is over, last hook first.
func (r *Runner) CleanUp(ctx context.Context, event releasev1.HookEvent) error {
	var doomed []v1alpha1.HookRun
	for _, run := range slices.Backward(r.Operation.Hooks) {
		wanted := run.State == v1alpha1.HookSucceeded && run.DeleteOnSuccess || hasFailed(&run) && run.DeleteOnFailure
		protected := kube.CRDs.Has(run.ObjectRef) || r.Operation.Automatic && kube.HoldsData(run.ObjectRef)
		if run.Event == event.String() && run.UID != "" && wanted && !protected {
			doomed = append(doomed, run)
		}
	}
	if len(doomed) == 0 {
		return nil
	}
	// A successor that did not know of a deleted hook would create it again.
	if err := r.Journal.Commit(ctx); err != nil {
		return err
	}
	api, err := r.Cluster.API(ctx)
	if err != nil {
		return err
	}
	for _, run := range doomed {
		at, err := api.Locate(run.ObjectRef, "")
		if errors.Is(err, kube.ErrUnknownKind) {
			continue
		}
		if err == nil {
			r.watch(api, run.ObjectRef)
			err = deleteByUID(ctx, r.Cluster, at, run.UID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// watch also serves the collection of a copy that arrives late.
func (r *Runner) watch(api *kube.API, ref v1alpha1.ObjectRef) {
	if kind, err := api.Kind(kube.GroupKind(ref)); err == nil {
		r.Watches.Watch(Scope, kind, r.Release)
	}
}

func (r *Runner) now() *metav1.Time { return new(metav1.NewTime(r.Now()).Rfc3339Copy()) }

// patience is how long a hook may take. One that is not awaited must still be created and started.
func (r *Runner) patience(event string) time.Duration {
	return cmp.Or(r.Timeout(event), v1alpha1.DefaultTimeout)
}

func (r *Runner) timeLeft(run *v1alpha1.HookRun) time.Duration {
	return r.leftOf(run, r.limitOf(run))
}

func (r *Runner) limitOf(run *v1alpha1.HookRun) time.Duration {
	if r.Deadline.IsZero() {
		return r.patience(run.Event)
	}
	return min(r.patience(run.Event), max(r.Deadline.Sub(run.StartedAt.Time), 0))
}

// leftOf allows for the journal's times being rounded down to a second.
func (r *Runner) leftOf(run *v1alpha1.HookRun, limit time.Duration) time.Duration {
	return run.StartedAt.Add(time.Second).Add(limit).Sub(r.Now())
}

// blame records why a hook fails the operation.
func (r *Runner) blame(run *v1alpha1.HookRun, message string, objects ...v1alpha1.Diagnosis) {
	cause := &v1alpha1.Cause{
		Reason:  v1alpha1.ReasonHookFailed,
		Message: fmt.Sprintf("%s hook %s failed: %s", run.Event, run.ObjectRef, message),
		Objects: objects,
	}
	r.Mask().Cause(cause)
	run.Message, r.Operation.Cause = r.Mask().Text(message), cause
}
