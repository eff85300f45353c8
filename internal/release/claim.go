package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/release/record"
)

// abandonedAfter is when another tool's pending revision counts as that of a dead process. It is Helm's default timeout.
const abandonedAfter = 5 * time.Minute

var helmReleases = schema.GroupKind{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease"}

// ours reports whether the records are those of the release that this Instance installed or adopted.
func (r *run) ours(ctx context.Context, history record.History) (bool, error) {
	newest := history.Newest()
	if strings.HasPrefix(newest.Stamp, idPrefix(r.inst.UID)) {
		return true, nil
	}
	if r.status.FirstDeployed == nil || newest.Revision == 0 {
		return false, nil
	}
	rec, err := r.readRecord(ctx, newest.Revision)
	if errors.Is(err, record.ErrCorrupt) {
		_, known := findRevision(r.status, newest.Revision)
		return known, nil
	}
	return err == nil && rec.Info.FirstDeployed.Truncate(time.Microsecond).Equal(r.status.FirstDeployed.Time), err
}

// claim fails unless this Instance may write the release's next revision.
func (r *run) claim(ctx context.Context, history record.History) error {
	if !history.Installed() {
		return nil
	}
	if r.status.FirstDeployed == nil && len(r.status.Former) > 0 {
		// It may be the very release that is to be uninstalled, if two Clusters name one server.
		return fail(v1alpha1.ReasonReleaseExists, fmt.Sprintf("there is a Helm release %s already, and a move replaces none", r.inst.Place()))
	}
	ours, err := r.ours(ctx, history)
	if err != nil {
		return err
	}
	if !ours {
		if err := r.checkRivals(ctx); err != nil {
			return err
		}
		if !r.inst.Spec.Adopt {
			refusal := fmt.Sprintf("a Helm release %s exists already", StorageOf(r.inst))
			return fail(v1alpha1.ReasonReleaseExists, apply.WithAdvice(refusal, fmt.Sprintf("run %s (spec.adopt)", command(r.inst, "adopt"))))
		}
	}
	newest := history.Newest()
	if left := time.Until(newest.Created.Add(abandonedAfter)); newest.Status.IsPending() && !r.made(newest) && left > 0 && !r.inst.Spec.TakeOwnership {
		return fmt.Errorf("another tool is working on revision %d (%s); if it has died, wait until %s or use --take-ownership (spec.takeOwnership)",
			newest.Revision, newest.Status, newest.Created.Add(abandonedAfter).UTC().Format(time.RFC3339))
	}
	return nil
}

// checkRivals fails if another controller manages the release, since the two would undo each other's work.
func (r *run) checkRivals(ctx context.Context) error {
	var instances v1alpha1.InstanceList
	if err := r.Hub.List(ctx, &instances); err != nil && !meta.IsNoMatchError(err) && !kube.IsRefusal(err) {
		return fmt.Errorf("looking for other Instances of the release: %w", err)
	}
	for i := range instances.Items {
		if other := &instances.Items[i]; isRival(r.inst, other) {
			return fail(v1alpha1.ReasonReleaseExists, fmt.Sprintf("the Helm release %s is managed by Instance %s/%s", StorageOf(r.inst), other.Namespace, other.Name))
		}
	}
	return r.checkFlux(ctx)
}

// isRival reports whether another Instance has the release, or is before this one in adopting it.
func isRival(inst, other *v1alpha1.Instance) bool {
	if other.UID == inst.UID {
		return false
	}
	if !collide(inst.Place(), other.Place()) {
		return slices.ContainsFunc(other.Status.Former, func(former v1alpha1.FormerRelease) bool { return collide(inst.Place(), former.Place) })
	}
	order := cmp.Or(other.CreationTimestamp.Compare(inst.CreationTimestamp.Time), cmp.Compare(other.UID, inst.UID))
	// A tenant could name any release, so its mere wish to adopt one holds up no other namespace.
	heeded := other.Spec.ServiceAccountName == "" || other.Namespace == inst.Namespace
	return other.Status.FirstDeployed != nil || heeded && other.Spec.Adopt && other.Status.Failure == nil && (order < 0 || inst.UID == "")
}

// collide reports whether releases at two places would share their objects or their records.
func collide(a, b v1alpha1.Place) bool {
	return a.Cluster == b.Cluster && a.ReleaseName == b.ReleaseName && (a.Namespace == b.Namespace || a.StorageNamespace == b.StorageNamespace)
}

func (r *run) checkFlux(ctx context.Context) error {
	var kind kube.Kind
	err := r.Cluster.WithAPI(ctx, func(api *kube.API) (err error) {
		kind, err = api.Kind(helmReleases)
		return err
	})
	if errors.Is(err, kube.ErrUnknownKind) {
		return nil
	}
	if err != nil {
		return err
	}
	list, err := r.Cluster.Dynamic.Resource(kind.Resource()).List(ctx, metav1.ListOptions{})
	if kube.IsRefusal(err) {
		// Someone whose rights end at a namespace can look only there.
		list, err = r.Cluster.Dynamic.Resource(kind.Resource()).Namespace(r.store.Namespace).List(ctx, metav1.ListOptions{})
	}
	if kube.IsRefusal(err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("looking for a Flux HelmRelease of the release: %w", err)
	}
	for _, item := range list.Items {
		storage, active := fluxRelease(&item)
		target, _, _ := unstructured.NestedString(item.Object, "spec", "targetNamespace")
		objects := types.NamespacedName{Namespace: cmp.Or(target, item.GetNamespace()), Name: storage.Name}
		if active && (storage == StorageOf(r.inst) || objects == r.owner.Release) {
			return fail(v1alpha1.ReasonReleaseBusy, fmt.Sprintf("the Flux HelmRelease %s/%s manages release %s; suspend it first (`flux suspend helmrelease %s -n %s`)",
				item.GetNamespace(), item.GetName(), storage, item.GetName(), item.GetNamespace()))
		}
	}
	return nil
}

// fluxRelease says where a HelmRelease keeps its records, and whether Flux acts on them on this cluster.
func fluxRelease(hr *unstructured.Unstructured) (types.NamespacedName, bool) {
	spec, _ := hr.Object["spec"].(map[string]any)
	text := func(field string) string {
		value, _ := spec[field].(string)
		return value
	}
	name := cmp.Or(text("releaseName"), strings.TrimPrefix(text("targetNamespace")+"-"+hr.GetName(), "-"))
	// Flux shortens a long name, and reports the one that it used.
	if history, _, _ := unstructured.NestedSlice(hr.Object, "status", "history"); len(history) > 0 {
		latest, _ := history[0].(map[string]any)
		used, _ := latest["name"].(string)
		name = cmp.Or(used, name)
	}
	return types.NamespacedName{Namespace: cmp.Or(text("storageNamespace"), hr.GetNamespace()), Name: name}, spec["suspend"] != true && spec["kubeConfig"] == nil
}
