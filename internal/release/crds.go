package release

import (
	"cmp"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/kube/manifest"
	"github.com/davit-io/davit/internal/render"
)

// A definition is an object of crds/ that is to be written.
type definition struct {
	manifest.Object
	// live is nil if it is to be created.
	live *metav1.PartialObjectMetadata
}

func definedBy(crds []render.CRD) []kube.Kind {
	var kinds []kube.Kind
	for _, crd := range crds {
		if d := crd.Defines; d != nil {
			kinds = append(kinds, kube.Kind{GroupKind: schema.GroupKind{Group: d.Group, Kind: d.Kind}, Plural: d.Plural, Namespaced: d.Namespaced, Versions: d.Versions})
		}
	}
	return kinds
}

func hasCRD(crds []render.CRD, name string) bool {
	return slices.ContainsFunc(crds, func(crd render.CRD) bool { return crd.Defines != nil && crd.Name == name })
}

// surveyCRDs picks what the policy has written of crds/. The rest, often megabytes, is not even parsed.
func (r *run) surveyCRDs(ctx context.Context, crds []render.CRD) ([]definition, error) {
	api, err := r.Cluster.API(ctx)
	if err != nil {
		return nil, err
	}
	binder := manifest.Binder{API: api.With(definedBy(crds)...), Namespace: r.owner.Release.Namespace}
	picked := make([][]definition, len(crds))
	err = kube.Each(crds, func(i int, crd render.CRD) (err error) {
		if crd.Text == "" {
			return nil // it is served, and stays as it is
		}
		picked[i], err = r.surveyCRD(ctx, api, binder, crd)
		return manifestFailure(err)
	})
	// Subcharts often bring the same CRD. As in Helm, the first wins.
	seen := map[v1alpha1.ObjectRef]bool{}
	return slices.DeleteFunc(slices.Concat(picked...), func(d definition) bool {
		repeated := seen[d.ObjectRef]
		seen[d.ObjectRef] = true
		return repeated
	}), err
}

func (r *run) surveyCRD(ctx context.Context, api *kube.API, binder manifest.Binder, crd render.CRD) ([]definition, error) {
	var live *metav1.PartialObjectMetadata
	gvk := schema.FromAPIVersionAndKind(crd.APIVersion, crd.Kind)
	if kind, unknown := api.Kind(gvk.GroupKind()); unknown == nil && crd.Name != "" {
		var err error
		if live, err = r.Cluster.GetMetadata(ctx, kind.Address(gvk.Version, cmp.Or(crd.Namespace, binder.Namespace), crd.Name)); err != nil {
			return nil, err
		}
	}
	if live != nil {
		// One that another release has among its templates is that release's to upgrade.
		if r.inst.Spec.CRDs != v1alpha1.CRDsUpgrade || apply.ReleaseOf(live).Name != "" && !r.owner.Owns(live) {
			return nil, nil
		}
	}
	docs, err := manifest.Parse(crd.Source, crd.Text)
	if err != nil || len(docs) == 0 {
		return nil, err
	}
	if label := r.inst.Spec.TrackingLabel(); label.Key != "" {
		docs[0].SetLabels(apply.With(docs[0].GetLabels(), map[string]string{label.Key: label.Value}))
	}
	obj, err := binder.One(docs[0])
	return []definition{{obj, live}}, err
}

// awaited are the definitions that an operation has written. Losing them costs one more render.
type awaited struct {
	operation string
	kinds     []kube.Kind
	// assumed names those that discovery had at the render, and that were so not written.
	assumed []string
}

// installCRDs writes crds/, and reports whether its kinds are served.
func (r *run) installCRDs(ctx context.Context, op *v1alpha1.Operation) (bool, error) {
	value, _ := r.awaitedCRDs.LoadAndDelete(r.inst.UID)
	written, _ := value.(awaited)
	if written.operation != op.ID {
		crds, definitions, err := r.pendingCRDs(ctx, op)
		if err != nil || len(crds) == 0 {
			return err == nil, err
		}
		if done, err := r.writeCRDs(ctx, op, definitions); !done {
			return false, err
		}
		written = awaited{operation: op.ID, kinds: definedBy(crds)}
		for _, crd := range crds {
			if crd.Text == "" {
				written.assumed = append(written.assumed, crd.Name)
			}
		}
	}
	waiting, err := r.unserved(ctx, written.kinds)
	if len(waiting) == 0 {
		return err == nil, err
	}
	// One that has been deleted since takes another render.
	if !slices.ContainsFunc(waiting, func(w v1alpha1.WaitingObject) bool { return slices.Contains(written.assumed, w.Name) }) {
		r.awaitedCRDs.Store(r.inst.UID, written)
	}
	err = r.retryWrites(op, waiting)
	if r.waited(op) < schemaLag {
		// Large CRDs take seconds to be served, and asking costs little.
		r.progress.After = min(r.progress.After, 2*minPoll)
	}
	return false, err
}

func (r *run) writeCRDs(ctx context.Context, op *v1alpha1.Operation, definitions []definition) (bool, error) {
	objects, live := make([]manifest.Object, len(definitions)), map[v1alpha1.ObjectRef]*metav1.PartialObjectMetadata{}
	for i, d := range definitions {
		objects[i], live[d.ObjectRef] = d.Object, d.live
	}
	return r.write(op, objects, func(obj manifest.Object) (err error) {
		switch seen := live[obj.ObjectRef]; {
		case seen != nil:
			_, err = apply.Update(ctx, r.Cluster, obj.Address, apply.Clean(obj), seen)
			return err
		case kube.CRDs.Has(obj.ObjectRef):
			err = r.Cluster.CreateCRD(ctx, apply.Clean(obj))
		default:
			_, err = apply.Create(ctx, r.Cluster, obj.Address, apply.Clean(obj))
		}
		if kube.IsRace(err) {
			if other, readErr := r.Cluster.GetMetadata(ctx, obj.Address); other != nil || readErr != nil {
				return readErr // another release brings it too
			}
		}
		return err
	})
}

// unserved lists the CRDs of those kinds that discovery lacks.
func (r *run) unserved(ctx context.Context, kinds []kube.Kind) (waiting []v1alpha1.WaitingObject, err error) {
	err = r.Cluster.WithAPI(ctx, func(api *kube.API) (err error) {
		waiting = nil
		for _, kind := range kinds {
			if _, missing := api.Kind(kind.GroupKind); missing != nil && len(kind.Versions) > 0 {
				err = missing
				crd := kube.CRDs.Address("", "", kind.Plural+"."+kind.Group)
				waiting = append(waiting, v1alpha1.WaitingObject{ObjectRef: crd.ObjectRef, Message: "not established yet"})
			}
		}
		return err
	})
	return waiting, err
}

// pendingCRDs takes crds/ from the plan or, as no record holds it, from the chart again.
func (r *run) pendingCRDs(ctx context.Context, op *v1alpha1.Operation) ([]render.CRD, []definition, error) {
	if r.plan != nil {
		return r.plan.crds, r.plan.definitions, nil
	}
	if op.Action == v1alpha1.ActionRollback || r.inst.Spec.CRDs == v1alpha1.CRDsSkip {
		return nil, nil, nil
	}
	result, err := r.render(ctx, op.Inputs, op.Basis, renderOptions{onlyCRDs: true})
	if err != nil {
		return nil, nil, err
	}
	definitions, err := r.surveyCRDs(ctx, result.CRDs)
	if err == nil && len(definitions) > 0 {
		err = r.Confirm(ctx)
	}
	return result.CRDs, definitions, err
}
