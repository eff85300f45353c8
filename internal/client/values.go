package client

import (
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/render/values"
)

// Reuse says what becomes of a release's earlier values. The modes are Helm's.
type Reuse int

const (
	// ReuseIfNoneGiven keeps the earlier values if no new ones are given, and otherwise drops them.
	ReuseIfNoneGiven Reuse = iota
	// ReuseValues lays the new values over the earlier ones, and keeps the earlier chart's defaults too.
	ReuseValues
	// ResetValues drops the earlier values.
	ResetValues
	// ResetThenReuseValues lays the new values over the earlier ones, on the new chart's defaults.
	ResetThenReuseValues
)

// reuses reports whether the earlier values matter. Like Helm, it takes an empty file for no values.
func (r Reuse) reuses(given map[string]any) bool {
	return r == ReuseValues || r == ResetThenReuseValues || r == ReuseIfNoneGiven && len(given) == 0
}

// A valueSet is values as a spec holds them.
type valueSet struct {
	inline *apiextensionsv1.JSON
	stack  values.Stack
	// stored is the stack on the hub. It is empty if the stack is, or has yet to be uploaded.
	stored v1alpha1.ContentDigest
}

// whole is all that the chart sees.
func (v valueSet) whole() values.Stack {
	if v.inline == nil {
		return v.stack
	}
	first := [][]values.Layer{{values.FromJSON("spec.values", v.inline.Raw)}}
	return values.Stack{Groups: slices.Concat(first, v.stack.Groups), Defaults: v.stack.Defaults}
}

// with lays a command line's values over the set, on the given defaults.
func (v valueSet) with(layers []values.Layer, defaults string) valueSet {
	if len(layers) == 0 && defaults == v.stack.Defaults {
		return v
	}
	groups := slices.Clone(v.stack.Groups)
	if len(layers) > 0 {
		groups = append(groups, layers)
	}
	return valueSet{inline: v.inline, stack: values.Stack{Groups: groups, Defaults: defaults}}
}

// or returns the first known set that means the same, and otherwise v. The operator
// compares inputs by digest, and each upload has a digest of its own.
func (v valueSet) or(known ...valueSet) valueSet {
	for _, other := range known {
		if values.Equivalent(v.whole(), other.whole()) {
			return other
		}
	}
	return v
}

// writeTo puts the set in a spec, and returns the content that has to be uploaded.
func (v valueSet) writeTo(spec *v1alpha1.InstanceSpec) []content.Blob {
	spec.Values, spec.StoredValues = v.inline, v.stored
	if v.stored != "" || v.stack.Empty() {
		return nil
	}
	blob := content.NewBlob(v.stack.Encode())
	spec.StoredValues = blob.Digest
	return []content.Blob{blob}
}

// reusedRevision names the revision whose values an upgrade reuses, or is 0 for the spec's.
// deployed is the revision that Helm's records call deployed.
func reusedRevision(inst *v1alpha1.Instance, deployed int) int {
	op := inst.Status.Operation
	switch {
	case inst.Status.Revision == 0 && (inst.Spec.Adopt || diverged(inst)):
		return deployed
	case inst.Status.Revision == 0 || deployed == 0:
		return 0
	case op != nil && op.Action == v1alpha1.ActionRollback && op.Generation == inst.Generation:
		return op.RollbackTo
	case underWay(inst):
		return inst.Spec.RollbackTo
	}
	return deployed
}

// underWay reports whether the spec's values are being deployed, or are about to be.
func underWay(inst *v1alpha1.Instance) bool {
	op, failure := inst.Status.Operation, inst.Status.Failure
	switch {
	case op != nil && (op.Action == v1alpha1.ActionInstall || op.Action == v1alpha1.ActionUpgrade):
		return true
	case settled(inst), op != nil && op.Generation == inst.Generation:
		return false
	}
	return failure == nil || failure.Inputs.StoredValues != inst.Spec.StoredValues
}
