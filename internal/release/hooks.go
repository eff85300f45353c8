package release

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/redact"
	"github.com/davit-io/davit/internal/release/hook"
	"github.com/davit-io/davit/internal/release/record"
)

// hooksOf lists the hooks that are to run at an event.
func (r *run) hooksOf(rec *record.Record, event releasev1.HookEvent) ([]hook.Hook, error) {
	if rec == nil || event == "" || r.inst.Spec.SkipHooks && event != releasev1.HookTest {
		return nil, nil
	}
	hooks, err := hook.ForEvent(rec.Hooks, event)
	return hooks, manifestFailure(err)
}

func (r *run) runner(op *v1alpha1.Operation, secretSources []*record.Record) *hook.Runner {
	return &hook.Runner{
		Cluster: r.Cluster, Watches: r.Watches, Journal: r, Operation: op,
		Release: r.owner.Release, Instance: client.ObjectKeyFromObject(r.inst),
		Deadline: r.hookDeadline(op), Timeout: r.inst.Spec.HookTimeout, AwaitWorkloads: r.inst.Spec.Hooks.AwaitWorkloads, TakeOwnership: r.inst.Spec.TakeOwnership, Now: time.Now,
		Mask: sync.OnceValue(func() *redact.Masker {
			r.learnSecrets(secretSources)
			return r.masker
		}),
	}
}

// hookDeadline is zero unless the Instance's deletion cuts the operation's post hooks short.
func (r *run) hookDeadline(op *v1alpha1.Operation) time.Time {
	grace, deleted := r.inst.Spec.Hooks.DeletionGrace, r.inst.DeletionTimestamp
	if grace == nil || deleted == nil || op.Phase != v1alpha1.PhasePostHooks || op.Action != v1alpha1.ActionInstall && op.Action != v1alpha1.ActionUpgrade {
		return time.Time{}
	}
	return deleted.Add(grace.Duration)
}

// runHooks runs an event's hooks from the operation's record, and enters the next phase once they have succeeded.
func (r *run) runHooks(ctx context.Context, op *v1alpha1.Operation, event releasev1.HookEvent, next v1alpha1.Phase) error {
	rec, err := r.trustedRecord(ctx, op.Revision)
	if err != nil {
		return err
	}
	done, err := r.advanceHooks(ctx, op, rec, event)
	if done {
		enter(op, next)
	}
	return err
}

// advanceHooks reports whether an event is over and has succeeded. With no record, it only sees a running hook to its end.
func (r *run) advanceHooks(ctx context.Context, op *v1alpha1.Operation, rec *record.Record, event releasev1.HookEvent) (bool, error) {
	hooks, err := r.hooksOf(rec, event)
	if err != nil {
		return false, err
	}
	var sources []*record.Record
	if len(hooks) > 0 || len(op.Hooks) > 0 {
		if sources, err = r.secretSources(ctx); err != nil {
			return false, err
		}
	}
	runner := r.runner(op, sources)
	progress, err := runner.Advance(ctx, event, hooks, r.progress.Outdated)
	if err != nil || progress.Verdict == hook.Waiting {
		r.progress.After = progress.After
		return false, err
	}
	// A clean-up commits the journal first, so after a crash the verdict is the same and the clean-up is repeated.
	if progress.Verdict != hook.Halted {
		if err := runner.CleanUp(ctx, event); err != nil {
			return false, err
		}
	}
	switch progress.Verdict {
	case hook.Failed:
		return false, &Failure{*op.Cause}
	case hook.Halted:
		return false, r.superseded()
	default:
		return true, nil
	}
}

// seeHookOut reports whether no hook runs. An operation ends only then, or the next one would delete a migration halfway.
func (r *run) seeHookOut(ctx context.Context, op *v1alpha1.Operation) (bool, error) {
	i := slices.IndexFunc(op.Hooks, func(run v1alpha1.HookRun) bool {
		return run.State == v1alpha1.HookRunning || run.State == v1alpha1.HookStopping
	})
	if i < 0 {
		return true, nil
	}
	done, err := r.advanceHooks(ctx, op, nil, releasev1.HookEvent(op.Hooks[i].Event))
	if _, failed := errors.AsType[*Failure](err); failed {
		return true, nil
	}
	return done, err
}

// cleanUpHalted applies the delete policies of the event in which an operation was superseded.
func (r *run) cleanUpHalted(ctx context.Context, op *v1alpha1.Operation) error {
	if len(op.Hooks) == 0 || resultOf(op) != v1alpha1.ResultSuperseded {
		return nil
	}
	return r.runner(op, nil).CleanUp(ctx, releasev1.HookEvent(op.Hooks[len(op.Hooks)-1].Event))
}

var lastRunPhases = map[v1alpha1.HookState]releasev1.HookPhase{
	v1alpha1.HookSucceeded: releasev1.HookPhaseSucceeded, v1alpha1.HookFailed: releasev1.HookPhaseFailed,
}

// noteRuns copies the hooks' results into a record, where `helm status` shows them.
func noteRuns(rec *record.Record, runs []v1alpha1.HookRun) {
	for _, run := range runs {
		i := slices.IndexFunc(rec.Hooks, func(stored *releasev1.Hook) bool {
			return stored.Kind == run.Kind && stored.Name == run.Name && slices.Contains(stored.Events, releasev1.HookEvent(run.Event))
		})
		if i >= 0 && run.StartedAt != nil && run.FinishedAt != nil {
			rec.Hooks[i].LastRun = releasev1.HookExecution{
				StartedAt: run.StartedAt.Time, CompletedAt: run.FinishedAt.Time, Phase: cmp.Or(lastRunPhases[run.State], releasev1.HookPhaseUnknown),
			}
		}
	}
}

// deleteHooks lists a record's hooks of an uninstall.
func deleteHooks(rec *record.Record) []v1alpha1.HookRef {
	var refs []v1alpha1.HookRef
	for _, event := range []releasev1.HookEvent{releasev1.HookPreDelete, releasev1.HookPostDelete} {
		hooks, _ := hook.ForEvent(rec.Hooks, event) // the uninstall reports a hook that cannot be parsed
		for _, h := range hooks {
			refs = append(refs, h.Ref(event))
		}
	}
	return refs
}
