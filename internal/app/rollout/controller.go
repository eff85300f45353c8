package rollout

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/equality"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/app/telemetry"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/content/remote"
	"github.com/davit-io/davit/internal/inputs"
	"github.com/davit-io/davit/internal/kube"
)

const (
	parallelSteps = 16
	// pullPause keeps a source that fails from being pulled whenever an Instance changes.
	pullPause = 20 * time.Second
)

type reconciler struct {
	cache client.Reader
	// hub does not read from a cache.
	hub      client.Client
	inputs   *inputs.Resolver
	serves   func(*v1alpha1.Cluster) bool
	reporter *telemetry.Reporter
	// failedPulls has a failedPull by Rollout. Losing one costs one more pull.
	failedPulls sync.Map
}

type failedPull struct {
	source v1alpha1.ChartSource
	retry  string
	err    error
	until  time.Time
}

// Reconcile takes a Rollout as far as it can go without waiting.
func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	wake, err := r.reconcile(ctx, request.NamespacedName)
	switch {
	case ctx.Err() != nil:
		return ctrl.Result{}, nil
	case kube.IsRace(err):
		return ctrl.Result{RequeueAfter: minBackoff}, nil
	case err != nil || wake.IsZero():
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: max(time.Until(wake), time.Millisecond)}, nil
}

func (r *reconciler) reconcile(ctx context.Context, key client.ObjectKey) (time.Time, error) {
	// A cache might show neither a pause nor the failure that was just recorded.
	stored := &v1alpha1.Rollout{}
	if err := r.hub.Get(ctx, key, stored); err != nil || v1alpha1.IsRestoring(stored) {
		r.failedPulls.Delete(key)
		return time.Time{}, client.IgnoreNotFound(err)
	}
	if stored.DeletionTimestamp == nil {
		if err := r.setFinalizer(ctx, stored, controllerutil.AddFinalizer); err != nil {
			return time.Time{}, err
		}
		if err := Check(&stored.Spec); err != nil {
			return time.Time{}, r.standStill(ctx, stored, err)
		}
	}
	w, err := r.look(ctx, stored.DeepCopy())
	if err != nil {
		return time.Time{}, err
	}
	made, trouble := r.admit(ctx, w)
	d, err := r.decide(ctx, w)
	if err != nil {
		return time.Time{}, err
	}
	if d.Done {
		return time.Time{}, client.IgnoreNotFound(r.setFinalizer(ctx, stored, controllerutil.RemoveFinalizer))
	}
	passing := d.complain(stored, trouble)
	if err := r.store(ctx, stored, &d.Status, made); err != nil {
		return time.Time{}, err
	}
	if err := r.take(ctx, d.Steps); err != nil {
		return time.Time{}, r.reportRefusal(ctx, stored, err)
	}
	return d.Wake, passing
}

// standStill reports an invalid spec. It begins nothing, but leaves no Instance suspended halfway through a change.
func (r *reconciler) standStill(ctx context.Context, stored *v1alpha1.Rollout, invalid error) error {
	status := stored.Status.DeepCopy()
	status.ObservedGeneration = stored.Generation
	condition.Stalled(&status.Conditions, stored.Generation, v1alpha1.ReasonRolloutInvalid, invalid.Error())
	if err := r.store(ctx, stored, status, nil); err != nil {
		return err
	}
	w, err := r.look(ctx, stored.DeepCopy())
	if err != nil {
		return err
	}
	err = w.LoadVersions(ctx, Shelf{Store: r.inputs.Store, Namespace: stored.Namespace})
	return errors.Join(err, r.take(ctx, FollowUps(w)))
}

func (r *reconciler) look(ctx context.Context, rollout *v1alpha1.Rollout) (*World, error) {
	var clusters v1alpha1.ClusterList
	if err := r.cache.List(ctx, &clusters, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	w, err := Look(ctx, r.cache, rollout)
	if err == nil {
		w.Clusters = slices.DeleteFunc(clusters.Items, func(c v1alpha1.Cluster) bool { return !r.serves(&c) })
	}
	return w, err
}

// admit makes the present inputs the wanted version, and returns the content that the hub needs for that.
// If it fails, the Rollout goes on with the version that it has.
func (r *reconciler) admit(ctx context.Context, w *World) ([]content.Blob, error) {
	rollout := w.Rollout
	if rollout.DeletionTimestamp != nil {
		return nil, nil
	}
	shelf := Shelf{Store: r.inputs.Store, Namespace: rollout.Namespace}
	err := w.LoadVersions(ctx, shelf)
	// Without the earlier versions' salt, the same inputs would pass for new ones. One that is lost must not block its successor.
	if lost := errors.Is(err, content.ErrMissing) || errors.Is(err, content.ErrCorrupt); err != nil && !lost {
		return nil, err
	}
	if number := rollout.Spec.RollbackTo; number != 0 {
		if w.Versions[number] == nil {
			return nil, fmt.Errorf("spec.rollbackTo %w: version %d is not kept", inputs.ErrInvalid, number)
		}
		return nil, nil
	}
	if rollout.Generation != rollout.Status.ObservedGeneration {
		// Whoever writes a Secret and then the spec expects one version, with both.
		for _, ref := range Refs(&rollout.Spec) {
			r.inputs.Forget(rollout.Namespace, ref)
		}
	}
	chart, pulled, err := r.pinChart(ctx, w)
	if err != nil {
		return nil, err
	}
	version, blobs, err := w.Pin(ctx, r.inputs, shelf, chart)
	if err != nil {
		return pulled, err
	}
	known := slices.ContainsFunc(rollout.Status.Versions, func(v v1alpha1.RolloutVersion) bool { return v.Digest == version.digest && w.Versions[v.Number] != nil })
	if w.Admit(version); known {
		return pulled, nil
	}
	return append(pulled, blobs...), nil
}

func (r *reconciler) pinChart(ctx context.Context, w *World) (v1alpha1.ContentDigest, []content.Blob, error) {
	key, spec := client.ObjectKeyFromObject(w.Rollout), &w.Rollout.Spec
	if value, ok := r.failedPulls.Load(key); ok && spec.Template.Chart != nil {
		if last := value.(failedPull); last.source == *spec.Template.Chart && last.retry == spec.Retry && w.Now.Before(last.until) {
			return "", nil, last.err
		}
	}
	chart, pulled, err := w.PinChart(ctx, r.inputs)
	if err != nil && spec.Template.Chart != nil {
		r.failedPulls.Store(key, failedPull{*spec.Template.Chart, spec.Retry, err, w.Now.Add(pullPause)})
	}
	return chart, pulled, err
}

// decide asks the server for the Instances before anything that their resourceVersions do not guard: a cache
// that lacks the last turn would let a wave have one cluster too many. The Configs stay the cache's, so
// that no Instance is resumed before its own controller can see them.
func (r *reconciler) decide(ctx context.Context, w *World) (Decision, error) {
	d := Decide(w)
	if d.Turns == 0 && !d.Done && w.Rollout.Generation == w.Rollout.Status.ObservedGeneration {
		return d, nil
	}
	var own v1alpha1.InstanceList
	if err := r.hub.List(ctx, &own, client.InNamespace(w.Rollout.Namespace), client.MatchingLabels{v1alpha1.RolloutLabel: w.Rollout.Name}); err != nil {
		return d, fmt.Errorf("listing the Instances: %w", err)
	}
	w.Instances = slices.DeleteFunc(w.Instances, func(inst v1alpha1.Instance) bool { return inst.Labels[v1alpha1.RolloutLabel] == w.Rollout.Name })
	w.Instances = append(w.Instances, own.Items...)
	return Decide(w), nil
}

// complain puts trouble with the inputs in the conditions. It returns it if trying again may help.
func (d *Decision) complain(stored *v1alpha1.Rollout, trouble error) error {
	var reason string
	switch _, missing := errors.AsType[*inputs.MissingError](trouble); {
	case trouble == nil:
		return nil
	case missing:
		reason = v1alpha1.ReasonInputMissing
	case errors.Is(trouble, errPlaceholder), errors.Is(trouble, inputs.ErrInvalid):
		reason = v1alpha1.ReasonRolloutInvalid
	case remote.NeedsOtherCredentials(trouble):
		reason = v1alpha1.ReasonSourceDenied
		if retry := time.Now().Add(remote.CredentialsRetry); d.Wake.IsZero() || retry.Before(d.Wake) {
			d.Wake = retry
		}
	case remote.IsPermanent(trouble), errors.Is(trouble, inputs.ErrBundleStalled), errors.Is(trouble, content.ErrCorrupt):
		reason = v1alpha1.ReasonSourceFailed
	}
	message := trouble.Error()
	if d.Status.Version != 0 {
		message += fmt.Sprintf("; version %d stays wanted", d.Status.Version)
	}
	// What the decision has set would count as a transition.
	d.Status.Conditions = slices.Clone(stored.Status.Conditions)
	if reason == "" {
		condition.Reconciling(&d.Status.Conditions, stored.Generation, v1alpha1.ReasonRetrying, message)
		return trouble
	}
	condition.Stalled(&d.Status.Conditions, stored.Generation, reason, message)
	return nil
}

// reportRefusal shows why the hub takes no Instance, as when a quota is used up.
func (r *reconciler) reportRefusal(ctx context.Context, stored *v1alpha1.Rollout, refusal error) error {
	if kube.IsRace(refusal) {
		return refusal
	}
	status := stored.Status.DeepCopy()
	condition.Reconciling(&status.Conditions, stored.Generation, v1alpha1.ReasonRetrying, refusal.Error())
	return errors.Join(refusal, r.store(ctx, stored, status, nil))
}

func (r *reconciler) setFinalizer(ctx context.Context, rollout *v1alpha1.Rollout, change func(client.Object, string) bool) error {
	before := rollout.DeepCopy()
	if !change(rollout, v1alpha1.RolloutFinalizer) {
		return nil
	}
	return r.hub.Patch(ctx, rollout, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}

func (r *reconciler) store(ctx context.Context, stored *v1alpha1.Rollout, status *v1alpha1.RolloutStatus, made []content.Blob) error {
	return r.inputs.Store.Refer(ctx, stored.Namespace, made, func() error {
		if equality.Semantic.DeepEqual(&stored.Status, status) {
			return nil
		}
		before := stored.Status
		stored.Status = *status
		if err := r.hub.Status().Update(ctx, stored); err != nil {
			return err
		}
		r.reporter.Rollout(ctx, &before, stored)
		return nil
	})
}

// take takes every step, even if one fails.
func (r *reconciler) take(ctx context.Context, steps []Step) error {
	var group errgroup.Group
	group.SetLimit(parallelSteps)
	for _, step := range steps {
		group.Go(func() error { return r.takeOne(ctx, step) })
	}
	return group.Wait()
}

func (r *reconciler) takeOne(ctx context.Context, step Step) error {
	if object := step.Object; object != nil {
		err := r.inputs.Store.Refer(ctx, object.GetNamespace(), step.Content, func() error {
			if object.GetResourceVersion() == "" {
				return r.hub.Create(ctx, object)
			}
			// The watch tells of one that has gone.
			return client.IgnoreNotFound(r.hub.Update(ctx, object))
		})
		if err != nil {
			return err
		}
	}
	if step.Delete == nil {
		return nil
	}
	seen := client.Preconditions{UID: new(step.Delete.GetUID()), ResourceVersion: new(step.Delete.GetResourceVersion())}
	return client.IgnoreNotFound(r.hub.Delete(ctx, step.Delete.DeepCopyObject().(client.Object), seen))
}
