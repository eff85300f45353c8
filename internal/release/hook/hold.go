package hook

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/kube/manifest"
)

// What davit writes on a hook's object. With it, the object can be started, released or collected with no manifest at hand.
const (
	operationLabel     = "davit.io/operation"
	runAnnotation      = "davit.io/run"
	releaseAnnotation  = "davit.io/release"
	instanceAnnotation = "davit.io/instance"
	// heldAnnotation marks a Job or Pod that has not been started. On a Job, its value is the chart's own spec.suspend.
	heldAnnotation = "davit.io/held"
	// startedAnnotation is when it was started. The journal may not have heard of that.
	startedAnnotation = "davit.io/started"
	// ttlAnnotation keeps a Job's withheld ttlSecondsAfterFinished.
	ttlAnnotation = "davit.io/ttl"
	// transientAnnotation marks an object of another kind that is to go at the end of its event.
	transientAnnotation = "davit.io/transient"

	finalizer = "davit.io/hook-result"
	gate      = "davit.io/start"
)

// Scope finds the hook objects of all releases.
var Scope = &kube.Scope{Selector: operationLabel, Release: ReleaseOf}

// ReleaseOf names the release whose hook an object is. It is zero unless davit created the object.
func ReleaseOf(obj metav1.Object) types.NamespacedName { return nameIn(obj, releaseAnnotation) }

// InstanceOf names the Instance whose hook an object is.
func InstanceOf(obj metav1.Object) types.NamespacedName { return nameIn(obj, instanceAnnotation) }

// OperationOf gives the ID of the operation that created a hook's object.
func OperationOf(obj metav1.Object) string { return obj.GetLabels()[operationLabel] }

func nameIn(obj metav1.Object, annotation string) types.NamespacedName {
	namespace, name, _ := strings.Cut(obj.GetAnnotations()[annotation], "/")
	return types.NamespacedName{Namespace: namespace, Name: name}
}

// A stamp says which run an object was created for.
type stamp struct {
	operation string
	// run is the event and the hook's place in it.
	run               string
	release, instance types.NamespacedName
}

func (s stamp) matches(obj metav1.Object) bool {
	return OperationOf(obj) == s.operation && obj.GetAnnotations()[runAnnotation] == s.run
}

func isHeld(obj metav1.Object) bool {
	_, held := obj.GetAnnotations()[heldAnnotation]
	return held
}

func hasFinalizer(obj metav1.Object) bool { return slices.Contains(obj.GetFinalizers(), finalizer) }

// prepare returns the object to create: stamped and, if it is a Job or a Pod, unable to run or to vanish.
func prepare(obj manifest.Object, s stamp, deleteOnSuccess bool) *unstructured.Unstructured {
	content := apply.Clean(obj)
	annotations := map[string]string{runAnnotation: s.run, releaseAnnotation: s.release.String(), instanceAnnotation: s.instance.String()}
	spec, hasSpec := content.Object["spec"].(map[string]any)
	switch {
	case hasSpec && kube.Jobs.Has(obj.ObjectRef):
		annotations[heldAnnotation] = strconv.FormatBool(spec["suspend"] == true)
		spec["suspend"] = true
		if ttl, ok := spec["ttlSecondsAfterFinished"].(int64); ok {
			annotations[ttlAnnotation] = strconv.FormatInt(ttl, 10)
			delete(spec, "ttlSecondsAfterFinished")
		}
	case hasSpec && kube.Pods.Has(obj.ObjectRef):
		// A Pod that names its node never meets the scheduler, so it cannot be held.
		if node, _ := spec["nodeName"].(string); node == "" {
			annotations[heldAnnotation] = "true"
			gates, _ := spec["schedulingGates"].([]any)
			spec["schedulingGates"] = append(gates, map[string]any{"name": gate})
		}
	case deleteOnSuccess && !kube.HoldsData(obj.ObjectRef):
		annotations[transientAnnotation] = "true"
	}
	if Runs(obj.ObjectRef) {
		content.SetFinalizers(append(content.GetFinalizers(), finalizer))
	}
	content.SetLabels(apply.With(content.GetLabels(), map[string]string{operationLabel: s.operation}))
	content.SetAnnotations(apply.With(content.GetAnnotations(), annotations))
	return content
}

// start lets a held object run. It fails on any other object of that name, and on a Job that was started before.
func start(ctx context.Context, cluster *kube.Cluster, at kube.Address, held metav1.Object, now time.Time) (err error) {
	started := now.UTC().Format(time.RFC3339)
	if kube.Jobs.Has(at.ObjectRef) {
		_, err = cluster.Patch(ctx, at, types.JSONPatchType, []map[string]any{
			{"op": "test", "path": "/metadata/uid", "value": held.GetUID()},
			{"op": "remove", "path": "/metadata/annotations/" + strings.ReplaceAll(heldAnnotation, "/", "~1")},
			{"op": "add", "path": "/metadata/annotations/" + strings.ReplaceAll(startedAnnotation, "/", "~1"), "value": started},
			{"op": "replace", "path": "/spec/suspend", "value": held.GetAnnotations()[heldAnnotation] == "true"},
		})
	} else {
		_, err = cluster.Patch(ctx, at, types.StrategicMergePatchType, map[string]any{
			"metadata": map[string]any{"uid": held.GetUID(), "annotations": map[string]any{heldAnnotation: nil, startedAnnotation: started}},
			"spec":     map[string]any{"schedulingGates": []any{map[string]any{"name": gate, "$patch": "delete"}}},
		})
	}
	if err != nil {
		return fmt.Errorf("starting hook %s: %w", at.ObjectRef, err)
	}
	return nil
}

// stop ends a hook's pods. A Job is suspended, so that it stays to be looked at.
func stop(ctx context.Context, cluster *kube.Cluster, at kube.Address, live metav1.Object) error {
	if !kube.Jobs.Has(at.ObjectRef) {
		return deleteByUID(ctx, cluster, at, live.GetUID())
	}
	patch := map[string]any{"metadata": map[string]any{"uid": live.GetUID()}, "spec": map[string]any{"suspend": true}}
	if _, err := cluster.Patch(ctx, at, types.MergePatchType, patch); err != nil {
		return fmt.Errorf("stopping hook %s: %w", at.ObjectRef, err)
	}
	return nil
}

// release gives an object back to the cluster: it restores the TTL and drops the finalizer.
func release(ctx context.Context, cluster *kube.Cluster, at kube.Address, live metav1.Object) error {
	if !hasFinalizer(live) {
		return nil
	}
	patch := map[string]any{"metadata": map[string]any{"uid": live.GetUID(), "$deleteFromPrimitiveList/finalizers": []string{finalizer}}}
	if ttl, err := strconv.Atoi(live.GetAnnotations()[ttlAnnotation]); err == nil {
		patch["spec"] = map[string]any{"ttlSecondsAfterFinished": ttl}
	}
	if _, err := cluster.Patch(ctx, at, types.StrategicMergePatchType, patch); err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("releasing hook %s: %w", at.ObjectRef, err)
	}
	return nil
}

// discard deletes an object and makes sure that davit's finalizer does not keep it.
func discard(ctx context.Context, cluster *kube.Cluster, at kube.Address, live metav1.Object) error {
	if live.GetDeletionTimestamp() == nil {
		if err := deleteByUID(ctx, cluster, at, live.GetUID()); err != nil {
			return err
		}
	}
	return release(ctx, cluster, at, live)
}

func deleteByUID(ctx context.Context, cluster *kube.Cluster, at kube.Address, uid types.UID) error {
	err := cluster.Delete(ctx, at, &metav1.ObjectMeta{UID: uid})
	if apierrors.IsConflict(err) {
		if live, readErr := cluster.GetMetadata(ctx, at); readErr != nil || live == nil || live.UID != uid {
			return readErr // the name is another object's now
		}
	}
	return err
}

// IsLeftBehind reports whether an object needs Collect, given that its operation is over.
func IsLeftBehind(obj metav1.Object) bool {
	return hasFinalizer(obj) || obj.GetDeletionTimestamp() == nil && obj.GetAnnotations()[transientAnnotation] != ""
}

// Collect tidies an object of an operation that is over: what never started or was to be deleted goes, the rest is released.
func Collect(ctx context.Context, cluster *kube.Cluster, seen kube.Sighting) error {
	if seen.Object.DeletionTimestamp == nil && (isHeld(seen.Object) || !Runs(seen.ObjectRef)) {
		// The sighting may be stale, and its resourceVersion spares an object that has been started since.
		if err := cluster.Delete(ctx, seen.Address, seen.Object); err != nil {
			return err
		}
	}
	return release(ctx, cluster, seen.Address, seen.Object)
}
