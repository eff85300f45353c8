package release

import (
	"context"
	"errors"
	"slices"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/kube/manifest"
	"github.com/davit-io/davit/internal/release/record"
	"github.com/davit-io/davit/internal/render"
)

func indexOf(inventory []v1alpha1.InventoryEntry, ref v1alpha1.ObjectRef) int {
	return slices.IndexFunc(inventory, func(entry v1alpha1.InventoryEntry) bool { return entry.ObjectRef == ref })
}

func byRef(inventory []v1alpha1.InventoryEntry) map[v1alpha1.ObjectRef]v1alpha1.InventoryEntry {
	entries := make(map[v1alpha1.ObjectRef]v1alpha1.InventoryEntry, len(inventory))
	for _, entry := range inventory {
		entries[entry.ObjectRef] = entry
	}
	return entries
}

// isHome reports whether an object is a namespace that holds the release's records or its Instance. Only spec.deleteNamespace has it deleted.
func (r *run) isHome(ref v1alpha1.ObjectRef) bool {
	return kube.Namespaces.Has(ref) && slices.Contains([]string{r.owner.Release.Namespace, r.store.Namespace, r.inst.Namespace, r.inst.Spec.RenderAs.Namespace}, ref.Name)
}

// shares reports whether an object is a CRD that the release only needs to exist.
func (r *run) shares(ref v1alpha1.ObjectRef) bool { return r.inst.Spec.ShareCRDs && kube.CRDs.Has(ref) }

// forgotten reports whether an object is from a Config that the Instance has forgotten. Only an uninstall deletes it.
func (r *run) forgotten(entry v1alpha1.InventoryEntry) bool {
	return entry.FromConfig && entry.ConfigEpoch != r.inst.Spec.ConfigEpoch
}

// addedByConfig reports whether an object that is new to the release comes with one of its Configs.
func (r *run) addedByConfig(op *v1alpha1.Operation, obj manifest.Object) bool {
	own := changesConfigs(op) && slices.Contains(r.status.SwitchedOff, obj.ObjectRef)
	return !own && (render.FromConfig(obj.Source) || changesConfigs(op) && op.Inputs.Configs != "")
}

// changesConfigs reports whether an operation makes a change of Configs, or undoes one.
func changesConfigs(op *v1alpha1.Operation) bool {
	return op.Action == v1alpha1.ActionConfigure || op.SkipHooks
}

// noteSwitchedOff remembers which of the entries that leave the manifest were the chart's own.
func (r *run) noteSwitchedOff(op *v1alpha1.Operation, gone []v1alpha1.InventoryEntry) {
	if !changesConfigs(op) {
		r.status.SwitchedOff = nil
		return
	}
	for _, entry := range gone {
		if !entry.FromConfig && !slices.Contains(r.status.SwitchedOff, entry.ObjectRef) {
			r.status.SwitchedOff = append(r.status.SwitchedOff, entry.ObjectRef)
		}
	}
}

func (r *run) entryOf(obj manifest.Object) v1alpha1.InventoryEntry {
	return v1alpha1.InventoryEntry{
		ObjectRef: obj.ObjectRef, Version: obj.Resource.Version, Keep: apply.Kept(obj.Content) || r.isHome(obj.ObjectRef),
		Claims: kube.Claims.Has(obj.ObjectRef) || kube.MakesClaims(obj.Content),
	}
}

// widen returns the inventory that holds whether or not a plan's objects come to be applied.
func (r *run) widen(inventory []v1alpha1.InventoryEntry, p *plan) []v1alpha1.InventoryEntry {
	known := byRef(inventory)
	var wide []v1alpha1.InventoryEntry
	for _, obj := range p.objects {
		entry := r.entryOf(obj)
		old, had := known[obj.ObjectRef]
		entry.Keep = entry.Keep || old.Keep
		entry.Adopted = old.Adopted || !had && p.live[obj.ObjectRef] != nil
		if had && (!r.forgotten(old) || p.op.Action == v1alpha1.ActionRollback) {
			entry.FromConfig, entry.ConfigEpoch = old.FromConfig, old.ConfigEpoch
		} else if r.addedByConfig(p.op, obj) {
			entry.FromConfig, entry.ConfigEpoch = true, r.inst.Spec.ConfigEpoch
		}
		wide = append(wide, entry)
	}
	for _, entry := range leaving(inventory, p.objects) {
		// A CRD that moves from templates/ to crds/ leaves the manifest, and must not take its resources with it.
		entry.Keep = entry.Keep || kube.CRDs.Has(entry.ObjectRef) && hasCRD(p.crds, entry.Name)
		wide = append(wide, entry)
	}
	return wide
}

// leaving lists the entries that objects no longer has.
func leaving(inventory []v1alpha1.InventoryEntry, objects []manifest.Object) []v1alpha1.InventoryEntry {
	stays := make(map[v1alpha1.ObjectRef]bool, len(objects))
	for _, obj := range objects {
		stays[obj.ObjectRef] = true
	}
	return slices.DeleteFunc(slices.Clone(inventory), func(entry v1alpha1.InventoryEntry) bool { return stays[entry.ObjectRef] })
}

// withForeignObjects returns the inventory with the objects of other tools' revisions: those
// since davit's last one or, for a release that is being adopted, since the deployed one.
func (r *run) withForeignObjects(ctx context.Context, history record.History) ([]v1alpha1.InventoryEntry, error) {
	inventory := slices.Clone(r.status.Inventory)
	if !history.Installed() {
		return inventory, nil
	}
	since := history.Deployed().Revision
	if last := r.status.LastRevision().Number; last != 0 {
		since = min(last, history.Newest().Revision)
	}
	for _, header := range history {
		known, _ := findRevision(r.status, header.Revision)
		if header.Revision < since || r.made(header) || known.Action == v1alpha1.ActionAdopt {
			continue
		}
		objects, err := r.objectsOf(ctx, header.Revision)
		if err != nil {
			return nil, err
		}
		had := byRef(inventory)
		for _, obj := range objects {
			entry := r.entryOf(obj)
			if _, ok := had[obj.ObjectRef]; !ok {
				entry.Adopted = true
				inventory, had[obj.ObjectRef] = append(inventory, entry), entry
			}
		}
	}
	return inventory, nil
}

// objectsOf lists what a stored revision may have on the cluster. One that cannot be read has nothing to go by.
func (r *run) objectsOf(ctx context.Context, revision int) ([]manifest.Object, error) {
	rec, err := r.readRecord(ctx, revision)
	if unreadable(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	docs, err := r.parse(rec)
	if err != nil {
		return nil, manifestFailure(err)
	}
	r.Cluster.ForgetAPI()
	api, err := r.Cluster.API(ctx)
	if err != nil {
		return nil, err
	}
	return bindKnown(api, r.owner.Release.Namespace, docs)
}

// bindKnown places the documents of an old manifest, but for those whose kind is gone.
func bindKnown(api *kube.API, namespace string, docs []manifest.Document) ([]manifest.Object, error) {
	binder := manifest.Binder{API: api, Namespace: namespace, AnyVersion: true}
	var objects []manifest.Object
	for _, doc := range docs {
		obj, err := binder.One(doc)
		if errors.Is(err, kube.ErrGroupDown) {
			return nil, err
		}
		if err == nil {
			objects = append(objects, obj)
		}
	}
	return objects, nil
}
