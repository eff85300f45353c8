package hook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/kube/manifest"
)

// recheck paces the wait for what no watch of ours covers, such as an object that Helm left.
const recheck = time.Second

var (
	errLeftoverRunning = errors.New("an earlier run of it has not finished")
	errLeftoverGoing   = errors.New("an earlier run of it is still being deleted")
)

// begin creates the index-th hook of an event, whose run is at that place in the journal.
// It returns how long to wait, or zero once the run is no longer pending.
func (r *Runner) begin(ctx context.Context, event releasev1.HookEvent, index, at int, hook Hook, patience time.Duration) (time.Duration, error) {
	op := r.Operation
	if at == len(op.Hooks) {
		op.Hooks = append(op.Hooks, v1alpha1.HookRun{
			HookRef: hook.Ref(event), State: v1alpha1.HookPending, StartedAt: r.now(),
			// What is not awaited is not known to have succeeded.
			DeleteOnSuccess: slices.Contains(hook.Policies, releasev1.HookSucceeded) && r.Timeout(event.String()) > 0,
			DeleteOnFailure: slices.Contains(hook.Policies, releasev1.HookFailed),
		})
	}
	run := &op.Hooks[at]
	created, err := r.create(ctx, run, hook, stamp{op.ID, fmt.Sprintf("%s/%d", event, index), r.Release, r.Instance})
	if err != nil {
		return r.notCreated(run, hook, patience, err)
	}
	run.UID, run.Message = created.GetUID(), ""
	if !Runs(run.ObjectRef) && !r.awaitsReadiness(run) {
		run.State, run.FinishedAt = v1alpha1.HookSucceeded, r.now()
		return 0, nil
	}
	run.State, run.StartedAt = v1alpha1.HookRunning, r.now()
	return 0, r.Journal.Commit(ctx)
}

func (r *Runner) notCreated(run *v1alpha1.HookRun, hook Hook, patience time.Duration, err error) (time.Duration, error) {
	_, notOwned := errors.AsType[*apply.NotOwnedError](err)
	message := fmt.Sprintf("%s (%s)", r.Mask().Text(apply.Explain(run.ObjectRef, err)), hook.Source)
	inTheWay := slices.ContainsFunc([]error{errLeftoverRunning, errLeftoverGoing, kube.ErrUnknownKind, kube.ErrGroupDown},
		func(target error) bool { return errors.Is(err, target) })
	switch {
	case kube.IsNamespaceGone(err) && r.Operation.Action == v1alpha1.ActionUninstall:
		run.State, run.Message, run.FinishedAt = v1alpha1.HookSkipped, "its namespace is gone", r.now()
		return 0, nil
	case notOwned || kube.IsRefusal(err):
	case errors.Is(err, kube.ErrUnknownKind) && r.Operation.Phase == v1alpha1.PhasePreparing:
		// No hook has been started that might define it.
	case !inTheWay && !kube.IsAnswer(err):
		return 0, err
	case r.leftOf(run, patience) > 0:
		run.Message = message
		return recheck, nil
	default:
		message = fmt.Sprintf("it could not be created within %s: %s", patience, message)
	}
	run.State, run.FinishedAt = v1alpha1.HookFailed, r.now()
	r.blame(run, message)
	return 0, nil
}

// create returns this run's object, which an earlier attempt may have made already.
func (r *Runner) create(ctx context.Context, run *v1alpha1.HookRun, hook Hook, s stamp) (metav1.Object, error) {
	var obj manifest.Object
	err := r.Cluster.WithAPI(ctx, func(api *kube.API) (err error) {
		obj, err = manifest.Binder{API: api, Namespace: r.Release.Namespace, AnyVersion: true}.One(hook.Named(s.operation + s.run))
		r.watch(api, obj.ObjectRef)
		return err
	})
	if err != nil {
		return nil, err
	}
	run.ObjectRef = obj.ObjectRef
	live, err := r.Cluster.Get(ctx, obj.Address)
	if err != nil {
		return nil, err
	}
	desired := prepare(obj, s, run.DeleteOnSuccess)
	if live != nil {
		way, err := r.wayPast(hook, obj.ObjectRef, live, s)
		if err != nil || way == adopt {
			return live, err
		}
		// The object may be a successor's.
		if err := r.Journal.Confirm(ctx); err != nil {
			return nil, err
		}
		if way == overwrite {
			return apply.Update(ctx, r.Cluster, obj.Address, desired, live)
		}
		if err := r.clear(ctx, obj.Address, live); err != nil {
			return nil, err
		}
	}
	return apply.Create(ctx, r.Cluster, obj.Address, desired)
}

func (r *Runner) clear(ctx context.Context, at kube.Address, leftover metav1.Object) error {
	if err := discard(ctx, r.Cluster, at, leftover); err != nil {
		return err
	}
	still, err := r.Cluster.GetMetadata(ctx, at)
	if err == nil && still != nil {
		return errLeftoverGoing
	}
	return err
}

// A way is what is done with an object that has a hook's name.
type way int

const (
	adopt way = iota
	overwrite
	replace
)

// wayPast decides about an object that has a hook's name. An earlier run's never counts as this run's.
func (r *Runner) wayPast(hook Hook, ref v1alpha1.ObjectRef, live *unstructured.Unstructured, s stamp) (way, error) {
	going := live.GetDeletionTimestamp() != nil
	if s.matches(live) && (!going || Runs(ref) && !isHeld(live)) {
		return adopt, nil
	}
	if err := CheckOwner(ref, live, r.Release); err != nil && !r.TakeOwnership {
		return 0, err
	}
	switch {
	case Runs(ref):
		return replace, r.mayReplaceRun(hook, live)
	case going:
		return replace, nil
	case !hook.replaces() || kube.CRDs.Has(ref):
		return overwrite, nil
	case kube.HoldsData(ref) && (len(hook.Policies) == 0 || r.Operation.Automatic):
		// Data goes only if the chart says so in so many words, in an operation that a user asked for.
		return overwrite, nil
	default:
		return replace, nil
	}
}

// mayReplaceRun lets an unfinished Job or Pod end first, unless the chart wants it deleted.
func (r *Runner) mayReplaceRun(hook Hook, live *unstructured.Unstructured) error {
	seen, err := observe(live.GetUID(), live)
	if err != nil {
		return err
	}
	othersRun := hasFinalizer(live) && InstanceOf(live) != r.Instance
	stillRuns := seen.State == v1alpha1.HookRunning && !seen.Idle && !isHeld(live)
	if othersRun || stillRuns && !hook.replaces() {
		return errLeftoverRunning
	}
	return nil
}

// CheckOwner fails for an object that has a hook's name and may not be touched: it is neither a hook nor the release's own.
func CheckOwner(ref v1alpha1.ObjectRef, live metav1.Object, release types.NamespacedName) error {
	_, isHook := live.GetAnnotations()[releasev1.HookAnnotation]
	owner := apply.ReleaseOf(live)
	if owner == release || owner.Name == "" && (isHook || OperationOf(live) != "" || kube.CRDs.Has(ref)) {
		return nil
	}
	return &apply.NotOwnedError{Object: ref, Release: owner}
}
