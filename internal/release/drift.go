package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/kube/drift"
	"github.com/davit-io/davit/internal/kube/manifest"
)

// WatchesDrift reports whether an empty status.drift means that there is none.
func WatchesDrift(inst *v1alpha1.Instance) bool {
	return inst.Spec.Drift != v1alpha1.DriftIgnore && inst.DeletionTimestamp == nil && inst.Status.Divergence == nil && atRest(&inst.Status)
}

func (r *run) corrects(ref v1alpha1.ObjectRef) bool {
	// A Job or a Pod that is created again runs again.
	return r.inst.Spec.Drift == v1alpha1.DriftCorrect && !r.inst.Spec.Suspend && !kube.Jobs.Has(ref) && !kube.Pods.Has(ref)
}

// monitorDrift compares the objects that were just read, corrects what is due, and lists the rest.
func (r *run) monitorDrift(ctx context.Context, v *vigil, entries []v1alpha1.InventoryEntry, news apply.Live) error {
	if !WatchesDrift(r.inst) {
		r.status.Drift = nil
		return nil
	}
	suspects := map[v1alpha1.ObjectRef]bool{}
	for _, entry := range entries {
		w := v.of(entry.ObjectRef)
		live, read := news[entry.ObjectRef]
		if r.shares(entry.ObjectRef) && live != nil {
			r.noteDrift(w, nil, drift.Compared(live))
			continue
		}
		if read && !w.mark.Fits(live) || w.drift != nil && r.corrects(entry.ObjectRef) && !time.Now().Before(w.fight.Next()) {
			suspects[entry.ObjectRef] = true
		}
	}
	var unexamined error
	if len(suspects) > 0 {
		if unexamined = r.examine(ctx, v, suspects, news); unexamined != nil && !errors.Is(unexamined, errNotCompared) {
			return unexamined
		}
	}
	r.status.Drift = nil
	for _, entry := range entries {
		w := v.of(entry.ObjectRef)
		if w.drift == nil || r.status.Divergence != nil {
			continue
		}
		shown := *w.drift.DeepCopy()
		if r.corrects(entry.ObjectRef) {
			r.comeBack(time.Until(w.fight.Next()))
			shown.Message += fmt.Sprintf("; %d corrections have not lasted, so the next waits until %s", w.fight.Rounds, w.fight.Next().UTC().Format(time.RFC3339))
		}
		if len(r.status.Drift) < maxWaiting {
			r.status.Drift = append(r.status.Drift, shown)
		}
	}
	return unexamined
}

// errNotCompared is about one object. The others have been examined.
var errNotCompared = errors.New("cannot be checked for drift")

func (r *run) examine(ctx context.Context, v *vigil, suspects map[v1alpha1.ObjectRef]bool, news apply.Live) error {
	// Helm stores its revision before it changes an object, but the watch on records may be behind the one on objects.
	r.history = nil
	history, err := r.readHistory(ctx)
	if err != nil {
		return err
	}
	if r.status.Divergence = divergence(r.inst, history); r.status.Divergence != nil {
		return nil
	}
	all, err := r.deployedObjects(ctx)
	if err != nil {
		return err
	}
	objects := slices.DeleteFunc(slices.Clone(all), func(obj manifest.Object) bool { return !suspects[obj.ObjectRef] })
	for ref := range suspects {
		if !slices.ContainsFunc(objects, func(obj manifest.Object) bool { return obj.ObjectRef == ref }) {
			r.noteDrift(v.of(ref), &v1alpha1.DriftedObject{ObjectRef: ref, Message: "its kind is no longer served"}, drift.Mark{})
			v.of(ref).fight = v.of(ref).fight.Corrected(time.Now())
		}
	}
	live, err := r.readLive(ctx, slices.DeleteFunc(slices.Clone(objects), func(obj manifest.Object) bool { _, read := news[obj.ObjectRef]; return read }))
	if err != nil {
		return err
	}
	for ref, obj := range news {
		if obj != nil {
			live[ref] = obj
		}
	}
	applier := r.applier()
	applier.TakeOwnership, applier.Recreate, applier.KeepIrreversible, applier.Wrote = false, false, true, v.Wrote
	applier.Ignore = slices.Concat(applier.Ignore, drift.Injected(objects))
	if err := applier.FindAutoscalers(ctx, all, live); err != nil {
		return err
	}
	// One object must not hold up the rest: its webhook may be down because one of them is missing.
	unanswered := make([]error, len(objects))
	err = kube.Each(objects, func(i int, obj manifest.Object) error {
		switch found, err := drift.Find(ctx, applier, obj, live[obj.ObjectRef]); {
		case kube.IsAnswer(err):
			unanswered[i] = fmt.Errorf("%s %w: %s", obj.ObjectRef, errNotCompared, apply.Explain(obj.ObjectRef, err))
		case err != nil:
			return err
		default:
			r.noteDrift(v.of(obj.ObjectRef), found, drift.Compared(live[obj.ObjectRef]))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return cmp.Or(r.correct(ctx, v, applier, objects, live), cmp.Or(unanswered...))
}

func (r *run) noteDrift(w *watched, found *v1alpha1.DriftedObject, mark drift.Mark) {
	if found != nil {
		found.Message = shorten(r.masker.Text(found.Message))
		if w.drift == nil {
			w.fight = w.fight.Lost(time.Now())
		}
	}
	w.drift, w.mark = found, mark
}

// correct applies the drifted objects whose turn it is. It deletes nothing, and makes no revision.
func (r *run) correct(ctx context.Context, v *vigil, applier *apply.Applier, objects []manifest.Object, live apply.Live) error {
	now := time.Now()
	objects = slices.DeleteFunc(objects, func(obj manifest.Object) bool {
		w := v.of(obj.ObjectRef)
		return w.drift == nil || !r.corrects(obj.ObjectRef) || now.Before(w.fight.Next())
	})
	if len(objects) == 0 {
		return nil
	}
	if err := r.Confirm(ctx); err != nil {
		return err
	}
	correction := &v1alpha1.Correction{Time: r.now()}
	for _, tier := range manifest.ApplyOrder(objects) {
		undone := make([]*v1alpha1.DriftedObject, len(tier))
		err := kube.Each(tier, func(i int, obj manifest.Object) (err error) {
			undone[i], err = r.correctOne(ctx, v.of(obj.ObjectRef), applier, obj, live)
			return err
		})
		for _, drifted := range undone {
			if drifted != nil && len(correction.Objects) < maxWaiting {
				correction.Objects, r.status.LastCorrection = append(correction.Objects, *drifted), correction
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// correctOne returns the drift that it has undone, or nil if the cluster would not have it.
func (r *run) correctOne(ctx context.Context, w *watched, applier *apply.Applier, obj manifest.Object, live apply.Live) (*v1alpha1.DriftedObject, error) {
	drifted := w.drift
	w.fight = w.fight.Corrected(time.Now())
	err := applier.Apply(ctx, obj, live[obj.ObjectRef])
	if _, stranger := errors.AsType[*apply.NotOwnedError](err); stranger || kube.IsAnswer(err) || errors.Is(err, apply.ErrTerminating) {
		drifted.Message = shorten(r.masker.Text("it cannot be set back: " + apply.Explain(obj.ObjectRef, err)))
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("correcting %s: %w", obj.ObjectRef, err)
	}
	return drifted, nil
}
