// Package config is the controller of Configs. It keeps their versions, and writes to no target: the Instance controller does that.
//
// It reconciles all the Configs of one Instance together, since only the whole tells whose change a failure is due to.
package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/shard"
	"github.com/davit-io/davit/internal/app/telemetry"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/inputs"
	"github.com/davit-io/davit/internal/inputs/configs"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/render"
)

const (
	workers    = 8
	minBackoff = 50 * time.Millisecond
	maxBackoff = time.Minute
)

type reconciler struct {
	// client reads from the cache, and server does not.
	client   client.Client
	server   client.Reader
	hub      *kube.Cluster
	inputs   *inputs.Resolver
	share    *shard.Share
	reporter *telemetry.Reporter
}

// Setup adds the controller to a manager. The resolver must read from that manager's cache.
func Setup(ctx context.Context, mgr ctrl.Manager, hub *kube.Cluster, resolver *inputs.Resolver, share *shard.Share) error {
	if err := index(ctx, mgr); err != nil {
		return fmt.Errorf("cannot index Configs: %w", err)
	}
	return ctrl.NewControllerManagedBy(mgr).Named("config").
		WithOptions(controller.Options{
			MaxConcurrentReconciles: workers,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](minBackoff, maxBackoff),
		}).
		For(&v1alpha1.Instance{}).
		Watches(&v1alpha1.Config{}, toInstance).
		Watches(&v1alpha1.Instance{}, toDeletedDependencies(mgr.GetCache())).
		Watches(&v1alpha1.ConfigTemplate{}, toWaitingInstances(mgr.GetCache())).
		WatchesRawSource(share.OnOther(withDeletedConfigs(mgr.GetCache()))).
		Complete(&reconciler{client: mgr.GetClient(), server: mgr.GetAPIReader(), hub: hub, inputs: resolver, share: share, reporter: telemetry.NewReporter(mgr)})
}

// Reconcile brings the status of one Instance's Configs up to date.
func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	err := r.reconcile(ctx, request.NamespacedName)
	if kube.IsRace(err) {
		return ctrl.Result{RequeueAfter: kube.RaceRecheck}, nil
	}
	// The watch tells of a Config that has gone since it was read.
	if ctx.Err() != nil || apierrors.IsNotFound(err) {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, err
}

// An entry is one Config during a reconcile.
type entry struct {
	*v1alpha1.Config
	stored *v1alpha1.ConfigStatus
	held   *inputs.ConfigHeldError
	// made is the content that taking up its spec has made.
	made []content.Blob
}

func (r *reconciler) reconcile(ctx context.Context, key client.ObjectKey) error {
	all, err := r.inputs.ListConfigs(ctx, key)
	if err != nil || len(all) == 0 || !r.share.Concerns(key) {
		return err
	}
	inst, err := find(ctx, r.client, key)
	// Configs follow their Instance. Those without one are the main operator's, which alone can tell.
	if err != nil || inst == nil && !r.share.IsMain() || inst != nil && !r.share.Owns(inst) {
		return err
	}
	if inst != nil && v1alpha1.IsRestoring(inst) || slices.ContainsFunc(all, func(c *v1alpha1.Config) bool { return v1alpha1.IsRestoring(c) }) {
		return nil
	}
	if all, err = r.tend(ctx, all, inst); err != nil || inst != nil && inst.DeletionTimestamp != nil {
		return err
	}
	entries := make([]entry, len(all))
	var made []content.Blob
	for i, c := range all {
		e := entry{Config: c, stored: c.Status.DeepCopy()}
		if e.made, err = r.take(ctx, c, inst); err != nil && !errors.As(err, &e.held) {
			return err
		}
		entries[i], made = e, append(made, e.made...)
	}
	choices := configs.Wanted(all)
	s, err := r.observe(ctx, inst, choices, made)
	if err != nil {
		return err
	}
	return r.conclude(ctx, entries, s, s.judge(choices))
}

func find(ctx context.Context, reader client.Reader, key client.ObjectKey) (*v1alpha1.Instance, error) {
	inst := &v1alpha1.Instance{}
	if err := reader.Get(ctx, key, inst); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return inst, nil
}

// take takes up a Config's spec, or its deletion.
func (r *reconciler) take(ctx context.Context, c *v1alpha1.Config, inst *v1alpha1.Instance) ([]content.Blob, error) {
	if inst != nil {
		c.Status.InstanceUID, c.Status.ConfigEpoch = inst.UID, inst.Spec.ConfigEpoch
	}
	if c.DeletionTimestamp == nil {
		return r.inputs.TakeConfig(ctx, c, inst)
	}
	if !configs.Asks(c) {
		return nil, nil
	}
	if err := cmp.Or(r.checkDeletionIsMeant(ctx, c), r.checkUnneeded(ctx, c)); err != nil {
		return nil, err
	}
	configs.TakeRemoval(c, metav1.Now().Rfc3339Copy())
	return nil, nil
}

// observe reads what the Instance has made of its Configs. The store answers from memory while that stays the same.
func (r *reconciler) observe(ctx context.Context, inst *v1alpha1.Instance, choices []configs.Choice, staged []content.Blob) (standing, error) {
	s := standing{inst: inst}
	if inst == nil {
		return s, nil
	}
	for _, digest := range presentCopies(&inst.Status) {
		fingerprints, err := r.fingerprints(ctx, inst.Namespace, digest)
		if err != nil {
			return s, err
		}
		s.present = append(s.present, fingerprints)
	}
	if inst.Status.Failure == nil && inst.Spec.RollbackTo == 0 {
		return s, nil
	}
	wanted, err := r.inputs.CopyConfigs(ctx, choices, staged)
	s.wanted = wanted.Digest
	return s, err
}

func (r *reconciler) fingerprints(ctx context.Context, namespace string, digest v1alpha1.ContentDigest) (map[string]string, error) {
	if digest == "" {
		return nil, nil
	}
	data, err := r.inputs.Store.Get(ctx, namespace, digest)
	if err != nil {
		return nil, err
	}
	copies, err := render.DecodeConfigs(data)
	fingerprints := map[string]string{}
	for _, copied := range copies {
		fingerprints[copied.ID] = copied.Fingerprint
	}
	return fingerprints, err
}

// conclude stores what a reconcile has decided.
func (r *reconciler) conclude(ctx context.Context, entries []entry, s standing, undone []*v1alpha1.Config) error {
	var unwatched error
	for _, e := range entries {
		if slices.Contains(undone, e.Config) {
			if err := r.setFinalizer(ctx, e.Config, controllerutil.RemoveFinalizer); err != nil {
				return err
			}
			continue
		}
		if e.Spec.Forgotten && e.DeletionTimestamp == nil {
			e.Status.Failure = nil
		}
		configs.Trim(e.Config)
		s.setConditions(e.Config, e.held)
		if err := r.store(ctx, e); err != nil {
			return err
		}
		if e.held != nil && e.held.Unwatched {
			unwatched = e.held
		}
	}
	return unwatched
}

func (r *reconciler) store(ctx context.Context, e entry) error {
	if equality.Semantic.DeepEqual(e.stored, &e.Status) {
		return nil
	}
	return r.inputs.Store.Refer(ctx, e.Namespace, e.made, func() error {
		if err := r.client.Status().Update(ctx, e.Config); err != nil {
			return fmt.Errorf("storing the status of Config %s: %w", e.Name, err)
		}
		r.reporter.Config(ctx, e.stored, e.Config)
		return nil
	})
}
