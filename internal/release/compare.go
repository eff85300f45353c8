package release

import (
	"context"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/kube/diff"
	"github.com/davit-io/davit/internal/kube/manifest"
	"github.com/davit-io/davit/internal/release/record"
)

// compare lists a plan's changes: crds/, the manifest's objects, then those that leave.
func (r *run) compare(ctx context.Context, p *plan) ([]diff.Change, error) {
	if err := r.survey(ctx, p); err != nil {
		return nil, err
	}
	h, err := r.newRehearsal(ctx, p)
	if err != nil {
		return nil, err
	}
	leavers, err := r.readLeavers(ctx, slices.DeleteFunc(leaving(p.inventory, p.objects), r.forgotten))
	if err != nil {
		return nil, err
	}
	others := slices.Collect(maps.Values(p.live))
	for _, l := range leavers {
		others = append(others, l.live)
	}
	r.learnSecrets([]*record.Record{p.record}, others...)

	definitions, objects := make([]diff.Change, len(p.definitions)), make([]diff.Change, len(p.objects))
	err = kube.Each(p.definitions, func(i int, d definition) (err error) {
		definitions[i], err = r.compareDefinition(ctx, d)
		return err
	})
	if err != nil {
		return nil, err
	}
	err = kube.Each(p.objects, func(i int, obj manifest.Object) (err error) {
		objects[i], err = h.compare(ctx, obj)
		return err
	})
	return slices.Concat(definitions, objects, r.departures(leavers)), err
}

func (r *run) compareDefinition(ctx context.Context, d definition) (diff.Change, error) {
	if d.live == nil {
		// Its text is the chart's own, and often very long.
		return diff.Change{ObjectRef: d.ObjectRef, Verb: diff.Create, Note: "from " + d.Source}, nil
	}
	live, err := r.Cluster.Get(ctx, d.Address)
	if err != nil {
		return diff.Change{}, err
	}
	after, err := apply.DryApply(ctx, r.Cluster, d.Address, apply.Clean(d.Object))
	if kube.IsRefusal(err) {
		return diff.Change{ObjectRef: d.ObjectRef, Verb: diff.Update, Refusal: apply.Explain(d.ObjectRef, err)}, nil
	}
	return diff.Compare(d.ObjectRef, live, after, r.masker), err
}

func (h *rehearsal) compare(ctx context.Context, obj manifest.Object) (diff.Change, error) {
	if h.shares(obj.ObjectRef) && h.plan.live[obj.ObjectRef] != nil {
		return diff.Change{ObjectRef: obj.ObjectRef, Verb: diff.Unchanged}, nil
	}
	result, err := h.try(ctx, obj)
	if err != nil {
		return diff.Change{}, err
	}
	live, after, note := h.plan.live[obj.ObjectRef], result.after, ""
	before := live
	if after == nil || live == nil {
		// A dry run makes up a new object's addresses. And without the server's answer, only like can be compared with like.
		after = h.writers(obj.ObjectRef).Desired(obj, live)
		if old, ok := h.deployedObject(obj.ObjectRef); ok && live != nil {
			before = h.writers(obj.ObjectRef).Desired(old, live)
		}
		if result == (trial{}) {
			note = "the server cannot check it yet"
		}
	}
	change := diff.Compare(obj.ObjectRef, apply.Unstamped(before), apply.Unstamped(after), h.masker)
	if change.Note == "" && change.Verb != diff.Unchanged {
		change.Note = note
	}
	if result.recreate {
		change.Verb = diff.Recreate
	}
	if err := h.checkOwner(obj, h.plan); err != nil {
		change.Refusal = err.Error()
	} else if result.refusal != nil {
		change.Refusal = h.masker.Text(strings.TrimPrefix(result.refusal.Message, refusalLead(obj)))
	}
	if change.Refusal != "" && change.Verb == diff.Unchanged {
		change.Verb = diff.Update
	}
	return change, nil
}

// A leaver is an object that leaves the release.
type leaver struct {
	*apply.Removal
	live *unstructured.Unstructured
}

func (r *run) readLeavers(ctx context.Context, entries []v1alpha1.InventoryEntry) ([]leaver, error) {
	leavers := make([]leaver, len(entries))
	err := kube.Each(entries, func(i int, entry v1alpha1.InventoryEntry) (err error) {
		l := &leavers[i]
		if l.Removal, err = r.applier().Inspect(ctx, entry); err == nil && l.Fate == apply.Delete {
			l.live, err = r.Cluster.Get(ctx, l.Address())
		}
		return err
	})
	return leavers, err
}

func (r *run) departures(leavers []leaver) []diff.Change {
	var changes []diff.Change
	for _, l := range leavers {
		ref := l.Entry.ObjectRef
		if l.Fate == apply.Leave {
			changes = append(changes, diff.Change{ObjectRef: ref, Verb: diff.Keep})
		} else if l.live != nil {
			change := diff.Compare(ref, apply.Unstamped(l.live), nil, r.masker)
			if kube.HoldsData(ref) {
				change.Note = "what it holds is deleted with it"
			}
			changes = append(changes, change)
		}
	}
	return changes
}
