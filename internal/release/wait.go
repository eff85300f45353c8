package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/health"
	"github.com/davit-io/davit/internal/kube/manifest"
)

// maxDiagnoses bounds the objects whose pods, events and logs a failure shows.
const maxDiagnoses = 3

// recheck bounds a wait on an object that no watch covers, as when its kind cannot be watched.
const recheck = 30 * time.Second

// A laggard is an object that is not ready.
type laggard struct {
	v1alpha1.WaitingObject
	failed bool
	// live is nil if it does not exist.
	live *unstructured.Unstructured
}

// awaitReady enters the next phase once every object is ready.
func (r *run) awaitReady(ctx context.Context, op *v1alpha1.Operation) error {
	laggards, err := r.laggards(ctx)
	if err != nil {
		return err
	}
	if len(laggards) == 0 {
		done, err := r.takeOver(ctx, op)
		if done {
			enter(op, v1alpha1.PhasePostHooks)
		}
		return err
	}
	limit := r.inst.Spec.Timeouts.Ready
	left := r.timeLeft(op, limit)
	if failed := slices.DeleteFunc(slices.Clone(laggards), func(l laggard) bool { return !l.failed }); len(failed) > 0 {
		return r.diagnose(ctx, failed, "an object has failed: ")
	}
	if left <= 0 {
		return r.diagnose(ctx, laggards, fmt.Sprintf("not ready within %s: ", v1alpha1.TimeoutOrDefault(limit)))
	}
	r.progress.After = min(left, recheck)
	if waiting := waitingObjects(laggards); !slices.Equal(waiting[:min(len(waiting), maxWaiting)], op.Waiting) {
		if err := r.learnAllSecrets(ctx); err != nil {
			return err
		}
		r.show(op, waiting)
	}
	return nil
}

func waitingObjects(laggards []laggard) []v1alpha1.WaitingObject {
	waiting := make([]v1alpha1.WaitingObject, len(laggards))
	for i, l := range laggards {
		waiting[i] = l.WaitingObject
	}
	return waiting
}

func (r *run) laggards(ctx context.Context) ([]laggard, error) {
	// A move gives up a release that works, so it takes more to leave out its wait.
	if r.inst.Spec.Wait == v1alpha1.WaitNone && len(r.status.Former) == 0 || r.movesUnready() {
		return nil, nil
	}
	awaited := slices.DeleteFunc(slices.Clone(r.status.Inventory), func(entry v1alpha1.InventoryEntry) bool {
		return entry.Spared || health.Static(kube.GroupKind(entry.ObjectRef))
	})
	if _, err := r.watch(ctx, awaited); err != nil {
		return nil, err
	}
	laggards := make([]laggard, len(awaited))
	err := kube.Each(awaited, func(i int, entry v1alpha1.InventoryEntry) (err error) {
		laggards[i], err = r.assess(ctx, entry)
		return err
	})
	return slices.DeleteFunc(laggards, func(l laggard) bool { return l.Name == "" }), err
}

// assess returns a zero laggard for an object that is ready.
func (r *run) assess(ctx context.Context, entry v1alpha1.InventoryEntry) (laggard, error) {
	live, err := r.readEntry(ctx, entry)
	if errors.Is(err, kube.ErrUnknownKind) {
		return laggard{WaitingObject: v1alpha1.WaitingObject{ObjectRef: entry.ObjectRef, Message: err.Error()}}, nil
	}
	return r.judge(ctx, entry.ObjectRef, live, r.inst.Spec.Wait == v1alpha1.WaitJobs), err
}

// readEntry returns nil for an object that does not exist.
func (r *run) readEntry(ctx context.Context, entry v1alpha1.InventoryEntry) (*unstructured.Unstructured, error) {
	var at kube.Address
	err := r.Cluster.WithAPI(ctx, func(api *kube.API) (err error) {
		at, err = api.Locate(entry.ObjectRef, entry.Version)
		return err
	})
	if err != nil {
		return nil, err
	}
	return r.Cluster.Get(ctx, at)
}

// judge returns a zero laggard for an object that is ready. live may be nil.
func (r *run) judge(ctx context.Context, ref v1alpha1.ObjectRef, live *unstructured.Unstructured, awaitJobs bool) laggard {
	l := laggard{WaitingObject: v1alpha1.WaitingObject{ObjectRef: ref, Message: "it has been deleted"}, live: live}
	if live == nil {
		if kube.Jobs.Has(ref) && !awaitJobs {
			return laggard{}
		}
		return l
	}
	status := health.Assess(live, awaitJobs)
	if status.State == health.Ready || health.AwaitsConsumer(ctx, r.Cluster.Clientset, live) {
		return laggard{}
	}
	l.Message, l.failed = status.Message, status.State == health.Failed
	return l
}

func (r *run) diagnose(ctx context.Context, laggards []laggard, lead string) *Failure {
	laggards = workloadsFirst(laggards)
	diagnoses := make([]v1alpha1.Diagnosis, min(len(laggards), maxDiagnoses))
	_ = kube.Each(laggards[:len(diagnoses)], func(i int, l laggard) error {
		diagnoses[i] = v1alpha1.Diagnosis{ObjectRef: l.ObjectRef, Message: l.Message}
		if l.live != nil {
			diagnoses[i] = health.Diagnose(ctx, r.Cluster.Clientset, l.live)
		}
		return nil
	})
	return fail(v1alpha1.ReasonNotReady, lead+listWaiting(waitingObjects(laggards)), diagnoses...)
}

// workloadsFirst sorts by blame: a claim or a custom resource mostly waits because the workloads do.
func workloadsFirst(laggards []laggard) []laggard {
	return slices.SortedStableFunc(slices.Values(laggards), func(a, b laggard) int { return cmp.Compare(distance(a), distance(b)) })
}

func distance(l laggard) int {
	if manifest.TierOf(l.ObjectRef) == manifest.TierWorkloads {
		return 0
	}
	return 1
}
