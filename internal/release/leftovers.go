package release

import (
	"context"
	"slices"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/release/hook"
)

// maxHookObjects bounds the status of a release whose hooks get a new name each time.
const maxHookObjects = 500

// noteHookObjects remembers what an operation's hooks have created, if an uninstall is to delete it.
func (r *run) noteHookObjects(op *v1alpha1.Operation) {
	if r.inst.Spec.Hooks.CleanUp {
		r.status.HookObjects = withHookObjects(r.status.HookObjects, op.Hooks)
	}
}

func withHookObjects(known []v1alpha1.HookObject, runs []v1alpha1.HookRun) []v1alpha1.HookObject {
	known = slices.Clone(known)
	for _, run := range runs {
		switch i := slices.IndexFunc(known, func(left v1alpha1.HookObject) bool { return left.ObjectRef == run.ObjectRef }); {
		case run.UID == "":
		case i >= 0:
			known[i].UID = run.UID
		default:
			known = append(known, v1alpha1.HookObject{ObjectRef: run.ObjectRef, UID: run.UID})
		}
	}
	return known[max(0, len(known)-maxHookObjects):]
}

// deleteHookObjects ends an uninstall that is to leave nothing. The hooks of a failed install stay, to be looked at.
func (r *run) deleteHookObjects(ctx context.Context, op *v1alpha1.Operation) error {
	if !r.inst.Spec.Hooks.CleanUp || op.SkipHooks {
		return nil
	}
	runs := slices.Clone(op.Hooks)
	if postDelete := releasev1.HookPostDelete.String(); r.inst.Spec.HookTimeout(postDelete) == 0 {
		// They have only just been started.
		runs = slices.DeleteFunc(runs, func(run v1alpha1.HookRun) bool { return run.Event == postDelete })
	}
	doomed := slices.DeleteFunc(withHookObjects(r.status.HookObjects, runs), func(left v1alpha1.HookObject) bool {
		return (op.Automatic || r.retiring) && kube.HoldsData(left.ObjectRef)
	})
	if len(doomed) == 0 {
		return nil
	}
	// From here on the post-delete hooks must not run again.
	if err := r.Commit(ctx); err != nil {
		return err
	}
	return hook.Delete(ctx, r.Cluster, doomed, func(live metav1.Object) bool { return hook.ReleaseOf(live) == r.owner.Release })
}
